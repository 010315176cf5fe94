#pragma once

#include "draft.h"

namespace tvmscript::migrate {

/// One evaluation of a file, with TVM's checks on.
struct Reading {
  /// Without `facts`, it reads no idle macro and no code of a factory that no definition needs.
  Reading(const syntax::Tree& tree, dialect::Version version, eval::Host* host, eval::Facts* facts);

  /// Calls `visit` with what was built for each part. `origin` leads back to the draft's text.
  void ForEachBuilt(Draft& draft, FunctionRef<uint32_t(uint32_t)> origin,
                    FunctionRef<void(Part&, const Built::value_type&)> visit) const;
  /// Calls `visit` with each error and the place in this file that it is to blame on: its own, or
  /// the call that leads to it.
  void ForEachError(FunctionRef<void(const Diagnostic&, Span)> visit) const;

  const Source& source;
  const eval::Facts* facts;
  eval::Result result;
};

}  // namespace tvmscript::migrate

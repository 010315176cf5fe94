#pragma once

#include "editing.h"

namespace tvmscript::migrate {

/// What the uses of a name in TIR tell of a value that is not known.
struct Usage {
  bool is_mentioned = false;
  /// It is an operand, an index, a condition or a stored value.
  bool as_scalar = false;
  /// It is a shape, or is iterated over or unpacked.
  bool as_sequence = false;
  /// It is indexed or called, or has a member that no scalar has.
  bool as_object = false;
  /// It stands in a `T.match_buffer`, which may define it.
  bool is_matched = false;
};

Usage FindUsage(Subject& subject, const Node& name, std::span<const Node> statements);

}  // namespace tvmscript::migrate

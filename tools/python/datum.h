#pragma once

#include "bridge.h"
#include "tvmscript/eval/live.h"

namespace tvmscript::python {

/// What a `Term` holds: a value that only the evaluator understands.
struct Opaque {
  eval::Datum datum;
  Provenance provenance;
};

/// Its `tp_traverse`: a macro holds the variables around it, which may hold the macro.
int TraverseOpaque(PyObject* object, visitproc visit, void* arg);

/// Carries values between Python and one evaluation.
class Exchange {
 public:
  /// `provenance` is that of the nodes that the evaluation builds.
  explicit Exchange(Provenance provenance) : provenance_(std::move(provenance)) {}

  eval::Datum ToDatum(nb::handle object, uint32_t depth = 0);
  nb::object ToObject(const eval::Datum& datum) const;

  /// With that of every node that has come in.
  [[nodiscard]] const Provenance& provenance() const { return provenance_; }
  /// Every tree that has come in.
  [[nodiscard]] const auto& trees() const { return trees_; }

 private:
  eval::Datum FromContainer(nb::handle object, uint32_t depth);
  nb::object ToContainer(const eval::Items& container) const;
  eval::Datum FromOpaque(const Opaque& opaque, uint32_t depth);

  Provenance provenance_;
  std::vector<std::shared_ptr<const syntax::Tree>> trees_;
};

}  // namespace tvmscript::python

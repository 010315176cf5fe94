#pragma once

#include <cstdint>
#include <memory_resource>
#include <unordered_map>

#include "tvmscript/ir/expr.h"

namespace tvmscript::print {

/// Where in a function each variable appears, for declaring it in the narrowest scope.
class VarUses {
 public:
  explicit VarUses(const ir::Object& root) { Visit(root); }

  /// Whether `scope`, a statement below the root, holds every appearance of `var`.
  [[nodiscard]] bool Encloses(const ir::Object& scope, const ir::Var& var) const;

 private:
  /// Positions in the order of a walk, both ends included.
  struct Interval {
    uint32_t first;
    uint32_t last;
  };

  void Visit(const ir::Object& node);

  uint32_t clock_ = 0;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const ir::Object*, Interval> intervals_{&memory_};
};

}  // namespace tvmscript::print

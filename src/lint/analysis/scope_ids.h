#pragma once

#include <vector>

#include "space.h"
#include "tvmscript/ir/tirx.h"

namespace tvmscript::lint {

/// The ids of TIRx that are defined at one place. They are not independent: `warp_id` and `lane_id`
/// are digits of `thread_id`.
class ScopeIds {
 public:
  /// Makes counters of the ids, unless earlier ids decide all or part of their value.
  void Define(const ir::ScopeIdDef& ids, Space& space);

  [[nodiscard]] size_t size() const { return counted_.size(); }
  /// Forgets what was defined since `size()` had this value.
  void Truncate(size_t size) { counted_.resize(size); }

 private:
  /// The value of one digit of the thread's number.
  Form Digit(int digit, Space& space) const;
  /// The value of an id that shares digits with the counted ones.
  Form Derive(const ir::ScopeIdDef& ids, size_t dimension, Space& space) const;

  std::vector<const ir::ScopeIdDef*> counted_;
};

}  // namespace tvmscript::lint

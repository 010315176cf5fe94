#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tvmscript/ir/object.h"

/// Equality and hashing by content, whatever the variables are called.
namespace tvmscript::ir {

/// What a variable that neither side defines may equal.
enum class FreeVars : uint8_t {
  kByIdentity,  ///< Only itself.
  kByPosition,  ///< Any other, as long as the two always correspond.
};

struct Mismatch {
  /// From the roots to the difference, such as `body.seq[1].extent.value`.
  std::string path;
  /// What stands there, such as `128 vs 64`.
  std::string difference;
  /// The innermost nodes that hold the difference.
  Ref<Object> left;
  Ref<Object> right;
};

bool StructuralEqual(const Object& left, const Object& right,
                     FreeVars free = FreeVars::kByIdentity);
std::optional<Mismatch> FirstMismatch(const Object& left, const Object& right,
                                      FreeVars free = FreeVars::kByIdentity);

/// The same for equal nodes, under either rule for free variables, and in every run.
uint64_t StructuralHash(const Object& node);

}  // namespace tvmscript::ir

#include "hidden_gaps.h"

#include "../relax/values.h"
#include "../tir/statements.h"
#include "../tir/tir.h"

namespace tvmscript::eval {

bool MayHideGaps(const Value& value) {
  if (value.is_unknown()) return value.origin().reported;
  if (value.tag() == Value::Tag::kDType) return value.dtype().is_unknown();
  // A definition can have gaps that leave no mark in it, such as a block's name.
  if (const auto* node = value.As<ir::Object>())
    return node->partial() || node->Is<ir::BaseFunc>() || node->Is<ir::IRModule>();
  return IsTirFrame(value) || value.As<ArrayAnnotation>() != nullptr ||
         value.As<LetAnnotation>() != nullptr || value.As<PendingCast>() != nullptr;
}

}  // namespace tvmscript::eval

#pragma once

#include "dialect/relax/inference.h"

/// The outputs of `R.call_tir` and its relatives, some of which write over their arguments.
namespace tvmscript::dialect::relax {

inline constexpr std::string_view kInPlace = "inplace_indices";

/// The fields of a tuple, or else `type` alone.
std::span<const Ref<Type>> Parts(const Ref<Type>& type);
/// Checks that each output that is written in place has the type of its argument.
void CheckInPlace(const Inference& in, std::span<const Ref<Type>> outputs,
                  std::span<const Ref<Type>> arguments);

/// Rules that give the one type that the call declares. The last two are for a prim_func.
Ref<Type> DeclaredOutput(const Inference& in);
Ref<Type> KernelOutput(const Inference& in);
Ref<Type> InPlaceKernelOutput(const Inference& in);

}  // namespace tvmscript::dialect::relax

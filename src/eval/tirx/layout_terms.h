#pragma once

#include "tirx.h"

/// The notation of layouts: `T.S[(8, 4):(1 @ Axis.laneid, 1)] + T.R[2:8 @ Axis.laneid] + 3`.
namespace tvmscript::eval {

/// `T.S` or else `T.R`.
Value NewStepsHead(bool is_shard);
/// A new value for the axis. The library keeps the one of each name.
Value NewAxis(std::string_view name);
/// `Axis.get(name)`
Value AxisNamed(Interpreter& in, std::string_view name);
/// The name of an axis, which may be given as that name.
std::string AxisName(const Value& axis);
/// The layout that a sum describes.
ir::Ref<ir::TileLayout> LayoutOfSum(const Value& sum);

}  // namespace tvmscript::eval

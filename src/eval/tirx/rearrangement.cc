#include "rearrangement.h"

#include <algorithm>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using Names = std::vector<std::string_view>;

/// The axes of each dimension on one side of the arrow.
std::vector<Names> DimensionsOf(std::string_view side) {
  std::vector<Names> dimensions;
  bool is_open = false;
  while (!side.empty()) {
    const size_t length = std::max<size_t>(std::min(side.find_first_of(" \t()"), side.size()), 1);
    const std::string_view token = side.substr(0, length);
    side.remove_prefix(length);
    if (token == " " || token == "\t") continue;
    if (!is_open && token != ")") dimensions.emplace_back();
    if (token == "(" || token == ")") {
      is_open = token == "(";
    } else {
      dimensions.back().push_back(token);
    }
  }
  return dimensions;
}

dialect::Shape SizesOf(const Names& axes, const AxisSizes& sizes) {
  dialect::Shape extents;
  for (const std::string_view axis : axes) {
    const auto size = sizes.find(axis);
    if (size != sizes.end()) extents.push_back(arith::Literal(size->second));
  }
  return extents;
}

/// Gives the one axis without a size what the others leave of `extent`.
void Complete(const Names& axes, const ir::Expr& extent, AxisSizes& sizes) {
  const auto* whole = extent.As<ir::IntImm>();
  if (whole == nullptr) Fail(codes::kTypeMismatch, "`rearrange` needs constant extents");
  const dialect::Shape known = SizesOf(axes, sizes);
  const int64_t product = arith::ProductAsPython(known)->To<ir::IntImm>().value;
  const size_t open = axes.size() - known.size();
  if (open > 1)
    Fail(codes::kInvalidCall, "`rearrange` needs the sizes of all but one axis of a dimension");
  if (product <= 0 || whole->value % product != 0 || (open == 0 && product != whole->value))
    Fail(codes::kTypeMismatch, "sizes whose product is {} do not fit the extent {}", product,
         whole->value);
  for (const std::string_view axis : axes) sizes.try_emplace(axis, whole->value / product);
}

}  // namespace

Rearrangement PlanRearrangement(std::string_view pattern, const dialect::Shape& shape,
                                AxisSizes sizes) {
  const size_t arrow = pattern.find("->");
  const std::vector<Names> before = DimensionsOf(pattern.substr(0, arrow));
  if (arrow == std::string_view::npos || before.size() != shape.size())
    Fail(codes::kInvalidCall, "the pattern must have the buffer's {} dimensions, and then `->`",
         shape.size());
  Names axes;
  for (size_t i = 0; i < shape.size(); ++i) {
    Complete(before[i], *shape[i], sizes);
    axes.insert(axes.end(), before[i].begin(), before[i].end());
  }
  Rearrangement plan{SizesOf(axes, sizes), {}, {}};
  Names moved;
  for (const Names& dimension : DimensionsOf(pattern.substr(arrow + 2))) {
    moved.insert(moved.end(), dimension.begin(), dimension.end());
    plan.joined.push_back(arith::ProductAsPython(SizesOf(dimension, sizes)));
  }
  if (!std::is_permutation(axes.begin(), axes.end(), moved.begin(), moved.end()))
    Fail(codes::kInvalidCall, "both sides of the pattern must name the same axes");
  for (const std::string_view axis : moved)
    plan.order.push_back(static_cast<size_t>(std::ranges::find(axes, axis) - axes.begin()));
  return plan;
}

}  // namespace tvmscript::eval

#pragma once

#include <map>
#include <string_view>

#include "tvmscript/dialect/layouts.h"

namespace tvmscript::eval {

using AxisSizes = std::map<std::string_view, int64_t>;

/// A pattern such as `"(a b) c -> b (a c)"`, as a reshape, a permutation and another reshape.
struct Rearrangement {
  dialect::Shape split;
  std::vector<size_t> order;
  dialect::Shape joined;
};

/// `sizes` must give all but one of the axes in each dimension. Throws `Error`.
Rearrangement PlanRearrangement(std::string_view pattern, const dialect::Shape& shape,
                                AxisSizes sizes);

}  // namespace tvmscript::eval

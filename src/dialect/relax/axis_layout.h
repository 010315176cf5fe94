#pragma once

#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {

/// An order of axes such as `NHWC` or `NCHW4c`, seen against the order in which a rule counts.
class AxisLayout {
 public:
  /// Reads the attribute `name`, and rejects it unless it has just the axes of `standard`.
  AxisLayout(const Inference& in, std::string_view name, std::string_view standard);

  [[nodiscard]] int64_t rank() const { return std::ssize(axes_); }
  /// The sizes of an operand in the standard order, or nothing if its type does not spell them out.
  [[nodiscard]] std::optional<Sizes> Read(size_t operand) const;
  /// From the standard order to this one.
  [[nodiscard]] Sizes Arrange(const Sizes& standard) const;

 private:
  struct Axis {
    size_t standard_axis;
    /// The size of the inner part of a split axis, such as `4c`; zero for an outer or whole axis.
    int64_t factor;
  };

  bool Parse(std::string_view text, std::string_view standard);

  const Inference& in_;
  std::vector<Axis> axes_;
};

/// `NCW`, `NCHW` or `NCDHW`, with `leading` in place of `NC`.
std::string StandardLayout(std::string_view leading, size_t spatial_rank);

}  // namespace tvmscript::dialect::relax

#include "dialect/relax/axis_layout.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace tvmscript::dialect::relax {

AxisLayout::AxisLayout(const Inference& in, std::string_view name, std::string_view standard)
    : in_(in) {
  if (!Parse(in.Text(name), standard)) {
    in.Reject("needs a `{}` with the axes of `{}`, not `{}`", name, standard, in.Text(name));
  }
}

bool AxisLayout::Parse(std::string_view text, std::string_view standard) {
  std::string seen;
  while (!text.empty()) {
    uint32_t factor = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), factor).ptr;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    if (text.empty()) return false;
    const char letter = text.front();
    text.remove_prefix(1);
    const auto upper = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const size_t axis = standard.find(upper);
    if (axis == std::string_view::npos || (letter == upper) != (factor == 0)) return false;
    if (factor == 0 && seen.find(letter) != std::string::npos) return false;
    if (factor == 0) seen += letter;
    axes_.push_back({axis, factor});
  }
  return seen.size() == standard.size();
}

std::optional<Sizes> AxisLayout::Read(size_t operand) const {
  const Sizes* sizes = WrittenSizes(in_.Tensor(operand, rank()));
  if (sizes == nullptr) return std::nullopt;
  Sizes standard(static_cast<size_t>(std::ranges::count(axes_, 0, &Axis::factor)), Constant(1));
  for (size_t i = 0; i < axes_.size(); ++i) {
    const auto [axis, factor] = axes_[i];
    if (factor != 0 && ConstantOf(*(*sizes)[i]).value_or(factor) != factor) {
      in_.RejectOperand(operand, fmt::format("a size of {} on axis {}", factor, i));
    }
    standard[axis] = standard[axis] * (factor != 0 ? Constant(factor) : (*sizes)[i]);
  }
  for (Size& size : standard) size = in_.Simplify(std::move(size));
  return standard;
}

Sizes AxisLayout::Arrange(const Sizes& standard) const {
  Sizes outer = standard;
  for (const auto [axis, factor] : axes_) {
    if (factor != 0) outer[axis] = CeilQuotient(outer[axis], Constant(factor));
  }
  Sizes sizes;
  for (const auto [axis, factor] : axes_) {
    sizes.push_back(factor != 0 ? Constant(factor) : in_.Simplify(outer[axis]));
  }
  return sizes;
}

std::string StandardLayout(std::string_view leading, size_t spatial_rank) {
  constexpr std::string_view kSpatial = "DHW";
  return std::string(leading).append(kSpatial.substr(kSpatial.size() - spatial_rank));
}

}  // namespace tvmscript::dialect::relax

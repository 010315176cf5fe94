#include "tvmscript/arith/wording.h"

#include <fmt/core.h>

namespace tvmscript::arith {

std::string DescribeType(const ir::Expr& value) {
  constexpr size_t kLongestQuote = 40;
  const auto* text = value.As<ir::StringImm>();
  if (text == nullptr) return fmt::format("`{}`", value.dtype().Name());
  return text->value.empty() || text->value.size() > kLongestQuote
             ? "a string"
             : fmt::format("the string `{}`", text->value);
}

}  // namespace tvmscript::arith

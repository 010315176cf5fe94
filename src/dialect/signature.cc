#include "tvmscript/dialect/signature.h"

#include <algorithm>

#include "tvmscript/base/strings.h"

namespace tvmscript::dialect {
namespace {

/// Removes and returns the text up to the first `separator` outside brackets and quotes.
std::string_view TakeOutside(std::string_view& text, char separator) {
  size_t end = 0;
  char quote = 0;
  for (int depth = 0; end < text.size(); ++end) {
    const char c = text[end];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == '[') {
      ++depth;
    } else if (c == ')' || c == ']') {
      --depth;
    } else if (c == separator && depth == 0) {
      break;
    }
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end < text.size() ? end + 1 : end);
  return Trim(taken);
}

}  // namespace

std::vector<Parameter> ParseSignature(std::string_view signature) {
  using Passing = Parameter::Passing;
  std::vector<Parameter> parameters;
  parameters.reserve(static_cast<size_t>(std::ranges::count(signature, ',')) + 1);
  Passing plain = Passing::kPositional;
  while (!signature.empty()) {
    std::string_view fallback = TakeOutside(signature, ',');
    std::string_view type = TakeOutside(fallback, '=');
    std::string_view name = TakeOutside(type, ':');
    Passing passing = plain;
    if (name.starts_with("**")) {
      name.remove_prefix(2);
      passing = Passing::kKeywords;
    } else if (name.starts_with('*')) {
      name.remove_prefix(1);
      passing = Passing::kVariadic;
      plain = Passing::kKeywordOnly;
    }
    if (!name.empty()) parameters.push_back({name, Trim(type), Trim(fallback), passing});
  }
  return parameters;
}

}  // namespace tvmscript::dialect

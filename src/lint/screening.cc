// Tells the files that are worth parsing from the rest, by their bytes alone.

#include <algorithm>
#include <array>
#include <cctype>

#include "tvmscript/lint/check.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/script_decorators.h"

namespace tvmscript::lint {
namespace {

/// With one of these, any decorator may be another name for one of TVM's, or a slip for it.
constexpr auto kSigns =
    std::to_array<std::string_view>({"tvm.script", "tvmscript.script", ": T.", ": R."});

bool LooksLikeTvms(std::string_view decorator) {
  const size_t dot = decorator.rfind('.');
  const bool has_dialect = decorator.size() > 1 && decorator[1] == '.' &&
                           std::isupper(static_cast<unsigned char>(decorator[0])) != 0;
  return has_dialect ||
         std::ranges::count(syntax::kScriptDecorators, decorator.substr(dot + 1)) > 0;
}

}  // namespace

bool MayHoldScript(std::string_view text) {
  bool has_decorator = false;
  for (size_t at = text.find('@'); at != text.npos; at = text.find('@', at + 1)) {
    if (!syntax::StartsLine(text, at)) continue;
    has_decorator = true;
    const size_t start = std::min(text.find_first_not_of(" \t", at + 1), text.size());
    if (LooksLikeTvms(text.substr(start, text.find_first_of("( \t\r\n#", start) - start)))
      return true;
  }
  const auto has = [&](std::string_view sign) { return text.find(sign) != text.npos; };
  // In UTF-16 no sign would be found.
  if (text.find('\0') != text.npos) return true;
  return (has_decorator || has(".prim_func(")) && std::ranges::any_of(kSigns, has);
}

}  // namespace tvmscript::lint

#include "tvmscript/base/fail.h"

namespace tvmscript {

void FailWith(Code code, fmt::string_view message, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(message, arguments));
}

}  // namespace tvmscript

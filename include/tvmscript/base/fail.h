#pragma once

#include <fmt/core.h>

#include "tvmscript/base/error.h"

namespace tvmscript {

[[noreturn]] void FailWith(Code code, fmt::string_view message, fmt::format_args arguments);

/// Throws `Error` with a formatted message.
template <class... Args>
[[noreturn]] void Fail(Code code, fmt::format_string<const Args&...> message, const Args&... args) {
  FailWith(code, message, fmt::make_format_args(args...));
}

}  // namespace tvmscript

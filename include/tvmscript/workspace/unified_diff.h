#pragma once

#include <string>
#include <string_view>

#include "tvmscript/base/function_ref.h"

namespace tvmscript::workspace {

/// What `git apply` and `patch -p1` take to turn `before` into `after`; empty if they are equal.
std::string UnifiedDiff(std::string_view name, std::string_view before, std::string_view after);
/// Those hunks of such a diff that hold a changed line that `matters`. It gets the line's `-` or
/// `+`, and its offset in `before` or `after`.
std::string Hunks(std::string_view before, std::string_view after,
                  FunctionRef<bool(char mark, size_t offset)> matters);

}  // namespace tvmscript::workspace

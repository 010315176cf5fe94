#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tvmscript/eval/evaluate.h"

namespace tvmscript::eval {

/// How the user gives values to these names, of which there is at least one.
using SuggestDefines = std::string (*)(std::span<const std::string_view> names);

/// For callers that need the IR that TVM would build. Adds an error if the file has no definition,
/// and one for each definition that is not whole. True if the result then has no error.
bool RequireWhole(Result& result, const Source& source, SuggestDefines suggest);

}  // namespace tvmscript::eval

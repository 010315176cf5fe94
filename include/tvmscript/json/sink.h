#pragma once

#include <string_view>

#include "tvmscript/base/function_ref.h"

namespace tvmscript::json {

/// Takes a document piece by piece. JSON is many times as long as its script, so a program that
/// only passes it on should not hold all of it.
using Sink = FunctionRef<void(std::string_view)>;

}  // namespace tvmscript::json

#pragma once

#include "python.h"

namespace tvmscript::eval {

/// Runs the body of a plain `def` in the current scope, which holds its arguments, and returns its
/// result. Where a condition is unknown, every path is read, and the values that agree survive.
Value RunHelper(Interpreter& in, const Node& function);

/// Runs a `for` or `while` statement on a copy of the names that it binds. The result is a dict
/// from their ids to their last values, or unknown.
Value RunLoop(Interpreter& in, const Node& loop);

}  // namespace tvmscript::eval

#pragma once

#include "python.h"

namespace tvmscript::eval {

/// Runs the body of a plain `def` in the current scope, which holds its arguments, and returns its
/// result. Where a condition is unknown, every path is read, and the values that agree survive.
Value RunHelper(Interpreter& in, const Node& function);

}  // namespace tvmscript::eval

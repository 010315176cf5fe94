#pragma once

#include "python.h"

namespace tvmscript::eval {

/// Whether `callee`, in the current scope, names a function that may change an argument in place,
/// itself or through the functions that it hands the argument to. A function that we cannot read is
/// taken to follow Python's convention: one that has a result changes nothing.
bool MayChangeArguments(Interpreter& in, const Node& callee);

}  // namespace tvmscript::eval

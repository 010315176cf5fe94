#pragma once

#include "python.h"

/// Functions and classes that change what they keep. Host code is evaluated on demand, so it is not
/// known how often they have run.
namespace tvmscript::eval {

/// Whether `value` is or holds a function that may change a default or a variable of the call that
/// made it, or a class whose methods may set one of its attributes.
bool MayChangeItself(Interpreter& in, const Value& value);

/// Whether a method of the `class` statement, which is in the current file, may change the object
/// of `attribute` in place.
bool MethodMayChange(Interpreter& in, const Node& statement, syntax::Symbol attribute);

}  // namespace tvmscript::eval

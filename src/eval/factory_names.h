#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// Reports the slips in a factory's code that no evaluation has reached, most of it host code:
/// names that nothing in the file binds, and members that a dialect lacks. For after the
/// definitions, in the scope of the module. `scripts` are the definitions and macros, and
/// `reported` what has been found in them.
void CheckFactoryNames(Interpreter& in, std::span<const Span> scripts, const Diagnostics& reported);

}  // namespace tvmscript::eval

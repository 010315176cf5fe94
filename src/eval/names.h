#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// The value of a `kName`. One that nothing binds is reported, with the likeliest cure.
Value EvalName(Interpreter& in, const Node& name);

}  // namespace tvmscript::eval

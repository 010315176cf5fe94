#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// The value of a `kName`. One that nothing binds is reported, with the likeliest cure.
Value EvalName(Interpreter& in, const Node& name);

/// Whether `word` stands in `text` as a whole identifier.
bool HasWord(std::string_view text, std::string_view word);

}  // namespace tvmscript::eval

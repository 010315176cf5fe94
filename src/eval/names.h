#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// The value of a `kName`. One that nothing binds is reported, with the likeliest cure.
Value EvalName(Interpreter& in, const Node& name);

/// `DidYouMean` among the script's own names, which `list` gives. Since there may be thousands of
/// both names and mistakes, it gives nothing once it has compared many for one file.
std::string SuggestAmong(Interpreter& in, std::string_view name,
                         FunctionRef<std::vector<std::string_view>()> list);

}  // namespace tvmscript::eval

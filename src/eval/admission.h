#pragma once

#include "builtin.h"

/// What values must pass on their way into a built-in, or into the IR.
namespace tvmscript::eval {

/// Throws for a lone surrogate, which Python's strings may hold and TVM's may not.
void CheckEncodable(std::string_view text);

/// Counts what `builtin` may do with `arguments`. If it is TVM's, checks each string in them.
void Admit(Interpreter& in, const Builtin& builtin, const Arguments& arguments);

}  // namespace tvmscript::eval

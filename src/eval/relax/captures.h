#pragma once

#include "eval/interpreter.h"

namespace tvmscript::eval {

/// TVM evaluates a Relax signature again, with only the variables that Python captures, which are
/// those that a body uses. Reports each variable of a factory that only the signature has.
void CheckCaptures(Interpreter& in, const Node& definition);

}  // namespace tvmscript::eval

#pragma once

#include "eval/interpreter.h"

namespace tvmscript::eval {

/// Reads statements into the current Relax function. A mistake is reported at its statement.
void ReadRelaxStatements(Interpreter& in, std::span<const Node> statements);
/// A `def` inside a Relax function.
void ReadLocalFunction(Interpreter& in, const Node& definition);

}  // namespace tvmscript::eval

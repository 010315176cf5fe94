#pragma once

#include "eval/interpreter.h"

namespace tvmscript::eval {

/// Reads statements into the current Relax function. A mistake is reported at its statement.
void ReadRelaxStatements(Interpreter& in, std::span<const Node> statements);
/// A `def` inside a Relax function.
void ReadLocalFunction(Interpreter& in, const Node& definition);

/// The type that an annotation stands for. A mistake is reported, and gives the unknown type.
ir::Ref<ir::Type> ReadAnnotation(Interpreter& in, const Node& annotation);

}  // namespace tvmscript::eval

#pragma once

#include "interpreter.h"

/// Python's operators, attributes and subscripts on any values. Each throws `Error`.
namespace tvmscript::eval {

/// Arithmetic, bit operations and comparisons.
Value ApplyBinary(Interpreter& in, syntax::Op op, Value left, Value right);
Value ApplyUnary(Interpreter& in, syntax::Op op, Value operand);
/// `and` or `or`, where `left` did not decide it.
Value ApplyLogical(Interpreter& in, syntax::Op op, Value left, Value right);

/// `value.name`, where `name` is a `kName`.
Value GetAttribute(Interpreter& in, const Value& value, const Node& name);
/// `value[index]`
Value GetItem(Interpreter& in, const Value& value, const Value& index);

}  // namespace tvmscript::eval

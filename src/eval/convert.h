#pragma once

#include "interpreter.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/ir/value.h"

/// From Python values to IR and back. Each throws `Error` for a value of the wrong kind.
namespace tvmscript::eval {

/// A TIR expression: from a number, a string, an axis, a scalar buffer, and until 0.26 from a slice
/// of a buffer. An unknown value gives an `UnknownExpr`.
ir::Ref<ir::Expr> ToExpr(Interpreter& in, Value value);
/// Whether to report a form that TVM prints but cannot read. Only `check` does, and not in a dump.
bool RejectsPrintedForms(const Interpreter& in);
/// An element of a constant tensor.
dialect::Number ToElement(const Value& value);
/// From `"int32"` or `T.int32`. An unknown value gives the unknown dtype.
ir::DataType ToDType(const Value& value);
/// A TIR type: from `T.int32`, `T.handle`, a dtype's name, or a variable that has it.
ir::Ref<ir::Type> ToType(Interpreter& in, Value value);

/// Plain data as the nodes of ir/value.h, with null for None. A node stays as it is.
ir::Ref<ir::Object> Box(Interpreter& in, const Value& value);
/// The reverse, with lists for arrays.
Value Unbox(Interpreter& in, const ir::Object* node);

/// `node.name`: one of its fields.
Value NodeField(Interpreter& in, const ir::Object& node, std::string_view name);

/// A list of nodes as a Python list.
template <class T>
Value ListOf(const ir::List<T>& nodes) {
  return Value::List(std::vector<Value>(nodes.begin(), nodes.end()));
}

}  // namespace tvmscript::eval

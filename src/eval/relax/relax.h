#pragma once

#include "../builtin.h"
#include "../definition.h"
#include "tvmscript/ir/relax.h"

/// What the rest of the evaluator needs from its Relax part.
namespace tvmscript::eval {

/// The type that callers see before the function's body is read.
ir::Ref<ir::Type> DeclareRelaxFunction(Interpreter& in, const Node& definition,
                                       const Decorator& decorator);
/// Null if nothing could be built.
ir::Ref<ir::Function> BuildRelaxFunction(Interpreter& in, const Node& definition,
                                         const Decorator& decorator);
/// Reads a macro's `kBlock` in the current scope, and returns its result.
Value ExpandRelaxMacro(Interpreter& in, const Node& body);

/// The operator `R.name` as a built-in, or unbound.
Value FindRelaxOperatorBuiltin(Interpreter& in, std::string_view name);
/// Adds the name, after `R.`, of each operator of the interpreter's version.
void ListRelaxOperators(const Interpreter& in, std::vector<std::string_view>& names);

/// The meaning of Python's syntax on a Relax expression that is no scalar: `x + y` is `R.add(x,
/// y)`. For a binary operator, at least one operand is such an expression, and the other may be
/// unknown.
Value RelaxBinary(Interpreter& in, syntax::Op op, Value left, Value right);
Value RelaxUnary(Interpreter& in, syntax::Op op, Value operand);
Value RelaxAttribute(Interpreter& in, const ir::Expr& expr, std::string_view name);
Value RelaxItem(Interpreter& in, const ir::Expr& expr, const Value& index);
/// `callee(...)` for any expression outside a prim_func.
Value RelaxInvoke(Interpreter& in, const ir::Expr& callee, Arguments& arguments);

/// The value of a `metadata` that the file does not bind, for a dump that left the table out.
Value OmittedMetadataTable(Interpreter& in, Span span);

}  // namespace tvmscript::eval

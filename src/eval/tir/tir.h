#pragma once

#include "../builtin.h"
#include "../definition.h"
#include "tvmscript/ir/stmt.h"

/// What the rest of the evaluator needs from its TIR part.
namespace tvmscript::eval {

/// The type that a call of the function gives, before its body is read.
ir::Ref<ir::Type> DeclarePrimFuncResult(Interpreter& in, const Node& definition);
ir::Ref<ir::PrimFunc> BuildPrimFunc(Interpreter& in, const Node& definition,
                                    const Decorator& decorator);
/// Reads a macro's `kBlock` in the current scope, and returns its result.
Value ExpandTirMacro(Interpreter& in, const Node& body);

/// The dtype or intrinsic `T.name`, or unbound.
Value FindTirName(Interpreter& in, std::string_view name);
/// `T.int32()`, `T.int32(1)`
Value InvokeDType(Interpreter& in, ir::DataType dtype, Arguments& arguments);
/// `T.int32(value)`
Value ConvertToDType(Interpreter& in, ir::DataType dtype, Value value);
/// `T.float32[4]`
Value DTypeItem(Interpreter& in, ir::DataType dtype, const Value& index);
/// `cls.f(x)` in a prim_func.
Value InvokeGlobal(Interpreter& in, const ir::GlobalVar& callee, Arguments& arguments);

/// The index map of a Python function, or one that is already built. `inverse` may be None.
ir::Ref<ir::IndexMap> MakeIndexMap(const Call& call, const Value& mapping, const Value& inverse,
                                   ir::DataType dtype);

/// `buffer[index]`: a load, or a region.
Value BufferItem(Interpreter& in, const ir::Var& buffer, std::span<const Value> indices);
/// An attribute or method of a buffer, a scalar expression or an axis. Unbound if it has none.
Value TirAttribute(Interpreter& in, const Value& value, std::string_view name);

/// Whether `value` is a frame such as `T.serial(4)` or `T.If(c)`, which a plain helper may enter
/// too.
bool IsTirFrame(const Value& value);
/// Enters the frame, calls `body` with what it yields, and leaves it.
void WithTirFrame(Interpreter& in, const Value& frame, FunctionRef<void(const Value&)> body);

}  // namespace tvmscript::eval

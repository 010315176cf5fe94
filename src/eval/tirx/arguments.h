#pragma once

#include <initializer_list>

#include "tirx.h"
#include "tvmscript/dialect/layouts.h"

/// What TIRx's handlers share: readers of arguments, and calls of other built-ins.
namespace tvmscript::eval {

/// A number or an expression of one; not a string or a pointer.
ir::Ref<ir::Expr> ToScalar(Interpreter& in, const Value& value);
/// The items of a tuple or list, or else the one value, as integer expressions.
dialect::Shape ToShape(Interpreter& in, const Value& value);
/// A constant count, as dialect/hardware_layouts.h takes them. Throws `kUnsupported` for any other
/// expression.
int64_t ToCount(const Value& value);
std::vector<int64_t> ToCounts(const Value& value);
/// What TVM itself takes only as a constant of at least `least`. `what` names it in the error.
int64_t ToConstant(const Value& value, std::string_view what, int64_t least);
const ir::Layout& ToLayout(const Value& value);
/// An integer constant as Python's int, and any other expression as it is.
Value AsPlain(ir::Ref<ir::Expr> expr);

/// The value of `T.path`, such as `cuda.warp_sync`.
Value MemberOfT(Interpreter& in, std::string_view path);
using Keyword = std::pair<std::string_view, Value>;
/// `callee(*positional, **keywords)`, in the place of `call`.
Value CallWith(const Call& call, const Value& callee, std::vector<Value> positional,
               std::initializer_list<Keyword> keywords = {});
/// The same for `T.path`.
inline Value CallT(const Call& call, std::string_view path, std::vector<Value> positional,
                   std::initializer_list<Keyword> keywords = {}) {
  return CallWith(call, MemberOfT(call.in, path), std::move(positional), keywords);
}

/// `object.name(*positional, **keywords)`
Value CallMethod(const Call& call, const Value& object, std::string_view name,
                 std::vector<Value> positional, std::initializer_list<Keyword> keywords = {});

/// An object of one of TVM's classes. Throws `kUnsupported` outside a prim_func, where code that is
/// not run might change it.
Value NewObject(const Call& call, std::string_view name, std::span<const BuiltinRow> methods,
                std::initializer_list<Keyword> attributes);

/// Emits `T.ptx[instruction](*operands, pred=predicate)`.
void EmitPtx(const Call& call, const Value& instruction, std::vector<Value> operands,
             const Value& predicate = Value::None());
/// Has what `emit` emits run only if `condition` holds. A Python bool decides that at once.
void EmitIf(const Call& call, const Value& condition, FunctionRef<void()> emit);

}  // namespace tvmscript::eval

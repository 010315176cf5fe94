#pragma once

#include "../builtin.h"
#include "../definition.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/stmt.h"

/// What the rest of the evaluator needs from TIRx, the GPU dialect.
namespace tvmscript::eval {

inline constexpr dialect::Versions kTirx = dialect::Since(dialect::Version::k25);

std::span<const BuiltinRow> TirxScopeBuiltins();
std::span<const BuiltinRow> TirxHardwareBuiltins();
std::span<const BuiltinRow> TirxPoolBuiltins();
std::span<const BuiltinRow> TirxBarrierBuiltins();
std::span<const BuiltinRow> TirxJitBuiltins();

/// A member that no table has a row for: an axis, a tile primitive, or a namespace of those.
/// Unbound if there is none.
Value FindTirxName(Interpreter& in, std::string_view space, std::string_view name);
/// Adds the names of those members.
void ListTirxNames(std::string_view space, std::vector<std::string_view>& names);
/// `T.warp.copy`, where `space` is `warp`. Unbound if there is no such primitive.
Value FindTileCall(Interpreter& in, std::string_view space, std::string_view name);

/// Whether `value` is an axis, or a part of the sum that `T.TileLayout` takes.
bool IsLayoutTerm(const Value& value);
/// `@` and `+`, where an operand is one of those.
Value CombineLayoutTerms(Interpreter& in, syntax::Op op, const Value& left, const Value& right);
/// The layout that `layout=` gives a buffer, or null for none.
ir::Ref<ir::Layout> ToLayout(Interpreter& in, const Value& layout, const ir::List<ir::Expr>& shape,
                             std::string_view scope);
/// A method of a layout, or the axis of one of its steps. Unbound for anything else.
Value LayoutAttribute(Interpreter& in, const Value& value, std::string_view name);

/// `buffer.view`, `buffer.sub` and their relatives. Unbound for any other name.
Value ViewAttribute(Interpreter& in, const Value& buffer, std::string_view name);
/// `region[indices]`, counted from its own start.
Value RegionItem(Interpreter& in, const ir::TensorRegion& region, std::span<const Value> indices);
/// What stands for the pointer of a buffer in tensor memory.
ir::Ref<ir::Expr> TensorMemoryPointer(const ir::BufferType& type);

/// What `@T.jit` makes of a closure: the object whose `specialize` builds it.
Value MakeJitFunction(Value closure, Value decorator);
/// Binds the parameters that are no part of the function: those marked `T.constexpr`, and those
/// marked `T.Optional` that are absent. Returns them.
std::vector<const Node*> BindSettings(Interpreter& in, const Node& parameters,
                                      const Decorator& decorator);

}  // namespace tvmscript::eval

#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/expr.h"

/// Generic traversals. All follow essential fields only, and treat a variable as a leaf: its type
/// belongs to its definition, not to its uses.
namespace tvmscript::ir {

/// Calls `visit` on each child that is not null, in the order of the field list.
void ForEachChild(const Object& node, FunctionRef<void(const Object&)> visit);

/// Visits `root` and, wherever `visit` returns true, the nodes below.
void Walk(const Object& root, FunctionRef<bool(const Object&)> visit);

/// Whether `matches` holds for a variable in `root`.
bool UsesVar(const Object& root, FunctionRef<bool(const Var&)> matches);

/// `node` with each child replaced by what `map` gives for it, which must be of the field's type.
/// It is `node` itself if nothing changed. Derived fields are kept as they are.
Ref<Object> MapChildren(const Object& node, FunctionRef<Ref<Object>(const Object&)> map);

/// `root` with each variable replaced by what `replacement` gives for it, unless that is null.
/// Nothing is folded.
Ref<Object> SubstituteIn(const Object& root, FunctionRef<Ref<Expr>(const Var&)> replacement);

template <class T>
Ref<T> Substitute(const T& root, FunctionRef<Ref<Expr>(const Var&)> replacement) {
  return SubstituteIn(root, replacement).template To<T>();
}

}  // namespace tvmscript::ir

#include "tvmscript/ir/walk.h"

namespace tvmscript::ir {

void Walk(const Object& root, FunctionRef<bool(const Object&)> visit) {
  if (visit(root)) ForEachChild(root, [&](const Object& child) { Walk(child, visit); });
}

bool UsesVar(const Object& root, FunctionRef<bool(const Var&)> matches) {
  bool found = false;
  Walk(root, [&](const Object& node) {
    if (const auto* var = node.As<Var>()) found = found || matches(*var);
    return !found;
  });
  return found;
}

Ref<Object> SubstituteIn(const Object& root, FunctionRef<Ref<Expr>(const Var&)> replacement) {
  if (const auto* var = root.As<Var>()) {
    if (Ref<Expr> replaced = replacement(*var)) return replaced;
  }
  return MapChildren(root, [&](const Object& child) { return SubstituteIn(child, replacement); });
}

}  // namespace tvmscript::ir

#include "free_globals.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

/// TVM's commented imports stand above what it prints, and nobody writes them by hand.
bool HasPrintedHeader(const syntax::Tree& tree, const Node& definition) {
  for (const Span comment : tree.comments()) {
    if (comment.begin > definition.span.begin) break;
    if (tree.source().Text(comment).starts_with("# from tvm.script import ")) return true;
  }
  return false;
}

/// The type of a prim_func's call of `callee`, where the statement around it shows that; else null.
/// TVM would have printed a cast if a stored value had another type than its buffer.
ir::Ref<ir::Type> ResultShownBy(Interpreter& in, const Node& statement, const Node& callee) {
  using syntax::Kind;
  if (statement.kind == Kind::kExpression) return ir::TupleType::Void();
  if (statement.kind != Kind::kAssign || statement[0].kind != Kind::kSubscript ||
      statement[0][0].kind != Kind::kName || statement[0].span.Contains(callee.span))
    return nullptr;
  const Node& indices = statement[0][1];
  const Node& last = indices.kind == Kind::kTuple && indices.count > 0 ? indices.back() : indices;
  // A slice, or a call of `T.Ramp`, stores several lanes.
  if (last.kind == Kind::kSlice || last.kind == Kind::kCall) return nullptr;
  const Value target = in.Lookup(in.Id(statement[0][0]));
  const auto* var = target.As<ir::Var>();
  const auto* buffer = var != nullptr ? var->ty.As<ir::BufferType>() : nullptr;
  return buffer != nullptr ? buffer->dtype : nullptr;
}

}  // namespace

Role RoleAtEnd(const Interpreter& in, std::span<const Node* const> path) {
  const Node& parent = *path[path.size() < 2 ? 0 : path.size() - 2];
  if (parent.kind != syntax::Kind::kCall) return Role::kOther;
  if (&parent[0] == path.back()) return Role::kCallee;
  const Node* callee = parent[0].kind == syntax::Kind::kAttribute ? LastName(parent) : nullptr;
  const bool takes_function = callee != nullptr && (in.Spelling(*callee).starts_with("call_tir") ||
                                                    in.Spelling(*callee) == "make_closure");
  return takes_function && &parent[1] == path.back() ? Role::kKernel : Role::kOther;
}

Value FreeGlobal(Interpreter& in, const Node& name, bool is_builtin) {
  const Context& context = in.context;
  if (!in.is_dump || context.module != nullptr || context.is_host || context.quoted_at != nullptr ||
      (is_builtin && context.relax == nullptr) || context.scope->WasBound(in.Id(name)))
    return {};
  const syntax::Tree& tree = *context.file->tree;
  const std::vector<const Node*> path = PathTo(tree.root(), name.span);
  const Role role = RoleAtEnd(in, path);
  if (role == Role::kOther || (is_builtin && role != Role::kKernel) ||
      !HasPrintedHeader(tree, *path[1]))
    return {};

  const std::string spelling(in.Spelling(name));
  const auto lacking = [&](std::string_view what) {
    return in.Unknown(name.span, fmt::format("`{}` is a function of the module, which was not "
                                             "printed, so {} is unknown",
                                             spelling, what));
  };
  ir::Ref<ir::Type> type = dialect::ExternFuncType();
  if (role == Role::kCallee) {
    ir::Ref<ir::Type> result =
        context.tir != nullptr ? ResultShownBy(in, *path[path.size() - 3], name) : nullptr;
    if (!result) return lacking("the type of its result");
    type = ir::Make<ir::FuncType>(ir::List<ir::Type>(), std::move(result));
  } else if (in.options.verify) {
    // A call of a kernel is checked against its signature.
    in.NoteGap(lacking("its signature").origin());
    type = ir::UnknownType::Get();
  }
  Value global = ir::Make<ir::GlobalVar>(std::move(type), spelling);
  if (!is_builtin) context.scope->BindOutermost(in.Id(name), global);
  return global;
}

}  // namespace tvmscript::eval

#include "tvmscript/graph/graph.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "kinds.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::graph {
namespace {

/// The intrinsics of TIR whose first string is the name of a function.
constexpr auto kCallsByName = std::to_array<std::string_view>(
    {"call_extern", "call_pure_extern", "call_packed", "call_packed_lowered", "call_cpacked",
     "call_cpacked_lowered", "call_ffi_kernel", "anylist_setitem_call_packed",
     "anylist_setitem_call_cpacked"});

}  // namespace

const std::string* ExternalCallee(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  if (op == nullptr || op->family != ir::Op::Family::kTir) {
    const ir::Expr* callee =
        op != nullptr && !call.args.empty() ? call.args[0].get() : call.op.get();
    const auto* external = callee->As<ir::ExternFunc>();
    return external != nullptr ? &external->global_symbol : nullptr;
  }
  if (std::ranges::count(kCallsByName, op->name) == 0) return nullptr;
  for (const ir::Ref<ir::Expr>& argument : call.args) {
    if (const auto* name = argument.As<ir::StringImm>()) return &name->value;
  }
  return nullptr;
}

void VisitOnce(const ir::Object& root, FunctionRef<void(const ir::Object&)> visit) {
  std::unordered_set<const ir::Object*> seen;
  ir::Walk(root, [&](const ir::Object& node) {
    const bool is_leaf = node.Is<ir::Var>() || node.Is<ir::GlobalVar>() || node.height() <= 2;
    if (node.Is<ir::Type>() || (!is_leaf && !node.unique() && !seen.insert(&node).second))
      return false;
    visit(node);
    return true;
  });
}

size_t IndexOfName(std::string_view name, size_t count,
                   FunctionRef<std::string_view(size_t)> name_at, std::string_view lack) {
  std::vector<std::string_view> others;
  for (size_t i = 0; i < count; ++i) {
    if (name_at(i) == name) return i;
    others.push_back(name_at(i));
  }
  Fail(codes::kUndefinedName, "{} `{}`{}", lack, name, DidYouMean(name, others));
}

Graph Draw(const ir::Object& root, const Options& options) {
  if (root.partial()) Fail(codes::kUnknownValue, "only a definition that is fully known is drawn");
  if (const auto* module = root.As<ir::IRModule>()) return DrawCalls(*module, options);
  if (const auto* function = root.As<ir::Function>()) return DrawDataflow(*function, options);
  Fail(codes::kTypeMismatch, "only a module or a Relax function has a graph");
}

}  // namespace tvmscript::graph

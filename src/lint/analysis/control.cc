#include "control.h"

#include "tvmscript/ir/tirx.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::lint {

void ForEachStatement(const ir::Stmt& root, FunctionRef<void(const ir::Stmt&)> visit) {
  visit(root);
  if (root.Is<ir::BufferStore>()) return;
  ir::ForEachChild(root, [&](const ir::Object& child) {
    if (const auto* statement = child.As<ir::Stmt>()) ForEachStatement(*statement, visit);
  });
  if (const auto* unknown = root.As<ir::UnknownStmt>(); unknown != nullptr && unknown->body)
    ForEachStatement(*unknown->body, visit);
}

bool Calls(const ir::Call& call, std::string_view name, size_t arguments) {
  return call.Calls(ir::Op::Family::kTir, name) && call.args.size() >= arguments;
}

bool IsChoice(const ir::Object& node) {
  if (const auto* call = node.As<ir::Call>()) return Calls(*call, "if_then_else", 3);
  return node.Is<ir::IfThenElse>() || node.Is<ir::While>() || node.Is<ir::Select>() ||
         node.kind() == ir::Kind::kAnd || node.kind() == ir::Kind::kOr;
}

bool IsJump(const ir::Stmt& statement) {
  const auto* evaluate = statement.As<ir::Evaluate>();
  const auto* call = evaluate != nullptr ? evaluate->value.As<ir::Call>() : nullptr;
  if (call == nullptr) return statement.Is<ir::Return>() || statement.Is<ir::Jump>();
  return Calls(*call, "break_loop", 0) || Calls(*call, "continue_loop", 0) ||
         Calls(*call, "thread_return", 0);
}

bool TakesElements(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  if (op == nullptr) return false;
  // A target's instructions, such as `T.ptx.ex2`, write to their operands.
  return op->name == "address_of" || op->name == "buffer_offset" ||
         op->name == "tvm_thread_allreduce" || op->name.find('.') != std::string_view::npos;
}

}  // namespace tvmscript::lint

#include "control.h"

#include "tvmscript/ir/tirx.h"

namespace tvmscript::lint {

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

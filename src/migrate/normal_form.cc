#include "normal_form.h"

#include <algorithm>
#include <array>

#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::migrate {
namespace {

using ir::Object;
using ir::Var;

constexpr auto kSameOperators = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cuda.mma_fill_legacy", "mma_fill"},
    {"cuda.mma_store_legacy", "mma_store"},
    {"cuda.mbarrier_wait", "mbarrier.try_wait"},
    {"cuda.mbarrier_wait_acquire_cluster", "mbarrier.try_wait_acquire_cluster"},
    {"cuda.mov_sreg", "fetch_register"},
    {"ptx.cp_async", "ptx_cp_async"},
    {"ptx.cp_async.commit_group", "ptx_commit_group"},
    {"ptx.cp_async.wait_group", "ptx_wait_group"},
    {"ptx.cp_async_commit_group", "ptx_commit_group"},
    {"ptx.cp_async_wait_group", "ptx_wait_group"},
    {"ptx.ldmatrix_legacy", "ptx_ldmatrix"},
    {"ptx.mma.legacy", "ptx_mma"},
    {"ptx_legacy.ldmatrix", "ptx_ldmatrix"},
    {"ptx_legacy.mma", "ptx_mma"},
    {"s_tir.cp_async_raw", "ptx_cp_async"},
    {"s_tir.ldg32", "ldg32"},
});

}  // namespace

std::string_view LastingName(const ir::Op& op) {
  if (op.family != ir::Op::Family::kTir) return op.name;
  const auto* row =
      std::ranges::find(kSameOperators, op.name, [](auto pair) { return pair.first; });
  // Otherwise only the namespace differs.
  return row != kSameOperators.end() ? row->second : op.name.substr(op.name.find('.') + 1);
}

std::string LastingKey(std::string_view key) {
  return key.starts_with("tir.") ? "tirx" + std::string(key.substr(3)) : std::string(key);
}

const Object* NormalForm::Plain(const Object* node) const {
  if (node == nullptr) return nullptr;
  if (const auto* wrapper = node->As<ir::PrimValue>()) return Plain(wrapper->value.get());
  if (const auto* call = node->As<ir::Call>(); call != nullptr && call->args.size() == 1 &&
                                               call->Calls(ir::Op::Family::kTir, "reinterpret") &&
                                               call->dtype().is_handle() &&
                                               call->args[0]->dtype().is_handle())
    return Plain(call->args[0].get());
  const auto* var = node->As<Var>();
  if (var != nullptr && nothing_ && nulls_.contains(var)) return nothing_.get();
  if (var == nullptr || !var->ty->Is<ir::ScalarType>()) return node;
  const auto symbol = stand_ins_.find(var);
  return symbol != stand_ins_.end() ? symbol->second : node;
}

const Var* NormalForm::StorageOf(const Object& node) const {
  const auto* expr = Plain(&node)->As<ir::Expr>();
  if (expr == nullptr) return nullptr;
  const Var* var = expr->Is<Var>() ? expr->As<Var>() : dialect::OwnerOf(*expr);
  if (var == nullptr || !var->is_buffer()) return var;
  if (var->buffer().data) return var->buffer().data.get();
  const auto viewed = stand_ins_.find(var);
  return viewed != stand_ins_.end() ? viewed->second : var;
}

bool NormalForm::IsVolatile(const Var& storage) const { return volatile_.contains(&storage); }

void NormalForm::Flatten(const ir::Stmt& statement, std::vector<const ir::Stmt*>& statements) {
  if (const auto* sequence = statement.As<ir::SeqStmt>()) {
    for (const ir::Ref<ir::Stmt>& item : sequence->seq) Flatten(*item, statements);
    return;
  }
  if (const auto* scope = statement.As<ir::Scope>()) return Flatten(*scope->body, statements);
  if (const auto* evaluate = statement.As<ir::Evaluate>();
      evaluate != nullptr && ir::IsConstant(*evaluate->value, 0))
    return;
  if (const auto* view = statement.As<ir::DeclBuffer>()) {
    const Var* storage = StorageOf(*view->data);
    if (storage != nullptr) stand_ins_[view->buffer.get()] = storage;
    if (storage != nullptr || view->data->partial()) return;
  }
  if (const auto* attribute = statement.As<ir::AttrStmt>();
      attribute != nullptr && attribute->attr_key == "volatile_scope" && attribute->node) {
    volatile_.insert(StorageOf(*attribute->node));
    return Flatten(*attribute->body, statements);
  }
  if (const auto* allocation = statement.As<ir::AllocBuffer>();
      allocation != nullptr && allocation->annotations &&
      allocation->annotations->Find("tirx.volatile") != nullptr)
    volatile_.insert(StorageOf(*allocation->buffer));
  statements.push_back(&statement);
}

std::vector<const ir::Stmt*> NormalForm::Statements(const Object* body) {
  std::vector<const ir::Stmt*> statements;
  if (body != nullptr) Flatten(body->To<ir::Stmt>(), statements);
  return statements;
}

std::vector<const Object*> NormalForm::Bindings(const ir::BindingBlock& block) {
  std::vector<const Object*> bindings;
  for (const ir::Ref<ir::Binding>& binding : block.bindings) {
    const auto* call = binding->value.As<ir::Call>();
    if (call == nullptr || !call->Calls(ir::Op::Family::kRelax, "null_value")) {
      bindings.push_back(binding.get());
      continue;
    }
    nulls_.insert(binding->var.get());
    if (!nothing_) nothing_ = ir::Make<ir::Tuple>(ir::TupleType::Void());
  }
  return bindings;
}

std::vector<const Object*> NormalForm::Arguments(const ir::Call& call,
                                                 std::vector<const Object*>& inputs) {
  std::vector<const Object*> arguments;
  for (const ir::Ref<ir::Expr>& argument : call.args) arguments.push_back(argument.get());
  const auto* tuple = call.args.size() > 1 ? call.args[1].As<ir::Tuple>() : nullptr;
  if (tuple == nullptr) return arguments;
  for (const ir::Ref<ir::Expr>& field : tuple->fields) inputs.push_back(field.get());
  arguments.erase(arguments.begin() + 1);
  const auto* scalars = call.args.size() == 3 ? call.args[2].As<ir::ShapeExpr>() : nullptr;
  if (const auto* callee = call.args[0].As<ir::GlobalVar>();
      callee != nullptr && scalars != nullptr) {
    late_scalars_[callee->name_hint] = {inputs.size(), scalars->values().size()};
    for (const ir::Ref<ir::Expr>& scalar : scalars->values()) inputs.push_back(scalar.get());
    arguments.pop_back();
  }
  return arguments;
}

ir::List<Var> NormalForm::Parameters(const ir::PrimFunc& function, std::string_view name) const {
  ir::List<Var> parameters = function.params;
  if (const auto late = late_scalars_.find(name); late != late_scalars_.end()) {
    const auto [inputs, scalars] = late->second;
    if (inputs + scalars <= parameters.size()) {
      std::rotate(parameters.begin() + static_cast<ptrdiff_t>(inputs),
                  parameters.end() - static_cast<ptrdiff_t>(scalars), parameters.end());
    }
  }
  return parameters;
}

bool NormalForm::NoteParameters(const ir::Function& function) {
  return std::ranges::all_of(function.params, [&](const ir::Ref<Var>& parameter) {
    const auto* scalar = parameter->ty.As<ir::ScalarType>();
    if (scalar == nullptr || !scalar->value) return true;
    if (scalar->value->Is<Var>()) stand_ins_[parameter.get()] = scalar->value.As<Var>();
    return scalar->value->Is<Var>();
  });
}

}  // namespace tvmscript::migrate

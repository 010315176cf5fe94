// Relax functions, their blocks and bindings, and what they must declare.

#include <algorithm>

#include "function.h"
#include "header.h"
#include "relax_parts.h"
#include "tvmscript/base/error.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {
namespace {

using ir::Expr;
using ir::Kind;

/// The innermost or the outermost function that is being printed, or null in a fragment.
RelaxScope* EnclosingFunction(Printer& p, bool innermost) {
  if (p.relax_scopes.empty()) return nullptr;
  return innermost ? &p.relax_scopes.back() : &p.relax_scopes.front();
}

/// A tuple on the right of an assignment has no parentheses.
void PrintRightSide(Printer& p, const Expr& value) {
  const auto* tuple = value.As<ir::Tuple>();
  if (tuple == nullptr || tuple->fields.size() < 2) return PrintRelaxExpr(p, value);
  Join(p.out, tuple->fields, [&](const auto& field) { PrintRelaxExpr(p, *field); });
}

/// The type that a reader gives `value` when it has no annotation, or null if that is not sure.
ir::Ref<ir::Type> EvidentType(const Printer& p, const Expr& value) {
  const auto* call = value.As<ir::Call>();
  if (call != nullptr && call->ty_args.size() == 1 &&
      (call->Calls(ir::Op::Family::kRelax, "call_tir") ||
       call->Calls(ir::Op::Family::kRelax, "call_dps_packed"))) {
    return call->ty_args[0];
  }
  if (p.options.inferred_types) return nullptr;
  if (value.Is<ir::Var>() || value.Is<ir::Tuple>() || value.Is<ir::TupleGetItem>()) return value.ty;
  const auto* op = call != nullptr ? call->op.As<ir::Op>() : nullptr;
  if (op == nullptr || op->family != ir::Op::Family::kRelax) return nullptr;
  try {
    return InferCallType(*call, dialect::RelaxTypeContext(p.version));
  } catch (const Error&) {
    // Ill-formed IR is printed too, and then only the annotation tells its type.
    return nullptr;
  }
}

/// `: type`, or nothing.
std::string Annotation(Printer& p, const ir::Var& var, const Expr& value) {
  const ir::Ref<ir::Type> evident = EvidentType(p, value);
  if (evident && (evident == var.ty || ir::StructuralEqual(*evident, *var.ty))) return {};
  return p.out.Capture([&] {
    p.out << ": ";
    PrintRelaxType(p, *var.ty);
  });
}

void PrintSequence(Printer& p, const ir::SeqExpr& sequence,
                   FunctionRef<void(const Expr&)> print_result);
void PrintLocalFunction(Printer& p, const ir::Function& function, std::string_view name);

void PrintIf(Printer& p, const ir::Var& var, const ir::If& choice) {
  const std::string annotation = Annotation(p, var, choice);
  const std::string_view name = p.Define(var);
  p.out.Line() << "if ";
  PrintRelaxExpr(p, *choice.cond);
  const auto print_branch = [&](const ir::SeqExpr& branch) {
    p.out << ':';
    p.out.set_depth(p.out.depth() + 1);
    PrintSequence(p, branch, [&](const Expr& result) {
      p.out << name << annotation << " = ";
      PrintRightSide(p, result);
    });
    p.out.set_depth(p.out.depth() - 1);
  };
  print_branch(*choice.true_branch);
  p.out.Line() << "else";
  print_branch(*choice.false_branch);
}

void PrintMatchCast(Printer& p, const ir::MatchCast& cast) {
  p.out.Line();
  const std::string annotation =
      p.options.inferred_types ? Annotation(p, *cast.var, *cast.value) : "";
  const std::string value = p.out.Capture([&] {
    p.R("match_cast(");
    PrintRelaxExpr(p, *cast.value);
    p.out << ", ";
    PrintRelaxType(p, *cast.ty);
  });
  p.out << p.Define(*cast.var) << annotation << " = " << value << ')';
}

void PrintBinding(Printer& p, const ir::Binding& binding) {
  const ir::Var& var = *binding.var;
  const Expr& value = *binding.value;
  if (const auto* cast = binding.As<ir::MatchCast>()) return PrintMatchCast(p, *cast);
  if (const auto* choice = value.As<ir::If>()) return PrintIf(p, var, *choice);
  if (const auto* function = value.As<ir::Function>()) {
    PrintLocalFunction(p, *function, p.Define(var));
    p.out << '\n';
    return;
  }
  p.out.Line();
  if (p.options.sugar && ir::IsVoid(*var.ty) && value.ty && ir::IsVoid(*value.ty))
    return PrintRelaxExpr(p, value);
  // Names are given in the order of evaluation, which is not that of the text.
  const std::string right = p.out.Capture([&] { PrintRightSide(p, value); });
  const std::string annotation = Annotation(p, var, value);
  p.out << p.Define(var) << annotation << " = " << right;
}

void PrintBlock(Printer& p, const ir::BindingBlock& block) {
  const bool is_dataflow = block.kind() == Kind::kDataflowBlock;
  if (is_dataflow) {
    p.out.Line() << "with ";
    p.R("dataflow():").set_depth(p.out.depth() + 1);
  }
  for (const auto& binding : block.bindings) PrintBinding(p, *binding);
  if (!is_dataflow) return;
  p.out.Line();
  p.R("output(");
  Comma comma;
  for (const auto& binding : block.bindings) {
    if (binding->var->kind() == Kind::kDataflowVar) continue;
    p.out << comma;
    PrintExpr(p, *binding->var);
  }
  p.out << ')';
  p.out.set_depth(p.out.depth() - 1);
}

/// A frame at the current depth, which restores that depth when it closes.
class InlineFrame {
 public:
  InlineFrame(Printer& p, const ir::Object& owner, bool inline_body)
      : p_(p), depth_(p.out.depth()) {
    p.Open(owner, inline_body);
  }
  InlineFrame(const InlineFrame&) = delete;
  InlineFrame& operator=(const InlineFrame&) = delete;
  ~InlineFrame() {
    p_.Close();
    p_.out.set_depth(depth_);
  }

 private:
  Printer& p_;
  size_t depth_;
};

/// A variable that nothing binds is declared before the block that needs it. Those lines go in
/// last, so that they follow what the function declares at the same place.
void PrintSequence(Printer& p, const ir::SeqExpr& sequence,
                   FunctionRef<void(const Expr&)> print_result) {
  const InlineFrame frame(p, sequence, true);
  std::vector<std::pair<size_t, std::string>> declarations;
  const auto declaring = [&](FunctionRef<void()> print) {
    const size_t start = p.out.position();
    print();
    if (!p.frame().prelude.empty())
      declarations.emplace_back(start, std::exchange(p.frame().prelude, {}));
  };
  for (const auto& block : sequence.blocks) declaring([&] { PrintBlock(p, *block); });
  declaring([&] {
    p.out.Line();
    print_result(*sequence.body);
  });
  for (auto& [position, lines] : declarations) p.out.Insert(position, std::move(lines));
}

void PrintDecorator(Printer& p, const ir::Function& function, bool is_local) {
  p.out << '@';
  p.R("function");
  const bool is_private = !is_local && IsPrivate(function);
  const bool is_unchecked = p.module == nullptr && !is_local && NeedsChecksOff(p, function);
  if (function.is_pure && !is_private && !is_unchecked) return;
  Comma comma;
  p.out << '(';
  if (!function.is_pure) p.out << comma << "pure=False";
  if (is_private) p.out << comma << "private=True";
  if (is_unchecked) p.out << comma << "check_well_formed=False";
  p.out << ')';
}

/// The `int64` symbols that the signature is the first to mention.
std::vector<const ir::Var*> TypeVarsOf(const Printer& p, const ir::Function& function) {
  std::vector<const ir::Var*> symbols;
  std::unordered_set<const ir::Var*> seen;
  for (const auto& param : function.params) {
    if (param->is_prim()) seen.insert(param.get());
  }
  const auto add = [&](const ir::Var& var) {
    if (var.dtype() == ir::kInt64 && !p.names.IsDefined(var) && seen.insert(&var).second)
      symbols.push_back(&var);
    return false;
  };
  for (const auto& param : function.params) ir::UsesVar(*param->ty, add);
  ir::UsesVar(*function.ret_ty, add);
  return symbols;
}

/// From `def` to the return type.
void PrintSignature(Printer& p, const ir::Function& function, std::string_view name) {
  RelaxScope& scope = p.relax_scopes.back();
  scope.in_signature = true;
  const auto symbols =
      HasTypeVars(p.version) ? TypeVarsOf(p, function) : std::vector<const ir::Var*>();
  scope.type_vars.insert(symbols.begin(), symbols.end());
  const auto print_result = [&] { PrintRelaxType(p, *function.ret_ty); };
  std::string result;
  if (HasUnifiedTypes(p.version)) {
    // A scalar parameter can be a size in any other.
    for (const auto& param : function.params) p.Define(*param);
  } else {
    result = p.out.Capture(print_result);
  }
  PrintDef(p, name, symbols);
  Join(p.out, function.params, [&](const ir::Ref<ir::Var>& param) {
    const std::string type = p.out.Capture([&] { PrintRelaxType(p, *param->ty); });
    p.out << (HasUnifiedTypes(p.version) ? p.names.Find(*param) : p.Define(*param)) << ": " << type;
  });
  p.out << ") -> " << result;
  if (result.empty()) print_result();
  scope.in_signature = false;
}

void PrintDefinition(Printer& p, const ir::Function& function, std::string_view name) {
  const bool is_local = !p.relax_scopes.empty();
  PrintDecorator(p, function, is_local);
  p.out.Line();
  const InlineFrame frame(p, function, false);
  if (!is_local && p.module != nullptr) p.SetRoot(function);
  p.relax_scopes.push_back({&p.frame()});
  PrintSignature(p, function, name);
  p.BeginBody();
  PrintAttributes(p, function, is_local ? "" : name);
  p.frame().statement_start = p.out.position();
  PrintSequence(p, *function.body, [&](const Expr& result) {
    p.out << "return ";
    PrintRelaxExpr(p, result);
  });
  p.relax_scopes.pop_back();
}

/// TVM heads a local function as it does a whole script, with the prefixes that it has used so far.
void PrintLocalFunction(Printer& p, const ir::Function& function, std::string_view name) {
  const size_t start = p.out.Line().position();
  auto outer_type_vars = std::exchange(p.needs.type_vars, {});
  PrintDefinition(p, function, name);
  const std::string header = p.out.Capture([&] {
    for (const char c : LocalHeader(p)) c == '\n' ? p.out.Line() : p.out << c;
    p.out.Line();
  });
  p.out.Insert(start, header);
  p.has_shown_needs = true;
  p.needs.typing = p.needs.typing || !p.needs.type_vars.empty();
  p.needs.type_vars = std::move(outer_type_vars);
}

/// No variable may hide the `metadata` table, or a function that has no module to stand in.
void ReserveBareNames(Printer& p, const Expr& value) {
  const auto reserve_each = [&](const ir::List<Expr>& values) {
    for (const auto& each : values) ReserveBareNames(p, *each);
  };
  if (const auto* call = value.As<ir::Call>()) {
    ReserveBareNames(p, *call->op);
    reserve_each(call->args);
  } else if (const auto* tuple = value.As<ir::Tuple>()) {
    reserve_each(tuple->fields);
  } else if (const auto* global = value.As<ir::GlobalVar>()) {
    if (p.module == nullptr || p.module->Find(global->name_hint) == nullptr)
      p.names.Reserve(global->name_hint);
  } else if (StandsInTable(p, value)) {
    p.names.Reserve("metadata");
  } else if (const auto* sequence = value.As<ir::SeqExpr>()) {
    for (const auto& block : sequence->blocks) {
      for (const auto& binding : block->bindings) ReserveBareNames(p, *binding->value);
    }
    ReserveBareNames(p, *sequence->body);
  } else if (value.Is<ir::If>() || value.Is<ir::Function>() || value.Is<ir::TupleGetItem>()) {
    ir::ForEachChild(value, [&](const ir::Object& child) {
      if (child.Is<Expr>()) ReserveBareNames(p, child.To<Expr>());
    });
  }
}

}  // namespace

void PrintRelaxFunction(Printer& p, const ir::Function& function, std::string_view name) {
  ReserveBareNames(p, *function.body);
  p.in_relax = true;
  p.Statement();
  PrintDefinition(p, function, name);
  p.in_relax = false;
}

bool PrintRelaxFragment(Printer& p, const ir::Object& root) {
  const auto* expr = root.As<Expr>();
  const ir::Object* type = expr != nullptr ? expr->ty.get() : &root;
  const bool is_value = type == nullptr || (expr != nullptr && type->Is<ir::TupleType>()) ||
                        ir::KindRange{Kind::kAnyType, Kind::kFuncType}.Contains(type->kind());
  if (!is_value && !root.Is<ir::Binding>() && !root.Is<ir::BindingBlock>() &&
      !root.Is<ir::SeqExpr>())
    return false;
  p.in_relax = true;
  p.frame().statement_start = p.out.position();
  if (const auto* binding = root.As<ir::Binding>()) {
    PrintBinding(p, *binding);
  } else if (const auto* block = root.As<ir::BindingBlock>()) {
    PrintBlock(p, *block);
  } else if (const auto* sequence = root.As<ir::SeqExpr>()) {
    PrintSequence(p, *sequence, [&](const Expr& result) { PrintRelaxExpr(p, result); });
  } else {
    p.Statement();
    expr != nullptr ? PrintRelaxExpr(p, *expr) : PrintRelaxType(p, root.To<ir::Type>());
  }
  return true;
}

void PrintFreeRelaxVar(Printer& p, const ir::Var& var) {
  RelaxScope* function = var.is_prim() ? EnclosingFunction(p, HasTypeVars(p.version)) : nullptr;
  if (function != nullptr && function->in_signature) function->quoted.insert(&var);
  Frame& home = function != nullptr ? *function->frame : p.frame();
  const std::string_view name = p.Define(var, home);
  p.Declare(home, [&] {
    p.out << name << (var.is_prim() ? " = " : ": ");
    var.is_prim() ? PrintNewVar(p, var) : PrintRelaxType(p, *var.ty);
  });
  p.out << name;
}

void PrintRelaxGlobal(Printer& p, const ir::GlobalVar& global) {
  if (p.module != nullptr && p.module->Find(global.name_hint) != nullptr) {
    RelaxScope* function =
        p.options.module_alias.empty() ? nullptr : EnclosingFunction(p, HasUnifiedTypes(p.version));
    if (function != nullptr && !std::exchange(function->has_alias, true)) {
      p.Declare(*function->frame,
                [&] { p.out << p.options.module_alias << " = " << p.module_name; });
    }
    p.out << (function != nullptr ? std::string_view(p.options.module_alias) : p.module_name)
          << '.';
  }
  PrintGlobalName(p, global.name_hint);
}

void PrintSize(Printer& p, const Expr& size) {
  const RelaxScope* function = p.relax_scopes.empty() ? nullptr : &p.relax_scopes.back();
  if (size.Is<ir::IntImm>() || function == nullptr || !function->in_signature)
    return PrintExpr(p, size);
  const std::string text = p.out.Capture([&] { PrintExpr(p, size); });
  const bool is_quoted = ir::UsesVar(size, [&](const ir::Var& var) {
    const bool computes =
        &var != &size && !p.options.type_params && function->type_vars.contains(&var);
    return computes || function->quoted.contains(&var);
  });
  is_quoted ? p.out.Quoted(text) : p.out << text;
}

}  // namespace tvmscript::print

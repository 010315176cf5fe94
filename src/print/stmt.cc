#include "stmt.h"

#include <algorithm>

#include "buffer.h"
#include "expr.h"
#include "statement_kinds.h"
#include "tirx.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/reflection.h"

namespace tvmscript::print {
namespace {

/// `with call as var:` around `body`. In its concise form, `var = call` before it.
void PrintWith(Printer& p, const ir::Stmt& owner, bool concise, const ir::Var* var,
               FunctionRef<void()> print_call, const ir::Ref<ir::Stmt>& body) {
  p.Statement();
  const std::string call = p.out.Capture(print_call);
  p.Open(owner, concise);
  const std::string_view name = var != nullptr ? p.Define(*var) : "";
  if (concise) {
    p.out << name << (var != nullptr ? " = " : "") << call;
  } else {
    p.out << "with " << call << (var != nullptr ? " as " : "") << name;
  }
  PrintBodyAndClose(p, body);
}

void DeclareThread(Printer& p, const ir::IterVar& thread, const ir::Expr& extent) {
  Frame& home = p.HomeOf(*thread.var);
  p.Declare(home, [&] {
    p.out << p.Define(*thread.var, home) << " = ";
    p.T("env_thread(").Quoted(thread.thread_tag);
    if (thread.var->dtype() != extent.dtype()) {
      p.out << ", ";
      PrintDType(p, thread.var->dtype());
    }
    p.out << ')';
  });
}

void PrintLaunch(Printer& p, const ir::AttrStmt& launch, const ir::IterVar& thread, bool concise) {
  const bool known = p.names.IsDefined(*thread.var);
  // A launch by tag gives the variable the extent's dtype.
  const bool is_local = !known && thread.var->dtype() == launch.value->dtype() &&
                        p.uses().Encloses(launch, *thread.var);
  const auto print_call = [&] {
    if (!known && !is_local) DeclareThread(p, thread, *launch.value);
    p.T("launch_thread(");
    is_local ? p.out.Quoted(thread.thread_tag) : p.out << p.names.Find(*thread.var);
    p.out << ", ";
    PrintExpr(p, *launch.value);
    p.out << ')';
  };
  PrintWith(p, launch, concise, is_local ? thread.var.get() : nullptr, print_call, launch.body);
}

/// Whether the attribute is about no node, so that `T.attr({key: value})` says it.
bool IsKeyed(const Printer& p, const ir::Stmt& statement) {
  const auto* attr = statement.As<ir::AttrStmt>();
  const auto* node = attr != nullptr ? attr->node.As<ir::Int>() : nullptr;
  return node != nullptr && node->value == 0 && HasMutableScalars(p.version);
}

void PrintKeyedAttrs(Printer& p, const ir::AttrStmt& first, bool concise) {
  std::vector<const ir::AttrStmt*> attrs{&first};
  while (IsKeyed(p, *attrs.back()->body)) {
    const auto& next = attrs.back()->body->To<ir::AttrStmt>();
    // A dictionary cannot hold a key twice.
    if (std::ranges::any_of(attrs,
                            [&](const auto* attr) { return attr->attr_key == next.attr_key; }))
      break;
    attrs.push_back(&next);
  }
  const auto print_call = [&] {
    Join(p.T("attr({"), attrs, [&](const ir::AttrStmt* attr) {
      p.out.Quoted(attr->attr_key) << ": ";
      PrintExpr(p, *attr->value);
    });
    p.out << "})";
  };
  PrintWith(p, first, concise, nullptr, print_call, attrs.back()->body);
}

void PrintAttr(Printer& p, const ir::AttrStmt& attr, bool concise) {
  if (const ir::IterVar* thread = dialect::LaunchedThread(attr))
    return PrintLaunch(p, attr, *thread, concise);
  if (const ir::Map* hint = HintOf(attr))
    return PrintWith(
        p, attr, concise, nullptr, [&] { PrintHint(p, *hint); }, attr.body);
  if (IsKeyed(p, attr)) return PrintKeyedAttrs(p, attr, concise);
  const auto print_call = [&] {
    p.T("attr(");
    if (const auto* number = attr.node.As<ir::IntImm>();
        number != nullptr && number->dtype() == ir::kInt32 && HasUnifiedTypes(p.version)) {
      p.T("int32(") << number->value << ')';  // A bare number would read back as a plain integer.
    } else {
      PrintValue(p, attr.node.get());
    }
    (p.out << ", ").Quoted(attr.attr_key) << ", ";
    PrintExpr(p, *attr.value);
    p.out << ')';
  };
  PrintWith(p, attr, concise, nullptr, print_call, attr.body);
}

void PrintRealize(Printer& p, const ir::BufferRealize& realize, bool concise) {
  const auto print_call = [&] {
    p.T("realize(");
    PrintRegion(p, *realize.region, true);
    (p.out << ", ").Quoted(realize.storage_scope);
    if (!ir::IsConstant(*realize.condition, 1)) {
      p.out << ", condition=";
      PrintExpr(p, *realize.condition);
    }
    p.out << ')';
  };
  PrintWith(p, realize, concise, nullptr, print_call, realize.body);
}

void PrintEvaluate(Printer& p, const ir::Expr& value) {
  p.Statement();
  const bool is_bitwise =
      ir::Binary::kBitwise.Contains(value.kind()) || value.kind() == ir::Kind::kBitwiseNot;
  const bool bare = value.Is<ir::Call>() ? dialect::OwnerOf(value) == nullptr
                                         : is_bitwise && !HasBitOperators(p.version);
  if (!bare) p.T("evaluate(");
  PrintExpr(p, value);
  if (!bare) p.out << ')';
}

void PrintReturn(Printer& p, const ir::Expr& value) {
  const bool keyword = p.options.sugar || HasUnifiedTypes(p.version);
  p.Statement();
  keyword ? p.out << "return " : p.T("ret(");
  PrintExpr(p, value);
  if (!keyword) p.out << ')';
}

void PrintIf(Printer& p, const ir::IfThenElse& branch) {
  p.Statement() << "if ";
  PrintExpr(p, *branch.condition);
  p.Open(*branch.then_case);
  PrintBodyAndClose(p, branch.then_case);
  if (!branch.else_case) return;
  p.out.Line() << "else";
  p.Open(*branch.else_case);
  PrintBodyAndClose(p, branch.else_case);
}

void PrintWhile(Printer& p, const ir::While& loop) {
  p.Statement() << "while ";
  PrintExpr(p, *loop.condition);
  p.Open(loop);
  PrintBodyAndClose(p, loop.body);
}

/// TVM prints the keyword, which would read back as a call.
void PrintJump(Printer& p, const ir::Jump& jump) {
  p.Statement();
  p.T(ir::KindName(jump.kind())) << "()";
}

/// A statement that is not flat. Where `concise`, its body may go without `with` and indentation.
void PrintStatement(Printer& p, const ir::Stmt& statement, bool concise) {
  Dispatch<Form::kNotFlat>(
      statement,  //
      [&](const ir::BufferStore& store) { PrintStore(p, store); },
      [&](const ir::For& loop) { PrintLoop(p, loop); },
      [&](const ir::SBlockRealize& realize) { PrintBlock(p, *realize.block, &realize); },
      [&](const ir::SBlock& block) { PrintBlock(p, block, nullptr); },
      [&](const ir::Evaluate& evaluate) { PrintEvaluate(p, *evaluate.value); },
      [&](const ir::IfThenElse& branch) { PrintIf(p, branch); },
      [&](const ir::AttrStmt& attr) { PrintAttr(p, attr, concise); },
      [&](const ir::While& loop) { PrintWhile(p, loop); },
      [&](const ir::Return& result) { PrintReturn(p, *result.value); },
      [&](const ir::BufferRealize& realize) { PrintRealize(p, realize, concise); },
      [&](const ir::TilePrimitiveCall& call) { PrintTileCall(p, call); },
      [&](const ir::Jump& jump) { PrintJump(p, jump); },
      [&](const ir::Scope& scope) { PrintFlatWithBody(p, StatementsOf(scope.body), &scope); },
      [&](const ir::SeqStmt& sequence) { PrintStatements(p, sequence.seq); },
      [](const ir::UnknownStmt& /*unknown*/) {
        Fail(codes::kUnknownValue, "only what is fully known can be printed");
      });
}

}  // namespace

void PrintStatements(Printer& p, Statements statements) {
  const bool flat_dialect = HasFlatStatements(p.version);
  const bool alone = statements.size() == 1;
  while (!statements.empty()) {
    if (ir::Stmt::kFlat.Contains(statements[0]->kind())) {
      statements =
          flat_dialect ? PrintFlat(p, statements) : PrintFlatWithBody(p, statements, nullptr);
    } else {
      PrintStatement(p, *statements[0], flat_dialect ? alone : statements.size() == 1);
      statements = statements.subspan(1);
    }
  }
}

void PrintBodyAndClose(Printer& p, const ir::Ref<ir::Stmt>& body) {
  p.BeginBody();
  PrintStatements(p, StatementsOf(body));
  p.Close();
}

}  // namespace tvmscript::print

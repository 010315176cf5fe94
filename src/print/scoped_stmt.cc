// Bindings, allocations and asserts as 0.23 prints them: each has a body, which is either the rest
// of its block or, under `with`, a block of its own.

#include <algorithm>

#include "buffer.h"
#include "expr.h"
#include "stmt.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::print {
namespace {

/// Whether `T.decl_buffer` without `data` builds exactly these two statements.
bool AllocatesFor(const ir::Allocate& allocation, const ir::DeclBuffer& declaration) {
  const ir::BufferType& type = declaration.buffer->buffer();
  return type.data == allocation.buffer_var && type.dtype == allocation.dtype &&
         ir::IsConstant(*allocation.condition, 1) && !allocation.annotations &&
         std::ranges::equal(type.shape, allocation.extents, [](const auto& a, const auto& b) {
           return ir::StructuralEqual(*a, *b);
         });
}

void PrintAllocate(Printer& p, const ir::Allocate& allocation) {
  p.T("allocate(");
  PrintExprList(p, allocation.extents);
  p.out << ", ";
  PrintDType(p, allocation.dtype->dtype);
  (p.out << ", ").Quoted(allocation.buffer_var->ty->To<ir::PointerType>().storage_scope);
  if (!ir::IsConstant(*allocation.condition, 1)) {
    p.out << ", ";
    PrintExpr(p, *allocation.condition);
  }
  PrintAnnotations(p, allocation.annotations);
  p.out << ')';
}

void PrintAllocateConst(Printer& p, const ir::AllocateConst& allocation) {
  const ir::Tensor& data = *allocation.data;
  Comma comma;
  p.T("allocate_const([");
  for (size_t i = 0, count = dialect::ElementCount(data); i < count; ++i) {
    std::visit([&](auto number) { p.out << comma << number; }, dialect::ReadElement(data, i));
  }
  p.out << "], ";
  PrintDType(p, data.dtype);
  p.out << ", ";
  PrintExprList(p, allocation.extents);
  PrintAnnotations(p, allocation.annotations);
  p.out << ')';
}

void PrintLetCall(Printer& p, const ir::Bind& bind, bool rebinds) {
  p.T("LetStmt(");
  PrintExpr(p, *bind.value);
  if (rebinds) {
    p.out << ", var=" << p.names.Find(*bind.var);
  } else if (!bind.var->is_prim()) {
    p.out << ", ";
    PrintType(p, *bind.var->ty);
  }
  p.out << ')';
}

void PrintConciseBind(Printer& p, const ir::Bind& bind) {
  p.out << p.Define(*bind.var);
  if (!bind.var->dtype().is_void()) {
    p.out << ": ";
    PrintType(p, *bind.var->ty);
  }
  p.out << " = ";
  PrintExpr(p, *bind.value);
}

void PrintAssertOperands(Printer& p, const ir::AssertStmt& assertion) {
  PrintExpr(p, *assertion.condition);
  p.out << ", ";
  PrintExprs(p, assertion.message_parts);
}

/// The variable that a statement defines, or null.
const ir::Var* DefinedBy(const ir::Stmt& statement) {
  if (const auto* bind = statement.As<ir::Bind>()) return bind->var.get();
  if (const auto* declaration = statement.As<ir::DeclBuffer>()) return declaration->buffer.get();
  if (const auto* allocation = statement.As<ir::Allocate>()) return allocation->buffer_var.get();
  if (const auto* constant = statement.As<ir::AllocateConst>()) return constant->buffer_var.get();
  return nullptr;
}

/// The call that builds a statement, with the new variables in it defined in `home`.
void PrintCall(Printer& p, const ir::Stmt& statement, Frame& home, bool allocates, bool rebinds) {
  if (const auto* bind = statement.As<ir::Bind>()) return PrintLetCall(p, *bind, rebinds);
  if (const auto* allocation = statement.As<ir::Allocate>()) return PrintAllocate(p, *allocation);
  if (const auto* constant = statement.As<ir::AllocateConst>())
    return PrintAllocateConst(p, *constant);
  if (const auto* declaration = statement.As<ir::DeclBuffer>()) {
    p.T("decl_buffer(");
    PrintBufferArguments(p, *declaration->buffer, home, {.owns_data = allocates});
  } else {
    p.T("Assert(");
    PrintAssertOperands(p, statement.To<ir::AssertStmt>());
  }
  p.out << ')';
}

}  // namespace

Statements PrintFlatWithBody(Printer& p, Statements statements, const ir::Scope* scope) {
  const auto* allocation = statements[0].As<ir::Allocate>();
  const auto* declaration = statements.size() > 1 ? statements[1].As<ir::DeclBuffer>() : nullptr;
  const bool allocates = p.options.sugar && allocation != nullptr && declaration != nullptr &&
                         AllocatesFor(*allocation, *declaration);
  if (allocates) statements = statements.subspan(1);

  const ir::Stmt& statement = *statements[0];
  const ir::Var* var = DefinedBy(statement);
  if (var == nullptr && !statement.Is<ir::AssertStmt>())
    Fail(codes::kUnsupported, "TVM {} has no `{}`", Name(p.version),
         ir::KindName(statement.kind()));
  const bool rebinds = statement.Is<ir::Bind>() && p.names.IsDefined(*var);
  Frame& outer = p.frame();
  p.Statement();
  if (scope == nullptr && !rebinds) {
    if (const auto* bind = statement.As<ir::Bind>()) {
      PrintConciseBind(p, *bind);
    } else if (const auto* assertion = statement.As<ir::AssertStmt>()) {
      p.out << "assert ";
      PrintAssertOperands(p, *assertion);
    } else {
      p.out << p.Define(*var) << " = ";
      PrintCall(p, statement, outer, allocates, false);
    }
    return statements.subspan(1);
  }

  p.Open(scope != nullptr ? *scope : statement);
  const std::string_view name = var != nullptr && !rebinds ? p.Define(*var) : "";
  p.out << "with ";
  PrintCall(p, statement, outer, allocates, rebinds);
  if (!name.empty()) p.out << " as " << name;
  p.BeginBody();
  PrintStatements(p, statements.subspan(1));
  p.Close();
  return {};
}

}  // namespace tvmscript::print

// Bindings, allocations and asserts, from 0.24 on.

#include "buffer.h"
#include "expr.h"
#include "statement_kinds.h"
#include "stmt.h"
#include "tirx.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {
namespace {

void PrintBind(Printer& p, const ir::Bind& bind) {
  p.Statement();
  if (const std::string_view name = p.names.Find(*bind.var); !name.empty()) {
    // TVM prints `x = value`, which would read back as a new variable.
    p.T("bind(");
    PrintExpr(p, *bind.value);
    p.out << ", var=" << name << ')';
    return;
  }
  p.out << p.Define(*bind.var) << ": ";
  const bool is_let = HasMutableScalars(p.version);
  if (is_let) p.T("let[");
  PrintType(p, *bind.var->ty);
  p.out << (is_let ? "] = " : " = ");
  PrintExpr(p, *bind.value);
}

void PrintAssert(Printer& p, const ir::AssertStmt& assertion) {
  p.Statement() << "assert ";
  PrintExpr(p, *assertion.condition);
  p.out << ", (";
  PrintExpr(p, *assertion.error_kind);
  p.out << ", ";
  PrintExprList(p, assertion.message_parts);
  p.out << ')';
}

void DefineData(Printer& p, const ir::Var& buffer, std::string_view name) {
  const ir::Ref<ir::Var>& data = buffer.buffer().data;
  if (data && !p.names.IsDefined(*data)) p.DefineAs(*data, std::string(name) + ".data", p.frame());
}

/// The value that `next` first stores in a new scalar, or null.
const ir::Expr* InitialValue(const ir::Var& scalar, Statements next) {
  const auto* store = next.empty() ? nullptr : next[0].As<ir::BufferStore>();
  if (store == nullptr || store->buffer.get() != &scalar || store->predicate ||
      !ir::IsConstant(*store->indices[0], 0))
    return nullptr;
  const bool reads_itself =
      ir::UsesVar(*store->value, [&](const ir::Var& var) { return &var == &scalar; });
  return reads_itself ? nullptr : store->value.get();
}

/// `x: T.int32 = 0`. An annotation always means a local, so other scopes get their function.
Statements PrintScalar(Printer& p, const ir::Var& scalar, Statements next) {
  const ir::BufferType& type = scalar.buffer();
  const std::string_view name = p.Define(scalar);
  DefineData(p, scalar, std::string(name) + '.' + dialect::BufferFieldOfLoad(p.version));
  p.Statement() << name;
  if (type.storage_scope != "local" || !p.options.sugar) {
    const bool is_named = type.storage_scope == "shared" || type.storage_scope == "local";
    p.out << " = ";
    p.T(is_named ? std::string_view(type.storage_scope) : "alloc") << "_scalar(";
    PrintType(p, *type.dtype);
    if (!is_named) (p.out << ", scope=").Quoted(type.storage_scope);
    p.out << ')';
    return next;
  }
  p.out << ": ";
  PrintType(p, *type.dtype);
  const ir::Expr* value = InitialValue(scalar, next);
  if (value == nullptr) return next;
  p.out << " = ";
  PrintExpr(p, *value);
  return next.subspan(1);
}

Statements PrintAllocation(Printer& p, const ir::AllocBuffer& allocation, Statements next) {
  const ir::Var& buffer = *allocation.buffer;
  const ir::BufferType& type = buffer.buffer();
  if (PrintsAsScalar(p, buffer) && !allocation.annotations &&
      ir::IsConstant(*type.elem_offset, 0)) {
    return PrintScalar(p, buffer, next);
  }
  const bool is_named = HasMutableScalars(p.version) &&
                        (type.storage_scope == "shared" || type.storage_scope == "local");
  p.Statement() << p.Define(buffer) << " = ";
  p.T("alloc_") << (is_named ? std::string_view(type.storage_scope) : "buffer") << '(';
  PrintBufferArguments(p, buffer, p.frame(), {.implied_scope = is_named});
  PrintAnnotations(p, allocation.annotations);
  p.out << ')';
  return next;
}

void PrintDeclaration(Printer& p, const ir::DeclBuffer& declaration) {
  const ir::BufferType& type = declaration.buffer->buffer();
  p.Statement() << p.Define(*declaration.buffer) << " = ";
  if (PrintView(p, declaration)) return;
  if (PrintsAsScalar(p, *declaration.buffer)) {
    p.T("decl_scalar(");
    if (dialect::HasUnifiedTypes(p.version)) {
      PrintType(p, *type.dtype);
    } else {
      PrintDType(p, type.dtype->dtype);
    }
    p.out << ", data=";
    PrintExpr(p, *declaration.data);
    p.out << ", elem_offset=";
    PrintExpr(p, *type.elem_offset);
    (p.out << ", scope=").Quoted(type.storage_scope);
  } else {
    p.T("decl_buffer(");
    PrintBufferArguments(p, *declaration.buffer, p.frame(),
                         {.data = declaration.data.get(), .owns_data = false});
  }
  p.out << ')';
}

}  // namespace

Statements PrintFlat(Printer& p, Statements statements) {
  Statements next = statements.subspan(1);
  const auto refuse = [&] {
    Fail(codes::kUnsupported, "TVM {} has no `T.allocate`", Name(p.version));
  };
  Dispatch<Form::kFlat>(
      *statements[0],
      [&](const ir::AllocBuffer& allocation) { next = PrintAllocation(p, allocation, next); },
      [&](const ir::Bind& bind) { PrintBind(p, bind); },
      [&](const ir::DeclBuffer& declaration) { PrintDeclaration(p, declaration); },
      [&](const ir::AssertStmt& assertion) { PrintAssert(p, assertion); },
      [&](const ir::ScopeIdDefStmt& ids) { PrintScopeIds(p, *ids.def); },
      [&](const ir::Allocate& /*allocation*/) { refuse(); },
      [&](const ir::AllocateConst& /*allocation*/) { refuse(); });
  return next;
}

}  // namespace tvmscript::print

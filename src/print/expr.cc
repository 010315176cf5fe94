#include "expr.h"

#include <array>
#include <cmath>

#include "buffer.h"
#include "function.h"
#include "intrinsic.h"
#include "relax.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/reflection.h"

namespace tvmscript::print {
namespace {

using ir::Expr;
using ir::Kind;

struct BinarySpelling {
  /// With its spaces; empty if Python has no operator for it.
  std::string_view infix;
  Precedence precedence;
  /// The function that builds it, where that is not the name of the kind.
  std::string_view function = {};
};

constexpr std::array<BinarySpelling,
                     static_cast<size_t>(Kind::kOr) - static_cast<size_t>(Kind::kAdd) + 1>
    kBinarySpellings{{
        {" + ", Precedence::kSum},
        {" - ", Precedence::kSum},
        {" * ", Precedence::kProduct},
        {" / ", Precedence::kProduct},
        {"", Precedence::kAtom, "truncmod"},
        {" // ", Precedence::kProduct},
        {" % ", Precedence::kProduct},
        {"", Precedence::kAtom, "min"},
        {"", Precedence::kAtom, "max"},
        {" << ", Precedence::kShift, "shift_left"},
        {" >> ", Precedence::kShift, "shift_right"},
        {" & ", Precedence::kBitAnd, "bitwise_and"},
        {" | ", Precedence::kBitOr, "bitwise_or"},
        {" ^ ", Precedence::kBitXor, "bitwise_xor"},
        {" == ", Precedence::kComparison},
        {" != ", Precedence::kComparison},
        {" < ", Precedence::kComparison},
        {" <= ", Precedence::kComparison},
        {" > ", Precedence::kComparison},
        {" >= ", Precedence::kComparison},
        {" and ", Precedence::kAnd},
        {" or ", Precedence::kOr},
    }};

Precedence Tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<uint8_t>(precedence) + 1);
}

void PrintCallOf(Printer& p, std::string_view function, std::initializer_list<const Expr*> args) {
  Join(p.T(function) << '(', args, [&](const Expr* arg) { PrintExpr(p, *arg); });
  p.out << ')';
}

void PrintBinary(Printer& p, const ir::Binary& node, Precedence least) {
  const Kind kind = node.kind();
  const BinarySpelling& spelling =
      kBinarySpellings[static_cast<size_t>(kind) - static_cast<size_t>(Kind::kAdd)];
  if (spelling.infix.empty() ||
      (ir::Binary::kBitwise.Contains(kind) && !HasBitOperators(p.version))) {
    return PrintCallOf(p, spelling.function, {node.a.get(), node.b.get()});
  }
  // The operator would build something else: a folded value, or for `/` on integers an error.
  if (arith::Folds(node) || (kind == Kind::kDiv && node.dtype().is_integer())) {
    return PrintCallOf(p, ir::KindName(kind), {node.a.get(), node.b.get()});
  }
  const bool bracket = spelling.precedence < least;
  if (bracket) p.out << '(';
  // `a < b == c` would be a chain.
  const bool associates = spelling.precedence != Precedence::kComparison;
  PrintExpr(p, *node.a, associates ? spelling.precedence : Tighter(spelling.precedence));
  p.out << spelling.infix;
  PrintExpr(p, *node.b, Tighter(spelling.precedence));
  if (bracket) p.out << ')';
}

/// Whether an integer of `dtype` prints as a plain number.
bool IsBare(const Printer& p, ir::DataType dtype) {
  return p.in_relax || dtype == p.options.int_dtype;
}

void PrintUnary(Printer& p, const ir::Unary& node, Precedence least) {
  const bool is_not = node.kind() == Kind::kNot;
  if (!is_not && !HasBitOperators(p.version)) return PrintCallOf(p, "bitwise_not", {node.a.get()});
  // Python would fold `~` on a bare number.
  if (!is_not && node.a->Is<ir::IntImm>() && IsBare(p, node.a->dtype())) {
    return PrintCallOf(p, "BitwiseNot", {node.a.get()});
  }
  const Precedence own = is_not ? Precedence::kNot : Precedence::kUnary;
  if (own < least) p.out << '(';
  p.out << (is_not ? "not " : "~");
  PrintExpr(p, *node.a, own);
  if (own < least) p.out << ')';
}

void PrintInteger(Printer& p, const ir::IntImm& constant) {
  const ir::DataType dtype = constant.dtype();
  const bool bare = IsBare(p, dtype);
  if (!bare) (dtype == ir::kInt64 ? p.T("int64") : p.T(dtype.Name())) << '(';
  if (dtype.is_bool()) {
    p.out.Boolean(constant.value != 0);
  } else if (dtype.is_uint()) {
    p.out << static_cast<uint64_t>(constant.value);
  } else {
    p.out << constant.value;
  }
  if (!bare) p.out << ')';
}

void PrintFloat(Printer& p, const ir::FloatImm& constant) {
  // A bare `"inf"` would be a string.
  if (constant.dtype() == p.options.float_dtype && std::isfinite(constant.value)) {
    p.out << constant.value;
  } else {
    p.T(constant.dtype().Name()) << '(' << constant.value << ')';
  }
}

std::string_view DeclareFreeVar(Printer& p, const ir::Var& var) {
  Frame& home = p.HomeOf(var);
  const std::string_view name = p.Define(var, home);
  p.Declare(home, [&] {
    p.out << name << " = ";
    PrintNewVar(p, var);
  });
  return name;
}

void PrintVar(Printer& p, const ir::Var& var) {
  if (var.is_buffer()) return PrintBuffer(p, var);
  std::string_view name = p.names.Find(var);
  if (name.empty()) {
    if (p.in_relax) return PrintFreeRelaxVar(p, var);
    name = DeclareFreeVar(p, var);
  }
  p.out << name;
}

void PrintCall(Printer& p, const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  if (op != nullptr && op->family == ir::Op::Family::kTir) {
    return PrintIntrinsicCall(p, call, dialect::IntrinsicOf(*op));
  }
  if (op != nullptr || p.in_relax) return PrintRelaxExpr(p, call);
  PrintExpr(p, *call.op, Precedence::kAtom);
  p.out << '(';
  PrintExprs(p, call.args);
  p.out << ')';
}

void PrintLet(Printer& p, const ir::Let& let) {
  // The variable is declared before those of the body, although it is written after them.
  if (!p.in_relax && p.names.Find(*let.var).empty()) DeclareFreeVar(p, *let.var);
  p.T("Let(");
  PrintExpr(p, *let.body);
  p.out << ", where={";
  PrintExpr(p, *let.var);
  p.out << ": ";
  PrintExpr(p, *let.value);
  p.out << "})";
}

void PrintVectorOrSelect(Printer& p, const Expr& expr) {
  if (const auto* select = expr.As<ir::Select>()) {
    PrintCallOf(p, "Select",
                {select->condition.get(), select->true_value.get(), select->false_value.get()});
  } else if (const auto* ramp = expr.As<ir::Ramp>()) {
    PrintCallOf(p, "Ramp", {ramp->base.get(), ramp->stride.get(), ramp->lanes.get()});
  } else if (const auto* broadcast = expr.As<ir::Broadcast>()) {
    PrintCallOf(p, "Broadcast", {broadcast->value.get(), broadcast->lanes.get()});
  } else {
    p.T("Shuffle(");
    PrintExprList(p, expr.To<ir::Shuffle>().vectors);
    p.out << ", ";
    PrintExprList(p, expr.To<ir::Shuffle>().indices);
    p.out << ')';
  }
}

/// The expressions that both languages have, as TIR spells them. False for those of Relax.
bool PrintShared(Printer& p, const Expr& expr) {
  if (const auto* global = expr.As<ir::GlobalVar>()) {
    if (p.module != nullptr && p.module->Find(global->name_hint) != nullptr)
      p.out << p.module_name << '.';
    PrintGlobalName(p, global->name_hint);
  } else if (const auto* tuple = expr.As<ir::Tuple>()) {
    Parenthesized(p.out, tuple->fields, [&](const auto& field) { PrintExpr(p, *field); });
  } else if (const auto* item = expr.As<ir::TupleGetItem>()) {
    PrintExpr(p, *item->tuple_value, Precedence::kAtom);
    p.out << '[' << item->index << ']';
  } else {
    return false;
  }
  return true;
}

}  // namespace

void PrintExpr(Printer& p, const Expr& expr, Precedence least) {
  if (const auto* var = expr.As<ir::Var>()) return PrintVar(p, *var);
  if (const auto* binary = expr.As<ir::Binary>()) return PrintBinary(p, *binary, least);
  if (const auto* integer = expr.As<ir::IntImm>()) return PrintInteger(p, *integer);
  if (const auto* load = expr.As<ir::TensorLoad>()) return PrintLoad(p, *load);
  if (const auto* call = expr.As<ir::Call>()) return PrintCall(p, *call);
  if (const auto* real = expr.As<ir::FloatImm>()) return PrintFloat(p, *real);
  if (const auto* unary = expr.As<ir::Unary>()) return PrintUnary(p, *unary, least);
  if (const auto* let = expr.As<ir::Let>()) return PrintLet(p, *let);
  if (ir::KindRange{Kind::kSelect, Kind::kShuffle}.Contains(expr.kind()))
    return PrintVectorOrSelect(p, expr);
  if (const auto* text = expr.As<ir::StringImm>()) {
    p.out.Quoted(text->value);
  } else if (const auto* cast = expr.As<ir::Cast>()) {
    p.T("Cast(");
    PrintDType(p, cast->dtype());
    p.out << ", ";
    PrintExpr(p, *cast->value);
    p.out << ')';
  } else if (const auto* omitted = expr.As<ir::OmittedMetadata>()) {
    p.needs.omitted_metadata = true;
    (p.Bare("metadata") << '[').Quoted(omitted->type_key) << "][" << omitted->index << ']';
  } else if (p.in_relax || !PrintShared(p, expr)) {
    PrintRelaxExpr(p, expr);
  }
}

void PrintExprs(Printer& p, const ir::List<Expr>& exprs) {
  Join(p.out, exprs, [&](const auto& expr) { PrintExpr(p, *expr); });
}

void PrintExprList(Printer& p, const ir::List<Expr>& exprs) {
  Bracketed(p.out, exprs, [&](const auto& expr) { PrintExpr(p, *expr); });
}

void PrintEnd(Printer& p, const Expr& min, const Expr& extent) {
  PrintExpr(p, *arith::Add(&min, &extent));
}

void PrintDType(Printer& p, ir::DataType dtype) { p.out << '"' << dtype.Name() << '"'; }

void PrintType(Printer& p, const ir::Type& type) {
  if (const auto* prim = type.As<ir::PrimType>()) {
    p.T(prim->dtype.Name());
  } else if (IsHandle(type, p.version)) {
    p.T("handle");
  } else if (const auto* pointer = type.As<ir::PointerType>()) {
    const auto* element = pointer->element_type.As<ir::PrimType>();
    if (pointer->element_type->Is<ir::TensorMapType>() && !HasTensorMapAnnotation(p.version)) {
      p.T(R"(handle("tensormap"))");
      return;
    }
    if (element == nullptr) return PrintType(p, *pointer->element_type);
    Comma comma;
    p.T("handle(");
    const bool is_untyped = element->dtype.is_void() && HasUnifiedTypes(p.version);
    if (!is_untyped) {
      p.out << comma;
      PrintDType(p, element->dtype);
    }
    if (!pointer->storage_scope.empty())
      (p.out << comma << (is_untyped ? "storage_scope=" : "")).Quoted(pointer->storage_scope);
    p.out << ')';
  } else if (type.Is<ir::TensorMapType>()) {
    p.T("TensorMap()");
  } else if (const auto* tuple = type.As<ir::TupleType>(); tuple != nullptr && !p.in_relax) {
    Join(p.T("Tuple("), tuple->fields, [&](const auto& field) { PrintType(p, *field); });
    p.out << ')';
  } else {
    PrintRelaxType(p, type);
  }
}

void PrintNewVar(Printer& p, const ir::Var& var) {
  PrintType(p, *var.ty);
  if (var.is_prim() || IsHandle(*var.ty, p.version))
    p.out << (var.is_size ? "(is_size_var=True)" : "()");
}

}  // namespace tvmscript::print

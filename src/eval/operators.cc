#include "operators.h"

#include <array>

#include "builtin.h"
#include "convert.h"
#include "definition.h"
#include "live/foreign.h"
#include "python/python.h"
#include "relax/relax.h"
#include "tir/buffers.h"
#include "tir/device.h"
#include "tirx/tirx.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Kind;
using ir::Ref;
using syntax::Op;

constexpr std::array<std::pair<Op, Kind>, 17> kNodeKinds{{
    {Op::kAdd, Kind::kAdd},
    {Op::kMul, Kind::kMul},
    {Op::kFloorDiv, Kind::kFloorDiv},
    {Op::kMod, Kind::kFloorMod},
    {Op::kSub, Kind::kSub},
    {Op::kLt, Kind::kLT},
    {Op::kEq, Kind::kEQ},
    {Op::kDiv, Kind::kDiv},
    {Op::kLe, Kind::kLE},
    {Op::kNe, Kind::kNE},
    {Op::kGt, Kind::kGT},
    {Op::kGe, Kind::kGE},
    {Op::kLeftShift, Kind::kLShift},
    {Op::kRightShift, Kind::kRShift},
    {Op::kBitAnd, Kind::kBitwiseAnd},
    {Op::kBitOr, Kind::kBitwiseOr},
    {Op::kBitXor, Kind::kBitwiseXor},
}};

Kind NodeKindOf(Op op) {
  for (const auto& [known, kind] : kNodeKinds) {
    if (known == op) return kind;
  }
  if (op == Op::kPow)
    Fail(codes::kTypeMismatch, "`**` is not defined for expressions; use `T.pow`");
  Fail(codes::kTypeMismatch, "`@` takes a number and then an axis");
}

/// Whether Python's operators build IR from it.
bool IsOperand(const Value& value) {
  const auto* node = value.As<ir::Object>();
  return node != nullptr &&
         (node->Is<Expr>() || node->Is<ir::IterVar>() || node->Is<ir::TensorRegion>());
}

bool IsRelax(const Interpreter& in, const Value& value) {
  if (in.context.tir != nullptr) return false;
  const auto* expr = value.As<Expr>();
  return expr != nullptr && !expr->is_prim() && !(expr->ty && expr->ty->Is<ir::BufferType>());
}

/// In a script's comparison, a bare number takes the dtype of the other side.
Ref<Expr> Comparand(Interpreter& in, Value value, const Value& other) {
  const auto* typed = other.As<Expr>();
  if (!value.is_number() || typed == nullptr) return ToExpr(in, std::move(value));
  const ir::DataType dtype = typed->dtype().element();
  if ((value.is_float() && !dtype.is_floating()) || dtype.is_handle())
    return ToExpr(in, std::move(value));
  return ConvertToDType(in, dtype, std::move(value)).Take<Expr>();
}

Ref<Expr> Widened(Ref<Expr> scalar, ir::DataType vector) {
  if (!vector.is_vector() || !scalar->dtype().is_scalar()) return scalar;
  const ir::DataType dtype = scalar->dtype().WithLanes(vector.lanes);
  return arith::CastTo(dtype, std::move(scalar));
}

/// TVM's parser builds exactly the node that is written, where Python would promote and fold.
Ref<Expr> CompareAsWritten(Interpreter& in, Kind kind, Value left, Value right) {
  if (!left.is_number()) left = ToExpr(in, std::move(left));
  if (!right.is_number()) right = ToExpr(in, std::move(right));
  Ref<Expr> a = Comparand(in, left, right);
  Ref<Expr> b = Comparand(in, std::move(right), left);
  a = Widened(std::move(a), b->dtype());
  b = Widened(std::move(b), a->dtype());
  return arith::Exact(kind, std::move(a), std::move(b));
}

/// In 0.25 and 0.26 a slice has no operators, so it can only meet an expression, which has them.
void CheckSliceOperand(const Interpreter& in, const Value& operand, const Value& other) {
  const auto* region = operand.As<ir::TensorRegion>();
  if (region == nullptr || !HasSliceLoads(in.version) || !HasMutableScalars(in.version)) return;
  if (other.As<Expr>() == nullptr && !other.is_unknown() && RejectsPrintedForms(in)) {
    Fail(codes::kTypeMismatch, "a slice of `{}` has no operators in TVM {}; index with `T.Ramp`",
         region->source->name, Name(in.version));
  }
}

bool IsIdentityOrMembership(Op op) { return op >= Op::kIs && op <= Op::kNotIn; }

}  // namespace

Value ApplyBinary(Interpreter& in, Op op, Value left, Value right) {
  const bool builds = (IsOperand(left) || IsOperand(right)) && !IsIdentityOrMembership(op) &&
                      left.cell() == nullptr && right.cell() == nullptr && !left.is_none() &&
                      !right.is_none() && !(op == Op::kMod && left.is_text());
  if (!builds) {
    if (left.is_unknown() || right.is_unknown()) return in.UnknownOf(std::array{left, right});
    if ((op == Op::kAdd || op == Op::kMatMul) && (IsLayoutTerm(left) || IsLayoutTerm(right)))
      return CombineLayoutTerms(in, op, left, right);
    return PythonBinary(in, op, left, right);
  }
  if (IsRelax(in, left) || IsRelax(in, right))
    return RelaxBinary(in, op, std::move(left), std::move(right));
  // Outside TIR, the unknown operand may be a tensor; after `@`, it may be an axis.
  if ((in.context.tir == nullptr || op == Op::kMatMul) && (left.is_unknown() || right.is_unknown()))
    return in.UnknownOf(std::array{left, right});
  const Kind kind = NodeKindOf(op);
  if (op != Op::kEq && op != Op::kNe) {
    CheckSliceOperand(in, left, right);
    CheckSliceOperand(in, right, left);
  }
  // With unified types, Relax's `<`, `<=`, `>` and `>=` serve every expression on the left.
  const bool promotes =
      kind >= Kind::kLT && !left.is_number() && dialect::HasUnifiedTypes(in.version);
  if (in.context.is_script && ir::Binary::kComparisons.Contains(kind) && !promotes) {
    return CompareAsWritten(in, kind, std::move(left), std::move(right));
  }
  Ref<Expr> a = ToExpr(in, std::move(left));
  Ref<Expr> b = ToExpr(in, std::move(right));
  if (kind == Kind::kDiv && a->dtype().is_int() && b->dtype().is_int()) {
    Fail(codes::kTypeMismatch, "`/` on integers is ambiguous; use `//` or `T.truncdiv`");
  }
  return arith::Apply(kind, std::move(a), std::move(b));
}

Value ApplyUnary(Interpreter& in, Op op, Value operand) {
  if (operand.is_unknown()) return operand;
  if (!IsOperand(operand)) return PythonUnary(in, op, operand);
  if (IsRelax(in, operand)) return RelaxUnary(in, op, std::move(operand));
  CheckSliceOperand(in, operand, Value::None());
  Ref<Expr> expr = ToExpr(in, std::move(operand));
  if (op == Op::kMinus) return arith::Mul(expr, arith::Constant(expr->dtype(), int64_t{-1}));
  if (op == Op::kInvert) return arith::Apply(Kind::kBitwiseNot, std::move(expr));
  if (op == Op::kPlus) Fail(codes::kTypeMismatch, "unary `+` is not defined for expressions");
  if (!in.context.is_script && expr->Is<ir::IntImm>()) return Value::Bool(ir::IsConstant(*expr, 0));
  return arith::Exact(Kind::kNot, std::move(expr));
}

Value ApplyLogical(Interpreter& in, Op op, Value left, Value right) {
  const bool builds =
      IsOperand(left) || (IsOperand(right) && left.is_bool() && in.context.is_script);
  if (!builds) {
    if (left.is_unknown()) return in.UnknownOf(std::array{left, right});
    return IsTruthy(left) == (op == Op::kOr) ? left : right;
  }
  Ref<Expr> a = ToExpr(in, std::move(left));
  Ref<Expr> b = ToExpr(in, std::move(right));
  if (a->dtype().is_vector() || b->dtype().is_vector()) {
    return arith::Apply(op == Op::kAnd ? Kind::kBitwiseAnd : Kind::kBitwiseOr, std::move(a),
                        std::move(b));
  }
  return arith::Exact(op == Op::kAnd ? Kind::kAnd : Kind::kOr, std::move(a), std::move(b));
}

Value GetAttribute(Interpreter& in, const Value& value, const Node& name) {
  if (value.tag() == Value::Tag::kNamespace) return in.library().Member(value.space(), name);
  // An older release's `T.ptx.ld` has no modifiers, so it must not excuse a wrong one.
  if (value.tag() == Value::Tag::kBuiltin &&
      (value.builtin().name.starts_with("T.ptx.") || HasDeviceMembers(value.builtin().name)))
    return in.library().Member(in.library().Space(value.builtin().name), name);
  if (value.is_unknown()) return value;
  const std::string_view spelling = in.Spelling(name);
  try {
    if (Cell* cell = value.cell()) {
      Value live = ForeignAttribute(in, value, spelling);
      return live.is_bound() ? live : cell->Attribute(in, spelling);
    }
    if (value.tag() != Value::Tag::kNode || value.As<ir::Target>() != nullptr ||
        value.As<ir::PrimType>() != nullptr)
      return PythonAttribute(in, value, spelling);
    if (IsRelax(in, value)) return RelaxAttribute(in, *value.As<Expr>(), spelling);
    if (Value attribute = TirAttribute(in, value, spelling); attribute.is_bound()) return attribute;
    return NodeField(in, *value.As<ir::Object>(), spelling);
  } catch (const Error& error) {
    return in.Report(error, name.span);
  }
}

Value GetItem(Interpreter& in, const Value& value, const Value& index) {
  if (const auto* var = value.As<ir::Var>(); var != nullptr && var->is_buffer()) {
    // An unknown index may be a whole tuple of them.
    if (index.is_unknown() && var->buffer().shape.size() != 1) return index;
    return BufferItem(in, *var, ItemsOf(index));
  }
  if (value.is_unknown() || index.is_unknown()) return in.UnknownOf(std::array{value, index});
  if (Cell* cell = value.cell()) return cell->Subscript(in, index);
  if (const auto* region = value.As<ir::TensorRegion>();
      region != nullptr && HasMutableScalars(in.version))
    return RegionItem(in, *region, ItemsOf(index));
  if (value.tag() == Value::Tag::kDType) return DTypeItem(in, value.dtype(), index);
  if (value.tag() == Value::Tag::kBuiltin &&
      (value.builtin().name == "T.Buffer" || value.builtin().name == "T.Ptr")) {
    // The deprecated `T.Buffer[(4,), "int32"]`.
    const std::span<const Value> items = ItemsOf(index);
    // It may be the dtype or another extent.
    if (items.size() >= 2 && items[1].is_unknown()) return items[1];
    const bool has_dtype = items.size() >= 2 && items[1].is_text();
    return Invoke(in, value, has_dtype ? index.As<Sequence>()->items : std::vector{index}, {});
  }
  if (const auto* module = value.As<ir::IRModule>(); module != nullptr && index.is_text()) {
    if (const ir::BaseFunc* function = module->Find(index.text())) return Ref<Expr>(function);
    if (module->partial()) return Interpreter::StillUnknown();
    Fail(codes::kUndefinedMember, "the module has no function `{}`", index.text());
  }
  if (const auto* expr = value.As<Expr>(); expr != nullptr && !expr->is_prim())
    return RelaxItem(in, *expr, index);
  return PythonItem(in, value, index);
}

}  // namespace tvmscript::eval

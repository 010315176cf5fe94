// The built-ins that make expressions, variables and the objects that attributes hold.

#include <algorithm>
#include <array>

#include "../convert.h"
#include "../live/foreign.h"
#include "../python/data.h"
#include "../python/python.h"
#include "buffers.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/target.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::Kind;
using ir::List;
using ir::Ref;
using ir::Var;

template <Kind kKind>
Value Exact(Call& call) {
  Ref<Expr> a = call.Expr(0);
  Ref<Expr> b = call.Expr(1);
  // Relax prints every integer bare, as in `T.Div(n, 2)`.
  const bool has_literal = a->Is<ir::IntImm>() || b->Is<ir::IntImm>();
  if (call.in.context.tir == nullptr && has_literal && a->dtype().is_int() && b->dtype().is_int())
    arith::Promote(a, b);
  return arith::Exact(kKind, std::move(a), std::move(b));
}
template <Kind kKind>
Value ExactUnary(Call& call) {
  return arith::Exact(kKind, call.Expr(0));
}
template <Kind kKind>
Value Folded(Call& call) {
  return arith::Apply(kKind, call.Expr(0), call.Expr(1));
}
template <Ref<Expr> (*kConstant)(ir::DataType)>
Value Extreme(Call& call) {
  return kConstant(call[0].dtype());
}

Value Immediate(Call& call) {
  if (!call[1].is_number() && call[1].As<ir::IntImm>() == nullptr && !IsUncertain(call[1])) {
    Fail(codes::kTypeMismatch, "`{}` takes a number, not {}", call.builtin.name,
         call[1].Describe());
  }
  return ConvertToDType(call.in, call[0].dtype(), call[1]);
}

Ref<Expr> Intrinsic(const Call& call, std::string_view name, Ref<Expr> operand) {
  return dialect::CallIntrinsic(name, {std::move(operand)}, call.in.version);
}

Ref<Expr> IsInfinite(const Call& call, const Ref<Expr>& x) {
  if (x->dtype().is_integer())
    return arith::Constant(ir::kBool.WithLanes(x->dtype().lanes), int64_t{0});
  return arith::Apply(
      Kind::kAnd, arith::Apply(Kind::kEQ, Intrinsic(call, "fabs", x), arith::Infinity(x->dtype())),
      arith::Apply(Kind::kNot, Intrinsic(call, "isnan", x)));
}

Value IsFinite(Call& call) {
  const Ref<Expr> x = call.Expr(0);
  return arith::Apply(Kind::kAnd, arith::Apply(Kind::kNot, IsInfinite(call, x)),
                      arith::Apply(Kind::kNot, Intrinsic(call, "isnan", x)));
}

Value Let(Call& call) {
  const auto* where = call[1].As<Dict>();
  if (where != nullptr && where->entries.size() == 1 &&
      where->entries[0].first.As<Var>() != nullptr) {
    return arith::Let(where->entries[0].first.As<Var>(), ToExpr(call.in, where->entries[0].second),
                      call.Expr(0));
  }
  Fail(codes::kInvalidCall, "`where` must map one variable to its value");
}

Value NewVariable(std::string_view name, Ref<ir::Type> type, bool is_size = false) {
  return ir::Make<Var>(std::move(type), std::string(name), is_size);
}

Value NamedVariable(Call& call) {
  const Value& name = call[0].is_none() ? call["name_hint"] : call[0];
  if (name.is_none()) Fail(codes::kInvalidCall, "`T.Var` needs a name");
  if (call[1].is_none()) Fail(codes::kUnsupported, "a variable without a type is not supported");
  return NewVariable(name.text(), call[1].As<ir::Type>());
}

Value Handle(Call& call) {
  const std::string_view scope = call[1].text();
  const bool is_plain = call[0].is_none() && scope == "global";
  if (is_plain) return NewVariable("", dialect::HandleType(call.in.version));
  if ((call[0].is_text() && call[0].text() == "tensormap") ||
      call[0].As<ir::TensorMapType>() != nullptr)
    return NewVariable("", ir::Make<ir::PointerType>(ir::TensorMapType::Get(), "global"));
  const ir::DataType element = call[0].is_none() ? ir::DataType::Void() : ToDType(call[0]);
  return Declared(call.in, ir::Make<Var>(ir::Make<ir::PointerType>(ir::PrimType::Get(element),
                                                                   std::string(scope))));
}

Value TupleOfTypes(Call& call) {
  List<ir::Type> fields;
  for (Value& field : call.Rest(0)) fields.push_back(std::move(field).Take<ir::Type>());
  return ir::Make<ir::TupleType>(std::move(fields));
}

Value NewAxis(Call& call) {
  const auto& names = ir::IterVar::kTypeNames;
  const auto* type = std::ranges::find(names, call[2].text());
  if (type == names.end()) Fail(codes::kInvalidCall, "`{}` is not a kind of axis", call[2].text());
  const auto* domain = call[1].As<ir::Range>();
  if (domain == nullptr && !call[1].is_none())
    Fail(codes::kTypeMismatch, "an axis's domain is a `T.Range` or `None`, not {}",
         call[1].Describe());
  Value var = call[0];
  if (var.is_text())
    var = NewVariable(var.text(),
                      domain != nullptr ? domain->extent->ty : ir::PrimType::Get(ir::kInt32));
  if (var.As<Var>() == nullptr)
    Fail(codes::kTypeMismatch, "an axis needs a variable or a name, not {}", var.Describe());
  return ir::Make<ir::IterVar>(domain, var.As<Var>(),
                               static_cast<ir::IterVar::IterType>(type - names.begin()),
                               std::string(call[3].text()));
}

/// A function's body on new variables, named after its parameters.
struct Traced {
  List<Var> params;
  List<Expr> results;
};

/// `type_of` gives each parameter's type by its position.
Traced Trace(const Call& call, const Value& function, FunctionRef<Ref<ir::Type>(size_t)> type_of) {
  const auto names = ParametersOf(function);
  if (!names)
    Fail(codes::kTypeMismatch, "`{}` takes a function, not {}", call.builtin.name,
         function.Describe());
  Traced traced;
  for (const std::string_view name : *names) {
    traced.params.push_back(ir::Make<Var>(type_of(traced.params.size()), std::string(name)));
  }
  const Value result = Invoke(
      call.in, function, std::vector<Value>(traced.params.begin(), traced.params.end()), call.span);
  for (const Value& item : ItemsOf(result)) traced.results.push_back(ToExpr(call.in, item));
  return traced;
}

Value Reducer(Call& call) {
  List<Expr> identity = call.Exprs(1);
  const auto mismatch = [] {
    Fail(codes::kInvalidCall, "a reducer takes two parameters for each identity element");
  };
  if (identity.empty()) mismatch();
  Traced traced = Trace(call, call[0], [&](size_t i) { return identity[i % identity.size()]->ty; });
  if (traced.params.size() != 2 * identity.size()) mismatch();
  const auto middle = traced.params.begin() + static_cast<ptrdiff_t>(identity.size());
  return ir::Make<ir::CommReducer>(List<Var>(traced.params.begin(), middle),
                                   List<Var>(middle, traced.params.end()),
                                   std::move(traced.results), std::move(identity));
}

Value IndexMap(Call& call) { return MakeIndexMap(call, call[0], call[1], call[2].dtype()); }

Value Target(Call& call) {
  if (call[0].is_none()) Fail(codes::kTypeMismatch, "a target is a string or a dict, not `None`");
  return dialect::MakeTarget(*call[0].As<ir::Object>(), call[1].As<ir::Object>(), call.in.version);
}

// Every wrapper of an operator also takes a `dtype`, which old scripts pass and TVM ignores.
constexpr std::string_view kTwo = "a: expr, b: expr, *, span = None, dtype: any = None";
constexpr std::string_view kBits = "x: expr, y: expr, *, span = None, dtype: any = None";
constexpr std::string_view kOne = "x: expr, *, span = None, dtype: any = None";
constexpr std::string_view kPointer = "dtype: any, storage_scope: str = 'global'";
constexpr dialect::Versions kBitNodes = Since(Version::k27);

Value Convert(Call& call) { return arith::CastTo(call[1].dtype(), call.Expr(0)); }
Value Ramp(Call& call) { return arith::Ramp(call.Expr(0), call.Expr(1), call.Expr(2)); }
Value Broadcast(Call& call) { return arith::Broadcast(call.Expr(0), call.Expr(1)); }
Value String(Call& call) { return ir::StringImm::Of(call[0].text()); }

// clang-format off
constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.Add", kTwo, Exact<Kind::kAdd>},
    {"T.Sub", kTwo, Exact<Kind::kSub>},
    {"T.Mul", kTwo, Exact<Kind::kMul>},
    {"T.Div", kTwo, Exact<Kind::kDiv>},
    {"T.Mod", kTwo, Exact<Kind::kMod>},
    {"T.FloorDiv", kTwo, Exact<Kind::kFloorDiv>},
    {"T.FloorMod", kTwo, Exact<Kind::kFloorMod>},
    {"T.Min", kTwo, Exact<Kind::kMin>},
    {"T.Max", kTwo, Exact<Kind::kMax>},
    {"T.EQ", kTwo, Exact<Kind::kEQ>},
    {"T.NE", kTwo, Exact<Kind::kNE>},
    {"T.LT", kTwo, Exact<Kind::kLT>},
    {"T.LE", kTwo, Exact<Kind::kLE>},
    {"T.GT", kTwo, Exact<Kind::kGT>},
    {"T.GE", kTwo, Exact<Kind::kGE>},
    {"T.And", kTwo, Exact<Kind::kAnd>},
    {"T.Or", kTwo, Exact<Kind::kOr>},
    {"T.Not", "a: expr, *, span = None", ExactUnary<Kind::kNot>},
    {"T.LShift", kTwo, Exact<Kind::kLShift>, kBitNodes},
    {"T.RShift", kTwo, Exact<Kind::kRShift>, kBitNodes},
    {"T.BitwiseAnd", kTwo, Exact<Kind::kBitwiseAnd>, kBitNodes},
    {"T.BitwiseOr", kTwo, Exact<Kind::kBitwiseOr>, kBitNodes},
    {"T.BitwiseXor", kTwo, Exact<Kind::kBitwiseXor>, kBitNodes},
    {"T.BitwiseNot", "a: expr, *, span = None", ExactUnary<Kind::kBitwiseNot>, kBitNodes},
    {"T.min", kTwo, Folded<Kind::kMin>},
    {"T.max", kTwo, Folded<Kind::kMax>},
    {"T.floordiv", kTwo, Folded<Kind::kFloorDiv>},
    {"T.floormod", kTwo, Folded<Kind::kFloorMod>},
    {"T.truncdiv", kTwo, Folded<Kind::kDiv>},
    {"T.truncmod", kTwo, Folded<Kind::kMod>},
    {"T.shift_left", kBits, Folded<Kind::kLShift>},
    {"T.shift_right", kBits, Folded<Kind::kRShift>},
    {"T.bitwise_and", kBits, Folded<Kind::kBitwiseAnd>},
    {"T.bitwise_or", kBits, Folded<Kind::kBitwiseOr>},
    {"T.bitwise_xor", kBits, Folded<Kind::kBitwiseXor>},
    {"T.bitwise_not", kOne, [](Call& call) -> Value { return arith::Apply(Kind::kBitwiseNot, call.Expr(0)); }},
    {"T.ceildiv", "lhs: expr, rhs: expr, *, span = None, dtype: any = None", [](Call& call) -> Value { return arith::CeilDiv(call.Expr(0), call.Expr(1)); }},
    {"T.abs", kOne, [](Call& call) -> Value { return Intrinsic(call, "fabs", call.Expr(0)); }},
    {"T.isinf", kOne, [](Call& call) -> Value { return IsInfinite(call, call.Expr(0)); }},
    {"T.isfinite", kOne, IsFinite},
    {"T.min_value", "dtype: dtype, *, span = None", Extreme<arith::MinValue>},
    {"T.max_value", "dtype: dtype, *, span = None", Extreme<arith::MaxValue>},
    {"T.infinity", "dtype: dtype, *, span = None", Extreme<arith::Infinity>},
    {"T.Cast", "dtype: dtype, value: expr, *, span = None", [](Call& call) -> Value { return arith::Cast(call[0].dtype(), call.Expr(1)); }},
    {"T.cast", "src: expr, dtype: dtype, *, span = None", Convert, Until(Version::k25)},
    {"T.cast", "value: expr, dtype: dtype, *, span = None", Convert, Since(Version::k26)},
    {"T.Select", "condition: expr, true_value: expr, false_value: expr, *, span = None", [](Call& call) -> Value { return arith::Select(call.Expr(0), call.Expr(1), call.Expr(2)); }},
    {"T.Ramp", "base: expr, stride: expr, lanes: expr, *, span = None", Ramp},
    {"T.ramp", "base: expr, stride: expr, lanes: expr, *, span = None", Ramp},
    {"T.Broadcast", "value: expr, lanes: expr, *, span = None", Broadcast},
    {"T.broadcast", "value: expr, lanes: expr, *, span = None", Broadcast},
    {"T.Shuffle", "vectors: exprs, indices: exprs, *, span = None", [](Call& call) -> Value { return arith::Shuffle(call.Exprs(0), call.Exprs(1)); }},
    {"T.Let", "expr: expr, where", Let},
    {"T.IntImm", "dtype: dtype, value, *, span = None", Immediate},
    {"T.FloatImm", "dtype: dtype, value, *, span = None", Immediate},
    {"T.StringImm", "value: str, *, span = None", String, Until(Version::k26)},
    {"I.StringImm", "value: str, *, span = None", String, Since(Version::k27)},
    {"T.Var", "name: str, dtype: type, *, span = None", NamedVariable, Until(Version::k25)},
    {"T.Var", "name: str = None, ty: type = None, *, span = None, name_hint: str = None", NamedVariable, Since(Version::k26)},
    {"T.SizeVar", "name: str, dtype: type, *, span = None", [](Call& call) { return NewVariable(call[0].text(), call[1].As<ir::Type>(), true); }, Until(Version::k25)},
    {"T.var", "dtype: type, name: str = ''", [](Call& call) { return NewVariable(call[1].text(), call[0].As<ir::Type>()); }},
    {"T.handle", "dtype: any = None, storage_scope: str = 'global', *, is_size_var: bool = False", Handle, Until(Version::k25)},
    {"T.handle", "dtype: any = None, storage_scope: str = 'global'", Handle, Since(Version::k26)},
    {"T.ptr", "dtype: any, storage_scope: str = 'global', is_size_var: bool = False", Handle, Until(Version::k25)},
    {"T.ptr", kPointer, Handle, Since(Version::k26)},
    {"T.Ptr", kPointer, Handle},
    {"T.buffer_var", kPointer, Handle},
    {"T.TensorMap", "", [](Call&) { return NewVariable("", ir::Make<ir::PointerType>(ir::TensorMapType::Get(), "global")); }, Since(Version::k25)},
    {"T.Tuple", "*fields: type", TupleOfTypes, Since(Version::k27)},
    {"T.iter_var", "v, dom, iter_type: str, thread_tag: str", NewAxis},
    {"T.comm_reducer", "combiner, identity: exprs", Reducer},
    {"T.index_map", "mapping, *, inverse_index_map = None, index_dtype: dtype = 'int64'", IndexMap},
    {"T.llvm_lookup_intrinsic_id", "name: str", [](Call& call) { return call[0]; }, Since(Version::k25)},
    {"T.target", "target_config: data, host: data = None", Target},
});
// clang-format on

}  // namespace

std::span<const BuiltinRow> TirExpressionBuiltins() { return kRows; }

Ref<ir::IndexMap> MakeIndexMap(const Call& call, const Value& mapping, const Value& inverse,
                               ir::DataType dtype) {
  if (const auto* built = mapping.As<ir::IndexMap>()) return built;
  Traced traced = Trace(call, mapping, [&](size_t) { return ir::PrimType::Get(dtype); });
  return ir::Make<ir::IndexMap>(
      std::move(traced.params), std::move(traced.results),
      inverse.is_none() ? nullptr : MakeIndexMap(call, inverse, Value::None(), dtype));
}

}  // namespace tvmscript::eval

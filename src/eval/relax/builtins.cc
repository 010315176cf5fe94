// The members of `R` that make expressions, or speak to the function being built.

#include <array>

#include "../tir/tir.h"
#include "eval/convert.h"
#include "eval/traversal.h"
#include "relax.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/relax_builder.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/relax_operators.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::Ref;

Ref<Expr> ToRelaxWithin(Interpreter& in, Value value, uint32_t depth) {
  if (value.is_unknown()) {
    in.NoteGap(value.origin());
    return ir::Make<ir::UnknownExpr>(ir::UnknownType::Get());
  }
  if (const auto* expr = value.As<Expr>(); expr != nullptr && !expr->is_prim()) {
    return std::move(value).Take<Expr>();
  }
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr) {
    return dialect::ToRelax(Box(in, in.is_dump ? KeepBoolean(value) : value).get(), in.version);
  }
  CheckNesting(depth);
  if (depth > 1) in.Step(sequence->items.size());
  ir::List<Expr> fields;
  fields.reserve(sequence->items.size());
  for (const Value& item : sequence->items) fields.push_back(ToRelaxWithin(in, item, depth + 1));
  return ir::Make<ir::Tuple>(nullptr, std::move(fields));
}

build::RelaxBuilder& Builder(const Call& call) {
  return RelaxBuilderFor(call.in, call.builtin.name);
}

Value Tuple(Call& call) { return ToRelaxExpr(call.in, std::move(call[0])); }

Value TupleItem(Call& call) {
  return build::RelaxTupleItem(ToRelaxExpr(call.in, std::move(call[0])), call[1].integer());
}

Value Shape(Call& call) { return ToShape(call.in, call[0], call.slots[0].span); }

Value Scalar(Call& call) {
  Value value = std::move(call[0]);
  if (const Value& dtype = call["dtype"]; !dtype.is_none() && value.is_number()) {
    value = ConvertToDType(call.in, dtype.dtype(), std::move(value));
  }
  return dialect::ToRelaxScalar(Box(call.in, value).get(), call.in.version);
}

Value String(Call& call) { return dialect::ToRelax(Box(call.in, call[0]).get(), call.in.version); }

Value DataType(Call& call) { return dialect::ToRelaxDataType(call[0].As<ir::Object>()); }

Value ExternFunc(Call& call) {
  Ref<ir::Type> type =
      call[1].is_none() ? dialect::ExternFuncType() : ToRelaxType(call.in, call[1]);
  if (!type->Is<ir::FuncType>() && !type->Is<ir::UnknownType>()) {
    Fail(codes::kTypeMismatch, "the type of an external function must be an `R.Callable`");
  }
  return ir::Make<ir::ExternFunc>(std::move(type), nullptr, std::string(call[0].text()));
}

const ir::Op& OperatorNamed(const Interpreter& in, std::string_view name) {
  constexpr std::string_view kPrefix = "relax.";
  if (!name.starts_with(kPrefix))
    Fail(codes::kUnsupported, "the operator `{}` is not supported", name);
  const auto* op = dialect::FindRelaxOperator(name.substr(kPrefix.size()), in.version);
  if (op == nullptr || op->infer == nullptr) {
    Fail(codes::kUnsupported, "`{}` is not one of TVM's own operators", name);
  }
  return *op;
}

Value Operator(Call& call) {
  const ir::Op* intrinsic = dialect::FindRegisteredIntrinsic(call[0].text(), call.in.version);
  return Ref<Expr>(intrinsic != nullptr ? intrinsic : &OperatorNamed(call.in, call[0].text()));
}

/// `relax.Call(op, args)`, which bypasses the operator's Python function.
Value RawCall(Call& call) {
  ir::Call node;
  node.op =
      call[0].is_text() ? &OperatorNamed(call.in, call[0].text()) : ToRelaxExpr(call.in, call[0]);
  const Ref<Expr> args = ToRelaxExpr(call.in, call[1]);
  if (!args->Is<ir::Tuple>()) Fail(codes::kTypeMismatch, "the arguments of a call must be a list");
  node.args = args->To<ir::Tuple>().fields;
  const auto* op = dialect::RelaxOperatorOf(node);
  if (!call["attrs"].is_none() || (op != nullptr && op->attrs != nullptr)) {
    Fail(codes::kUnsupported, "`{}` is not supported with attributes", call.builtin.name);
  }
  const Value types = Frozen(call[dialect::TypeArgumentsKeyword(call.in.version)]);
  if (const auto* sequence = types.As<Sequence>()) {
    for (const Value& type : sequence->items) node.ty_args.push_back(ToRelaxType(call.in, type));
  } else if (!types.is_none()) {
    node.ty_args.push_back(ToRelaxType(call.in, types));
  }
  return ir::Finish(std::move(node));
}

Value MatchCast(Call& call) {
  Ref<Expr> value = ToRelaxExpr(call.in, std::move(call[0]));
  return Value::New<PendingCast>(std::move(value), ToRelaxType(call.in, std::move(call[1])));
}

Value Emit(Call& call) {
  Ref<ir::Type> annotation = call[1].is_none() ? nullptr : ToRelaxType(call.in, call[1]);
  return Builder(call).Emit(ToRelaxExpr(call.in, std::move(call[0])),
                            {.annotation = std::move(annotation)});
}

Value EmitMatchCast(Call& call) {
  Ref<Expr> value = ToRelaxExpr(call.in, std::move(call[0]));
  return Builder(call).EmitMatchCast(std::move(value), ToRelaxType(call.in, call[1]), {});
}

Value Dataflow(Call& /*call*/) { return Value::New<DataflowFrame>(); }

Value Output(Call& call) {
  build::RelaxBuilder& builder = Builder(call);
  builder.BeginOutputs();
  for (const Value& value : call.Rest(0)) {
    if (value.is_unknown()) continue;
    const auto* var = value.As<ir::Var>();
    if (var == nullptr)
      Fail(codes::kTypeMismatch, "`R.output` takes variables, not {}", value.Describe());
    builder.Output(*var);
  }
  return Value::None();
}

Value FunctionAttributes(Call& call) {
  Builder(call).AddAttributes(*call[0].As<ir::Map>());
  return Value::None();
}

/// Until 0.25 a type is a "struct info", in the names of functions and of parameters too.
constexpr dialect::Versions kOld = Until(Version::k25);
constexpr dialect::Versions kNew = Since(Version::k26);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"R.tuple", "*fields: any", Tuple},
    {"R.TupleGetItem", "tuple_value, index: int, *, span = None", TupleItem},
    {"R.shape", "value", Shape},
    {"R.ShapeExpr", "values, *, span = None", Shape},
    {"R.prim_value", "value", Scalar},
    {"R.str", "value: str", String},
    {"R.dtype", "value: data", DataType},
    {"R.ExternFunc", "global_symbol: str, struct_info = None, *, span = None", ExternFunc, kOld},
    {"R.ExternFunc", "global_symbol: str, ty = None, *, span = None", ExternFunc, kNew},
    {"R.match_cast", "value: any, struct_info: any", MatchCast, kOld},
    {"R.match_cast", "value: any, ty: any", MatchCast, kNew},
    {"R.emit", "value: any, annotate_struct_info: any = None", Emit, kOld},
    {"R.emit", "value: any, annotate_ty: any = None", Emit, kNew},
    {"R.emit_match_cast", "value: any, struct_info: any", EmitMatchCast, kOld},
    {"R.emit_match_cast", "value: any, ty: any", EmitMatchCast, kNew},
    {"R.emit_with_sinfo", "op: str, args, sinfo_args = None", RawCall, kOld},
    {"R.emit_with_ty", "op: str, args, ty_args = None", RawCall, kNew},
    {"R.emit_with_type", "op: str, args, ty_args = None", RawCall, kNew},
    {"R.dataflow", "", Dataflow},
    {"R.output", "*vars: any", Output},
    {"R.func_attr", "attrs: dict", FunctionAttributes},
    {"tvm.ir.Op.get", "op_name: str", Operator},
    {"tvm.relax.Call", "op, args, attrs = None, sinfo_args = None", RawCall, kOld},
    {"tvm.relax.Call", "op, args, attrs = None, ty_args = None", RawCall, kNew},
    {"tvm.relax.Tuple", "fields", Tuple},
    {"tvm.relax.TupleGetItem", "tuple_value, index: int", TupleItem},
    {"tvm.relax.ShapeExpr", "values", Shape},
    {"tvm.relax.PrimValue", "value", Scalar, kOld},
    {"tvm.relax.prim_value", "value, dtype: dtype = None", Scalar, kNew},
    {"tvm.relax.StringImm", "value: str", String},
    {"tvm.relax.DataTypeImm", "value: data", DataType, Until(Version::k26)},
    {"tvm.relax.ExternFunc", "global_symbol: str, ty = None", ExternFunc},
    {"tvm.relax.extern", "name: str, ty = None", ExternFunc},
});

}  // namespace

std::span<const BuiltinRow> RelaxBuiltins() {
  static const std::vector<BuiltinRow> kAll = [] {
    std::vector<BuiltinRow> rows(kRows.begin(), kRows.end());
    for (const auto part : {RelaxTypeBuiltins(), RelaxConstantBuiltins(), RelaxDeviceBuiltins()}) {
      rows.insert(rows.end(), part.begin(), part.end());
    }
    return rows;
  }();
  return kAll;
}

build::RelaxBuilder& RelaxBuilderFor(const Interpreter& in, std::string_view what) {
  if (in.context.relax == nullptr)
    Fail(codes::kInvalidCall, "`{}` can only be used in a Relax function", what);
  return *in.context.relax;
}

Value KeepBoolean(Value value) {
  return value.is_bool() ? ir::IntImm::Get(ir::kBool, value.integer()) : std::move(value);
}

Ref<Expr> ToRelaxExpr(Interpreter& in, Value value) {
  return ToRelaxWithin(in, std::move(value), 0);
}

}  // namespace tvmscript::eval

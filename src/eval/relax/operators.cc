// From the binder to the table of Relax operators, and Python's syntax on Relax expressions.

#include <algorithm>
#include <array>

#include "../live/foreign.h"
#include "eval/convert.h"
#include "eval/python/data.h"
#include "eval/python/python.h"
#include "eval/traversal.h"
#include "relax.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/relax_builder.h"
#include "tvmscript/dialect/relax_operators.h"
#include "unknown_infos.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Ref;
using syntax::Op;

Ref<ir::Object> BoxTypes(Interpreter& in, const Value& value, bool are_outputs) {
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr) return value.is_none() ? nullptr : ToRelaxType(in, value);
  // TVM reads a list of one output as that output, but prints such a list only for a tuple.
  if (are_outputs && in.is_dump && sequence->items.size() == 1) {
    return ir::Make<ir::TupleType>(ir::List<ir::Type>{ToRelaxType(in, sequence->items[0])});
  }
  ir::List<ir::Object> types;
  for (const Value& item : sequence->items) types.emplace_back(ToRelaxType(in, item));
  return ir::Make<ir::Array>(std::move(types));
}

Ref<ir::Object> BoxArgument(Interpreter& in, const dialect::Parameter& parameter,
                            const Call::Slot& slot) {
  if (parameter.type == "outputs" || parameter.type == "types") {
    return BoxTypes(in, Frozen(slot.value), parameter.type == "outputs");
  }
  // In a dump, `True` among the operands is a `bool`.
  if (const auto* operands = slot.value.As<Sequence>();
      operands != nullptr && in.is_dump &&
      (parameter.type == "value" || parameter.type == "arguments")) {
    ir::List<ir::Object> boxed;
    boxed.reserve(operands->items.size());
    for (const Value& operand : operands->items) boxed.emplace_back(ToRelaxExpr(in, operand));
    return ir::Make<ir::Array>(std::move(boxed));
  }
  if (parameter.type == "index_map" && ParametersOf(slot.value)) {
    const Value index_map = in.library().Find(in.library().Space("T"), "index_map");
    return Box(in, Invoke(in, index_map, {slot.value}, slot.span));
  }
  const Value meant =
      parameter.type == "shape" ? WithMissingComma(in, slot.value, slot.span) : Value();
  return Box(in, meant.is_bound() ? meant : slot.value);
}

/// TVM prints a call that has no types without the keyword, which these functions need.
void CheckOmitted(const Call& call, const dialect::Parameter& parameter) {
  constexpr std::array<std::string_view, 4> kNeedTypes{
      "R.call_inplace_packed", "R.call_pure_packed", "R.invoke_closure", "R.invoke_pure_closure"};
  if (!RejectsPrintedForms(call.in)) return;
  if ((parameter.type == "outputs" && call.builtin.name == "R.call_py_func") ||
      (parameter.type == "types" && std::ranges::count(kNeedTypes, call.builtin.name) != 0))
    Fail(codes::kInvalidCall, "`{}` needs the argument `{}`", call.builtin.name, parameter.name);
}

Value InvokeOperator(Call& call) {
  Interpreter& in = call.in;
  const auto& op = static_cast<const dialect::RelaxOperator&>(*call.builtin.op);
  std::vector<dialect::RelaxArgument> arguments(call.slots.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!call[i].is_bound()) {
      CheckOmitted(call, call.builtin.parameters[i]);
      continue;
    }
    const std::string_view type = call.builtin.parameters[i].type;
    if (call[i].is_text() && (type == "vdevice" || type == "mesh") && AreUnknown(GlobalInfos(in)))
      return Interpreter::StillUnknown();
    try {
      arguments[i] = {true, BoxArgument(in, call.builtin.parameters[i], call.slots[i])};
    } catch (const Error& error) {
      if (!error.span().empty()) throw;
      throw Error(error.code(), error.what(), in.Own(call.slots[i].span));
    }
  }
  Ref<Expr> result = MakeRelaxCall(op, arguments, {in.version, GlobalInfos(in)});
  return result->Is<ir::UnknownExpr>() ? Interpreter::StillUnknown() : Value(std::move(result));
}

constexpr auto kBinaryOperators = std::to_array<std::pair<Op, std::string_view>>({
    {Op::kAdd, "add"},
    {Op::kSub, "subtract"},
    {Op::kMul, "multiply"},
    {Op::kDiv, "divide"},
    {Op::kFloorDiv, "floor_divide"},
    {Op::kMod, "mod"},
    {Op::kPow, "power"},
    {Op::kLt, "less"},
    {Op::kLe, "less_equal"},
    {Op::kGt, "greater"},
    {Op::kGe, "greater_equal"},
});

/// Until 0.25, `x.shape`, `x.strides` or `x.dtype`: what a tensor tells at run time.
class TensorProperty final : public Cell {
 public:
  /// `element` is the operator that indexing calls, and empty for the dtype.
  TensorProperty(Ref<Expr> tensor, std::string_view element)
      : tensor_(std::move(tensor)), element_(element) {}
  [[nodiscard]] std::string Describe() const override { return "a run-time property of a tensor"; }

  Value Attribute(Interpreter& in, std::string_view name) override {
    if (element_.empty() && name == "type_code")
      return CallOperator(in, "inspect.tensor_dtype_code", {tensor_});
    if (element_.empty() && name == "bits")
      return CallOperator(in, "inspect.tensor_dtype_bits", {tensor_});
    if (element_.empty() && name == "lanes")
      return CallOperator(in, "inspect.tensor_dtype_lanes", {tensor_});
    return Cell::Attribute(in, name);
  }
  Value Subscript(Interpreter& in, const Value& index) override {
    return element_.empty() ? Cell::Subscript(in, index)
                            : CallOperator(in, element_, {tensor_, index});
  }

 private:
  Ref<Expr> tensor_;
  std::string_view element_;
};

/// Unbound if `name` is no property of a tensor.
Value InspectTensor(Interpreter& in, const Expr& tensor, std::string_view name) {
  if (name == "dtype") return Value::New<TensorProperty>(&tensor, "");
  if (name == "shape") return Value::New<TensorProperty>(&tensor, "inspect.tensor_shape_i");
  if (name == "strides") return Value::New<TensorProperty>(&tensor, "inspect.tensor_stride_i");
  if (name != "ndim" && name != "byte_offset" && name != "elem_offset") return {};
  return CallOperator(in, "inspect.tensor_" + std::string(name), {Ref<Expr>(&tensor)});
}

Value AsType(Call& call) { return CallOperator(call.in, "astype", {call[0], call[1]}); }

constexpr auto kMethods = std::to_array<BuiltinRow>({{"astype", "self, dtype", AsType}});

Value ItemOfList(Interpreter& in, const ir::List<Expr>& items, const Value& index) {
  return ListOf(items).cell()->Subscript(in, index);
}

}  // namespace

Value FindRelaxOperatorBuiltin(Interpreter& in, std::string_view name) {
  const dialect::RelaxOperator* op = dialect::FindRelaxOperator(name, in.version);
  if (op == nullptr) return {};
  Builtin& builtin = in.library().Prepare("R." + std::string(name), "", InvokeOperator);
  builtin.op = op;
  // The operator has its own defaults, so what a call leaves out stays unbound.
  for (const dialect::Parameter& parameter : ParametersOf(*op)) {
    builtin.parameters.push_back({parameter, Builtin::Type::kKnown, {}});
  }
  return Value::Of(builtin);
}

void ListRelaxOperators(const Interpreter& in, std::vector<std::string_view>& names) {
  const std::vector<std::string_view> operators = dialect::RelaxOperatorNames(in.version);
  names.insert(names.end(), operators.begin(), operators.end());
}

Value CallOperator(Interpreter& in, std::string_view name, std::vector<Value> arguments) {
  return Invoke(in, in.library().Find(in.library().Space("R"), name), std::move(arguments), {});
}

Value RelaxBinary(Interpreter& in, Op op, Value left, Value right) {
  if (left.is_unknown() || right.is_unknown()) return in.UnknownOf(std::array{left, right});
  if ((op == Op::kEq || op == Op::kNe) && in.context.is_script && left.As<Expr>() != nullptr &&
      right.As<Expr>() != nullptr) {
    Fail(codes::kTypeMismatch, "this compares objects, not values; use `R.{}`",
         op == Op::kEq ? "equal" : "not_equal");
  }
  // Python compares the objects, and not the tensors.
  if (op == Op::kEq || op == Op::kNe)
    return Value::Bool((left.As<Expr>() == right.As<Expr>()) == (op == Op::kEq));
  const auto* row =
      std::ranges::find(kBinaryOperators, op, &std::pair<Op, std::string_view>::first);
  if (row == kBinaryOperators.end())
    Fail(codes::kTypeMismatch, "Relax expressions do not have this operator");
  for (const Value* operand : {&left, &right}) {
    if (operand->As<Expr>() != nullptr) continue;
    Fail(codes::kTypeMismatch, "an operand of `R.{}` must be a Relax expression, not {}{}",
         row->second, operand->Describe(), operand->is_number() ? "; wrap it in `R.const`" : "");
  }
  return CallOperator(in, row->second, {std::move(left), std::move(right)});
}

Value RelaxUnary(Interpreter& in, Op op, Value operand) {
  if (op != Op::kMinus) Fail(codes::kTypeMismatch, "Relax expressions do not have this operator");
  return CallOperator(in, "negative", {std::move(operand)});
}

Value RelaxAttribute(Interpreter& in, const Expr& expr, std::string_view name) {
  const bool is_unified = HasUnifiedTypes(in.version);
  if (is_unified ? name == "ty" : name == "struct_info" || name == "struct_info_") {
    if (!expr.ty)
      Fail(codes::kTypeMismatch, "this expression has no type until it is assigned to a variable");
    return Unbox(in, expr.ty.get());
  }
  if (Value method = FindMethod(in, kMethods, Ref<Expr>(&expr), name); method.is_bound())
    return method;
  if (const auto* shape = expr.As<ir::ShapeExpr>(); shape != nullptr && name == "values")
    return ListOf(shape->values());
  if (const auto* var = expr.As<ir::Var>(); var != nullptr && name == "name_hint")
    return in.Keep(var->name);
  if (!is_unified) {
    if (Value property = InspectTensor(in, expr, name); property.is_bound()) return property;
  }
  return NodeField(in, expr, name);
}

Value RelaxItem(Interpreter& in, const Expr& expr, const Value& index) {
  if (IsUncertain(index)) return in.UnknownOf(std::array{index});
  if (const auto* shape = expr.As<ir::ShapeExpr>()) return ItemOfList(in, shape->values(), index);
  if (const auto* tuple = expr.As<ir::Tuple>()) return ItemOfList(in, tuple->fields, index);

  const auto* constant = index.As<ir::IntImm>();
  if (constant == nullptr && !index.is_int()) {
    Fail(codes::kTypeMismatch, "a Relax tuple is indexed by an int, not by {}", index.Describe());
  }
  return build::RelaxTupleItem(&expr, constant != nullptr ? constant->value : index.integer());
}

Value RelaxInvoke(Interpreter& in, const Expr& callee, Arguments& arguments) {
  if (callee.is_prim()) Fail(codes::kInvalidCall, "a scalar cannot be called");
  ir::List<Expr> args;
  args.reserve(arguments.items.size());
  for (Arguments::Argument& argument : arguments.items) {
    if (!argument.keyword.empty()) {
      throw Error(codes::kInvalidCall, "a Relax function takes no keywords", in.Own(argument.span));
    }
    args.push_back(ToRelaxExpr(in, std::move(argument.value)));
  }
  return ir::Make<ir::Call>(nullptr, &callee, std::move(args));
}

}  // namespace tvmscript::eval

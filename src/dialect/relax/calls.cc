// Operators that call something else: TIR functions, packed functions and closures.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "dialect/relax/kernel_calls.h"
#include "dialect/relax/values.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/relax_attrs.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> OutputOrNothing(const Inference& in) {
  return in.call().ty_args.empty() ? TupleType::Void() : DeclaredOutput(in);
}

Ref<Type> OutputsOrAny(const Inference& in) {
  return in.call().ty_args.empty() ? ir::AnyType::Get() : OneOrTuple(in.call().ty_args);
}

Ref<Type> DynamicKernel(const Inference& in) {
  if (!in.Operand(1).partial() && !in.TypeOf(1).Is<TupleType>()) in.RejectOperand(1, "a tuple");
  return TupleType::Void();
}

Ref<Type> PackedOutput(const Inference& in) {
  if (in.TypeOf(0).Is<ir::UnknownType>()) return OutputsOrAny(in);
  const auto* callee = in.TypeOf(0).As<ir::FuncType>();
  if (callee == nullptr || !callee->opaque) in.RejectOperand(0, "an external function");
  return CallResultType(*callee, in.call(), in.context());
}

Ref<Type> InPlacePackedOutput(const Inference& in) {
  Ref<Type> output = PackedOutput(in);
  List<Type> arguments;
  for (size_t i = 1; i < in.count(); ++i) arguments.push_back(in.Operand(i).ty);
  const bool single = in.Ints(kInPlace).size() == 1;
  CheckInPlace(in, single ? std::span<const Ref<Type>>(&output, 1) : Parts(output), arguments);
  return output;
}

Ref<Type> Assertion(const Inference& in) {
  const Type& condition = in.TypeOf(0);
  if (ScalarDataType(condition) == nullptr && !condition.Is<ir::UnknownType>())
    std::ignore = in.Tensor(0, 0);
  in.RequireDataType(0, kOnlyBool);
  return TupleType::Void();
}

/// The callee allocates nothing, so every output must be a tensor whose shape is spelt out.
template <class Output>
void CheckOutputs(CallBuilder& call) {
  for (const Ref<Type>& part : Parts(call.type_arguments().front())) {
    const auto* distributed = part.As<ir::DTensorType>();
    const auto* tensor =
        distributed != nullptr ? distributed->tensor_ty.get() : part.As<TensorType>();
    if (part->partial() || (part->Is<Output>() && WrittenSizes(*tensor) != nullptr)) continue;
    call.Reject("needs outputs that are {}tensors of known shape, not `{}`",
                std::is_same_v<Output, TensorType> ? "" : "distributed ", Describe(*part));
  }
}

void ToKernelCall(CallBuilder& call) {
  CheckOutputs<ir::DTensorType>(call);
  call.Redirect("call_tir");
}

/// `given` as the attributes of `owner` hold it: in their order, and converted to their types.
ir::Map AsFieldsOf(const RelaxOperator& owner, const ir::Map& given, const CallBuilder& call) {
  const Plan& plan = PlanOf(owner);
  for (const Ref<ir::String>& key : given.keys) {
    if (plan.FieldNamed(key->value) == Plan::kNoField)
      call.Reject("has no field `{}` in `{}`", key->value, owner.attrs->type_key);
  }
  ir::Map fields{};
  for (size_t i = 0; i < plan.keys.size(); ++i) {
    const std::string& name = plan.keys[i]->value;
    const Ref<Object>* value = given.Find(name);
    if (value == nullptr) {
      Fail(codes::kUnsupported, "`{}` without its field `{}` is not supported",
           owner.attrs->type_key, name);
    }
    const auto slot = std::ranges::find(plan.slots, i, &Plan::Slot::field);
    const bool converts =
        *value && slot != plan.slots.end() && slot->format.coercion > Coercion::kCustom;
    Ref<Object> field = converts ? CoerceAttribute(slot->format, *value, call.context()) : *value;
    if (converts && !field) call.RejectArgument(name, DescribeFormat(slot->format), value->get());
    fields.Set(name, std::move(field));
  }
  return fields;
}

/// Keywords other than `attrs_type_key` are the attributes.
void ToPackedCall(CallBuilder& call) {
  constexpr std::string_view kTypeKey = "attrs_type_key";
  Ref<ir::Attrs> attrs;
  if (const auto* keywords = call.Argument("kwargs").As<ir::Map>();
      keywords != nullptr && keywords->size() != 0) {
    ir::Map fields{};
    for (size_t i = 0; i < keywords->size(); ++i) {
      if (keywords->keys[i]->value != kTypeKey)
        fields.Set(keywords->keys[i]->value, keywords->values[i]);
    }
    const auto* type_key = keywords->Get<ir::String>(kTypeKey);
    const RelaxOperator* owner =
        type_key != nullptr ? FindOperatorByAttrs(type_key->value, call.version()) : nullptr;
    if (owner != nullptr && !keywords->partial()) fields = AsFieldsOf(*owner, fields, call);
    attrs =
        Make<ir::Attrs>(type_key != nullptr ? type_key->value : std::string(ir::Attrs::kFreeForm),
                        ir::Finish(std::move(fields)));
  }
  List<Expr>& operands = call.operands();
  Ref<Expr> callee = std::move(operands.front());
  operands.erase(operands.begin());
  call.Redirect(std::move(callee), std::move(attrs));
}

/// A script lists the arguments and gives the outputs; TVM prints their tuple and `ty_args`.
void GroupPythonArguments(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  if (call.type_arguments().size() != 1) call.Reject("needs its output types");
  if (call.Argument(TypeArgumentsKeyword(call.version())) && operands.size() == 2) return;
  CheckOutputs<TensorType>(call);
  List<Expr> arguments(operands.begin() + 1, operands.end());
  operands = {operands.front(), Make<ir::Tuple>(nullptr, std::move(arguments))};
}

/// The format comes first in the call.
void OrderPrint(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  std::rotate(operands.begin(), operands.end() - 1, operands.end());
}

/// A script gives the values as one list, and the format perhaps by position; TVM prints them
/// apart.
void OrderAssertion(CallBuilder& call) {
  const Ref<Object>& rest = call.Argument("values");
  std::span<const Ref<Object>> values = rest ? ItemsOf(rest) : std::span<const Ref<Object>>();
  Ref<Object> format = call.Argument("format");
  if (!format && values.size() == 2) {
    format = values[1];
    values = values.first(1);
  }
  const Ref<Object>& listed = values.size() == 1 ? values[0] : call.Argument("format_args");
  if (values.size() <= 1) values = listed ? ItemsOf(listed) : std::span<const Ref<Object>>();
  call.operands().push_back(format ? call.Operand("format", format, Coercion::kValue)
                                   : ir::StringImm::Of(""));
  for (const Ref<Object>& value : values) {
    call.operands().push_back(call.Operand("format_args", value, Coercion::kValue));
  }
}

constexpr AttrsSchema kGradient{"relax.attrs.CallTIRWithGradAttrs",
                                "te_grad_name: str, te_grad_kwargs: dict = {}"};
constexpr AttrsSchema kKernelInPlace{"relax.attrs.CallTIRInplaceAttrs", "inplace_indices: axes"};
constexpr AttrsSchema kPackedInPlace{"relax.attrs.CallInplacePackedAttrs", "inplace_indices: axes"};

constexpr RowOptions kKernel{.adjust = CheckOutputs<TensorType>};
constexpr RowOptions kGradientKernel{.attrs = &kGradient, .adjust = kKernel.adjust};
constexpr RowOptions kInPlaceKernel{.attrs = &kKernelInPlace, .adjust = kKernel.adjust};
constexpr RowOptions kEffect{.pure = false};

/// An operator that takes types. Its keywords for them changed when TIR and Relax came to share
/// their types, so it has a row for each side of that.
struct Caller {
  std::string_view name;
  std::string_view signature;
  std::string_view old_signature;
  Rule infer;
  RowOptions options = {};
};

// clang-format off
constexpr auto kCallers = std::to_array<Caller>({
    {"call_tir",
     "gvar, args: arguments, out_ty: outputs",
     "gvar, args: arguments, out_sinfo: outputs, tir_vars: shape=None",
     KernelOutput, kKernel},
    {"call_tir_with_grad",
     "gvar, args: arguments, out_ty: outputs, te_grad_name, te_grad_kwargs=None",
     "gvar, args: arguments, out_sinfo: outputs, te_grad_name, te_grad_kwargs=None, "
     "tir_vars: shape=None",
     KernelOutput, kGradientKernel},
    {"call_tir_inplace",
     "gvar, args: arguments, inplace_indices, out_ty: outputs",
     "gvar, args: arguments, inplace_indices, out_sinfo: outputs, tir_vars: shape=None",
     InPlaceKernelOutput, kInPlaceKernel},
    {"dist.call_tir",
     "func: extern, args: arguments, out_ty: outputs",
     "func: extern, args: arguments, out_sinfo: outputs, tir_vars: shape=None",
     nullptr, {.adjust = ToKernelCall}},
    {"dist.call_tir_local_view",
     "gvar, args: arguments, out_ty: outputs",
     "gvar, args: arguments, out_sinfo: outputs, tir_vars: shape=None",
     KernelOutput, {.adjust = CheckOutputs<ir::DTensorType>}},
    {"call_dps_packed",
     "func: extern, args: arguments, out_ty: outputs",
     "func: extern, args: arguments, out_sinfo: outputs",
     DeclaredOutput, kKernel},
    {"call_py_func",
     "py_func_name: value, *args: value, out_ty: outputs=None",
     "py_func_name: value, *args: value, out_sinfo: outputs=None",
     DeclaredOutput, {.adjust = GroupPythonArguments}},
    {"call_packed",
     "func: extern, *args: value, ty_args: types=None, **kwargs: custom",
     "func: extern, *args: value, sinfo_args: types=None, **kwargs: custom",
     nullptr, {.adjust = ToPackedCall, .pure = false}},
    {"call_pure_packed",
     "func: extern, *args: value, ty_args: types=None",
     "func: extern, *args: value, sinfo_args: types=None",
     PackedOutput},
    {"call_inplace_packed",
     "func: extern, *args: value, inplace_indices, ty_args: types=None",
     "func: extern, *args: value, inplace_indices, sinfo_args: types=None",
     InPlacePackedOutput, {.attrs = &kPackedInPlace}},
    {"call_builtin_with_ctx",
     "func: extern, args: arguments, *, ty_args: types=None",
     "func: extern, args: arguments, *, sinfo_args: types=None",
     OutputOrNothing, kEffect},
    {"invoke_closure",
     "closure, args: arguments, ty_args: types=None",
     "closure, args: arguments, sinfo_args: types=None",
     OutputsOrAny, kEffect},
    {"invoke_pure_closure",
     "closure, args: arguments, ty_args: types=None",
     "closure, args: arguments, sinfo_args: types=None",
     OutputsOrAny},
});
// clang-format on

/// A row that looks only at what the call declares.
constexpr RelaxOperator Tolerant(std::string_view name, std::string_view signature, Rule infer,
                                 RowOptions options = {}) {
  options.tolerates_unknown = true;
  return Row(name, signature, infer, options);
}

constexpr RelaxOperator RowOf(Caller caller, Versions versions) {
  caller.options.versions = versions;
  return Tolerant(caller.name,
                  HasUnifiedTypes(versions.first) ? caller.signature : caller.old_signature,
                  caller.infer, caller.options);
}

template <size_t... kIndices>
constexpr auto MakeRows(std::index_sequence<kIndices...> /*callers*/) {
  return std::array{
      RowOf(kCallers[kIndices], kUnifiedTypes)...,
      RowOf(kCallers[kIndices], kSeparateTypes)...,
      Tolerant("make_closure", "func, args: arguments", AnyValue),
      Tolerant("vm.call_tir_dyn", "func: value, args: tuple", DynamicKernel, kEffect),
      Tolerant("print", "*values: value, format: value=''", NoValue,
               {.adjust = OrderPrint, .pure = false}),
      Tolerant("assert_op",
               "condition: scalar, *values: custom, format_args: custom=None, format: custom=None",
               Assertion, {.adjust = OrderAssertion, .pure = false}),
  };
}

constexpr auto kRows = MakeRows(std::make_index_sequence<kCallers.size()>());

}  // namespace

Rows CallRows() { return kRows; }

}  // namespace tvmscript::dialect::relax

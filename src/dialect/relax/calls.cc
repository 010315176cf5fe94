// Operators that call something else: TIR functions, packed functions and closures.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "dialect/relax/subtyping.h"
#include "dialect/relax/values.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

constexpr std::string_view kInPlace = "inplace_indices";

/// The fields of a tuple, or else `type` alone.
std::span<const Ref<Type>> Parts(const Ref<Type>& type) {
  const auto* tuple = type.As<TupleType>();
  return tuple != nullptr ? std::span(tuple->fields) : std::span(&type, 1);
}

Ref<Type> DeclaredOutput(const Inference& in) {
  if (in.call().ty_args.size() != 1) in.Reject("needs exactly one output type");
  return in.call().ty_args[0];
}

Ref<Type> OutputOrNothing(const Inference& in) {
  return in.call().ty_args.empty() ? TupleType::Void() : DeclaredOutput(in);
}

Ref<Type> OutputsOrAny(const Inference& in) {
  return in.call().ty_args.empty() ? ir::AnyType::Get() : OneOrTuple(in.call().ty_args);
}

Ref<Type> KernelOutput(const Inference& in) {
  const Expr& callee = in.Operand(0);
  if (!callee.partial() && !callee.ty->partial() &&
      !(callee.Is<ir::GlobalVar>() && callee.ty->Is<ir::FuncType>())) {
    in.RejectOperand(0, "a function of the module");
  }
  if (!in.Operand(1).partial() && !in.TypeOf(1).Is<TupleType>()) in.RejectOperand(1, "a tuple");
  if (in.count() > 2 && !in.Operand(2).partial() && !in.TypeOf(2).Is<ShapeType>()) {
    in.Reject("needs a shape for `tir_vars`, not `{}`", Describe(in.TypeOf(2)));
  }
  return DeclaredOutput(in);
}

Ref<Type> DynamicKernel(const Inference& in) {
  if (!in.Operand(1).partial() && !in.TypeOf(1).Is<TupleType>()) in.RejectOperand(1, "a tuple");
  return TupleType::Void();
}

/// For each output, the argument that it overwrites, or -1.
std::vector<int64_t> InPlaceIndices(const Inference& in, size_t argument_count) {
  std::vector<int64_t> indices = in.Ints(kInPlace);
  for (const int64_t index : indices) {
    if (index < -1 || index >= static_cast<int64_t>(argument_count)) {
      in.Reject("has no argument {} to overwrite", index);
    }
    if (index != -1 && std::ranges::count(indices, index) > 1)
      in.Reject("overwrites argument {} twice", index);
  }
  if (std::ranges::count(indices, -1) == std::ssize(indices)) in.Reject("overwrites no argument");
  return indices;
}

/// Checks that each output that is written in place has the type of its argument.
void CheckInPlace(const Inference& in, std::span<const Ref<Type>> outputs,
                  std::span<const Ref<Type>> arguments) {
  const std::vector<int64_t> indices = InPlaceIndices(in, arguments.size());
  if (indices.size() != outputs.size()) {
    in.Reject("has {} `{}` for {} outputs", indices.size(), kInPlace, outputs.size());
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] == -1) continue;
    const Type& argument = *arguments[static_cast<size_t>(indices[i])];
    if (CheckSubtype(*outputs[i], argument, in.context()) == Subtyping::kAlways) continue;
    in.Reject("cannot write `{}` over argument {}, which is `{}`", Describe(*outputs[i]),
              indices[i], Describe(argument));
  }
}

Ref<Type> InPlaceKernelOutput(const Inference& in) {
  if (const auto* arguments = in.TypeOf(1).As<TupleType>())
    InPlaceIndices(in, arguments->fields.size());
  return KernelOutput(in);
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

/// A kernel takes its inputs, then its new outputs, then until 0.25 the `tir_vars`.
void CheckKernelSignature(const Inference& in, const ir::FuncType& callee, List<Type> given) {
  const size_t inputs = given.size();
  if (in.count() > 2) {
    const ShapeType& symbols = in.Shape(2);
    if (symbols.ndim == kAnyRank) in.Reject("needs `tir_vars` of known length");
    if (symbols.ndim > Inference::kMaxCount) in.RejectCount(symbols.ndim, "`tir_vars`");
    given.resize(inputs + static_cast<size_t>(symbols.ndim), AnyScalar(ir::kInt64, in.version()));
  }
  const std::string name = in.Operand(0).To<ir::GlobalVar>().name_hint;
  const List<Type>& params = callee.params;
  const Span callee_name = in.Operand(0).span();
  // At the part of the call that is wrong, unless that was written elsewhere.
  const auto reject = [&](const Object& part, Span definition, const std::string& message) {
    throw Error(codes::kCalleeMismatch, fmt::format("`R.{}` {}", in.op().name, message),
                in.call().span().Contains(part.span()) ? part.span() : Span(),
                definition.empty() ? callee_name : definition);
  };
  if (given.size() > params.size()) {
    reject(in.Operand(1), callee_name,
           fmt::format("gives {} arguments to `{}`, which has {} parameters", given.size(), name,
                       params.size()));
  }
  const size_t allocated = params.size() - given.size();
  TypeMatcher matcher(in.context(), TypeMatcher::Symbols::kBind);
  for (size_t i = 0; i < given.size(); ++i) {
    const Type& param = *params[i < inputs ? i : i + allocated];
    if (matcher.Match(param, *given[i]) >= Subtyping::kUnproven) continue;
    reject(in.Operand(1), param.span(),
           fmt::format("gives `{}` as argument {} of `{}`, which needs `{}`", Describe(*given[i]),
                       i + 1, name, Describe(param)));
  }
  const auto fresh = std::span(params).subspan(inputs, allocated);
  List<Type> outputs(fresh.begin(), fresh.end());
  const std::vector<int64_t> reused =
      in.op().infer == InPlaceKernelOutput ? InPlaceIndices(in, inputs) : std::vector<int64_t>();
  for (size_t i = 0; i < reused.size(); ++i) {
    if (reused[i] == -1 || i > outputs.size()) continue;
    outputs.insert(outputs.begin() + static_cast<ptrdiff_t>(i),
                   params[static_cast<size_t>(reused[i])]);
  }
  const Ref<Type> declared = DeclaredOutput(in);
  if (const size_t wanted = Parts(declared).size();
      outputs.size() != wanted && reused.empty() && !declared->Is<ir::UnknownType>()) {
    reject(in.Operand(1), callee_name,
           fmt::format("gives {} argument{} and {} output{} to `{}`, which has {} parameters",
                       given.size(), given.size() == 1 ? "" : "s", wanted, wanted == 1 ? "" : "s",
                       name, params.size()));
  }
  const Span output = outputs.empty() ? Span() : outputs.front()->span();
  const Ref<Type> produced = matcher.Instantiate(*OneOrTuple(std::move(outputs)));
  if (CheckSubtype(*produced, *declared, in.context()) != Subtyping::kAlways) {
    reject(*declared, output,
           fmt::format("declares the output `{}`, but `{}` gives `{}`", Describe(*declared), name,
                       Describe(*produced)));
  }
}

bool CallsKernel(const RelaxOperator& op) {
  return (op.infer == KernelOutput || op.infer == InPlaceKernelOutput) &&
         !op.name.starts_with("dist.");
}

Ref<Expr> SpellOutArguments(const Inference& in) {
  const auto* type = in.TypeOf(1).As<TupleType>();
  if (type == nullptr || in.Operand(1).Is<ir::Tuple>()) return nullptr;
  ir::Call call = in.call();
  call.args[1] = &in.Resolved(1);
  if (!call.args[1]->Is<ir::Tuple>()) {
    List<Expr> items;
    for (int64_t i = 0; i < std::ssize(type->fields); ++i) {
      items.emplace_back(Make<ir::TupleGetItem>(nullptr, &in.Operand(1), i));
    }
    call.args[1] = Make<ir::Tuple>(nullptr, std::move(items));
  }
  call.ty = nullptr;
  return ir::Finish(std::move(call));
}

constexpr AttrsSchema kGradient{"relax.attrs.CallTIRWithGradAttrs",
                                "te_grad_name: str, te_grad_kwargs: dict = {}"};
constexpr AttrsSchema kKernelInPlace{"relax.attrs.CallTIRInplaceAttrs", "inplace_indices: axes"};
constexpr AttrsSchema kPackedInPlace{"relax.attrs.CallInplacePackedAttrs", "inplace_indices: axes"};

/// A row that looks only at what the call declares.
constexpr RelaxOperator Caller(Versions versions, std::string_view name, std::string_view signature,
                               Rule infer, RowOptions options = {}) {
  options.versions = versions;
  options.tolerates_unknown = true;
  return Row(name, signature, infer, options);
}

constexpr RowOptions kKernel{.adjust = CheckOutputs<TensorType>};
constexpr RowOptions kGradientKernel{.attrs = &kGradient, .adjust = kKernel.adjust};
constexpr RowOptions kInPlaceKernel{.attrs = &kKernelInPlace, .adjust = kKernel.adjust};
constexpr RowOptions kEffect{.pure = false};

constexpr std::array kRows = {
    Caller(kUnifiedTypes, "call_tir", "gvar, args: arguments, out_ty: outputs", KernelOutput,
           kKernel),
    Caller(kUnifiedTypes, "call_tir_with_grad",
           "gvar, args: arguments, out_ty: outputs, te_grad_name, te_grad_kwargs=None",
           KernelOutput, kGradientKernel),
    Caller(kUnifiedTypes, "call_tir_inplace",
           "gvar, args: arguments, inplace_indices, out_ty: outputs", InPlaceKernelOutput,
           kInPlaceKernel),
    Caller(kUnifiedTypes, "dist.call_tir", "func: extern, args: arguments, out_ty: outputs",
           nullptr, {.adjust = ToKernelCall}),
    Caller(kUnifiedTypes, "dist.call_tir_local_view", "gvar, args: arguments, out_ty: outputs",
           KernelOutput, {.adjust = CheckOutputs<ir::DTensorType>}),
    Caller(kUnifiedTypes, "call_dps_packed", "func: extern, args: arguments, out_ty: outputs",
           DeclaredOutput, kKernel),
    Caller(kUnifiedTypes, "call_py_func", "py_func_name: value, *args: value, out_ty: outputs=None",
           DeclaredOutput, {.adjust = GroupPythonArguments}),
    Caller(kUnifiedTypes, "call_packed",
           "func: extern, *args: value, ty_args: types=None, **kwargs: custom", nullptr,
           {.adjust = ToPackedCall, .pure = false}),
    Caller(kUnifiedTypes, "call_pure_packed", "func: extern, *args: value, ty_args: types=None",
           PackedOutput),
    Caller(kUnifiedTypes, "call_inplace_packed",
           "func: extern, *args: value, inplace_indices, ty_args: types=None", InPlacePackedOutput,
           {.attrs = &kPackedInPlace}),
    Caller(kUnifiedTypes, "call_builtin_with_ctx",
           "func: extern, args: arguments, *, ty_args: types=None", OutputOrNothing, kEffect),
    Caller(kUnifiedTypes, "invoke_closure", "closure, args: arguments, ty_args: types=None",
           OutputsOrAny, kEffect),
    Caller(kUnifiedTypes, "invoke_pure_closure", "closure, args: arguments, ty_args: types=None",
           OutputsOrAny),

    Caller(kSeparateTypes, "call_tir",
           "gvar, args: arguments, out_sinfo: outputs, tir_vars: shape=None", KernelOutput,
           kKernel),
    Caller(kSeparateTypes, "call_tir_with_grad",
           "gvar, args: arguments, out_sinfo: outputs, te_grad_name, te_grad_kwargs=None, "
           "tir_vars: shape=None",
           KernelOutput, kGradientKernel),
    Caller(kSeparateTypes, "call_tir_inplace",
           "gvar, args: arguments, inplace_indices, out_sinfo: outputs, tir_vars: shape=None",
           InPlaceKernelOutput, kInPlaceKernel),
    Caller(kSeparateTypes, "dist.call_tir",
           "func: extern, args: arguments, out_sinfo: outputs, tir_vars: shape=None", nullptr,
           {.adjust = ToKernelCall}),
    Caller(kSeparateTypes, "dist.call_tir_local_view",
           "gvar, args: arguments, out_sinfo: outputs, tir_vars: shape=None", KernelOutput,
           {.adjust = CheckOutputs<ir::DTensorType>}),
    Caller(kSeparateTypes, "call_dps_packed", "func: extern, args: arguments, out_sinfo: outputs",
           DeclaredOutput, kKernel),
    Caller(kSeparateTypes, "call_py_func",
           "py_func_name: value, *args: value, out_sinfo: outputs=None", DeclaredOutput,
           {.adjust = GroupPythonArguments}),
    Caller(kSeparateTypes, "call_packed",
           "func: extern, *args: value, sinfo_args: types=None, **kwargs: custom", nullptr,
           {.adjust = ToPackedCall, .pure = false}),
    Caller(kSeparateTypes, "call_pure_packed", "func: extern, *args: value, sinfo_args: types=None",
           PackedOutput),
    Caller(kSeparateTypes, "call_inplace_packed",
           "func: extern, *args: value, inplace_indices, sinfo_args: types=None",
           InPlacePackedOutput, {.attrs = &kPackedInPlace}),
    Caller(kSeparateTypes, "call_builtin_with_ctx",
           "func: extern, args: arguments, *, sinfo_args: types=None", OutputOrNothing, kEffect),
    Caller(kSeparateTypes, "invoke_closure", "closure, args: arguments, sinfo_args: types=None",
           OutputsOrAny, kEffect),
    Caller(kSeparateTypes, "invoke_pure_closure",
           "closure, args: arguments, sinfo_args: types=None", OutputsOrAny),

    Caller({}, "make_closure", "func, args: arguments", AnyValue),
    Caller({}, "vm.call_tir_dyn", "func: value, args: tuple", DynamicKernel, kEffect),
    Caller({}, "print", "*values: value, format: value=''", NoValue,
           {.adjust = OrderPrint, .pure = false}),
    Caller({}, "assert_op",
           "condition: scalar, *values: custom, format_args: custom=None, format: custom=None",
           Assertion, {.adjust = OrderAssertion, .pure = false}),
};

}  // namespace

Rows CallRows() { return kRows; }

}  // namespace relax

ir::Ref<ir::Expr> RewriteCall(const ir::Call& call, const RelaxTypeContext& context) {
  const RelaxOperator* op = RelaxOperatorOf(call);
  if (op == nullptr) return nullptr;
  const relax::Inference in(*op, call, context);
  return relax::CallsKernel(*op) ? relax::SpellOutArguments(in) : relax::KnownProperty(in);
}

void ValidateCall(const ir::Call& call, const RelaxTypeContext& context) {
  const RelaxOperator* op = RelaxOperatorOf(call);
  if (op == nullptr || !relax::CallsKernel(*op)) return;
  const relax::Inference in(*op, call, context);
  const auto* callee = in.TypeOf(0).As<ir::FuncType>();
  const auto* arguments = in.TypeOf(1).As<ir::TupleType>();
  if (arguments != nullptr && op->infer == relax::InPlaceKernelOutput) {
    const ir::Ref<ir::Type> output = relax::KernelOutput(in);
    relax::CheckInPlace(in, relax::Parts(output), arguments->fields);
  }
  if (callee == nullptr || arguments == nullptr || !in.Operand(0).Is<ir::GlobalVar>()) return;
  if (in.count() > 2 && in.TypeOf(2).Is<ir::UnknownType>()) return;
  if (callee->opaque) in.RejectOperand(0, "a function of known signature");
  // A kernel sees only its own part of a distributed tensor.
  const auto distributed = [](const ir::Ref<ir::Type>& type) {
    return type->Is<ir::DTensorType>();
  };
  if (std::ranges::any_of(arguments->fields, distributed)) return;
  relax::CheckKernelSignature(in, *callee, arguments->fields);
}

}  // namespace tvmscript::dialect

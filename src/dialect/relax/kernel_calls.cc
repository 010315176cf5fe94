#include "dialect/relax/kernel_calls.h"

#include <algorithm>

#include "dialect/relax/subtyping.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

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

/// A kernel takes its inputs, then its new outputs, then until 0.25 the `tir_vars`.
void CheckKernelSignature(const Inference& in, const ir::FuncType& callee, List<Type> given) {
  const size_t inputs = given.size();
  if (in.count() > 2) {
    const ShapeType& symbols = in.Shape(2);
    if (symbols.ndim == kAnyRank) in.Reject("needs `tir_vars` of known length");
    if (symbols.ndim > limits::kInferredCount) in.RejectCount(symbols.ndim, "`tir_vars`");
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

}  // namespace

std::span<const Ref<Type>> Parts(const Ref<Type>& type) {
  const auto* tuple = type.As<TupleType>();
  return tuple != nullptr ? std::span(tuple->fields) : std::span(&type, 1);
}

Ref<Type> DeclaredOutput(const Inference& in) {
  if (in.call().ty_args.size() != 1) in.Reject("needs exactly one output type");
  return in.call().ty_args[0];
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

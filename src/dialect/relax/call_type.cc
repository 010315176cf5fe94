#include <algorithm>

#include "dialect/relax/inference.h"
#include "dialect/relax/subtyping.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

constexpr std::string_view kByTypeArguments = "tvm.relax.type.infer_by_ty_args";

/// Whether `type`, or a field of it, is not known at all.
bool IsUnknown(const Type& type) {
  if (!type.partial()) return false;
  if (const auto* tensor = type.As<TensorType>()) {
    return tensor->shape.As<ir::UnknownExpr>() != nullptr;
  }
  const auto* tuple = type.As<TupleType>();
  if (tuple == nullptr) return type.Is<ir::UnknownType>();
  return std::ranges::any_of(tuple->fields,
                             [](const Ref<Type>& field) { return IsUnknown(*field); });
}

/// Whether `type` leaves open a shape, as it may only because an operand's was unknown.
bool LacksShape(const Type& type) {
  if (const auto* tensor = type.As<TensorType>()) return !tensor->shape;
  const auto* tuple = type.As<TupleType>();
  return tuple != nullptr && std::ranges::any_of(tuple->fields, [](const Ref<Type>& field) {
           return LacksShape(*field);
         });
}

Rule RuleFor(const Inference& in) {
  const auto is = [&](Kind kind) {
    return std::ranges::any_of(
        in.call().args, [&](const Ref<Expr>& operand) { return operand->ty->kind() == kind; });
  };
  if (!is(Kind::kDTensorType)) return in.op().infer;
  if (in.op().distribute == nullptr) in.Reject("does not take distributed tensors");
  if (is(Kind::kTensorType)) in.Reject("cannot mix distributed tensors with others");
  return in.op().distribute;
}

Ref<Type> OperatorResult(const Inference& in) {
  bool partial = false;
  for (const Ref<Expr>& operand : in.call().args) {
    if (!operand->ty) in.Reject("cannot take an operator as an operand");
    if (in.op().tolerates_unknown || !(operand->partial() || operand->ty->partial())) continue;
    partial = true;
    if (IsUnknown(*operand->ty)) return ir::UnknownType::Get();
  }
  Ref<Type> result = RuleFor(in)(in);
  return partial && LacksShape(*result) ? ir::UnknownType::Get() : result;
}

std::string CalleeName(const Expr& callee) {
  if (const auto* global = callee.As<ir::GlobalVar>()) return "`" + global->name_hint + "`";
  if (const auto* var = callee.As<ir::Var>()) return "`" + var->name + "`";
  return "the callee";
}

Ref<Type> ParameterType(const ir::Var& param, Version version) {
  if (param.is_buffer()) {
    Sizes sizes = param.buffer().shape;
    for (Size& size : sizes) size = arith::CastTo(ir::kInt64, std::move(size));
    return Element{param.buffer().dtype.get()}.Sized(std::move(sizes));
  }
  if (param.ty->Is<ir::UnknownType>()) return param.ty;
  if (param.dtype().is_handle()) return ir::AnyType::Get();
  return AnyScalar(param.dtype(), version);
}

}  // namespace
}  // namespace relax

using ir::List;
using ir::Ref;
using ir::Type;

Ref<Type> CallResultType(const ir::FuncType& callee, const ir::Call& call,
                         const RelaxTypeContext& context) {
  if (callee.opaque) {
    if (callee.derive_func.empty()) return callee.ret;
    return call.ty_args.empty() ? ir::AnyType::Get() : relax::OneOrTuple(call.ty_args);
  }
  if (callee.params.size() != call.args.size()) {
    Fail(codes::kInvalidCall, "{} takes {} argument{}, not {}", relax::CalleeName(*call.op),
         callee.params.size(), callee.params.size() == 1 ? "" : "s", call.args.size());
  }
  relax::TypeMatcher matcher(context, relax::TypeMatcher::Symbols::kBind);
  for (size_t i = 0; i < call.args.size(); ++i) {
    const Ref<Type>& given = call.args[i]->ty;
    if (given && matcher.Match(*callee.params[i], *given) >= Subtyping::kUnproven) continue;
    Fail(codes::kTypeMismatch, "{} needs `{}` for argument {}, not `{}`",
         relax::CalleeName(*call.op), Describe(*callee.params[i]), i + 1,
         given ? Describe(*given) : "an operator");
  }
  return matcher.Instantiate(*callee.ret);
}

namespace {

/// A rule may use a size several times, so a chain of calls can multiply its terms.
Ref<Type> Limited(Ref<Type> type) {
  static constexpr int kLow = 12;
  if (!type || type->height() <= kLow) return type;
  ir::Walk(*type, [](const ir::Object& part) {
    const auto* size = part.As<ir::Expr>();
    if (size == nullptr || !size->is_prim()) return part.height() > kLow;
    int64_t nodes = 0;
    ir::Walk(*size, [&](const ir::Object& node) {
      return !node.Is<ir::Type>() && ++nodes <= limits::kInferredCount;
    });
    if (nodes > limits::kInferredCount)
      Fail(codes::kLimitExceeded, "a size of this result has more than {} terms and operators",
           limits::kInferredCount);
    return false;
  });
  return type;
}

}  // namespace

Ref<Type> InferCallType(const ir::Call& call, const RelaxTypeContext& context) {
  if (const RelaxOperator* op = RelaxOperatorOf(call)) {
    if (op->infer == nullptr) Fail(codes::kInvalidCall, "`R.{}` is not an operator", op->name);
    return Limited(relax::OperatorResult(relax::Inference(*op, call, context)));
  }
  const Ref<Type>& type = call.op->ty;
  if (const auto* function = type.As<ir::FuncType>())
    return Limited(CallResultType(*function, call, context));
  if (type.As<ir::UnknownType>() != nullptr) return type;
  Fail(codes::kInvalidCall, "{} is {}, which cannot be called", relax::CalleeName(*call.op),
       type ? "`" + Describe(*type) + "`" : "without a type");
}

Ref<ir::FuncType> FunctionType(std::span<const Ref<ir::Var>> params, Ref<Type> ret, bool pure) {
  List<Type> types;
  types.reserve(params.size());
  for (const Ref<ir::Var>& param : params) types.push_back(param->ty);
  return ir::Make<ir::FuncType>(std::move(types), std::move(ret), pure);
}

Ref<ir::FuncType> PrimFuncType(std::span<const Ref<ir::Var>> params, const Type* ret, bool pure,
                               Version version) {
  List<Type> types;
  types.reserve(params.size());
  for (const Ref<ir::Var>& param : params)
    types.emplace_back(relax::ParameterType(*param, version))->Place(param->span());
  Ref<Type> result = ir::AnyType::Get();
  if (ret == nullptr || ir::IsVoid(*ret)) {
    result = ir::TupleType::Void();
  } else if (const auto* scalar = ret->As<ir::PrimType>()) {
    result = relax::AnyScalar(scalar->dtype, version);
  }
  return ir::Make<ir::FuncType>(std::move(types), std::move(result), pure);
}

Ref<ir::FuncType> ExternFuncType() {
  static const auto* const kType = new ir::FuncType{
      {ir::Object::Immortal(ir::Kind::kFuncType)}, {}, ir::AnyType::Get(), false, true,
      std::string(relax::kByTypeArguments)};
  return kType;
}

Ref<Type> ScalarTypeOf(const ir::Expr& value, Version version) {
  if (HasUnifiedTypes(version)) return value.ty;
  return ir::Make<ir::ScalarType>(ir::PrimType::Get(value.dtype()), &value);
}

bool IsImpure(const ir::Call& call) {
  if (const RelaxOperator* op = RelaxOperatorOf(call)) return !op->pure;
  const auto* function = call.op->ty.As<ir::FuncType>();
  return function != nullptr && !function->purity;
}

}  // namespace tvmscript::dialect

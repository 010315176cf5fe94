#include "dialect/relax/call_builder.h"

#include <algorithm>

#include "dialect/relax/values.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect {
namespace relax {

CallBuilder::CallBuilder(const RelaxOperator& op, std::span<const RelaxArgument> arguments,
                         const RelaxCallContext& context)
    : op_(op),
      plan_(PlanOf(op)),
      arguments_(arguments),
      context_(context),
      fields_(plan_.fields.size()) {
  call_.op = &op;
}

Ref<Expr> CallBuilder::Build() && {
  if (HasUnknownSetting()) return Make<ir::UnknownExpr>(ir::UnknownType::Get());
  for (size_t i = 0; i < plan_.slots.size(); ++i) Coerce(i);
  if (op_.adjust != nullptr) op_.adjust(*this);
  if (replacement_) return std::move(replacement_);
  if (op_.attrs != nullptr) call_.attrs = FinishAttributes();
  return ir::Finish(std::move(call_));
}

const Ref<Object>& CallBuilder::Argument(size_t index) const {
  const bool given = index < arguments_.size() && arguments_[index].given;
  if (given) return arguments_[index].value;
  const Parameter& parameter = plan_.parameters[index];
  if (parameter.required()) Reject("needs the argument `{}`", parameter.name);
  return plan_.slots[index].fallback;
}

const Ref<Object>& CallBuilder::Argument(std::string_view name) const {
  const auto found = std::ranges::find(plan_.parameters, name, &Parameter::name);
  return Argument(static_cast<size_t>(found - plan_.parameters.begin()));
}

/// An attribute cannot hold what the script does not tell, and without it nothing can be inferred.
bool CallBuilder::HasUnknownSetting() const {
  for (size_t i = 0; i < plan_.slots.size(); ++i) {
    const Ref<Object>& value = Argument(i);
    if (!value || !value->partial()) continue;
    const Coercion coercion = plan_.slots[i].format.coercion;
    if (coercion == Coercion::kCustom ? !op_.tolerates_unknown : coercion > Coercion::kCustom)
      return true;
    const auto not_type = [](const Ref<Object>& item) { return item.As<Type>() == nullptr; };
    const bool types = coercion == Coercion::kTypes || coercion == Coercion::kOutputs;
    if (types && std::ranges::any_of(ItemsOf(value), not_type)) return true;
  }
  return false;
}

void CallBuilder::Coerce(size_t index) {
  const Parameter& parameter = plan_.parameters[index];
  const Plan::Slot& slot = plan_.slots[index];
  const Coercion coercion = slot.format.coercion;
  const Ref<Object>& value = Argument(index);
  if (coercion == Coercion::kCustom) return;
  if (coercion > Coercion::kCustom) {
    AddAttribute(parameter, slot, value);
  } else if (!value && !parameter.required() && !slot.fallback) {
    return;
  } else if (coercion >= Coercion::kTypes) {
    AddTypes(parameter, slot.format, value);
  } else if (parameter.passing == Parameter::Passing::kVariadic) {
    for (const Ref<Object>& item : ItemsOf(value)) {
      call_.args.push_back(Operand(parameter.name, item, coercion));
    }
  } else {
    call_.args.push_back(Operand(parameter.name, value, coercion));
  }
}

Ref<Expr> CallBuilder::Operand(std::string_view name, const Ref<Object>& value,
                               Coercion coercion) const {
  Ref<Expr> operand = value ? CoerceOperand(coercion, *value, version()) : nullptr;
  if (!operand) RejectArgument(name, DescribeFormat({coercion}), value.get());
  return operand;
}

void CallBuilder::AddTypes(const Parameter& parameter, Format format, const Ref<Object>& value) {
  const bool outputs = format.coercion == Coercion::kOutputs;
  if (!outputs && parameter.name != TypeArgumentsKeyword(version())) {
    Reject("has no parameter `{}` in TVM {}; write `{}`", parameter.name, Name(version()),
           TypeArgumentsKeyword(version()));
  }
  List<Type> types;
  for (const Ref<Object>& item : ItemsOf(value)) {
    types.emplace_back(item.As<Type>());
    if (!types.back()) RejectArgument(parameter.name, DescribeFormat(format), item.get());
  }
  if (outputs) {
    call_.ty_args.push_back(OneOrTuple(std::move(types)));
  } else {
    call_.ty_args.insert(call_.ty_args.end(), types.begin(), types.end());
  }
}

void CallBuilder::AddAttribute(const Parameter& parameter, const Plan::Slot& slot,
                               const Ref<Object>& value) {
  Ref<Object>& field = fields_.at(slot.field);
  if (value) {
    field = CoerceAttribute(slot.format, value, context_);
    if (field) return;
  } else if (slot.format.nullable) {
    if (slot.format.coercion == Coercion::kDataType && !HasUnifiedTypes(version())) {
      field = Make<ir::DataTypeValue>(DataType::Void());
    }
    return;
  }
  RejectArgument(parameter.name, DescribeFormat(slot.format), value.get());
}

Ref<ir::Attrs> CallBuilder::FinishAttributes() {
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i]) continue;
    const Plan::Field& field = plan_.fields[i];
    fields_[i] =
        field.copied_field != Plan::kNoField ? fields_[field.copied_field] : field.fallback;
  }
  return Make<ir::Attrs>(std::string(op_.attrs->type_key),
                         Make<ir::Map>(plan_.keys, std::move(fields_)));
}

Ref<Expr> CallBuilder::Call(std::string_view name, const List<Object>& values) const {
  std::vector<RelaxArgument> arguments;
  arguments.reserve(values.size());
  for (const Ref<Object>& value : values) arguments.push_back({true, value});
  return MakeRelaxCall(*FindRelaxOperator(name, version()), arguments, context_);
}

void CallBuilder::RejectWith(fmt::string_view message, fmt::format_args arguments) const {
  Fail(codes::kInvalidCall, "`R.{}` {}", op_.name, fmt::vformat(message, arguments));
}

void CallBuilder::RejectArgument(std::string_view name, std::string_view expected,
                                 const Object* value) const {
  Reject("needs {} for `{}`, not {}", expected, name, DescribeValue(value));
}

}  // namespace relax

ir::Ref<ir::Expr> MakeRelaxCall(const RelaxOperator& op, std::span<const RelaxArgument> arguments,
                                const RelaxCallContext& context) {
  return relax::CallBuilder(op, arguments, context).Build();
}

}  // namespace tvmscript::dialect

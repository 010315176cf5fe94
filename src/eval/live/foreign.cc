#include "foreign.h"

#include <algorithm>
#include <array>

#include "../python/python.h"
#include "bridge.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using Action = Request::Action;
using syntax::Op;
using Named = std::pair<Op, std::string_view>;

constexpr auto kOperators = std::to_array<Named>({
    {Op::kAdd, "add"},
    {Op::kSub, "sub"},
    {Op::kMul, "mul"},
    {Op::kMatMul, "matmul"},
    {Op::kDiv, "truediv"},
    {Op::kFloorDiv, "floordiv"},
    {Op::kMod, "mod"},
    {Op::kPow, "pow"},
    {Op::kLeftShift, "lshift"},
    {Op::kRightShift, "rshift"},
    {Op::kBitAnd, "and_"},
    {Op::kBitOr, "or_"},
    {Op::kBitXor, "xor"},
    {Op::kNot, "not_"},
    {Op::kInvert, "invert"},
    {Op::kPlus, "pos"},
    {Op::kMinus, "neg"},
    {Op::kEq, "eq"},
    {Op::kNe, "ne"},
    {Op::kLt, "lt"},
    {Op::kLe, "le"},
    {Op::kGt, "gt"},
    {Op::kGe, "ge"},
    {Op::kIs, "is_"},
    {Op::kIsNot, "is_not"},
    {Op::kIn, "contains"},
});

/// The program's answer about `value`, or unbound if that is not one of its objects.
Value AskAbout(const Value& value, Action action, std::string_view name = "") {
  auto* foreign = value.As<ForeignValue>();
  return foreign != nullptr ? foreign->bridge.Ask(action, name, {&value, 1}) : Value();
}

}  // namespace

Op OperatorNamed(std::string_view name) {
  const auto* found = std::ranges::find(kOperators, name, &Named::second);
  if (found == kOperators.end()) Fail(codes::kUnsupported, "there is no operator `{}`", name);
  return found->first;
}

std::string_view NameOfOperator(Op op) {
  const auto* found = std::ranges::find(kOperators, op, &Named::first);
  return found != kOperators.end() ? found->second : "";
}

Value ForeignValue::Attribute(Interpreter& /*in*/, std::string_view name) {
  return bridge.Ask(Action::kAttribute, name, std::array{Value::Share(*this)});
}

Value ForeignValue::Subscript(Interpreter& /*in*/, const Value& index) {
  return bridge.Ask(Action::kItem, "", std::array{Value::Share(*this), index});
}

Value ForeignValue::Call(Interpreter& in, Arguments& arguments) {
  const Interpreter::Nested nested(in);
  std::vector<Value> operands{Value::Share(*this)};
  std::vector<std::string> keywords;
  for (const Arguments::Argument& argument : arguments.items) {
    operands.push_back(argument.value);
    if (!argument.keyword.empty()) keywords.emplace_back(argument.keyword);
  }
  return bridge.Ask(Action::kCall, "", operands, std::move(keywords), arguments.span);
}

bool IsLive(const Options& options) { return dynamic_cast<Bridge*>(options.host) != nullptr; }

Value ForeignOperator(Op op, const Value& left, const Value& right) {
  auto* foreign = left.As<ForeignValue>();
  if (foreign == nullptr) foreign = right.As<ForeignValue>();
  if (foreign == nullptr) return {};
  std::vector<Value> operands{left};
  if (right.is_bound()) operands.push_back(right);
  if (op != Op::kIn && op != Op::kNotIn)
    return foreign->bridge.Ask(Action::kOperator, NameOfOperator(op), operands);
  const Value holds =
      foreign->bridge.Ask(Action::kOperator, NameOfOperator(Op::kIn), std::array{right, left});
  return holds.is_unknown() ? holds : Value::Bool(IsTruthy(holds) == (op == Op::kIn));
}

Value ForeignAttribute(Interpreter& in, const Value& value, std::string_view name) {
  auto* bridge = dynamic_cast<Bridge*>(in.options.host);
  if (bridge == nullptr || !bridge->IsCopy(value)) return {};
  return bridge->Ask(Action::kAttribute, name, {&value, 1});
}

std::optional<bool> ForeignTruth(const Value& value) {
  const Value truth = AskAbout(value, Action::kTruth);
  return truth.is_bound() ? std::optional(IsTruthy(truth)) : std::nullopt;
}

std::optional<std::vector<Value>> ForeignItems(const Value& value) {
  const Value list = AskAbout(value, Action::kIterate);
  const auto* items = list.As<Sequence>();
  return items != nullptr ? std::optional(items->items) : std::nullopt;
}

std::optional<std::string> ForeignText(const Value& value, std::string_view format) {
  const Value text = AskAbout(value, Action::kText, format);
  return text.is_text() ? std::optional(std::string(text.text())) : std::nullopt;
}

ir::Ref<ir::Object> ForeignNode(const Value& value) {
  return AskAbout(value, Action::kNode).As<ir::Object>();
}

std::optional<std::vector<std::string_view>> ParametersOf(const Value& function) {
  if (const auto* closure = function.As<Closure>()) return closure->ParameterNames();
  const Value answer = AskAbout(function, Action::kParameters);
  if (answer.As<Sequence>() == nullptr) return std::nullopt;
  std::vector<std::string_view> names;
  for (const Value& name : answer.As<Sequence>()->items) names.push_back(name.text());
  return names;
}

}  // namespace tvmscript::eval

// Calls: matching arguments to a built-in's parameters, and converting them to their types.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "admission.h"
#include "builtin.h"
#include "convert.h"
#include "edit_recording.h"
#include "members.h"
#include "python/objects.h"
#include "python/python.h"
#include "relax/relax.h"
#include "steps.h"
#include "tir/tir.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/eval/respelling.h"

namespace tvmscript::eval {
namespace {

using Passing = dialect::Parameter::Passing;
using Type = Builtin::Type;

[[noreturn]] void FailAt(Span span, const std::string& message) {
  throw Error(codes::kInvalidCall, message, span);
}

Value ConvertExprs(Interpreter& in, Value value) {
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr) return Value::Tuple({ToExpr(in, std::move(value))});
  std::vector<Value> items;
  items.reserve(sequence->items.size());
  for (const Value& item : sequence->items) items.emplace_back(ToExpr(in, item));
  return Value::Tuple(std::move(items));
}

Value ConvertScalar(Type type, const Value& value) {
  const auto* integer = value.As<ir::IntImm>();
  if (type == Type::kStr) {
    if (value.is_text()) return value;
    Fail(codes::kTypeMismatch, "expected a string, not {}", value.Describe());
  }
  if (integer == nullptr && !value.is_int() && !value.is_bool()) {
    Fail(codes::kTypeMismatch, "expected {}, not {}", type == Type::kInt ? "an int" : "a bool",
         value.Describe());
  }
  const int64_t number = integer != nullptr ? integer->value : value.integer();
  return type == Type::kInt ? Value::Int(number) : Value::Bool(number != 0);
}

/// The unknown value that a parameter of this type cannot hold, or unbound.
Value Obstacle(Type type, const Value& value) {
  if (type == Type::kAny || type == Type::kExpr || type == Type::kDType) return {};
  if (value.is_unknown()) return value;
  const bool must_be_known = type == Type::kKnown || type == Type::kData || type == Type::kDict;
  const Origin* origin = must_be_known ? FindUnknown(value) : nullptr;
  if (origin != nullptr) return Value::Unknown(*origin);
  const auto* expr = type == Type::kInt || type == Type::kBool ? value.As<ir::Expr>() : nullptr;
  return expr != nullptr && expr->partial() ? Interpreter::StillUnknown() : Value();
}

ir::DataType ToDTypeOf(const Interpreter& in, const Value& value) {
  const ir::DataType dtype = ToDType(value);
  if (!HasShortDTypeNames(in.version) && value.is_text() && !ir::DataType::Parse(value.text()))
    Fail(codes::kTypeMismatch, "`{}` is not a dtype in TVM {}; did you mean `{}`?", value.text(),
         Name(in.version), dtype.Name());
  return dtype;
}

Value Convert(Interpreter& in, Type type, Value value) {
  switch (type) {
    case Type::kPlain:
    case Type::kAny:
    case Type::kKnown:
      break;
    case Type::kExpr:
      return ToExpr(in, std::move(value));
    case Type::kExprs:
      return ConvertExprs(in, std::move(value));
    case Type::kDType:
      if (value.is_unknown()) in.NoteGap(value.origin());
      return Value::DType(ToDTypeOf(in, value));
    case Type::kType:
      return ToType(in, std::move(value));
    case Type::kInt:
    case Type::kBool:
    case Type::kStr:
      return ConvertScalar(type, value);
    case Type::kDict:
      if (value.As<Dict>() == nullptr)
        Fail(codes::kTypeMismatch, "expected a dict, not {}", value.Describe());
      [[fallthrough]];
    case Type::kData:
      return Box(in, value);
  }
  return value;
}

/// Fills the slots of one call.
class Binding {
 public:
  Binding(Interpreter& in, const Builtin& builtin, std::span<Call::Slot> slots)
      : in_(in), builtin_(builtin), parameters_(builtin.parameters), slots_(slots) {}

  /// Returns an unknown argument that stands in the way of the call, or unbound.
  Value Bind(Arguments& arguments) {
    size_t position = 0;
    for (Arguments::Argument& argument : arguments.items) {
      if (!argument.keyword.empty()) {
        BindKeyword(argument);
      } else if (position < parameters_.size() &&
                 parameters_[position].passing == Passing::kPositional) {
        slots_[position] = {Converted(position, argument), argument.span};
        ++position;
      } else if (position < parameters_.size() &&
                 parameters_[position].passing == Passing::kVariadic) {
        BindRest(position, argument, arguments.items.size());
      } else {
        FailAt(in_.Own(argument.span),
               fmt::format("`{}` takes at most {} positional argument{}", builtin_.name, position,
                           position == 1 ? "" : "s"));
      }
    }
    FillDefaults();
    return std::move(obstacle_);
  }

 private:
  Value Converted(size_t index, Arguments::Argument& argument) {
    const Builtin::Parameter& parameter = parameters_[index];
    if (argument.value.is_none() && parameter.default_value.is_none()) return Value::None();
    // One that was spread or bound in advance has not passed through `Eval`.
    if (argument.value.is_unknown()) in_.NoteGap(argument.value.origin());
    if (in_.options.facts != nullptr) RecordTexts(in_, builtin_, parameter, argument);
    if (Value unknown = Obstacle(parameter.conversion, argument.value); unknown.is_bound()) {
      obstacle_ = in_.UnknownOf(std::array{obstacle_, unknown});
      return unknown;
    }
    try {
      return Convert(in_, parameter.conversion, std::move(argument.value));
    } catch (const Error& error) {
      if (error.code() != codes::kTypeMismatch) throw;
      throw Error(error.code(),
                  fmt::format("`{}` of `{}`: {}", parameter.name, builtin_.name, error.what()),
                  in_.Own(argument.span));
    }
  }

  void BindRest(size_t index, Arguments::Argument& argument, size_t most) {
    Call::Slot& slot = slots_[index];
    if (!slot.value.is_bound()) {
      slot = {Value::Tuple({}), argument.span};
      slot.value.As<Sequence>()->items.reserve(most);
    }
    slot.value.As<Sequence>()->items.push_back(Converted(index, argument));
  }

  void BindKeyword(Arguments::Argument& argument) {
    if (in_.is_between_releases) argument.keyword = RespeltKeyword(argument.keyword, in_.version);
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const Builtin::Parameter& parameter = parameters_[i];
      if (parameter.passing == Passing::kKeywords) {
        if (!slots_[i].value.is_bound()) slots_[i] = {Value::New<Dict>(), argument.span};
        return slots_[i].value.As<Dict>()->Set(Value::Text(argument.keyword),
                                               Converted(i, argument));
      }
      if (parameter.name != argument.keyword || parameter.passing == Passing::kVariadic) continue;
      if (slots_[i].value.is_bound())
        FailAt(in_.Own(argument.span),
               fmt::format("`{}` gets `{}` twice", builtin_.name, parameter.name));
      slots_[i] = {Converted(i, argument), argument.span};
      return;
    }
    // The releases that lack it read every function so.
    if (in_.is_between_releases && argument.keyword == "s_tir") return;
    const std::string instead = UsesInstead(fmt::format("{}=", argument.keyword), in_.version);
    if (!instead.empty()) {
      FailAt(in_.Own(argument.span),
             fmt::format("`{}` has no parameter `{}` in TVM {}{}", builtin_.name, argument.keyword,
                         Name(in_.version), instead));
    }
    std::vector<std::string_view> names;
    for (const Builtin::Parameter& parameter : parameters_) names.push_back(parameter.name);
    FailAt(in_.Own(argument.span),
           fmt::format("`{}` has no parameter `{}`{}", builtin_.name, argument.keyword,
                       DidYouMean(argument.keyword, names)));
  }

  void FillDefaults() {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const Builtin::Parameter& parameter = parameters_[i];
      Value& value = slots_[i].value;
      if (value.is_bound()) continue;
      if (parameter.required())
        Fail(codes::kInvalidCall, "`{}` needs the argument `{}`", builtin_.name, parameter.name);
      if (parameter.passing == Passing::kVariadic) {
        value = Value::Tuple({});
      } else {
        value =
            parameter.passing == Passing::kKeywords ? Value::New<Dict>() : parameter.default_value;
      }
    }
  }

  Interpreter& in_;
  const Builtin& builtin_;
  std::span<const Builtin::Parameter> parameters_;
  std::span<Call::Slot> slots_;
  Value obstacle_;
};

Value CallFrom(Interpreter& in, Closure& closure, Arguments& arguments) {
  in.call_sites.push_back(in.At(arguments.span));
  if (in.options.facts != nullptr) RecordExpansion(in, *closure.file, closure.definition);
  const auto leave = [](Interpreter* caller) { caller->call_sites.pop_back(); };
  const std::unique_ptr<Interpreter, decltype(leave)> at_return(&in, leave);
  return closure.Call(in, arguments);
}

/// What a prim_func calls in place of one of Python's functions on numbers, or empty.
std::string TwinInTir(const Call& call) {
  std::string_view name = call.builtin.name;
  const bool is_method = !call.slots.empty() && call.builtin.parameters[0].name == "self";
  if (call.in.context.tir == nullptr || is_method) return "";
  if (name == "float" || name == "int") return "T.Cast";
  if (name.starts_with("math.")) name.remove_prefix(name.find('.') + 1);
  Library& library = call.in.library();
  const bool has_twin = name.find('.') == name.npos &&
                        library.Find(library.Space("T"), name).tag() == Value::Tag::kBuiltin;
  return has_twin ? fmt::format("T.{}", name) : "";
}

class BoundMethod final : public Cell {
 public:
  BoundMethod(const Builtin& builtin, Value self) : builtin_(builtin), self_(std::move(self)) {}
  [[nodiscard]] std::string Describe() const override {
    return "the method `" + builtin_.name + "`";
  }
  Value Call(Interpreter& in, Arguments& arguments) override {
    arguments.items.insert(arguments.items.begin(), {"", self_, arguments.span});
    return InvokeBuiltin(in, builtin_, arguments);
  }
  [[nodiscard]] const Builtin& builtin() const { return builtin_; }
  [[nodiscard]] const Value& self() const { return self_; }

 private:
  const Builtin& builtin_;
  Value self_;
};

}  // namespace

Value ConvertArgument(Interpreter& in, Builtin::Type type, Value value) {
  return Convert(in, type, std::move(value));
}

Value& Call::operator[](std::string_view name) const {
  const auto found = std::ranges::find(builtin.parameters, name, &Builtin::Parameter::name);
  if (found != builtin.parameters.end())
    return slots[static_cast<size_t>(found - builtin.parameters.begin())].value;
  return absent = Value::None();
}

ir::Ref<ir::Expr> Call::Expr(Value& value) {
  return value.is_none() ? nullptr : std::move(value).Take<ir::Expr>();
}

ir::List<ir::Expr> Call::Exprs(Value& value) {
  ir::List<ir::Expr> exprs;
  if (auto* sequence = value.As<Sequence>()) {
    exprs.reserve(sequence->items.size());
    for (Value& item : sequence->items) exprs.push_back(std::move(item).Take<ir::Expr>());
  }
  return exprs;
}

build::TirBuilder& Call::tir() const {
  if (in.context.tir == nullptr)
    Fail(codes::kInvalidCall, "`{}` can only be used in a prim_func", builtin.name);
  return *in.context.tir;
}

Value InvokeBuiltin(Interpreter& in, const Builtin& builtin, Arguments& arguments) {
  Admit(in, builtin, arguments);
  std::vector<Call::Slot> slots(builtin.parameters.size());
  if (Value unknown = Binding(in, builtin, slots).Bind(arguments); unknown.is_bound())
    return unknown;
  Call call{in, builtin, arguments.span, slots};
  try {
    Value result = builtin.handler(call);
    if (const auto* built = result.As<ir::Object>()) CountDuplicates(in, *built);
    return result;
  } catch (const Error& error) {
    const std::string twin = error.code() == codes::kTypeMismatch ? TwinInTir(call) : "";
    if (twin.empty()) throw;
    throw Error(error.code(), fmt::format("{}; use `{}`", error.what(), twin), error.span());
  }
}

Value Invoke(Interpreter& in, const Value& callee, Arguments& arguments) {
  if (callee.tag() == Value::Tag::kBuiltin) return InvokeBuiltin(in, callee.builtin(), arguments);
  if (callee.tag() == Value::Tag::kDType) return InvokeDType(in, callee.dtype(), arguments);
  if (callee.is_unknown()) {
    RecordLoans(in, arguments);
    return callee;
  }
  if (auto* closure = callee.As<Closure>(); closure != nullptr && !arguments.span.empty())
    return CallFrom(in, *closure, arguments);
  if (Cell* cell = callee.cell()) return cell->Call(in, arguments);
  if (const auto* expr = callee.As<ir::Expr>()) {
    CountConversion(in, arguments);
    if (in.context.tir == nullptr) return RelaxInvoke(in, *expr, arguments);
    if (const auto* global = expr->As<ir::GlobalVar>()) return InvokeGlobal(in, *global, arguments);
  }
  Fail(codes::kInvalidCall, "{} cannot be called", callee.Describe());
}

Value Invoke(Interpreter& in, const Value& callee, std::vector<Value> positional, Span span) {
  Arguments arguments;
  arguments.span = span;
  for (Value& value : positional) arguments.items.push_back({"", std::move(value), span});
  return Invoke(in, callee, arguments);
}

const Builtin* BuiltinOfMethod(const Value& method) {
  const auto* bound = method.As<BoundMethod>();
  const bool is_of_tvm = bound != nullptr && (bound->self().As<ir::Object>() != nullptr ||
                                              bound->self().As<Instance>() != nullptr);
  return is_of_tvm ? &bound->builtin() : nullptr;
}

Value FindMethod(Interpreter& in, std::span<const BuiltinRow> methods, const Value& self,
                 std::string_view name) {
  for (const BuiltinRow& row : methods) {
    if (row.name == name && row.versions.Contains(in.version))
      return Value::New<BoundMethod>(in.library().Prepare(row), self);
  }
  return {};
}

}  // namespace tvmscript::eval

#include <algorithm>

#include "../override.h"
#include "../relax/relax.h"
#include "../tir/tir.h"
#include "bindings.h"
#include "data.h"
#include "helper.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Op;

bool TakesPosition(const Node& parameter) {
  return parameter.op == Op::kPositional || parameter.op == Op::kPositionalOnly;
}

std::string_view NameOf(const Closure& closure, const Node& parameter) {
  return closure.file->tree->Spelling(parameter[0].symbol());
}

/// The value of each parameter, by Python's rules.
class ArgumentMatcher {
 public:
  ArgumentMatcher(Interpreter& in, const Closure& closure)
      : in_(in),
        closure_(closure),
        parameters_(closure.parameters().children()),
        values_(parameters_.size()) {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].op == Op::kVariadic) rest_ = values_[i] = Value::Tuple({});
      if (parameters_[i].op == Op::kKeywordVariadic) more_ = values_[i] = Value::New<Dict>();
    }
  }

  std::vector<Value> Match(const Arguments& arguments) && {
    for (const Arguments::Argument& argument : arguments.items)
      argument.keyword.empty() ? AddPositional(argument.value) : AddKeyword(argument);
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!values_[i].is_bound()) values_[i] = closure_.defaults[i];
      if (!values_[i].is_bound()) {
        Fail(codes::kInvalidCall, "{} needs an argument for `{}`", closure_.Describe(),
             NameOf(closure_, parameters_[i]));
      }
    }
    return std::move(values_);
  }

 private:
  void AddPositional(const Value& value) {
    if (next_ < parameters_.size() && TakesPosition(parameters_[next_])) {
      values_[next_++] = value;
    } else if (rest_.is_bound()) {
      rest_.As<Sequence>()->items.push_back(value);
    } else {
      Fail(codes::kInvalidCall, "{} takes at most {} positional argument{}", closure_.Describe(),
           next_, next_ == 1 ? "" : "s");
    }
  }

  void AddKeyword(const Arguments::Argument& argument) {
    CountSearch(in_, parameters_.size());
    std::vector<std::string_view> keywords;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].op != Op::kPositional && parameters_[i].op != Op::kKeywordOnly) continue;
      keywords.push_back(NameOf(closure_, parameters_[i]));
      if (keywords.back() != argument.keyword) continue;
      if (std::exchange(values_[i], argument.value).is_bound())
        Fail(codes::kInvalidCall, "{} gets `{}` twice", closure_.Describe(), argument.keyword);
      return;
    }
    if (!more_.is_bound()) {
      Fail(codes::kInvalidCall, "{} has no parameter `{}`{}", closure_.Describe(), argument.keyword,
           DidYouMean(argument.keyword, keywords));
    }
    SetItem(in_, more_, Value::Text(argument.keyword), argument.value);
  }

  Interpreter& in_;
  const Closure& closure_;
  std::span<const Node> parameters_;
  std::vector<Value> values_;
  size_t next_ = 0;
  /// `*rest` and `**more`, or unbound.
  Value rest_;
  Value more_;
};

}  // namespace

Closure::Closure(Interpreter& in, const Node& definition)
    : definition(definition), file(in.context.file), scope(in.context.scope) {
  // Any of the scopes that it holds may come to hold the closure, so they stay until the end.
  constexpr uint64_t kStepsPerScope = 8;
  if (MayRepeat(in)) in.Step(kStepsPerScope);
  for (const auto* held = &scope; *held; held = &(*held)->parent) in.ClearAtEnd(*held);
  if (in.context.quoted_at != nullptr) quoted_at_ = *in.context.quoted_at;
  for (const Node& parameter : parameters().children())
    defaults.push_back(parameter[2].present() ? Eval(in, parameter[2]) : Value());
}

std::string Closure::Describe() const {
  if (definition.kind == Kind::kLambda) return "the lambda";
  return fmt::format("the {} `{}`", reader == Reader::kPython ? "function" : "macro",
                     file->tree->Spelling(definition[syntax::kNamePart].symbol()));
}

Value Closure::Attribute(Interpreter& /*in*/, std::string_view name) {
  Fail(codes::kUnsupported, "`{}` of {} is not modelled", name, Describe());
}

std::vector<std::string_view> Closure::ParameterNames() const {
  std::vector<std::string_view> names;
  for (const Node& parameter : parameters().children()) {
    if (TakesPosition(parameter)) names.push_back(NameOf(*this, parameter));
  }
  return names;
}

Value Closure::Call(Interpreter& in, Arguments& arguments) {
  std::vector<Value> values = ArgumentMatcher(in, *this).Match(arguments);
  // A recursion that an unknown value ends has no known depth.
  if (is_running_) {
    for (const Value& value : values) CountScan(in, value);
    if (std::ranges::any_of(values, FindUnknown)) return in.UnknownOf(values);
  }
  // What made the closure has paid for one reading. A `def` counts its statements as they run.
  const bool is_first = !is_generator_;
  if (!is_first) CountReading(in, definition.kind == Kind::kLambda ? definition : parameters());
  if (is_first)
    is_generator_ =
        definition.Has(Node::kAsync) || HasOwn(definition.back(), {Kind::kYield, Kind::kYieldFrom});
  if (*is_generator_) Fail(codes::kUnsupported, "{} is a generator, which is not run", Describe());

  if (MayRepeat(in)) in.Step();
  const Interpreter::Nested nested(in);
  const Value keep_alive = Value::Share(*this);
  const Override running(is_running_, true);
  Context context = in.context;
  context.file = file;
  context.quoted_at = quoted_at_ ? &*quoted_at_ : nullptr;
  context.scope = std::make_shared<Scope>(hygienic ? scope : context.scope);
  context.is_script = reader != Reader::kPython;
  const Interpreter::Enter enter(in, std::move(context));
  for (size_t i = 0; const Node& parameter : parameters().children())
    in.Bind(parameter[0], std::move(values[i++]));

  const Node& body = definition.back();
  if (definition.kind == Kind::kLambda) return Eval(in, body);
  if (reader == Reader::kPython) return RunHelper(in, definition);
  return reader == Reader::kTirMacro ? ExpandTirMacro(in, body) : ExpandRelaxMacro(in, body);
}

}  // namespace tvmscript::eval

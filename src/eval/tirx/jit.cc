// `@T.jit`: a prim_func with parameters that are given when it is built.

#include <algorithm>
#include <array>

#include "../contexts.h"
#include "../python/world.h"
#include "../steps.h"
#include "tirx.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

enum class Marker : uint8_t { kNone, kConstexpr, kOptional };

bool IsSpelt(const Interpreter& in, const Node& path, std::string_view last) {
  const Node* name = LastName(path);
  return name != nullptr && in.Spelling(*name) == last;
}

/// As in TVM, `T.Optional` is told by its spelling, and `T.constexpr` by what it is.
Marker MarkerOf(Interpreter& in, const Node& parameter, bool is_jit) {
  const Node& annotation = parameter[1];
  if (annotation.kind == Kind::kCall)
    return IsSpelt(in, annotation, "Optional") ? Marker::kOptional : Marker::kNone;
  if (!is_jit || (annotation.kind != Kind::kName && annotation.kind != Kind::kAttribute))
    return Marker::kNone;
  const Interpreter::Enter quietly(in, Quiet(in));
  const Value named = Eval(in, annotation);
  const bool is_constexpr = named.is_unknown() ? IsSpelt(in, annotation, "constexpr")
                                               : named.tag() == Value::Tag::kBuiltin &&
                                                     named.builtin().name == "T.constexpr";
  return is_constexpr ? Marker::kConstexpr : Marker::kNone;
}

/// What `specialize` or `-D` gives the parameter, or unbound.
Value Given(Interpreter& in, const Node& name, const Decorator& decorator) {
  if (const auto* settings = decorator.settings.As<Dict>()) {
    const Value* value = settings->Find(Value::Text(in.Spelling(name)));
    return value != nullptr ? *value : Value();
  }
  World::Of(in).Offer(in.Id(name), true);
  return World::Of(in).Defined(in.Id(name));
}

/// As for a factory, a check is for every specialization, and a default is only one of them.
Value Fallback(Interpreter& in, const Node& parameter, const Decorator& decorator) {
  const std::string name(in.Spelling(parameter[0]));
  const bool is_specialized = decorator.settings.is_bound();
  if (parameter[2].present() &&
      (is_specialized || !in.options.verify || !in.options.defines.empty()))
    return Eval(in, parameter[2]);
  if (is_specialized) Fail(codes::kInvalidCall, "`specialize` needs a value for `{}`", name);
  return in.Unknown(parameter[0].span, fmt::format("`{}` is a `T.constexpr` parameter", name),
                    name);
}

class JitFunction final : public Cell {
 public:
  JitFunction(Value closure, Value decorator)
      : closure(std::move(closure)), decorator(std::move(decorator)) {}
  [[nodiscard]] std::string Describe() const override { return "a `T.jit` function"; }
  Value Attribute(Interpreter& in, std::string_view name) override;

  Value closure;
  Value decorator;
};

Value Specialize(Call& call) {
  const JitFunction& function = *call[0].As<JitFunction>();
  const Closure& closure = *function.closure.As<Closure>();
  const Interpreter::Enter enter(call.in, Around(call.in, closure));
  for (const auto& entry : call[1].As<Dict>()->entries) {
    const auto takes = [&](const Node& parameter) {
      return call.in.Spelling(parameter[0]) == entry.first.text() &&
             MarkerOf(call.in, parameter, true) != Marker::kNone;
    };
    if (std::ranges::none_of(closure.parameters().children(), takes))
      Fail(codes::kInvalidCall, "`{}` is no `T.constexpr` or `T.Optional` parameter",
           entry.first.text());
  }
  const Decorator& written = *function.decorator.As<Decorator>();
  Decorator specialized(written.kind);
  specialized.is_private = written.is_private;
  specialized.persistent = written.persistent;
  specialized.check_well_formed = written.check_well_formed;
  specialized.is_jit = true;
  specialized.settings = call[1];
  const Interpreter::Nested nested(call.in);
  CountWholeReading(call.in, closure.definition);
  return BuildDefinition(call.in, closure.definition, specialized);
}

constexpr auto kMethods =
    std::to_array<BuiltinRow>({{"specialize", "self, **settings: any", Specialize}});

Value JitFunction::Attribute(Interpreter& in, std::string_view name) {
  Value method = FindMethod(in, kMethods, Value::Share(*this), name);
  if (!method.is_bound()) Fail(codes::kUnsupported, "`{}` of {} is not modelled", name, Describe());
  return method;
}

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.constexpr", "",
     [](Call&) -> Value {
       Fail(codes::kUnsupported,
            "`T.constexpr` is only modelled as the annotation of a `T.jit` parameter");
     },
     kTirx},
    {"T.Optional", "annotation", [](Call& call) { return call[0]; },
     dialect::Since(dialect::Version::k26)},
});

}  // namespace

std::span<const BuiltinRow> TirxJitBuiltins() { return kRows; }

Value MakeJitFunction(Value closure, Value decorator) {
  return Value::New<JitFunction>(std::move(closure), std::move(decorator));
}

std::vector<const Node*> BindSettings(Interpreter& in, const Node& parameters,
                                      const Decorator& decorator) {
  std::vector<const Node*> bound;
  for (const Node& parameter : parameters.children()) {
    const Marker marker = MarkerOf(in, parameter, decorator.is_jit);
    if (marker == Marker::kOptional && !decorator.is_jit)
      in.Report(codes::kInvalidStatement, parameter[1].span,
                "an optional parameter needs `@T.jit`");
    if (marker == Marker::kNone || !decorator.is_jit) continue;
    Value value = Given(in, parameter[0], decorator);
    if (marker == Marker::kOptional && !value.is_none()) {
      if (!value.is_bound()) continue;
      Fail(value.is_unknown() ? codes::kUnsupported : codes::kInvalidCall,
           "the optional parameter `{}` can only be set to `None`", in.Spelling(parameter[0]));
    }
    in.Bind(parameter[0], value.is_bound() ? std::move(value) : Fallback(in, parameter, decorator));
    bound.push_back(&parameter);
  }
  return bound;
}

}  // namespace tvmscript::eval

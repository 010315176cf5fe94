// The decorators, and the way from each to the part that builds its definition.

#include "definition.h"

#include <algorithm>
#include <array>

#include "builtin.h"
#include "contexts.h"
#include "fixes.h"
#include "python/bindings.h"
#include "python/python.h"
#include "recording.h"
#include "relax/relax.h"
#include "steps.h"
#include "tir/tir.h"
#include "tirx/tirx.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/verify/well_formed.h"
#include "unmodelled.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;

bool Flag(const Call& call, std::string_view name, bool fallback) {
  const Value& value = call[name];
  return value.is_none() ? fallback : value.integer() != 0;
}

/// `T.prim_func(private=True)`, or `T.prim_func(f)` on a function that is already defined.
template <Decorator::Kind kKind>
Value MakeDecorator(Call& call) {
  Value result = Value::New<Decorator>(kKind);
  Decorator& decorator = *result.As<Decorator>();
  decorator.is_private = Flag(call, "private", false);
  decorator.is_pure = Flag(call, "pure", true);
  decorator.s_tir = Flag(call, "s_tir", false);
  decorator.persistent = Flag(call, "persistent", false);
  decorator.check_well_formed = Flag(call, "check_well_formed", true);
  decorator.is_jit = call.builtin.name == "T.jit";
  if (call[0].is_none()) return result;
  const auto* closure = call[0].As<Closure>();
  if (closure == nullptr || closure->definition.kind != syntax::Kind::kFunction) {
    Fail(codes::kUnsupported, "`{}` is only supported on a `def`", call.builtin.name);
  }
  if (decorator.is_jit) return MakeJitFunction(call[0], result);
  const Interpreter::Nested nested(call.in);
  CountWholeReading(call.in, closure->definition);
  const Interpreter::Enter enter(call.in, Around(call.in, *closure));
  return BuildDefinition(call.in, closure->definition, decorator);
}

Value AsMacro(Interpreter& in, const Value& function, Closure::Reader reader, bool hygienic) {
  const auto* closure = function.As<Closure>();
  if (closure == nullptr || closure->definition.kind != syntax::Kind::kFunction) {
    Fail(codes::kInvalidCall, "only a `def` can be a macro, not {}", function.Describe());
  }
  const Interpreter::Enter enter(in, Around(in, *closure));
  Value result = Value::New<Closure>(in, closure->definition);
  Closure& macro = *result.As<Closure>();
  macro.defaults = closure->defaults;
  macro.reader = reader;
  macro.hygienic = hygienic;
  return result;
}

/// `T.macro(hygienic=False)`
class MacroDecorator final : public Cell {
 public:
  MacroDecorator(Closure::Reader reader, bool hygienic) : reader_(reader), hygienic_(hygienic) {}
  [[nodiscard]] std::string Describe() const override { return "a decorator"; }
  Value Call(Interpreter& in, Arguments& arguments) override {
    if (arguments.items.size() != 1) Fail(codes::kInvalidCall, "a decorator takes one function");
    return AsMacro(in, arguments.items[0].value, reader_, hygienic_);
  }

 private:
  Closure::Reader reader_;
  bool hygienic_;
};

template <Closure::Reader kReader>
Value MakeMacro(Call& call) {
  const bool hygienic = Flag(call, "hygienic", true);
  return call[0].is_none() ? Value::New<MacroDecorator>(kReader, hygienic)
                           : AsMacro(call.in, call[0], kReader, hygienic);
}

using enum Decorator::Kind;

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"I.ir_module", "mod = None, check_well_formed: bool = True", MakeDecorator<kModule>,
     Until(Version::k24)},
    {"I.ir_module", "mod = None, check_well_formed: bool = True, s_tir: bool = False",
     MakeDecorator<kModule>, Since(Version::k25)},
    {"I.pyfunc", "func = None", MakeDecorator<kPyFunc>},
    {"T.prim_func", "func = None, private: bool = False, check_well_formed: bool = True",
     MakeDecorator<kPrimFunc>, Until(Version::k24)},
    {"T.prim_func",
     "func = None, private: bool = False, check_well_formed: bool = True, s_tir: bool = False, "
     "persistent: bool = False",
     MakeDecorator<kPrimFunc>, Since(Version::k25)},
    {"T.jit",
     "func = None, private: bool = False, check_well_formed: bool = True, is_stir: bool = False, "
     "persistent: bool = False",
     MakeDecorator<kPrimFunc>, Since(Version::k25)},
    {"R.function",
     "f = None, pure: bool = True, private: bool = False, check_well_formed: bool = True",
     MakeDecorator<kFunction>},
    // TVM makes a module of the class, and then a rewriter of that.
    {"R.rewriter", "rewriter_mod = None", MakeDecorator<kModule>},
    {"T.macro", "func = None, *, hygienic: bool = True", MakeMacro<Closure::Reader::kTirMacro>},
    {"T.inline", "func = None, *, definition_depth = None, defining_var_table = None",
     MakeMacro<Closure::Reader::kTirMacro>, Since(Version::k25)},
    {"R.macro", "func = None, *, hygienic: bool = True", MakeMacro<Closure::Reader::kRelaxMacro>},
});

bool MakesDefinition(const Value& callee) {
  if (callee.tag() != Value::Tag::kBuiltin) return false;
  constexpr std::array kHandlers{MakeDecorator<kModule>, MakeDecorator<kPyFunc>,
                                 MakeDecorator<kPrimFunc>, MakeDecorator<kFunction>};
  return std::ranges::find(kHandlers, callee.builtin().handler) != kHandlers.end();
}

/// Whether a decorator names a member that `I`, `T` or `R` lacks, or one of theirs in a module that
/// is not imported.
bool IsMisspelt(Interpreter& in, const Node& statement, const Node& callee) {
  if (callee.kind == syntax::Kind::kAttribute && callee[0].kind == syntax::Kind::kName &&
      !in.Lookup(in.Id(callee[0])).is_bound())
    return LooksLikeScript(*in.context.file->tree, statement);
  const Value space = callee.kind == syntax::Kind::kAttribute ? Eval(in, callee[0]) : Value();
  if (space.tag() != Value::Tag::kNamespace || space.space().path.size() != 1) return false;
  return !IsUnmodelled(space.space().path + "." + std::string(in.Spelling(callee[1])), in.version);
}

bool MayWaiveChecks(const Interpreter& in, const Node& call) {
  return std::ranges::any_of(call.children(), [&](const Node& argument) {
    return argument.kind == syntax::Kind::kDoubleStarred ||
           (argument.kind == syntax::Kind::kKeyword &&
            in.Spelling(argument[0]) == "check_well_formed");
  });
}

/// The decorator with its keywords. If they are wrong or unknown, the body still deserves a
/// reading.
Value EvalDecorator(Interpreter& in, const Node& expression, const Value& callee) {
  Context context = in.context;
  context.is_host = false;
  const Interpreter::Enter enter(in, std::move(context));
  Value written = expression.kind == syntax::Kind::kCall ? Eval(in, expression) : Value();
  if (written.As<Decorator>() != nullptr) return written;
  try {
    Value plain = Invoke(in, callee, {}, expression.span);
    Decorator& lenient = *plain.As<Decorator>();
    if (written.is_bound()) lenient.s_tir = true;
    if (written.is_unknown() && !written.origin().reported && MayWaiveChecks(in, expression))
      lenient.check_well_formed = false;
    return plain;
  } catch (const Error& error) {
    return in.Report(error, expression.span);
  }
}

/// Throws if the first parameter shows that the function has the other dialect's decorator, which
/// would make a mistake of each of its lines.
void CheckDialect(Interpreter& in, const Node& statement, Decorator::Kind kind) {
  const std::span<const Node> parameters = statement[syntax::kParametersPart].children();
  if (parameters.empty() || parameters[0][1].kind != syntax::Kind::kCall) return;
  const Node& annotation = parameters[0][1];
  const Interpreter::Enter quietly(in, Quiet(in));
  const Value callee =
      annotation[0].kind == syntax::Kind::kAttribute ? Eval(in, annotation[0]) : Value();
  const bool is_tir = kind == kPrimFunc;
  if (callee.tag() != Value::Tag::kBuiltin ||
      callee.builtin().name != (is_tir ? "R.Tensor" : "T.Buffer"))
    return;
  throw Error(codes::kTypeMismatch,
              is_tir ? "a prim_func takes no tensors; write `T.Buffer`, or `@R.function`"
                     : "a Relax function takes no buffers; write `R.Tensor`, or `@T.prim_func`",
              in.Own(annotation.span));
}

void CheckWellFormed(Interpreter& in, const ir::Object& built, const Node& name) {
  std::vector<verify::Violation> violations;
  if (const auto* prim_func = built.As<ir::PrimFunc>())
    violations = verify::Verify(*prim_func, in.version, in.is_dump);
  if (const auto* function = built.As<ir::Function>())
    violations = verify::Verify(*function, in.context.module != nullptr ? in.Spelling(name) : "");
  for (verify::Violation& violation : violations) {
    std::vector<Label> related;
    if (!violation.origin.empty()) related.push_back(in.At(violation.origin, "made here"));
    in.Report(
        violation.code, violation.span.empty() ? name.span : violation.span,
        std::move(violation.message), std::move(related),
        violation.code == codes::kScalarInRegion ? BindWithLet(in, built, violation.span) : Fix());
  }
}

}  // namespace

std::span<const BuiltinRow> DefinitionBuiltins() { return kRows; }

Value FindDecorator(Interpreter& in, const Node& statement) {
  for (const Node& expression : statement[syntax::kDecoratorsPart].children()) {
    const Node& named = expression.kind == syntax::Kind::kCall ? expression[0] : expression;
    Context context = Quiet(in);
    Value callee;
    {
      const Interpreter::Enter quietly(in, context);
      callee = Eval(in, named);
      context.is_host = !(callee.is_unknown() && IsMisspelt(in, statement, named));
    }
    if (!context.is_host) {
      const Interpreter::Enter aloud(in, std::move(context));
      return Eval(in, named);
    }
    if (callee.As<Decorator>() != nullptr) return callee;
    if (MakesDefinition(callee)) return EvalDecorator(in, expression, callee);
  }
  return {};
}

Value BuildDefinition(Interpreter& in, const Node& statement, const Decorator& decorator) {
  const Span name = statement[syntax::kNamePart].span;
  if ((decorator.kind == kModule) != (statement.kind == syntax::Kind::kClass)) {
    return in.Report(codes::kInvalidStatement, name,
                     "`I.ir_module` decorates a class, and the other decorators a function");
  }
  try {
    if (in.options.verify && (decorator.kind == kPrimFunc || decorator.kind == kFunction))
      CheckDialect(in, statement, decorator.kind);
    Value built;
    if (decorator.kind == kModule) built = BuildModule(in, statement, decorator);
    if (decorator.kind == kPrimFunc) built = BuildPrimFunc(in, statement, decorator);
    if (decorator.kind == kFunction) built = BuildRelaxFunction(in, statement, decorator);
    if (decorator.kind == kPyFunc) Fail(codes::kUnsupported, "`I.pyfunc` is not supported");
    const auto* node = built.As<ir::Object>();
    if (node == nullptr) return Interpreter::StillUnknown();
    if (in.options.verify && decorator.check_well_formed)
      CheckWellFormed(in, *node, statement[syntax::kNamePart]);
    in.Place(*node, statement.span);
    if (Facts* facts = Sink(in)) facts->built.push_back({node, &statement});
    return built;
  } catch (const Error& error) {
    return in.Report(error, name);
  }
}

}  // namespace tvmscript::eval

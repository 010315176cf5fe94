// `@R.function`: its signature, and functions inside functions.

#include <algorithm>

#include "annotations.h"
#include "captures.h"
#include "eval/contexts.h"
#include "eval/python/bindings.h"
#include "eval/recording.h"
#include "eval/symbols.h"
#include "relax.h"
#include "statements.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/relax_builder.h"

namespace tvmscript::eval {
namespace {

using ir::Ref;
using syntax::Kind;

Context FunctionContext(const Interpreter& in) {
  return {.file = in.context.file,
          .scope = std::make_shared<Scope>(in.context.scope),
          .is_script = true,
          .is_host = in.context.is_host,
          .module = in.context.module};
}

bool Calls(const Node& node, syntax::Symbol callee) {
  return (node.kind == Kind::kCall && node[0].kind == Kind::kName && node[0].symbol() == callee) ||
         std::ranges::any_of(node.children(), [&](const Node& it) { return Calls(it, callee); });
}

/// Whether a decorator of `definition` may set `pure`, in a call that cannot be evaluated.
bool HasOpenPurity(Interpreter& in, const Node& definition) {
  const auto may_set = [&](const Node& argument) {
    return argument.kind == Kind::kDoubleStarred ||
           (argument.kind == Kind::kKeyword && in.Spelling(argument[0]) == "pure");
  };
  return std::ranges::any_of(definition[syntax::kDecoratorsPart].children(), [&](const Node& call) {
    if (call.kind != Kind::kCall || std::ranges::none_of(call.children(), may_set)) return false;
    const Interpreter::Enter quietly(in, Quiet(in));
    return Eval(in, call).is_unknown();
  });
}

/// Makes `function` pure to its callers and free to have side effects, so that neither is blamed.
void ForcePurity(const ir::Function& function) {
  ir::Map attrs = function.attrs ? *function.attrs : ir::Map();
  attrs.Set("relax.force_pure", ir::Make<ir::Bool>(true));
  ir::Unfinished(function).attrs = ir::Finish(std::move(attrs));
}

/// Reads one `def`, whose scope is current for as long as this lives.
class FunctionReader {
 public:
  FunctionReader(Interpreter& in, const Node& definition)
      : in_(in),
        definition_(definition),
        has_open_purity_(HasOpenPurity(in, definition)),
        enter_(in, FunctionContext(in)),
        symbols_(in, definition, ir::kInt64) {
    in.context.symbols = &symbols_;
    for (const Node& parameter : definition[syntax::kParametersPart].children())
      ReadParameter(parameter);
    const Node& returns = definition[syntax::kReturnsPart];
    // Until `TypeVar`, only a parameter can introduce a symbol. One whose type is unknown may have,
    // and ill-formed IR does not keep to the rule.
    const bool is_known =
        std::ranges::none_of(params_, [](const auto& var) { return var->partial(); });
    if (!HasTypeVars(in.version) && is_known && (!in.is_dump || in.options.verify))
      symbols_.EndSignature();
    if (returns.present()) declared_ = ReadAnnotation(in, returns);
    symbols_.EndSignature();
  }

  /// `fallback` stands for a result that is not annotated.
  [[nodiscard]] Ref<ir::FuncType> DeclaredType(const ir::Type* fallback, bool is_pure) const {
    return dialect::FunctionType(params_, declared_ ? declared_ : fallback, is_pure);
  }

  Ref<ir::Function> Build(const Decorator& decorator, bool is_local) {
    const Node& name = definition_[syntax::kNamePart];
    build::RelaxBuilder builder({.version = in_.version,
                                 .verbatim = in_.is_dump,
                                 .verify = in_.options.verify && decorator.check_well_formed,
                                 .is_pure = decorator.is_pure,
                                 .is_private = decorator.is_private || is_local},
                                in_.Spelling(name), params_);
    in_.context.relax = &builder;
    const Node& body = definition_.back();
    ReadRelaxStatements(in_, body.children());
    in_.context.relax = nullptr;
    if (!builder.has_returned()) {
      if (!HasOwn(body, {Kind::kReturn, Kind::kError})) {
        in_.Report(codes::kInvalidStatement, name.span,
                   "a Relax function must end by returning a value");
      }
      builder.Return(ir::Make<ir::UnknownExpr>(ir::UnknownType::Get()));
    }
    Ref<ir::Function> function = builder.Finish(declared_);
    if (has_open_purity_) ForcePurity(*function);
    NoteIfContradicted(function->body->ty, builder);
    return function;
  }

 private:
  void NoteIfContradicted(const Ref<ir::Type>& result, const build::RelaxBuilder& builder) const {
    Facts* facts = Sink(in_);
    if (facts != nullptr && declared_ &&
        CheckSubtype(*declared_, *result, builder) == dialect::Subtyping::kDisjoint)
      facts->ignored_annotations.push_back({definition_[syntax::kReturnsPart].span, result});
  }

  void ReadParameter(const Node& parameter) {
    const Node& name = parameter[0];
    Ref<ir::Type> type = ir::UnknownType::Get();
    if (parameter.op != syntax::Op::kPositional) {
      in_.Report(codes::kInvalidStatement, parameter.span,
                 "a Relax function has only plain parameters");
    } else if (!parameter[1].present()) {
      in_.Report(codes::kInvalidStatement, name.span, "a parameter needs a type annotation");
    } else {
      type = ReadAnnotation(in_, parameter[1]);
    }
    // An earlier annotation may have mentioned this parameter as a size.
    Ref<ir::Var> var = symbols_.Find(in_.Id(name));
    if (var && var->ty != type && !type->partial() && !in_.is_dump && !type->Is<ir::ScalarType>()) {
      in_.Report(codes::kInvalidStatement, name.span,
                 "`" + var->name + "` is already a size in an earlier annotation");
    }
    if (!var || var->ty != type)
      var = ir::Make<ir::Var>(std::move(type), std::string(in_.Spelling(name)));
    in_.Place(*var, name.span);
    in_.Bind(name, var);
    params_.push_back(std::move(var));
  }

  Interpreter& in_;
  const Node& definition_;
  bool has_open_purity_;
  const Interpreter::Enter enter_;
  Symbols symbols_;
  ir::List<ir::Var> params_;
  Ref<ir::Type> declared_;
};

const Decorator& LocalDecorator(const Value& found) {
  const auto* decorator = found.As<Decorator>();
  if (decorator == nullptr || decorator->kind != Decorator::Kind::kFunction) {
    Fail(codes::kInvalidStatement, "a function inside a Relax function needs `@R.function`");
  }
  return *decorator;
}

Ref<ir::Var> BuildLocalFunction(Interpreter& in, const Node& definition) {
  build::RelaxBuilder& outer = *in.context.relax;
  const Node& name = definition[syntax::kNamePart];
  const Value found = FindDecorator(in, definition);
  const Decorator& decorator = LocalDecorator(found);
  const bool is_recursive =
      in.context.scope->Find(in.Id(name)) == nullptr && Calls(definition.back(), name.symbol());
  FunctionReader reader(in, definition);
  Ref<ir::Var> self;
  if (is_recursive) {
    self = ir::Make<ir::Var>(reader.DeclaredType(ir::TupleType::Void(), decorator.is_pure),
                             std::string(in.Spelling(name)));
    in.Place(*self, name.span);
    if (in.context.scope->Find(in.Id(name)) == nullptr) in.Bind(name, self);
  }
  Ref<ir::Function> function = reader.Build(decorator, true);
  in.Place(*function, definition.span);
  if (!self) return outer.Emit(std::move(function), {in.Spelling(name), in.Own(name.span)});
  outer.EmitRecursive(self, std::move(function));
  return self;
}

}  // namespace

Ref<ir::Type> DeclareRelaxFunction(Interpreter& in, const Node& definition,
                                   const Decorator& decorator) {
  return FunctionReader(in, definition).DeclaredType(ir::AnyType::Get(), decorator.is_pure);
}

Ref<ir::Function> BuildRelaxFunction(Interpreter& in, const Node& definition,
                                     const Decorator& decorator) {
  if (in.options.facts != nullptr) CheckCaptures(in, definition);
  return FunctionReader(in, definition).Build(decorator, false);
}

void ReadLocalFunction(Interpreter& in, const Node& definition) {
  const Node& name = definition[syntax::kNamePart];
  try {
    in.Bind(name, BuildLocalFunction(in, definition));
  } catch (const Error& error) {
    in.Bind(name, in.Report(error, name.span));
  }
}

}  // namespace tvmscript::eval

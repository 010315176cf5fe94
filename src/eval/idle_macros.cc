#include "idle_macros.h"

#include <fmt/core.h>

#include <algorithm>

#include "python/python.h"
#include "recording.h"
#include "relax/relax.h"
#include "symbols.h"
#include "tir/tir.h"
#include "tvmscript/build/relax_builder.h"
#include "tvmscript/build/tir_builder.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

/// The names around the call of a macro that is not hygienic. Any may be the caller's own, but a
/// module is taken to be the one that the macro's file means.
class CallerNames final : public LazyNames {
 public:
  CallerNames(Interpreter& in, Context definition) : in_(in), definition_(std::move(definition)) {}

  Value Find(NameId name) override {
    const Interpreter::Enter enter(in_, definition_);
    Value own = in_.Lookup(name);
    if (!own.is_bound()) own = in_.library().Find(in_.library().Space(""), in_.Spelling(name));
    const bool is_built_in =
        own.tag() == Value::Tag::kNamespace || own.tag() == Value::Tag::kBuiltin;
    return is_built_in ? own : Interpreter::StillUnknown();
  }
  void List(std::vector<NameId>& /*names*/) const override {}

 private:
  Interpreter& in_;
  Context definition_;
};

/// Whether it may be a macro, which saves evaluating the decorators of ordinary functions.
bool LooksLikeMacro(const Interpreter& in, const Node& statement) {
  if (statement.kind != syntax::Kind::kFunction) return false;
  const Node* name = LastName(statement[syntax::kDecoratorsPart].back());
  return name != nullptr && (in.Spelling(*name) == "macro" || in.Spelling(*name) == "inline");
}

void ExpandWithUnknowns(Interpreter& in, const Closure& macro) {
  std::shared_ptr<Scope> around = macro.scope;
  if (!macro.hygienic) {
    around = std::make_shared<Scope>(macro.scope);
    around->lazy = std::make_unique<CallerNames>(in, in.context);
  }
  const Interpreter::Enter enter(
      in, {.file = macro.file, .scope = std::make_shared<Scope>(around), .is_script = true});
  Symbols symbols(in, macro.definition, ir::kInt64);
  symbols.EndSignature();
  in.context.symbols = &symbols;
  for (const Node& parameter : macro.parameters().children()) {
    const Node& name = parameter[0];
    in.Bind(name, in.Unknown(name.span, fmt::format("`{}` is a parameter of {}", in.Spelling(name),
                                                    macro.Describe())));
  }
  const Node& body = macro.definition.back();
  if (macro.reader == Closure::Reader::kRelaxMacro) {
    build::RelaxBuilder builder({.version = in.version, .is_pure = false}, "", {});
    in.context.relax = &builder;
    ExpandRelaxMacro(in, body);
    return;
  }
  // The caller may be any function, and the call may stand in any frame.
  build::TirBuilder builder(in.version, /*s_tir=*/true);
  in.context.tir = &builder;
  builder.Open(build::UnknownFrame(), macro.definition.span);
  ExpandTirMacro(in, body);
  in.options.facts->built.push_back({ir::Finish(builder.Finish("")), &macro.definition});
}

}  // namespace

void ReadIdleMacros(Interpreter& in) {
  const syntax::Tree& tree = *in.main_file().tree;
  if (!tree.Find("macro") && !tree.Find("inline")) return;
  Facts& facts = *in.options.facts;
  std::unordered_set<const Node*> definitions;
  for (const Facts::Built& built : facts.built) definitions.insert(built.statement);
  const std::unordered_set<uint32_t> read(facts.statements.begin(), facts.statements.end());
  ForEachDecorated(in, [&](const Node& statement, std::string_view name) {
    if (!LooksLikeMacro(in, statement)) return definitions.contains(&statement);
    if (statement.back().count == 0 || read.contains(statement.back()[0].span.begin)) return true;
    const Span name_span = statement[syntax::kNamePart].span;
    try {
      const Value value = EvalDefinitionStatement(in, statement);
      const auto* macro = value.As<Closure>();
      if (macro == nullptr || macro->reader == Closure::Reader::kPython) return false;
      ExpandWithUnknowns(in, *macro);
    } catch (const Error& error) {
      const Interpreter::Enter aloud(in, {.file = in.context.file, .scope = in.context.scope});
      in.Report(error.code(), error.span().empty() ? name_span : error.span(), error.what());
    }
    facts.idle_macros.push_back(
        {std::string(name), statement.span, name_span, nullptr, in.TakeGaps()});
    return true;
  });
}

}  // namespace tvmscript::eval

#include "tvmscript/eval/live.h"

#include "../definition.h"
#include "../python/bindings.h"
#include "bridge.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/order.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

}  // namespace

const Node* FindDefinition(const syntax::Tree& tree, std::string_view name, uint32_t row) {
  const Span line = tree.source().Line(row);
  const Node* found = nullptr;
  ForEachDefinition(tree.root(), [&](const Node& statement) {
    if (row != 0 && (statement.span.end < line.begin || line.end < statement.span.begin))
      return false;
    if (tree.Spelling(statement[syntax::kNamePart].symbol()) == name) found = &statement;
    return true;
  });
  return found;
}

bool IsInModule(const LiveCode& function, LiveHost& host, LiveOptions options) {
  const Node* owner = nullptr;
  ForEachDefinition(function.tree->root(), [&](const Node& statement) {
    if (&statement == function.statement || !statement.span.Contains(function.statement->span))
      return false;
    owner = &statement;
    return true;
  });
  if (owner == nullptr || owner->kind != Kind::kClass) return false;
  Bridge bridge(*function.tree, host, options);
  const Interpreter::Enter enter(bridge.in(), bridge.ContextOf(function));
  return FindDecorator(bridge.in(), *owner).is_bound();
}

Result EvaluateLive(const Datum& decorator, const LiveCode& code, LiveHost& host,
                    LiveOptions options) {
  const Node& statement = *code.statement;
  const Node& name = statement[syntax::kNamePart];
  Bridge bridge(*code.tree, host, options);
  Interpreter& in = bridge.in();
  const Interpreter::Enter enter(in, bridge.ContextOf(code));
  Definition definition{std::string(in.Spelling(name)), statement.span, name.span, nullptr, {}};
  try {
    const Value chosen = bridge.ToValue(decorator);
    if (chosen.As<Decorator>() == nullptr)
      Fail(codes::kInvalidCall, "{} makes no definition", chosen.Describe());
    definition.ir = BuildDefinition(in, statement, *chosen.As<Decorator>()).As<ir::Object>();
  } catch (const Error& error) {
    in.Report(error.code(), error.span().empty() ? name.span : error.span(), error.what());
  }
  definition.gaps = in.TakeGaps();
  Result result{options.version, {std::move(definition)}, in.TakeDiagnostics()};
  for (const Diagnostic& mistake : code.tree->diagnostics()) {
    if (statement.span.Contains(mistake.span)) result.diagnostics.push_back(mistake);
  }
  SortByPlace(result.diagnostics, code.tree->source());
  return result;
}

Datum PerformAlone(const Request& request, LiveHost& host, dialect::Version version) {
  static const auto& nothing = *new syntax::Tree(syntax::Parse(*new Source("", "")));
  Bridge bridge(nothing, host, {version});
  const auto refuse_mistakes = [&] {
    for (const Diagnostic& diagnostic : bridge.in().TakeDiagnostics())
      throw Error(diagnostic.code, diagnostic.message);
  };
  Datum result;
  try {
    result = bridge.Perform(request);
  } catch (const Error&) {
    refuse_mistakes();
    throw;
  }
  refuse_mistakes();
  return bridge.has_lent() ? Datum{request} : result;
}

}  // namespace tvmscript::eval

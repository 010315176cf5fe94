// Definitions, references and the outline.

#include <algorithm>

#include "tvmscript/assist/analysis.h"
#include "tvmscript/assist/assist.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::assist {
namespace {

using syntax::Kind;
using syntax::Node;

/// The built-in that `call` calls, by its usual name; else empty.
std::string_view BuiltinOf(const Analysis& analysis, const Node& call) {
  const Node* name = LastName(call);
  if (name == nullptr) return {};
  for (const Mention& mention : analysis.MentionsIn(name->span)) {
    const Meaning& meaning = analysis.MeaningOf(mention);
    if (meaning.kind == Meaning::Kind::kBuiltin) return meaning.text;
  }
  return {};
}

Heading DefinitionHeading(const Analysis& analysis, const Node& statement) {
  const Source& source = analysis.source();
  const Span name = statement[syntax::kNamePart].span;
  Heading heading{
      statement.kind == Kind::kClass ? Heading::Kind::kModule : Heading::Kind::kFunction,
      std::string(source.Text(name)), "", statement.span, name};
  if (const Node& decorators = statement[syntax::kDecoratorsPart]; decorators.count != 0) {
    const Node& last = decorators.back();
    heading.detail = Show(source.Text((last.kind == Kind::kCall ? last[0] : last).span)).text;
  }
  return heading;
}

/// For `with T.sblock("name"):`.
std::optional<Heading> BlockHeading(const Analysis& analysis, const Node& statement) {
  const Node& call = statement[0][0];
  if (call.kind != Kind::kCall || call.count < 2 || call[1].kind != Kind::kString)
    return std::nullopt;
  const std::string_view builtin = BuiltinOf(analysis, call);
  const std::string_view name = call[1].string();
  if ((builtin != "T.sblock" && builtin != "T.block") || name.find_first_not_of(' ') == name.npos)
    return std::nullopt;
  return Heading{Heading::Kind::kBlock, Show(name).text, std::string(builtin), statement.span,
                 call[1].span};
}

void AddHeadings(const Analysis& analysis, const Node& node, std::vector<Heading>& headings) {
  std::optional<Heading> heading;
  if (node.kind == Kind::kFunction || node.kind == Kind::kClass)
    heading = DefinitionHeading(analysis, node);
  if (node.kind == Kind::kWith) heading = BlockHeading(analysis, node);
  for (const Node& child : node.children()) {
    if (child.kind >= Kind::kBlock || child.kind == Kind::kError)
      AddHeadings(analysis, child, heading ? heading->children : headings);
  }
  if (heading) headings.push_back(std::move(*heading));
}

}  // namespace

std::vector<Span> DefinitionsAt(const Analysis& analysis, uint32_t cursor) {
  std::vector<Span> definitions;
  for (const Mention& mention : analysis.MentionsAt(cursor)) {
    if (mention.site == eval::NameFacts::kNowhere || mention.span.empty() ||
        analysis.MeaningOf(mention).kind == Meaning::Kind::kNamespace)
      continue;
    const Span name{mention.site, mention.site + (mention.span.end - mention.span.begin)};
    if (std::ranges::count(definitions, name) == 0) definitions.push_back(name);
  }
  return definitions;
}

std::vector<Reference> ReferencesAt(const Analysis& analysis, uint32_t cursor) {
  std::vector<uint32_t> variables;
  for (const Mention& mention : analysis.MentionsAt(cursor)) {
    if (analysis.IsScriptSite(mention.variable)) variables.push_back(mention.variable);
  }
  std::vector<Reference> references;
  if (variables.empty()) return references;
  for (const Mention& mention : analysis.names().mentions) {
    if (mention.span.empty() || std::ranges::count(variables, mention.variable) == 0) continue;
    if (references.empty() || references.back().span != mention.span)
      references.push_back({mention.span, mention.role == Mention::Role::kBinding});
  }
  return references;
}

std::vector<Heading> Outline(const Analysis& analysis) {
  std::vector<Heading> headings;
  for (const Node* script : analysis.names().scripts) AddHeadings(analysis, *script, headings);
  return headings;
}

}  // namespace tvmscript::assist

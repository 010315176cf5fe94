// Definitions, references and the outline.

#include <algorithm>
#include <map>
#include <set>

#include "occurrences.h"
#include "tvmscript/assist/assist.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/syntax/search.h"
#include "tvmscript/syntax/typing.h"

namespace tvmscript::assist {
namespace {

using syntax::Kind;
using syntax::Node;

/// By the start of the argument.
using BlockNames = std::map<uint32_t, const eval::Facts::Text*>;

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
std::optional<Heading> BlockHeading(const BlockNames& names, const Node& statement) {
  const auto first = names.lower_bound(statement.span.begin);
  if (first == names.end() || first->first >= statement.back().span.begin) return std::nullopt;
  const eval::Facts::Text& name = *first->second;
  return Heading{Heading::Kind::kBlock, Show(name.text).text, std::string(name.callee),
                 statement.span, name.argument};
}

void AddHeadings(const Analysis& analysis, const BlockNames& names, const Node& node,
                 std::vector<Heading>& headings) {
  std::optional<Heading> heading;
  if (IsDefinition(node)) heading = DefinitionHeading(analysis, node);
  if (node.kind == Kind::kWith) heading = BlockHeading(names, node);
  for (const Node& child : node.children()) {
    if (child.kind >= Kind::kBlock || child.kind == Kind::kError)
      AddHeadings(analysis, names, child, heading ? heading->children : headings);
  }
  if (heading) headings.push_back(std::move(*heading));
}

}  // namespace

std::vector<Place> DefinitionsAt(const Analysis& analysis, uint32_t cursor) {
  std::vector<Place> definitions;
  const auto add = [&](const Source& source, uint32_t site) {
    const Place name{&source, {site, syntax::WordAt(source.text(), site).end}};
    if (std::ranges::count(definitions, name) == 0) definitions.push_back(name);
  };
  for (const Mention& mention : analysis.MentionsAt(cursor)) {
    const Meaning& meaning = analysis.MeaningOf(mention);
    const bool has_site = mention.site != eval::NameFacts::kNowhere;
    if (meaning.kind == Meaning::Kind::kFunction && !analysis.IsScriptSite(mention.site)) {
      add(meaning.tree->source(), (*meaning.definition)[syntax::kNamePart].span.begin);
    } else if (has_site && !mention.span.empty() && meaning.kind != Meaning::Kind::kNamespace) {
      add(analysis.source(), mention.site);
    }
  }
  if (!definitions.empty()) return definitions;
  if (const auto found = OccurrencesAt(analysis, cursor)) add(analysis.source(), found->variable);
  return definitions;
}

std::vector<Reference> ReferencesAt(const Analysis& analysis, uint32_t cursor) {
  const std::optional<Occurrences> found = OccurrencesAt(analysis, cursor);
  if (!found) return {};
  std::vector<Span> spans = found->spans;
  // In another expansion of a macro, the name may be another variable.
  std::set<uint32_t> others;
  for (const Mention& mention : analysis.MentionsAt(cursor)) {
    if (analysis.IsScriptSite(mention.variable)) others.insert(mention.variable);
  }
  for (const Mention& mention : analysis.names().mentions) {
    if (!mention.span.empty() && others.contains(mention.variable)) spans.push_back(mention.span);
  }
  std::ranges::sort(spans, {}, &Span::begin);
  spans.erase(std::unique(spans.begin(), spans.end()), spans.end());

  std::vector<Reference> references;
  for (const Span span : spans) {
    // A binding comes first at its place.
    const std::span<const Mention> mentions = analysis.MentionsIn(span);
    references.push_back({span, !mentions.empty() && mentions[0].role == Mention::Role::kBinding});
  }
  return references;
}

std::vector<Heading> Outline(const Analysis& analysis) {
  BlockNames names;
  for (const eval::Facts::Text& text : analysis.facts().texts) {
    if (NamesBlock(text) && text.text.find_first_not_of(' ') != text.text.npos)
      names.try_emplace(text.argument.begin, &text);
  }
  std::vector<Heading> headings;
  for (const Node* script : analysis.names().scripts)
    AddHeadings(analysis, names, *script, headings);
  return headings;
}

}  // namespace tvmscript::assist

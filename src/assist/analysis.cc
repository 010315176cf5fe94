#include "tvmscript/assist/analysis.h"

#include <algorithm>

namespace tvmscript::assist {
namespace {

uint32_t StartOf(const Mention& mention) { return mention.span.begin; }

}  // namespace

Analysis::Analysis(const Source& source, eval::Options options,
                   std::optional<eval::NameFacts::Question> question)
    : tree_(syntax::Parse(source)), options_(std::move(options)), names_{std::move(question)} {
  options_.verify = true;
  options_.facts = &facts_;
  result_ = eval::Evaluate(tree_, options_, names_);
}

const syntax::Node* Analysis::ScriptAt(uint32_t offset) const {
  const auto script = std::ranges::partition_point(
      names_.scripts, [&](const syntax::Node* node) { return node->span.end < offset; });
  return script != names_.scripts.end() && (*script)->span.begin <= offset ? *script : nullptr;
}

std::span<const Mention> Analysis::MentionsIn(Span span) const {
  return {std::ranges::lower_bound(names_.mentions, span.begin, {}, StartOf),
          std::ranges::lower_bound(names_.mentions, span.end, {}, StartOf)};
}

std::span<const Mention> Analysis::MentionsAt(uint32_t cursor) const {
  const auto after = std::ranges::upper_bound(names_.mentions, cursor, {}, StartOf);
  if (after == names_.mentions.begin() || ScriptAt(cursor) == nullptr) return {};
  const uint32_t start = after[-1].span.begin;
  const std::span<const Mention> mentions = MentionsIn({start, start + 1});
  return mentions.front().span.end >= cursor ? mentions : std::span<const Mention>();
}

bool Analysis::IsScriptSite(uint32_t site) const {
  const syntax::Node* script = ScriptAt(site);
  return script != nullptr && script->kind != syntax::Kind::kError &&
         (*script)[syntax::kNamePart].span.begin != site;
}

}  // namespace tvmscript::assist

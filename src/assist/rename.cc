// A rename is made on a copy first, and refused unless the evaluator reads the copy alike.

#include <fmt/core.h>

#include <algorithm>

#include "occurrences.h"
#include "tvmscript/assist/assist.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/syntax/name.h"

namespace tvmscript::assist {
namespace {

[[noreturn]] void RefuseRename(std::string_view name, const std::string& reason) {
  Fail(kUnsafeRename, "cannot rename `{}`, since {}", name, reason);
}

/// The file and the row.
std::pair<std::string_view, uint32_t> LineOf(const Diagnostic& diagnostic) {
  if (diagnostic.source == nullptr) return {};
  return {diagnostic.source->name(), diagnostic.source->Locate(diagnostic.span.begin).row};
}

/// Where each name stands and which variable it is, once `edits` are made.
std::vector<std::pair<uint32_t, uint32_t>> Resolution(const Analysis& analysis,
                                                      std::span<const Edit> edits) {
  const auto moved = [&](uint32_t offset) -> uint32_t {
    if (edits.empty() || offset == eval::NameFacts::kNowhere) return offset;
    const auto before = std::ranges::partition_point(
        edits, [&](const Edit& edit) { return edit.span.begin < offset; });
    const auto growth = std::ssize(edits[0].text) - (edits[0].span.end - edits[0].span.begin);
    return offset + (before - edits.begin()) * growth;
  };
  std::vector<std::pair<uint32_t, uint32_t>> resolution;
  for (const Mention& mention : analysis.names().mentions)
    resolution.emplace_back(moved(mention.span.begin), moved(mention.variable));
  std::ranges::sort(resolution);
  resolution.erase(std::unique(resolution.begin(), resolution.end()), resolution.end());
  return resolution;
}

void RequireSameMeaning(const Analysis& before, const std::vector<Edit>& edits) {
  const Source& source = before.source();
  const std::string_view name = source.Text(edits[0].span);
  const Fix all{.edits = edits};
  const Source changed(source.name(), ApplyFixes(source.text(), {&all, 1}).text);
  const Analysis after(changed, before.options());

  Diagnostics old = before.diagnostics();
  for (const Diagnostic& found : after.diagnostics()) {
    const auto same = std::ranges::find_if(old, [&](const Diagnostic& known) {
      return known.code == found.code && LineOf(known) == LineOf(found);
    });
    if (same == old.end()) RefuseRename(name, "then " + found.message);
    old.erase(same);
  }
  const auto expected = Resolution(before, edits);
  const auto actual = Resolution(after, {});
  const auto [left, right] = std::ranges::mismatch(expected, actual);
  if (left == expected.end() && right == actual.end()) return;
  const uint32_t offset = (right != actual.end() ? right : left)->first;
  RefuseRename(name, fmt::format("a name on line {} would then mean another variable",
                                 changed.Locate(offset).row));
}

}  // namespace

std::vector<Edit> Rename(const Analysis& analysis, uint32_t cursor, const std::string& name) {
  const std::optional<Occurrences> found = OccurrencesAt(analysis, cursor, name);
  const std::span<const Mention> mentions = analysis.MentionsAt(cursor);
  if (!found && mentions.empty()) return {};
  const std::string_view old_name =
      analysis.source().Text(found ? found->spans.front() : mentions.front().span);
  if (!found) RefuseRename(old_name, "no TVMScript of this file defines it");
  if (!syntax::IsName(name) || name == "__debug__")
    RefuseRename(old_name, fmt::format("`{}` is not a valid name", Show(name).text));
  if (!analysis.tree().diagnostics().empty()) RefuseRename(old_name, "the file has a syntax error");
  if (name == old_name) return {};
  if (!found->doubt.empty()) RefuseRename(old_name, found->doubt);

  std::vector<Edit> edits;
  for (const Span span : found->spans) edits.push_back({span, name});
  RequireSameMeaning(analysis, edits);
  return edits;
}

}  // namespace tvmscript::assist

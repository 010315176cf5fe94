#include "tvmscript/eval/whole.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "tvmscript/base/list_index.h"

namespace tvmscript::eval {
namespace {

Diagnostic DescribeGaps(const Source& source, const Definition& definition,
                        SuggestDefines suggest) {
  std::vector<std::string_view> names;
  const ListIndex<std::string_view> index;
  for (const Gap& gap : definition.gaps) {
    if (!gap.name.empty() && !index.Contains(names, gap.name)) names.push_back(gap.name);
  }
  std::string message =
      fmt::format("`{}` depends on values that the file does not give", definition.name);
  if (!names.empty()) message += fmt::format("; set them with `{}`", suggest(names));
  Diagnostic diagnostic =
      Diagnostic::At(codes::kUnknownValue, source, definition.name_span, std::move(message));
  for (const Gap& gap : definition.gaps) diagnostic.related.push_back(gap.origin);
  return diagnostic;
}

/// The positions of the notes about what we cannot model, by place.
using Notes = std::map<std::tuple<const Source*, uint32_t, uint32_t>, size_t>;

Notes FindNotes(const Diagnostics& diagnostics) {
  Notes notes;
  for (size_t i = 0; i < diagnostics.size(); ++i) {
    const Diagnostic& note = diagnostics[i];
    if (note.code == codes::kUnsupported)
      notes.try_emplace({note.source, note.span.begin, note.span.end}, i);
  }
  return notes;
}

}  // namespace

bool RequireWhole(Result& result, const Source& source, SuggestDefines suggest) {
  Diagnostics& diagnostics = result.diagnostics;
  const bool had_errors = HasErrors(diagnostics);
  bool has_errors = had_errors;
  const Notes notes = FindNotes(diagnostics);
  // What we cannot model is only a note until the whole IR is needed.
  const auto raises_note = [&](const Gap& gap) {
    const auto note = notes.find({gap.origin.source, gap.origin.span.begin, gap.origin.span.end});
    if (note != notes.end()) diagnostics[note->second].severity = Severity::kError;
    return note != notes.end();
  };
  for (Definition& definition : result.definitions) {
    has_errors = has_errors || !definition.gaps.empty();
    std::erase_if(definition.gaps, raises_note);
    if (!definition.gaps.empty()) {
      diagnostics.push_back(DescribeGaps(source, definition, suggest));
    } else if (!definition.ir && !std::exchange(has_errors, true)) {
      diagnostics.push_back({codes::kUnsupported, Severity::kError, &source, definition.name_span,
                             fmt::format("cannot build `{}`", definition.name)});
    }
  }
  if (!result.definitions.empty() || had_errors) return !HasErrors(diagnostics);
  // What was not read may well hold a definition.
  for (const auto& [place, note] : notes) diagnostics[note].severity = Severity::kError;
  if (notes.empty()) {
    diagnostics.push_back(
        Diagnostic::At(codes::kNoDefinition, source, {},
                       "the file has no `@I.ir_module`, `@T.prim_func` or `@R.function`"));
  }
  return false;
}

}  // namespace tvmscript::eval

#include "tvmscript/eval/whole.h"

#include <fmt/core.h>

#include <algorithm>

namespace tvmscript::eval {
namespace {

Diagnostic DescribeGaps(const Source& source, const Definition& definition,
                        SuggestDefines suggest) {
  std::vector<std::string_view> names;
  for (const Gap& gap : definition.gaps) {
    if (!gap.name.empty() && std::ranges::count(names, gap.name) == 0) names.push_back(gap.name);
  }
  std::string message =
      fmt::format("`{}` depends on values that the file does not give", definition.name);
  if (!names.empty()) message += fmt::format("; set them with `{}`", suggest(names));
  Diagnostic diagnostic =
      Diagnostic::At(codes::kUnknownValue, source, definition.name_span, std::move(message));
  for (const Gap& gap : definition.gaps) diagnostic.related.push_back(gap.origin);
  return diagnostic;
}

/// What we cannot model is only a note until the whole IR is needed. True if `gap` is such a place,
/// whose note is then an error.
bool RaiseIfUnsupported(const Gap& gap, Diagnostics& diagnostics) {
  for (Diagnostic& note : diagnostics) {
    if (note.code != codes::kUnsupported) continue;
    if (note.source != gap.origin.source || note.span != gap.origin.span) continue;
    note.severity = Severity::kError;
    return true;
  }
  return false;
}

}  // namespace

bool RequireWhole(Result& result, const Source& source, SuggestDefines suggest) {
  Diagnostics& diagnostics = result.diagnostics;
  const bool had_errors = HasErrors(diagnostics);
  for (Definition& definition : result.definitions) {
    std::erase_if(definition.gaps,
                  [&](const Gap& gap) { return RaiseIfUnsupported(gap, diagnostics); });
    if (!definition.gaps.empty()) {
      diagnostics.push_back(DescribeGaps(source, definition, suggest));
    } else if (!definition.ir && !HasErrors(diagnostics)) {
      diagnostics.push_back({codes::kUnsupported, Severity::kError, &source, definition.name_span,
                             fmt::format("cannot build `{}`", definition.name)});
    }
  }
  if (result.definitions.empty() && !had_errors) {
    diagnostics.push_back(
        Diagnostic::At(codes::kNoDefinition, source, {},
                       "the file has no `@I.ir_module`, `@T.prim_func` or `@R.function`"));
  }
  return !HasErrors(diagnostics);
}

}  // namespace tvmscript::eval

// Two files.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "reading.h"
#include "tvmscript/base/file.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::workspace {
namespace {

constexpr std::string_view kNoFile = "/dev/null";

/// Such an error can hide a definition, which would then seem to be added or removed.
bool HasSyntaxError(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, codes::kSyntaxError, &Diagnostic::code) != 0;
}

bool HoldsFunction(const ir::Object& root) {
  std::unordered_set<const ir::Object*> seen;
  bool found = false;
  ir::Walk(root, [&](const ir::Object& node) {
    found = found || node.Is<ir::PackedFunc>();
    return !found && (node.unique() || seen.insert(&node).second);
  });
  return found;
}

/// A block of a page that is left out was not compared, which a mere note would hide.
void RefuseOtherBlocks(const Input& input, Diagnostics& diagnostics) {
  const Source& read = *input.source;
  for (Diagnostic& found : diagnostics) {
    if (found.code == codes::kUnsupported && found.source != nullptr && found.source != &read &&
        found.source->name() == read.name() && extract::NamesDocument(read.name()))
      found.severity = Severity::kError;
  }
}

Diagnostic NoteOnVersions(const Reading& before, const Reading& after) {
  return {codes::kMixedVersions, Severity::kNote, after.input->source.get(), Span(),
          fmt::format("this is read as TVM {} and `{}` as {}, and each release builds its own IR; "
                      "`migrate` the older file to see only what was changed on purpose",
                      Name(after.result().version), before.input->source->name(),
                      Name(before.result().version))};
}

}  // namespace

FileDiff DiffFiles(Operand before, Operand after, eval::SuggestDefines suggest) {
  if (before.path == "-" && after.path == "-" && !before.options.stdin_text)
    before.options.stdin_text = after.options.stdin_text = ReadSource("-")->text();
  const InputFile before_file(before.path, before.options);
  const InputFile after_file(after.path, after.options);
  Reading left(before_file, std::nullopt);
  Reading right(after_file, std::nullopt);
  const bool has_both = !left.result().definitions.empty() && !right.result().definitions.empty();
  if (has_both) AgreeOnVersion(left, right);

  FileDiff diff{.inputs = {left.input, right.input}};
  if (before.path != kNoFile) left.Report(suggest, diff.diagnostics);
  if (after.path != kNoFile) right.Report(suggest, diff.diagnostics);
  if (!has_both && HasErrors(diff.diagnostics)) return diff;
  RefuseOtherBlocks(*left.input, diff.diagnostics);
  RefuseOtherBlocks(*right.input, diff.diagnostics);

  std::vector<DefinitionPair> pairs = PairDefinitions(left, right);
  if (HasSyntaxError(diff.diagnostics)) std::erase_if(pairs, IsOneSided);
  diff.comparison = ComparePairs(left, right, pairs);
  if (diff.comparison.empty()) return diff;
  for (const DefinitionPair& pair : pairs) {
    if (IsOneSided(pair) || !HoldsFunction(*pair.before->ir) || !HoldsFunction(*pair.after->ir))
      continue;
    diff.diagnostics.push_back(
        {codes::kUnsupported, Severity::kError, right.input->source.get(), pair.after->name_span,
         "both sides hold a Python function, and two of those cannot be compared"});
  }
  if (has_both && left.result().version != right.result().version)
    diff.diagnostics.push_back(NoteOnVersions(left, right));
  return diff;
}

}  // namespace tvmscript::workspace

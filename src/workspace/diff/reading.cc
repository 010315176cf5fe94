#include "reading.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

#include "tvmscript/eval/detect_version.h"

namespace tvmscript::workspace {

Operand::Operand(const std::string& argument, InputOptions given)
    : path(argument), options(std::move(given)) {
  const size_t colons = argument.rfind("::");
  std::error_code ignored;
  if (colons == std::string::npos || std::filesystem::exists(argument, ignored)) return;
  path.resize(colons);
  options.evaluation.name = argument.substr(colons + 2);
}

bool Reading::IsWhole(const eval::Definition& definition) const {
  const std::vector<eval::Definition>& all = result().definitions;
  // An error spares it only by lying inside another definition.
  const auto spoils = [&](const Diagnostic& found) {
    if (found.severity != Severity::kError) return false;
    const auto holder = std::ranges::partition_point(
        all, [&](const eval::Definition& other) { return other.span.end <= found.span.begin; });
    return found.source != input->source.get() || found.span == Span() || holder == all.end() ||
           &*holder == &definition || !holder->span.Contains(found.span);
  };
  return definition.ir && !definition.ir->partial() && definition.gaps.empty() &&
         std::ranges::none_of(result().diagnostics, spoils);
}

void Reading::Report(eval::SuggestDefines suggest, Diagnostics& diagnostics) const {
  eval::Result checked = result();
  eval::RequireWhole(checked, *input->source, suggest);
  diagnostics.insert(diagnostics.end(), checked.diagnostics.begin(), checked.diagnostics.end());
}

void AgreeOnVersion(Reading& before, Reading& after) {
  if (before.result().version == after.result().version) return;
  const dialect::Version older = std::min(before.result().version, after.result().version);
  Reading& newer = before.result().version == older ? after : before;
  Diagnostics ignored;
  if (!newer.input->tree || !eval::DetectVersions(*newer.input->tree, ignored).Contains(older))
    return;
  Reading again(*newer.file, newer.index, older);
  if (!HasErrors(again.result().diagnostics)) newer = std::move(again);
}

std::vector<DefinitionPair> PairDefinitions(const Reading& before, const Reading& after) {
  const std::vector<eval::Definition>& left = before.result().definitions;
  const std::vector<eval::Definition>& right = after.result().definitions;
  std::vector<DefinitionPair> pairs;
  if (left.size() == 1 && right.size() == 1) {
    pairs.push_back({left.data(), right.data()});
  } else {
    // Those of one name pair in order.
    std::map<std::string_view, std::deque<size_t>> open;
    for (const eval::Definition& definition : left) {
      open[definition.name].push_back(pairs.size());
      pairs.push_back({&definition});
    }
    for (const eval::Definition& definition : right) {
      std::deque<size_t>& waiting = open[definition.name];
      (waiting.empty() ? pairs.emplace_back() : pairs[waiting.front()]).after = &definition;
      if (!waiting.empty()) waiting.pop_front();
    }
  }
  std::erase_if(pairs, [&](const DefinitionPair& pair) {
    return (pair.before != nullptr && !before.IsWhole(*pair.before)) ||
           (pair.after != nullptr && !after.IsWhole(*pair.after));
  });
  return pairs;
}

compare::Comparison ComparePairs(const Reading& before, const Reading& after,
                                 std::span<const DefinitionPair> pairs) {
  const auto side = [](const Reading& reading, const eval::Definition* definition) {
    return compare::Side{definition != nullptr ? definition->ir.get() : nullptr,
                         reading.result().version, reading.input->source.get(),
                         definition != nullptr ? definition->name : ""};
  };
  const compare::Options options{
      .free = ir::FreeVars::kByPosition,
      .qualifies = before.result().definitions.size() > 1 || after.result().definitions.size() > 1};
  compare::Comparison comparison;
  for (const DefinitionPair& pair : pairs) {
    compare::Comparison part =
        compare::Compare(side(before, pair.before), side(after, pair.after), options);
    std::ranges::move(part, std::back_inserter(comparison));
  }
  return comparison;
}

}  // namespace tvmscript::workspace

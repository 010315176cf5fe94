#include "tvmscript/workspace/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "tvmscript/base/words.h"

namespace tvmscript::workspace {
namespace {

using lint::Depth;

struct DepthName {
  Depth depth;
  std::string_view words;
  const char* key;
};
constexpr std::array kDepths{DepthName{Depth::kFully, "fully", "fully"},
                             DepthName{Depth::kPartly, "partly", "partly"},
                             DepthName{Depth::kNotAtAll, "not at all", "not_at_all"}};

/// Empty if there are none.
std::string FindingsInWords(const Statistics& statistics) {
  const size_t errors = statistics.Findings(Severity::kError) - statistics.unreadable_files;
  const size_t warnings = statistics.Findings(Severity::kWarning);
  if (warnings == 0) return errors == 0 ? "" : Counted(errors, "error");
  return (errors == 0 ? "" : Counted(errors, "error") + " and ") + Counted(warnings, "warning");
}

std::string Verdict(const Statistics& statistics) {
  if (statistics.files == 0)
    return statistics.unreadable_files > 0 ? "Nothing checked" : "Nothing checked: no Python files";
  const size_t partly = statistics.Definitions(Depth::kPartly);
  const size_t skipped = statistics.Definitions(Depth::kNotAtAll);
  const size_t checked = statistics.Definitions(Depth::kFully) + partly;
  const std::string files = Counted(statistics.files, "file");
  const std::string scope =
      fmt::format("Checked {} in {}: ", Counted(checked, "definition"), files);

  if (const std::string findings = FindingsInWords(statistics); !findings.empty())
    return scope + findings;
  if (statistics.fixed + statistics.proposed > 0) return scope + "nothing else found";
  if (statistics.accepted > 0) return scope + "nothing new";
  if (checked + skipped == 0) return "Nothing checked: no TVMScript definitions in " + files;
  const bool is_whole = partly + skipped + statistics.unreadable_files == 0 &&
                        statistics.files_with_unsupported_code == 0 && !statistics.has_rules_off;
  return scope + (is_whole ? "all clean" : "nothing found");
}

/// The most frequent first, and then by name.
auto RulesByCount(const Statistics& statistics) {
  std::vector<std::pair<std::string, Statistics::RuleCount>> rules(statistics.rules.begin(),
                                                                   statistics.rules.end());
  std::ranges::stable_sort(rules, std::greater(),
                           [](const auto& rule) { return rule.second.findings; });
  return rules;
}

auto ReasonsByCount(const Statistics& statistics, Depth depth) {
  std::vector<std::pair<std::string, size_t>> reasons;
  for (const auto& [key, count] : statistics.reasons) {
    if (key.first == depth) reasons.emplace_back(key.second, count);
  }
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& each) { return each.second; });
  return reasons;
}

}  // namespace

void Statistics::Add(const lint::Coverage& coverage) {
  ++definitions[static_cast<size_t>(coverage.depth)];
  if (coverage.depth != Depth::kFully) ++reasons[{coverage.depth, std::string(coverage.reason)}];
  statements += coverage.statements;
  evaluated_statements += coverage.evaluated_statements;
}

void Statistics::Add(const Diagnostic& finding) {
  RuleCount& count = rules[std::string(finding.code.name())];
  count.severity = finding.code.severity();
  ++count.findings;
  count.fixable += finding.fix.edits.empty() ? 0 : 1;
}

size_t Statistics::Definitions(Depth depth) const {
  return definitions[static_cast<size_t>(depth)];
}

size_t Statistics::Findings(Severity severity) const {
  size_t findings = 0;
  for (const auto& [name, count] : rules)
    findings += count.severity == severity ? count.findings : 0;
  return findings;
}

std::string Summary(const Statistics& statistics) {
  std::string text = Verdict(statistics);
  const auto add = [&](size_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) text += fmt::format("; {} {}", Counted(count, noun), rest);
  };
  size_t fixable = 0;
  for (const auto& [name, count] : statistics.rules) fixable += count.fixable;
  add(statistics.fixed, "finding", "fixed");
  add(fixable + statistics.proposed, "finding", "fixable with `--fix`");
  add(statistics.accepted, "finding", "in the baseline");
  add(statistics.stale, "finding", "of the baseline gone, which `--write-baseline` drops");
  add(statistics.Definitions(Depth::kPartly), "definition", "checked only in part");
  add(statistics.Definitions(Depth::kNotAtAll), "definition", "not checked");
  add(statistics.files_with_unsupported_code, "file", "with unsupported code checked only in part");
  add(statistics.unreadable_files, "file", "could not be read");
  return text + ".\n";
}

std::string StatisticsText(const Statistics& statistics) {
  std::string text = statistics.rules.empty() ? "" : "Findings\n";
  for (const auto& [name, count] : RulesByCount(statistics)) {
    text += fmt::format("{:>7}  {}[{}]{}\n", count.findings, Name(count.severity), name,
                        count.fixable > 0 ? fmt::format(", {} fixable", count.fixable) : "");
  }
  text += "Definitions checked\n";
  for (const DepthName& name : kDepths) {
    text += fmt::format("{:>7}  {}\n", statistics.Definitions(name.depth), name.words);
    for (const auto& [reason, count] : ReasonsByCount(statistics, name.depth))
      text += fmt::format("{:>14}  {}\n", count, reason);
  }
  if (statistics.statements > 0) {
    // Rounded down, so that 100% means all.
    const size_t per_mille = 1000 * statistics.evaluated_statements / statistics.statements;
    text += fmt::format("Statements evaluated\n{:>7}  of {} ({}.{}%)\n",
                        statistics.evaluated_statements, statistics.statements, per_mille / 10,
                        per_mille % 10);
  }
  return text;
}

std::string StatisticsJson(const Statistics& statistics) {
  using Json = nlohmann::ordered_json;
  Json root;
  root["files"] = statistics.files;
  root["unreadable_files"] = statistics.unreadable_files;
  root["findings"] = Json::array();
  for (const auto& [name, count] : RulesByCount(statistics)) {
    root["findings"].push_back({{"code", name},
                                {"severity", Name(count.severity)},
                                {"count", count.findings},
                                {"fixable", count.fixable}});
  }
  root["fixed"] = statistics.fixed;
  root["in_baseline"] = statistics.accepted;
  for (const DepthName& name : kDepths) {
    Json& depth = root["definitions"][name.key];
    depth["count"] = statistics.Definitions(name.depth);
    depth["reasons"] = Json::object();
    for (const auto& [reason, count] : ReasonsByCount(statistics, name.depth))
      depth["reasons"][reason] = count;
  }
  root["statements"] = statistics.statements;
  root["evaluated_statements"] = statistics.evaluated_statements;
  return root.dump(2) + '\n';
}

}  // namespace tvmscript::workspace

#include "tvmscript/workspace/rule_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/strings.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::workspace {
namespace {

constexpr std::string_view kPageStart = R"(# Rules

An `error` is what the file's TVM version rejects, a `warning` is accepted but probably wrong, and a
`note` is neither and leaves the exit status alone. [check.md](check.md) says how to turn rules on and
off. This page is the output of `tvmscript rule --all`, and `tvmscript rule NAME` shows one section.

<!-- tvmscript: off -->

| Rule | Kind | Finds |
|---|---|---|
)";

/// "warning, off by default, fixable"
std::string Kind(const lint::Rule& rule) {
  return fmt::format("{}{}{}{}", Name(rule.code.severity()),
                     lint::IsMandatory(rule.code) ? ", always on" : "",
                     rule.is_default ? "" : ", off by default", rule.has_fix ? ", fixable" : "");
}

std::string TableCell(std::string_view text) {
  std::string cell;
  for (const char c : text) cell += c == '|' ? std::string("\\|") : std::string(1, c);
  return cell;
}

}  // namespace

std::string RuleSummaries() {
  size_t width = 0;
  for (const lint::Rule* rule : lint::Rules()) width = std::max(width, rule->code.name().size());
  std::string text;
  for (const lint::Rule* rule : lint::Rules()) {
    text += fmt::format("{:<{}}  {:<7}  {}{}{}\n", rule->code.name(), width,
                        Name(rule->code.severity()), rule->summary,
                        rule->is_default ? "" : " [off]", rule->has_fix ? " [fixable]" : "");
  }
  return text;
}

std::string RuleText(const lint::Rule& rule) {
  const std::string_view explanation = Trim(rule.explanation, "\n");
  return fmt::format("## {}\n\n*{}*\n\n{}\n{}", rule.code.name(), Kind(rule), rule.summary,
                     explanation.empty() ? "" : fmt::format("\n{}\n", explanation));
}

std::string RulesPage() {
  std::string page(kPageStart);
  for (const lint::Rule* rule : lint::Rules()) {
    page += fmt::format("| [{0}](#{0}) | {1} | {2} |\n", rule->code.name(), Kind(*rule),
                        TableCell(rule->summary));
  }
  for (const lint::Rule* rule : lint::Rules()) page += '\n' + RuleText(*rule);
  return page;
}

}  // namespace tvmscript::workspace

#include <algorithm>
#include <array>
#include <vector>

#include "rules/reading.h"
#include "rules/warnings.h"
#include "tvmscript/lint/bugs.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::lint {

#define TVMSCRIPT_ADDRESS(rule) &(rule),

std::span<const Rule* const> Rules() {
  static const std::vector<const Rule*> kRules = [] {
    std::vector<const Rule*> rules{TVMSCRIPT_WARNINGS(TVMSCRIPT_ADDRESS)};
    for (const std::span<const Rule> table : {ScriptRules(), FileRules()}) {
      for (const Rule& rule : table) rules.push_back(&rule);
    }
    rules.insert(rules.end(), {&kInvalidSuppression, &kUnusedSuppression});
    std::ranges::stable_sort(rules, {}, [](const Rule* rule) { return rule->code.severity(); });
    return rules;
  }();
  return kRules;
}

bool IsBug(Code code) {
  static constexpr std::array kBugs{TVMSCRIPT_BUGS(TVMSCRIPT_ADDRESS)};
  return std::ranges::count(kBugs, code, &Rule::code) > 0;
}

#undef TVMSCRIPT_ADDRESS

const Rule* FindRule(std::string_view name) {
  const auto found =
      std::ranges::find(Rules(), name, [](const Rule* rule) { return rule->code.name(); });
  return found == Rules().end() ? nullptr : *found;
}

}  // namespace tvmscript::lint

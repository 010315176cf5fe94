#include <algorithm>
#include <vector>

#include "rules/reading.h"
#include "rules/warnings.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::lint {

std::span<const Rule* const> Rules() {
  static const std::vector<const Rule*> kRules = [] {
#define TVMSCRIPT_ADDRESS(rule) &(rule),
    std::vector<const Rule*> rules{TVMSCRIPT_WARNINGS(TVMSCRIPT_ADDRESS)};
#undef TVMSCRIPT_ADDRESS
    for (const std::span<const Rule> table : {ScriptRules(), FileRules()}) {
      for (const Rule& rule : table) rules.push_back(&rule);
    }
    rules.insert(rules.end(), {&kInvalidSuppression, &kUnusedSuppression});
    std::ranges::stable_sort(rules, {}, [](const Rule* rule) { return rule->code.severity(); });
    return rules;
  }();
  return kRules;
}

const Rule* FindRule(std::string_view name) {
  const auto found =
      std::ranges::find(Rules(), name, [](const Rule* rule) { return rule->code.name(); });
  return found == Rules().end() ? nullptr : *found;
}

}  // namespace tvmscript::lint

#include "tvmscript/lint/check.h"

#include <algorithm>

#include "coverage.h"
#include "negative_tests.h"
#include "subject.h"
#include "tvmscript/base/order.h"
#include "tvmscript/lint/memory.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::lint {

std::vector<const Rule*> DefaultRules() {
  std::vector<const Rule*> rules(Rules().begin(), Rules().end());
  std::erase_if(rules, [](const Rule* rule) { return !rule->is_default; });
  return rules;
}

Report Check(const syntax::Tree& tree, const Options& options) {
  eval::Facts facts;
  eval::Options evaluation = options.evaluation;
  evaluation.verify = true;
  evaluation.facts = &facts;
  Memory* memory = tree.source().origins().empty() ? options.memory : nullptr;
  eval::Dependencies dependencies;
  eval::Result result =
      memory != nullptr
          ? eval::Evaluate(tree, evaluation, memory->Recall(tree, options), dependencies)
          : eval::Evaluate(tree, evaluation);

  Report report{result.version, {}, MeasureCoverage(tree, result, facts)};
  Diagnostics& diagnostics = report.diagnostics = std::move(result.diagnostics);
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const Rule* rule = FindRule(diagnostic.code.name());
    return rule != nullptr && !IsMandatory(rule->code) &&
           std::ranges::count(options.rules, rule) == 0;
  });
  Subject subject(tree, result.version, facts);
  for (const Rule* rule : options.rules) {
    if (rule->check != nullptr) subject.Apply(*rule, diagnostics);
  }
  if (memory != nullptr) memory->Learn(tree, options, dependencies, result, diagnostics);
  ExcuseNegativeTests(tree, diagnostics);
  SortByPlace(diagnostics, tree.source());
  Suppress(tree, options.rules, diagnostics);
  return report;
}

}  // namespace tvmscript::lint

#include "tvmscript/lint/check.h"

#include <algorithm>

#include "tvmscript/lint/suppression.h"

namespace tvmscript::lint {

std::vector<const Rule*> DefaultRules() {
  std::vector<const Rule*> rules(Rules().begin(), Rules().end());
  std::erase_if(rules, [](const Rule* rule) { return !rule->is_default; });
  return rules;
}

bool MayHoldScript(std::string_view text) { return text.find('@') != std::string_view::npos; }

Report Check(const syntax::Tree& tree, const Options& options) {
  eval::Options evaluation = options.evaluation;
  evaluation.verify = true;
  eval::Result result = eval::Evaluate(tree, evaluation);
  Report report{result.version, std::move(result.diagnostics), {}};
  std::erase_if(report.diagnostics, [&](const Diagnostic& diagnostic) {
    return !IsMandatory(diagnostic.code) &&
           std::ranges::count(options.rules, diagnostic.code, &Rule::code) == 0;
  });
  Suppress(tree, options.rules, report.diagnostics);
  for (const eval::Definition& definition : result.definitions) {
    const bool whole = definition.gaps.empty();
    report.coverage.push_back({definition.name, definition.name_span,
                               whole ? Depth::kFully : Depth::kPartly,
                               whole ? "" : "unknown values"});
  }
  return report;
}

}  // namespace tvmscript::lint

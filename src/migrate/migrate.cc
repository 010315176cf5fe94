#include "tvmscript/migrate/migrate.h"

#include <algorithm>

#include "subject.h"
#include "tvmscript/base/order.h"

namespace tvmscript::migrate {

Result Migrate(const syntax::Tree& tree, const Options& options) {
  const Source& source = tree.source();
  if (HasErrors(tree.diagnostics())) return {source.text(), tree.diagnostics()};
  eval::Facts facts;
  const eval::Result before =
      eval::Evaluate(tree, {.version = options.from, .host = options.host, .facts = &facts});
  Subject subject(tree, before.version, options.to, facts);
  for (const Step* step : options.steps.empty() ? Steps() : options.steps) {
    if (step->release <= options.to) subject.Run(*step);
  }
  Plan plan = subject.TakePlan();
  Arrange(plan.changes);
  std::vector<const Change*> changes;
  for (const Change& change : plan.changes) changes.push_back(&change);
  Result result{Apply(source.text(), changes), {}};
  for (Plan::Finding& finding : plan.findings) {
    result.diagnostics.push_back(
        Diagnostic::At(kNotMigrated, source, finding.span, std::move(finding.message)));
  }
  SortByPlace(result.diagnostics, source);
  return result;
}

}  // namespace tvmscript::migrate

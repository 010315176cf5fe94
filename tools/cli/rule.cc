#include "commands.h"
#include "tvmscript/lint/suppression.h"
#include "tvmscript/workspace/rule_text.h"

namespace tvmscript::cli {

Status Run(const RuleCommand& command, const Console& console) {
  if (!command.name.empty()) {
    console.out.Write(workspace::RuleText(lint::RequireRule(command.name, /*to_ignore=*/false)));
  } else {
    console.out.Write(command.shows_all ? workspace::RulesPage() : workspace::RuleSummaries());
  }
  return Status::kClean;
}

}  // namespace tvmscript::cli

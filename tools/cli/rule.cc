#include "commands.h"
#include "tvmscript/lint/suppression.h"
#include "tvmscript/workspace/rule_text.h"

namespace tvmscript::cli {
namespace {

struct RuleArguments {
  /// Empty for the list of rules.
  std::string name;
  bool shows_all = false;
};

void Declare(Options& options, RuleArguments& arguments) {
  const Option& name =
      options.AddText("NAME", "", arguments.name, "The rule to explain [default: list them]");
  Option& all =
      options.AddFlag("--all", arguments.shows_all, true, "Explain every rule, as Markdown");
  all.excludes = {&name};
}

Status Run(const RuleArguments& arguments, const Console& console) {
  if (!arguments.name.empty()) {
    console.out.Write(workspace::RuleText(lint::RequireRule(arguments.name, /*to_ignore=*/false)));
  } else {
    console.out.Write(arguments.shows_all ? workspace::RulesPage() : workspace::RuleSummaries());
  }
  return Status::kClean;
}

}  // namespace

const Command kRule = CommandOf<RuleArguments>("rule", "List the rules of `check`, or explain one");

}  // namespace tvmscript::cli

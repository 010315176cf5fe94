#pragma once

#include <string>

#include "tvmscript/lint/rule.h"

/// The rules, for people to read.
namespace tvmscript::workspace {

/// A line for each rule.
std::string RuleSummaries();
/// All that there is to say of one, as a section of Markdown.
std::string RuleText(const lint::Rule& rule);
/// The text of docs/rules.md.
std::string RulesPage();

}  // namespace tvmscript::workspace

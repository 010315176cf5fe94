#include <gtest/gtest.h>

#include <set>
#include <string>

#include "tvmscript/lint/check.h"

namespace tvmscript::lint {
namespace {

std::vector<std::string> Examples(const Rule& rule) {
  constexpr std::string_view kFence = "```python\n";
  const std::string_view text = rule.explanation;
  std::vector<std::string> examples;
  for (size_t at = text.find(kFence); at != text.npos; at = text.find(kFence, at)) {
    at += kFence.size();
    examples.emplace_back(text.substr(at, text.find("```", at) - at));
  }
  return examples;
}

/// The codes that all rules together find in `text`.
std::set<std::string_view> CodesIn(const std::string& text) {
  const Source source("example.py", text);
  const syntax::Tree tree = syntax::Parse(source);
  std::set<std::string_view> codes;
  for (const Diagnostic& found :
       Check(tree, {.rules = {Rules().begin(), Rules().end()}}).diagnostics)
    codes.insert(found.code.name());
  return codes;
}

TEST(Rules, FirstExampleBreaksOnlyItsRuleAndLastBreaksNone) {
  for (const Rule* rule : Rules()) {
    const std::vector<std::string> examples = Examples(*rule);
    SCOPED_TRACE(rule->code.name());
    if (rule->check == nullptr && examples.empty()) continue;
    ASSERT_GE(examples.size(), 2);
    EXPECT_EQ(CodesIn(examples.front()), std::set{rule->code.name()});
    EXPECT_EQ(CodesIn(examples.back()), std::set<std::string_view>());
  }
}

TEST(Rules, HaveAFixWhereTheySaySo) {
  for (const Rule* rule : Rules()) {
    const std::vector<std::string> examples = Examples(*rule);
    if (examples.empty()) continue;
    const Source source("example.py", examples.front());
    const syntax::Tree tree = syntax::Parse(source);
    const Diagnostics found = Check(tree, {.rules = {rule}}).diagnostics;
    EXPECT_EQ(!found.empty() && !found[0].fix.edits.empty(), rule->has_fix) << rule->code.name();
  }
}

TEST(Rules, HaveDistinctNames) {
  for (const Rule* rule : Rules()) EXPECT_EQ(FindRule(rule->code.name()), rule);
  EXPECT_EQ(FindRule("out-of-bound"), nullptr);
}

}  // namespace
}  // namespace tvmscript::lint

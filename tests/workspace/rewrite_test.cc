#include <random>
#include <sstream>

#include "tvmscript/base/file.h"
#include "tvmscript/workspace/fix.h"
#include "tvmscript/workspace/replace_file.h"
#include "tvmscript/workspace/unified_diff.h"
#include "workspace/folder_test.h"

namespace tvmscript::workspace {
namespace {

/// Offers `to` for each `from`, and takes `?` for a syntax error.
Edited FixAll(const std::string& text, const std::string& from, const std::string& to) {
  const auto check = [&](const Source& source) {
    Diagnostics findings;
    for (uint32_t at = 0; at < source.text().size(); ++at) {
      const Span span{at, static_cast<uint32_t>(at + from.size())};
      if (source.text()[at] == '?')
        findings.push_back(Diagnostic::At(codes::kSyntaxError, source, {}, ""));
      if (source.Text(span) != from) continue;
      findings.push_back(Diagnostic::At(codes::kBareGlobal, source, span, ""));
      findings.back().fix.edits.push_back({span, to});
    }
    return findings;
  };
  const Source source("a.py", text);
  return FixUntilDone(source, check(source), check);
}

TEST(FixUntilDone, RepeatsUntilNothingIsLeft) {
  const Edited edited = FixAll("aaaaa b", "aa", "a");
  EXPECT_EQ(edited.text, "a b");
  EXPECT_EQ(edited.fixes, 4);
}

TEST(FixUntilDone, LeavesABrokenSourceAlone) { EXPECT_EQ(FixAll("a?", "a", "b").text, "a?"); }

TEST(FixUntilDone, RefusesFixesThatBreakTheSyntaxOrNeverEnd) {
  EXPECT_THROW(FixAll("a", "a", "?"), std::runtime_error);
  EXPECT_THROW(FixAll("a", "a", "ba"), std::runtime_error);
}

TEST(UnifiedDiff, HasThreeLinesOfContext) {
  EXPECT_EQ(UnifiedDiff("a.py", "x\n", "x\n"), "");
  EXPECT_EQ(UnifiedDiff("a.py", "", "x\n"), "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,1 @@\n+x\n");
  EXPECT_EQ(UnifiedDiff("./a b.py", "a\n1\n2\n3\n4\n5\n6\n7\nz", "A\n1\n2\n3\n4\n5\n6\n7\nz\n"),
            "--- a/a b.py\t\n+++ b/a b.py\t\n@@ -1,4 +1,4 @@\n-a\n+A\n 1\n 2\n 3\n"
            "@@ -6,4 +6,4 @@\n 5\n 6\n 7\n-z\n\\ No newline at end of file\n+z\n");
}

/// Applies a diff between texts whose lines are two bytes each.
std::string Patch(const std::string& before, const std::string& diff) {
  std::string after;
  size_t copied = 0;
  std::istringstream lines(diff.substr(std::min(diff.find("@@"), diff.size())));
  for (std::string line; std::getline(lines, line);) {
    if (line[0] == '@') {
      const size_t start = 2 * std::max(std::stoi(line.substr(4)) - 1, 0);
      after += before.substr(copied, start - copied);
      copied = start;
      continue;
    }
    if (line[0] != '-') after += line.substr(1) + '\n';
    if (line[0] == '+') continue;
    EXPECT_EQ(before.substr(copied, 1), line.substr(1));
    copied += 2;
  }
  return after + before.substr(copied);
}

TEST(UnifiedDiff, TurnsOneRandomTextIntoTheOther) {
  std::mt19937 chance(1);
  for (int round = 0; round < 200; ++round) {
    std::string before;
    std::string after;
    const uint32_t rarity = 2 + round % 20;
    for (uint32_t left = round % 50 == 0 ? 1500 : chance() % 40; left > 0; --left) {
      const std::string line = std::to_string(chance() % 10) + '\n';
      if (chance() % rarity != 0) before += line;
      if (chance() % rarity != 0) after += line;
    }
    ASSERT_EQ(Patch(before, UnifiedDiff("a", before, after)), after) << before;
  }
}

using ReplaceTest = FolderTest;

TEST_F(ReplaceTest, KeepsAFileThatChangedMeanwhile) {
  Write("a.py", "old");
  const std::unique_ptr<Source> source = ReadSource(root_ / "a.py");
  Write("a.py", "theirs");
  EXPECT_THROW(ReplaceSource(*source, "ours"), std::runtime_error);
  EXPECT_EQ(ReadSource(root_ / "a.py")->text(), "theirs");
}

TEST_F(ReplaceTest, LeavesNoOtherFileBehind) {
  Write("folder/a.py", "old");
  ReplaceFile(root_ / "folder/a.py", "new");
  EXPECT_THROW(ReplaceFile(root_ / "folder", "new"), std::system_error);
  EXPECT_EQ(ReadSource(root_ / "folder/a.py")->text(), "new");
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(root_), {}), 2);
}

}  // namespace
}  // namespace tvmscript::workspace

#include "tvmscript/base/edits.h"

#include <gtest/gtest.h>

namespace tvmscript {
namespace {

/// The text, and after a colon how many fixes were made.
std::string Apply(std::string_view text, const std::vector<std::vector<Edit>>& edits) {
  std::vector<Fix> fixes;
  fixes.reserve(edits.size());
  for (const std::vector<Edit>& group : edits) fixes.push_back({"", group});
  const Edited edited = ApplyFixes(text, fixes);
  return edited.text + ":" + std::to_string(edited.fixes);
}

Edit At(uint32_t begin, uint32_t end, std::string text) { return {{begin, end}, std::move(text)}; }

TEST(ApplyFixes, TakesFixesInAnyOrder) {
  EXPECT_EQ(Apply("abcdef", {{At(6, 6, "!")}, {At(0, 1, ""), At(3, 4, "DD")}}), "bcDDef!:2");
}

TEST(ApplyFixes, MakesASharedEditOnce) {
  EXPECT_EQ(Apply("abcdef", {{At(0, 0, ">"), At(2, 3, "C")}, {At(0, 0, ">"), At(4, 5, "E")}}),
            ">abCdEf:2");
}

TEST(ApplyFixes, LeavesOutAllOfAFixThatConflicts) {
  for (const Edit& edit :
       {At(1, 3, "x"), At(3, 3, "x"), At(4, 5, "x"), At(1, 5, "x"), At(2, 4, "")})
    EXPECT_EQ(Apply("abcdef", {{At(2, 4, "-")}, {At(0, 0, ">"), edit}}), "ab-ef:1");
  EXPECT_EQ(Apply("ab", {{At(1, 1, "x")}, {At(1, 1, "y")}}), "axb:1");
}

TEST(ApplyFixes, LeavesOutAMalformedFix) {
  EXPECT_EQ(Apply("ab", {{}, {At(1, 3, "")}, {At(2, 1, "")}, {At(1, 2, ""), At(0, 1, "")}}),
            "ab:0");
}

TEST(Replacement, UsesTheLineEndOfItsPlace) {
  const std::string_view text = "a\nb\r\nc\rd\r\ne";
  EXPECT_EQ(Replacement(text, At(0, 0, "x\n")), "x\n");
  EXPECT_EQ(Replacement(text, At(2, 2, "x\n\ny\r\n")), "x\r\n\r\ny\r\n");
  EXPECT_EQ(Replacement(text, At(5, 5, "x\n\n")), "x\r\r");
  EXPECT_EQ(Replacement(text, At(11, 11, "\nx")), "\r\nx");
  EXPECT_EQ(Replacement("a", At(1, 1, "\n")), "\n");
}

}  // namespace
}  // namespace tvmscript

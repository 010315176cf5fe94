#include "tvmscript/workspace/output.h"

#include <gtest/gtest.h>

#include "tvmscript/base/source.h"

namespace tvmscript::workspace {
namespace {

class OutputTest : public testing::Test {
 protected:
  OutputTest() {
    finding_.related.push_back({&source_, {0, 12}, "there"});
    finding_.fix = {"add `x`", {{{10, 10}, "x\n"}}};
  }

  std::string As(OutputFormat format) { return Render({finding_}, format, {false, "1.2.3"}); }

  /// Without the white space between JSON's tokens.
  std::string Compact(OutputFormat format) {
    std::string text = As(format);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  }

  Source source_{"/a b/é,:%.py", "é = bad\r\nend\r\n"};
  Diagnostic finding_ = Diagnostic::At(codes::kUndefinedName, source_, {5, 8}, "{5%}");
};

TEST_F(OutputTest, TextEndsWithTheFixAndConciseIsItsFirstLine) {
  EXPECT_EQ(As(OutputFormat::kConcise), "/a b/é,:%.py:1:5: error[undefined-name] {5%}\n");
  EXPECT_TRUE(As(OutputFormat::kText).starts_with(As(OutputFormat::kConcise)));
  EXPECT_TRUE(As(OutputFormat::kText).ends_with("\nfix: add `x`\n\n"));
}

TEST_F(OutputTest, JsonHoldsTheFixAndTheRelatedPlaces) {
  const std::string json = Compact(OutputFormat::kJson);
  EXPECT_EQ(json.substr(json.find("\"fix\"")),
            R"("fix":{"applicability":"safe","message":"add`x`","edits":[{"content":"x\r\n",)"
            R"("location":{"row":2,"column":1},"end_location":{"row":2,"column":1}}]},)"
            R"("related":[{"message":"there","filename":"/ab/é,:%.py",)"
            R"("location":{"row":1,"column":1},"end_location":{"row":2,"column":3}}]}])");
}

TEST_F(OutputTest, GithubGetsOneEscapedCommand) {
  EXPECT_EQ(As(OutputFormat::kGithub),
            "::error title=tvmscript (undefined-name),file=/a b/é%2C%3A%25.py,line=1,endLine=1,"
            "col=5,endColumn=8::/a b/é,:%25.py:1:5: error[undefined-name] {5%25}%0A"
            "/a b/é,:%25.py:1:1: note[undefined-name] there%0Afix: add `x`\n");
  finding_ = Diagnostic::At(codes::kUnsupported, source_, {0, 12}, "a\n::error::b");
  const std::string command = As(OutputFormat::kGithub);
  EXPECT_TRUE(command.starts_with("::notice "));
  EXPECT_NE(command.find("line=1,endLine=2::"), std::string::npos);
  EXPECT_EQ(command.find('\n'), command.size() - 1);
}

TEST_F(OutputTest, SarifHasUrisRegionsAndRules) {
  const std::string sarif = Compact(OutputFormat::kSarif);
  for (const char* part : {
           R"("driver":{"name":"tvmscript","version":"1.2.3","rules":[{"id":)",
           R"("columnKind":"unicodeCodePoints")",
           R"("level":"error","message":{"text":"{{5%}}"})",
           R"({"uri":"file:///a%20b/%C3%A9%2C%3A%25.py"},"region":{"startLine":1,"startColumn":5,)",
           R"("id":0,"message":{"text":"there"})",
           R"("insertedContent":{"text":"x\r\n"})",
       })
    EXPECT_NE(sarif.find(part), std::string::npos) << part;
  EXPECT_NE(Render({}, OutputFormat::kSarif, {}).find(R"("results": [])"), std::string::npos);
}

}  // namespace
}  // namespace tvmscript::workspace

// What no well-behaved client sends. tests/editor has a real client for the features.

#include "tvmscript/server/server.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "tvmscript/base/utf8.h"

namespace tvmscript::server {
namespace {

std::string Frame(const std::string& content) {
  return "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content;
}

std::string Notification(const std::string& method, const std::string& params = "{}") {
  return Frame(R"({"jsonrpc":"2.0","method":")" + method + R"(","params":)" + params + "}");
}

std::string Request(const std::string& method, const std::string& params = "{}") {
  return Frame(R"({"jsonrpc":"2.0","id":7,"method":")" + method + R"(","params":)" + params + "}");
}

const std::string kDocument = R"({"textDocument":{"uri":"untitled:é")";
const std::string kHover =
    Request("textDocument/hover", kDocument + R"(},"position":{"line":1,"character":6}})");

std::string Opening(const std::string& text) {
  return Notification(
      "textDocument/didOpen",
      kDocument + R"(,"languageId":"python","version":1,"text":")" + text + R"("}})");
}

std::string Change(int version, const std::string& changes) {
  return Notification("textDocument/didChange", kDocument + R"(,"version":)" +
                                                    std::to_string(version) +
                                                    R"(},"contentChanges":)" + changes + "}");
}

std::string Splice(size_t row, size_t column, size_t end_row, size_t end_column,
                   const std::string& text) {
  return fmt::format(R"({{"range":{{"start":{{"line":{},"character":{}}},)"
                     R"("end":{{"line":{},"character":{}}}}},"text":"{}"}})",
                     row, column, end_row, end_column, text);
}

class ServerTest : public testing::Test {
 protected:
  std::string Reply(const std::string& bytes) {
    server_.Receive(bytes);
    return std::exchange(output_, {});
  }

  void Start() {
    Reply(Request("initialize") + Opening(R"(@T.prim_func\ndef f(n: T.int32):\n  pass\n)"));
  }

  static testing::AssertionResult Has(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text.substr(0, 500) << "\nlacks " << part;
  }

  /// The server gives `answer`, and then serves as before.
  void ExpectSurvives(const std::string& bytes, const std::string& answer) {
    const std::string replies = Reply(bytes + kHover);
    EXPECT_TRUE(Has(replies, answer)) << bytes.substr(0, 200);
    EXPECT_TRUE(Has(replies, "n: T.int32")) << bytes.substr(0, 200);
  }

  std::string output_;
  Server server_{[this](std::string_view bytes) { output_ += bytes; },
                 {.settings = {.isolated = true}}};
};

TEST_F(ServerTest, KeepsToTheLifeCycle) {
  EXPECT_TRUE(Has(Reply(kHover), "-32002"));
  EXPECT_EQ(Reply(Notification("textDocument/didOpen")), "");
  Start();
  ExpectSurvives(Request("initialize"), "-32600");
  EXPECT_EQ(Reply(Request("shutdown")), Frame(R"({"id":7,"jsonrpc":"2.0","result":null})"));
  EXPECT_TRUE(Has(Reply(kHover), "-32600"));
  EXPECT_FALSE(server_.has_exited());
  EXPECT_EQ(Reply(Notification("exit") + kHover), "");
  EXPECT_TRUE(server_.has_exited() && server_.is_shut_down());
}

TEST_F(ServerTest, TakesBytesCutAnywhere) {
  Start();
  std::string replies;
  for (const char byte : "content-type: a\r\nCONTENT-LENGTH:" + kHover.substr(16))
    replies += Reply({byte});
  EXPECT_EQ(replies, Reply(kHover));
}

TEST_F(ServerTest, FindsTheFrameAfterABadOne) {
  Start();
  for (const char* bytes :
       {"\r\n\r\n", "Length: 2\r\n\r\n{}", "Content-Length: -2\r\n\r\n{}",
        "Content-Length:\r\n\r\n", "Content-Length: 99999999999999999999999\r\n\r\n{}",
        "Content-Length: 1\r\n\r\n{}"})
    ExpectSurvives(bytes, "-32700");
  EXPECT_EQ(Reply(std::string(100000, 'x')), "");
  EXPECT_TRUE(Has(Reply(kHover), "n: T.int32"));
}

TEST_F(ServerTest, RefusesBadMessages) {
  Start();
  for (const char* content : {"", "{", "\"\xFF\"", "1e999"})
    ExpectSurvives(Frame(content), "-32700");
  for (const char* content :
       {"1", "[]", "{}", R"({"id":1,"method":2})", R"({"id":[],"method":"a"})"})
    ExpectSurvives(Frame(content), "-32600");
  ExpectSurvives(Request("$/none"), "-32601");
  EXPECT_EQ(Reply(Notification("$/none") + Frame(R"({"id":1,"result":null})")), "");
  for (const std::string& params : {std::string("3"), kDocument + "}}",
                                    kDocument + R"(},"position":{"line":-1,"character":0}})",
                                    kDocument + R"(},"position":{"line":"1","character":0.5}})"})
    ExpectSurvives(Request("textDocument/hover", params), "-32602");
}

TEST_F(ServerTest, TakesVeryDeepJson) {
  Start();
  const std::string deep = std::string(20000, '[') + std::string(20000, ']');
  ExpectSurvives(Request("textDocument/hover", deep), "-32602");
  ExpectSurvives(Frame(R"({"method":"a","id":)" + deep + "}"), "-32600");
  ExpectSurvives(Notification("$/cancelRequest", R"({"id":)" + deep + "}"), "");
}

TEST_F(ServerTest, GivesUpADocumentWhoseEditIsLost) {
  for (const auto& [changes, reason] : std::vector<std::pair<std::string, std::string>>{
           {R"([{"text":""},{"text":3}])", "`text` must be a string"},
           {"[" + Splice(2, 0, 0, 0, "") + "]", "the range ends before it starts"},
           {R"([{"text":"\ud83d"}])", "-32700"}}) {
    Start();
    EXPECT_TRUE(Has(Reply(kHover), "n: T.int32"));
    const std::string replies = Reply(Change(2, changes));
    EXPECT_TRUE(Has(replies, reason));
    EXPECT_TRUE(Has(replies, "close and reopen untitled:é"));
    EXPECT_TRUE(
        Has(Reply(Request("textDocument/formatting", kDocument + "}}")), R"("result":null)"));
  }
}

TEST_F(ServerTest, PublishesTheSameAfterEditsAsAfterReopening) {
  const std::vector<std::string> pieces{"é", "x", " ", "T.", "(", ")", "A[9] = 0", "#", ""};
  const std::vector<std::string> original{"@T.prim_func", "def f(A: T.Buffer((4,), 'int8')):",
                                          "    A[4] = 0", "    A[0] = T.max(A[1], A[2])",
                                          "@T.prim_func", "def g(B: T.Buffer((4,), 'int8')):",
                                          "    B[0] = 0"};
  Start();
  std::mt19937 random(1);
  std::set<std::string> distinct;
  for (int round = 0; round < 50; ++round) {
    // A character an item, as the protocol counts.
    std::vector<std::vector<std::string>> lines;
    for (const std::string& line : original) {
      lines.emplace_back();
      for (const char character : line) lines.back().emplace_back(1, character);
    }
    const auto whole = [&] {
      std::string text;
      for (const auto& line : lines)
        text = std::accumulate(line.begin(), line.end(), text) + "\\r\\n";
      return Opening(text);
    };
    Reply(whole());
    std::string changes;
    for (int edit = 0; edit < 3; ++edit) {
      const size_t row = 1 + random() % 3;
      std::vector<std::string>& line = lines[row];
      const size_t at = random() % line.size();
      const std::string& piece = pieces[random() % pieces.size()];
      changes += (edit == 0 ? "[" : ",") + Splice(row, at, row, at + 1, piece);
      auto place = line.erase(line.begin() + static_cast<ptrdiff_t>(at));
      for (const char byte : piece) {
        if (!utf8::IsContinuation(byte)) place = line.emplace(place) + 1;
        place[-1] += byte;
      }
    }
    const std::string published = Reply(Change(1, changes + "]"));
    EXPECT_EQ(published, Reply(whole())) << changes;
    distinct.insert(published);
  }
  EXPECT_GT(distinct.size(), 25);
}

TEST_F(ServerTest, ChecksOnlyTheNewestEdit) {
  Start();
  const std::string replies = Reply(Change(2, R"([{"text":"@T.prim_func\ndef f(): a"}])") +
                                    Change(3, R"([{"text":"@T.prim_func\ndef f(): b"}])"));
  EXPECT_EQ(replies.rfind("Content-Length"), 0);
  EXPECT_TRUE(Has(replies, "`b` is not defined"));
  EXPECT_TRUE(Has(replies, R"("version":3)"));
}

TEST_F(ServerTest, AnswersARequestThatIsCancelledWhileItWaits) {
  Start();
  EXPECT_TRUE(Has(Reply(kHover + Notification("$/cancelRequest", R"({"id":7})")), "-32800"));
  ExpectSurvives(Notification("$/cancelRequest", R"({"id":"7"})"), "");
}

}  // namespace
}  // namespace tvmscript::server

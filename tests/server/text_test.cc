#include <gtest/gtest.h>

#include <random>

#include "../../src/server/line_edits.h"
#include "../../src/server/positions.h"
#include "../../src/server/uri.h"
#include "tvmscript/base/strings.h"

namespace tvmscript::server {
namespace {

using enum Encoding;

TEST(Positions, CountTheUnitsOfEachEncoding) {
  const Source source("", "a\r\né€😀x\rb\n");
  const uint32_t x = source.text().find('x');
  for (const auto& [encoding, character] : {std::pair(kUtf8, 9U), {kUtf16, 4}, {kUtf32, 3}}) {
    EXPECT_EQ(PointAt(source, x, encoding).line, 1);
    EXPECT_EQ(PointAt(source, x, encoding).character, character);
    EXPECT_EQ(OffsetOf(source, {1, character}, encoding), x);
    EXPECT_EQ(OffsetOf(source, {2, 0}, encoding), x + 2);
  }
}

TEST(Positions, StayInTheTextAndOutOfCharacters) {
  const Source source("", "\xEF\xBB\xBF😀\r\nb");
  EXPECT_EQ(OffsetOf(source, {0, 0}, kUtf16), 0);
  EXPECT_EQ(OffsetOf(source, {0, 2}, kUtf16), 3);
  EXPECT_EQ(OffsetOf(source, {0, 99}, kUtf16), 7);
  EXPECT_EQ(OffsetOf(source, {99, 0}, kUtf16), 10);
  EXPECT_EQ(PointAt(source, 3, kUtf16).character, 1);
  EXPECT_EQ(PointAt(source, 8, kUtf16).character, 3);
}

TEST(LineEdits, GiveTheNewTextAndKeepTheOtherLines) {
  EXPECT_EQ(LineEdits("a\nb\nc\nd", "a\nx\ny\nc\n"),
            (std::vector<Edit>{{{2, 4}, "x\ny\n"}, {{6, 7}, ""}}));
  std::mt19937 random(1);
  const auto text = [&] {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = "ab\n\r"[random() % 4];
    return bytes;
  };
  for (int round = 0; round < 500; ++round) {
    std::string before = text();
    const std::string after = text();
    const std::vector<Edit> edits = LineEdits(before, after);
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
      before.replace(edit->span.begin, edit->span.end - edit->span.begin, edit->text);
    EXPECT_EQ(before, after);
  }
}

TEST(Uri, EscapesBothWays) {
  EXPECT_EQ(UriOf("/a b/ü%#.py"), "file:///a%20b/%C3%BC%25%23.py");
  EXPECT_EQ(PathOf("file:///a%20b/%c3%BC%25%23.py"), "/a b/ü%#.py");
  EXPECT_EQ(PathOf("file://localhost/a"), "/a");
  EXPECT_EQ(PathOf("file:/a"), "/a");
  for (const char* uri :
       {"untitled:a", "file://host/a", "file:///a%", "file:///%zz", "file:///%00"})
    EXPECT_EQ(PathOf(uri), std::nullopt) << uri;
}

}  // namespace
}  // namespace tvmscript::server

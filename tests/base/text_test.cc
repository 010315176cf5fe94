#include <gtest/gtest.h>

#include <array>

#include "tvmscript/base/source.h"
#include "tvmscript/base/strings.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript {
namespace {

TEST(Source, CountsRowsAtEveryKindOfLineEnd) {
  const Source source("a.py", "a\nbb\r\nc\rd");
  EXPECT_EQ(source.Locate(3), (Position{2, 2}));
  EXPECT_EQ(source.Locate(6), (Position{3, 1}));
  EXPECT_EQ(source.Locate(9), (Position{4, 2}));
  EXPECT_EQ(source.Text(source.Line(2)), "bb");
  EXPECT_EQ(source.Text(source.Line(4)), "d");
  EXPECT_EQ(source.Text(source.Line(5)), "");
}

TEST(Source, CountsColumnsInCodePointsAfterAByteOrderMark) {
  const Source source("a.py", "\xEF\xBB\xBFé变x");
  EXPECT_EQ(source.Locate(0), (Position{1, 1}));
  EXPECT_EQ(source.Locate(8), (Position{1, 3}));
}

TEST(Utf8, DecodesWhatItEncodes) {
  for (const char32_t code_point : {0x0, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF}) {
    std::string text;
    utf8::Append(text, code_point);
    EXPECT_EQ(utf8::Decode(text).code_point, code_point);
    EXPECT_EQ(utf8::Decode(text).bytes, text.size());
  }
}

TEST(Utf8, FindsOverlongSurrogateAndCutCharacters) {
  const std::string valid = std::string(70, 'a') + "é";
  EXPECT_EQ(utf8::FindInvalid(valid), std::string::npos);
  for (const char* bad : {"\x80", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    EXPECT_EQ(utf8::FindInvalid(valid + bad), valid.size());
  }
}

TEST(DidYouMean, NamesTheNearestCandidateIfItIsClose) {
  const std::array<std::string_view, 4> names = {"matmul_2", "matmul", "add", "Buffer"};
  EXPECT_EQ(DidYouMean("matmull", names), "; did you mean `matmul`?");
  EXPECT_EQ(DidYouMean("dad", names, "cls."), "; did you mean `cls.add`?");
  EXPECT_EQ(DidYouMean("BUFFER", names), "; did you mean `Buffer`?");
  EXPECT_EQ(DidYouMean("softmax", names), "");
}

TEST(Strings, ComeApart) {
  EXPECT_EQ(Split(",a,,bc,", ','), (std::vector<std::string_view>{"a", "bc"}));
  EXPECT_EQ(Trim(" \ta b "), "a b");
  EXPECT_EQ(Trim("  "), "");
  EXPECT_EQ(ParseInteger("-010"), -10);
  for (const char* text : {"", "1 ", "0x2", "9223372036854775808"})
    EXPECT_EQ(ParseInteger(text), std::nullopt) << text;
}

TEST(Source, CountsColumnsOnALongLine) {
  std::string text = "é\n";
  for (int i = 0; i < 1000; ++i) text += "aé€";
  const Source source("", text);
  for (uint32_t i = 0; i <= 1000; ++i)
    ASSERT_EQ(source.Locate(3 + 6 * i), (Position{2, 3 * i + 1}));
}

}  // namespace
}  // namespace tvmscript

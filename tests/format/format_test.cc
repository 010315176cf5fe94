#include <cstdlib>
#include <fstream>
#include <random>

#include "format/formatted.h"
#include "tvmscript/base/file.h"

namespace tvmscript::format {
namespace {

constexpr const char* kFixtures = TVMSCRIPT_SOURCE_DIR "/tests/format/fixtures";

std::string Fixture(const std::string& name) {
  return ReadSource(kFixtures + ('/' + name))->text();
}

/// `UPDATE=1 build/format_test` rewrites the snapshots.
void ExpectSnapshot(const std::string& input, const std::string& name,
                    const Options& options = {}) {
  const std::string text = Formatted(Fixture(input), options);
  if (std::getenv("UPDATE") != nullptr) std::ofstream(kFixtures + ('/' + name)) << text;
  EXPECT_EQ(text, Fixture(name));
}

TEST(Format, AgreesWithRuffOnPython) { ExpectSnapshot("python.py", "python.snap"); }
TEST(Format, BreaksLongLinesOfKernels) { ExpectSnapshot("kernels.py", "kernels.snap"); }
TEST(Format, TouchesOnlyTvmsDefinitions) { ExpectSnapshot("hosts.py", "hosts.snap"); }
TEST(Format, LeavesWhatIsTurnedOff) { ExpectSnapshot("regions.py", "regions.snap"); }
TEST(Format, CanTakeOnlyWhatIsTurnedOff) {
  ExpectSnapshot("regions.py", "regions.only.snap", {.only_fmt_off = true});
}

TEST(Format, KeepsLineEndsAndTheByteOrderMark) {
  for (const std::string line_end : {"\r\n", "\r"}) {
    const auto saved = [&](const std::string& text) {
      std::string bytes = "\xEF\xBB\xBF";
      for (const char c : text) bytes += c == '\n' ? line_end : std::string(1, c);
      return bytes;
    };
    for (const std::string name : {"python", "kernels", "regions"})
      EXPECT_EQ(Formatted(saved(Fixture(name + ".py"))), saved(Fixture(name + ".snap"))) << name;
  }
}

TEST(Format, CountsColumnsNotBytes) {
  const std::string head = "@T.macro\ndef f():\n    g(";
  EXPECT_EQ(Formatted(head + "éééé)", {11}), head + "éééé)");
  EXPECT_EQ(Formatted(head + "变量变)", {11}), head + "\n        变量变\n    )");
}

TEST(Format, KeepsTheValueOfEachString) {
  const std::string head = "@T.macro\ndef f():\n    x = ";
  for (const char* text : {R"("\1" "2")", R"(r'\'"')", R"('''"''')", R"(f'{a["k"]}')",
                           R"(f"{ {1}}")", R"(f"{a = }")", R"(b"\U00AB")", R"("\\x0A")"})
    EXPECT_EQ(Formatted(head + text), head + text);
}

TEST(Format, FindsAPlaceForAnyCommentAtAnyWidth) {
  std::mt19937 random(1);
  for (const char* name : {"python.py", "kernels.py"}) {
    const std::string text = Fixture(name);
    for (int round = 0; round < 40 && !HasFailure(); ++round) {
      // What does not parse was inserted into a string or a comment.
      std::string changed = text;
      for (int attempt = 0; attempt < 12; ++attempt) {
        const size_t at = changed.find_first_of("([{,+=", random() % changed.size());
        if (at == std::string::npos) continue;
        const Source source(
            "", std::string(changed).insert(at + 1, random() % 2 ? " # c\n" : "\n# o\n"));
        if (syntax::Parse(source).diagnostics().empty()) changed = source.text();
      }
      Formatted(changed, {static_cast<uint32_t>(10 + random() % 90)});
    }
  }
}

std::string Fault(const std::string& before, const std::string& after) {
  const Source old("", before);
  const Source now("", after);
  return FindFault(syntax::Parse(old), syntax::Parse(now));
}

TEST(FindFault, NamesTheLineOfWhatChanged) {
  EXPECT_EQ(Fault("' a '\nx=(1,'b')#c", "'a'\nx = 1, \"b\"  # c"), "");
  for (const char* other : {"y = 1 + 'a'", "x = 2 + 'a'", "x = 1 - 'a'", "x = 1 + ' a'", "x = 1"})
    EXPECT_EQ(Fault("\nx = 1 + 'a'", other), "would change the code on line 2") << other;
  EXPECT_EQ(Fault("x\n# c", "x"), "would change the comment on line 2");
  EXPECT_EQ(Fault("x # c", "x # d"), "would change the comment on line 1");
  EXPECT_EQ(Fault("x", "x # c"), "would add a comment");
}

}  // namespace
}  // namespace tvmscript::format

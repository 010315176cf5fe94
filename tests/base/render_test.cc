#include "tvmscript/base/render.h"

#include <gtest/gtest.h>

#include "tvmscript/base/source.h"

namespace tvmscript {
namespace {

/// A diagnostic on the first `marked` in `source`.
Diagnostic On(const Source& source, std::string_view marked, std::string message = "oops") {
  const auto begin = static_cast<uint32_t>(source.text().find(marked));
  return Diagnostic::At(codes::kUndefinedName, source,
                        {begin, begin + static_cast<uint32_t>(marked.size())}, std::move(message));
}

TEST(RenderText, MarksTheRangeAndTheRelatedPlace) {
  const Source source("a.py", "def f(\n  x):\n\t变 = bad + 1\n");
  Diagnostic diagnostic = On(source, "bad");
  diagnostic.related.push_back({&source, On(source, "f(\n  x)").span, "in here"});
  EXPECT_EQ(RenderText({diagnostic}, false),
            "a.py:3:6: error[undefined-name] oops\n"
            "  |\n"
            "3 |     变 = bad + 1\n"
            "  |          ^^^\n"
            "a.py:1:5: note: in here\n"
            "  |\n"
            "1 | def f(\n"
            "  |     --\n\n");
}

TEST(RenderText, ShowsAWindowOfALongLine) {
  const Source source("a.py", std::string(500, 'a') + "bad" + std::string(500, 'z'));
  EXPECT_EQ(RenderText({On(source, "bad")}, false),
            "a.py:1:501: error[undefined-name] oops\n  |\n1 | ..." + std::string(40, 'a') + "bad" +
                std::string(77, 'z') + "...\n  | " + std::string(43, ' ') + "^^^\n\n");
}

TEST(RenderText, ReplacesControlCharactersAndInvalidBytes) {
  const Source source("\x1b.py", "\x1b[2J\xFF\xC2\x9B bad");
  EXPECT_EQ(RenderText({On(source, "bad", "a\nb")}, false),
            "�.py:1:8: error[undefined-name] a�b\n  |\n1 | �[2J�� bad\n  |        ^^^\n\n");
}

TEST(RenderText, NeedsNoPlace) {
  const Source source("a.py", "a");
  Diagnostic diagnostic = Diagnostic::At(codes::kNoDefinition, source, {}, "oops");
  EXPECT_EQ(RenderText({diagnostic}, false), "a.py: error[no-definition] oops\n\n");
  diagnostic.source = nullptr;
  EXPECT_EQ(RenderText({diagnostic}, true), "\x1b[1;31merror[no-definition]\x1b[0m oops\n\n");
}

TEST(RenderJson, WritesOneRecordForEachDiagnostic) {
  const Source source("a.py", "\né = bad");
  EXPECT_EQ(RenderJson({}), "[]\n");
  EXPECT_EQ(RenderJson({On(source, "bad", "\"\xFF")}), R"([
  {
    "code": "undefined-name",
    "severity": "error",
    "message": "\"�",
    "filename": "a.py",
    "location": {
      "row": 2,
      "column": 5
    },
    "end_location": {
      "row": 2,
      "column": 8
    },
    "fix": null,
    "related": []
  }
]
)");
}

}  // namespace
}  // namespace tvmscript

#include "tvmscript/workspace/check.h"

#include "tvmscript/base/render.h"
#include "workspace/folder_test.h"

namespace tvmscript::workspace {
namespace {

using CheckFilesTest = FolderTest;

TEST_F(CheckFilesTest, TakesAnEditorsTextInPlaceOfItsFile) {
  Write("a.py", "@T.prim_func\ndef f():\n    T.evaluate(saved)\n");
  const CheckResult result =
      CheckFiles({.paths = {root_, "-"},
                  .stdin_filename = root_ / "a.py",
                  .stdin_text = "@T.prim_func\ndef f():\n    T.evaluate(typed)\n"});
  ASSERT_EQ(result.findings.size(), 1) << RenderText(result.findings, false);
  EXPECT_EQ(result.findings[0].source->Text(result.findings[0].span), "typed");
}

TEST(Statistics, NameWhatWasSkipped) {
  Statistics statistics{.files = 2};
  statistics.Add(lint::Coverage{"f", {}, lint::Depth::kFully, "", 1000, 1000});
  EXPECT_EQ(Summary(statistics), "Checked 1 definition in 2 files: all clean.\n");
  statistics.Add(lint::Coverage{"g", {}, lint::Depth::kNotAtAll, "why", 1, 0});
  statistics.Add(lint::Coverage{"h", {}, lint::Depth::kPartly, "because", 2000, 2000});
  EXPECT_EQ(Summary(statistics),
            "Checked 2 definitions in 2 files: nothing found; 1 definition checked only in part; "
            "1 definition not checked.\n");
  EXPECT_EQ(StatisticsText(statistics), R"(Definitions checked
      1  fully
      1  partly
             1  because
      1  not at all
             1  why
Statements evaluated
   3000  of 3001 (99.9%)
)");
}

}  // namespace
}  // namespace tvmscript::workspace

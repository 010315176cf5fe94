#include <gtest/gtest.h>

#include <array>

#include "../../src/migrate/draft.h"
#include "tvmscript/base/error.h"

namespace tvmscript::migrate {
namespace {

TEST(Planning, RefusesWhatAStepThatThrowsMayHaveMissed) {
  const Step failing{"failing", dialect::Version::k24, "", [](Subject& subject) {
                       subject.Insert(0, {"# half done\n"});
                       throw Error(codes::kTypeMismatch, "no such type");
                     }};
  const Source source("a.py",
                      "from tvm.script import tir as T\n@T.prim_func\ndef f():\n    pass\n");
  const syntax::Tree tree = syntax::Parse(source);
  const Options options;
  Draft draft(tree, options);
  PlanChanges(draft, std::array{&failing, FindStep("s-tir")});
  EXPECT_TRUE(draft.Edits().empty());
  const Diagnostics found = draft.TakeDiagnostics([](const Step&) { return true; });
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(source.Text(found[1].span), "f");
  EXPECT_EQ(found[1].message,
            "the step `failing` fails on this file: no such type; migrate this by hand");
}

}  // namespace
}  // namespace tvmscript::migrate

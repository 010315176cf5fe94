#include "tvmscript/workspace/transform.h"

#include <gtest/gtest.h>

#include "tvmscript/format/format.h"

namespace tvmscript::workspace {
namespace {

Transformed WithEdits(const std::vector<Edit>& edits) {
  const Source source("a.py", "x = 1  # c\n");
  const Transformation transformation{.plan = [&](const syntax::Tree& tree,
                                                  const Settings& /*settings*/) {
    return Plan{
        .edits = edits,
        .find_fault = std::bind_front(&format::Fingerprint::FindFault, format::Fingerprint(tree))};
  }};
  return TransformSource(source, transformation, {});
}

void ExpectRefusal(const std::vector<Edit>& edits, const std::string& fault) {
  const Transformed outcome = WithEdits(edits);
  EXPECT_FALSE(outcome.text.has_value());
  EXPECT_EQ(outcome.failure,
            "`a.py` was left alone, since our edits " + fault + "; please report this");
}

TEST(TransformSource, MakesSoundEdits) {
  EXPECT_EQ(WithEdits({{{1, 4}, "="}}).text.value_or(""), "x=1  # c\n");
}

TEST(TransformSource, RefusesFaultyEdits) {
  ExpectRefusal({{{0, 3}, "x="}, {{2, 5}, "=1"}}, "overlap");
  ExpectRefusal({{{4, 5}, "("}}, "would break its syntax");
  ExpectRefusal({{{4, 5}, "2"}}, "would change the code on line 1");
  ExpectRefusal({{{5, 10}, ""}}, "would change the comment on line 1");
}

}  // namespace
}  // namespace tvmscript::workspace

#include <gtest/gtest.h>

#include "support.h"

namespace tvmscript::migrate {
namespace {

TEST(Migrate, RenamesBlocks) {
  const std::string head = "@T.prim_func\ndef f():\n    with T.";
  const std::string tail = "block('b'):  # T.block\n        T.evaluate(0)\n";
  EXPECT_EQ(MigrateText(head + tail, {.to = dialect::Version::k24}).text, head + "s" + tail);
}

}  // namespace
}  // namespace tvmscript::migrate

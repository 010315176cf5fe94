// Runs the inputs that once broke a fuzzer's target.

#include <gtest/gtest.h>

#include <filesystem>

#include "invariants/fuzz_targets.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/stack.h"

namespace tvmscript::fuzz {
namespace {

TEST(Finds, BreakNoTarget) {
  size_t finds = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(TVMSCRIPT_SOURCE_DIR "/tests/fuzz/finds")) {
    ++finds;
    const std::string input = ReadSource(entry.path())->text();
    for (const Target& target : Targets()) {
      RunOnLargeStack([&] {
        SCOPED_TRACE(entry.path().filename().string() + " in " + std::string(target.name));
        target.run(input);
      });
    }
  }
  EXPECT_GT(finds, 0);
}

}  // namespace
}  // namespace tvmscript::fuzz

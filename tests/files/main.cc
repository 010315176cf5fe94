// Makes one test of each script. README.md has the usage.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "files/fixture.h"
#include "tvmscript/base/stack.h"

namespace tvmscript::files {
namespace {

namespace fs = std::filesystem;
using Check = std::function<void(const fs::path&)>;

class FileTest : public testing::Test {
 public:
  FileTest(fs::path path, Check check) : path_(std::move(path)), check_(std::move(check)) {}
  void TestBody() override {
    RunOnLargeStack([this] { check_(path_); });
  }

 private:
  fs::path path_;
  Check check_;
};

/// False if `folder` holds no script.
bool Register(const fs::path& folder, const Check& check) {
  std::vector<fs::path> paths;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() == ".py") paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    testing::RegisterTest(path.parent_path().filename().c_str(), path.stem().c_str(), nullptr,
                          nullptr, path.c_str(), 1, [=] { return new FileTest(path, check); });
  }
  return !paths.empty();
}

bool RegisterAll(const std::vector<std::string_view>& arguments) {
  if (arguments.size() == 2 && arguments[0] == "--generated") {
    return Register(arguments[1], RunGenerated);
  }
  const bool update = arguments.size() == 1 && arguments[0] == "--update";
  if (!update && !arguments.empty()) return false;
  return Register(TVMSCRIPT_SOURCE_DIR "/tests/files/fixtures",
                  [update](const fs::path& path) { RunFixture(path, update); });
}

}  // namespace
}  // namespace tvmscript::files

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (!tvmscript::files::RegisterAll({argv + 1, argv + argc})) {
    std::fputs("usage: files_test [--update | --generated FOLDER_OF_SCRIPTS]\n", stderr);
    return 2;
  }
  return RUN_ALL_TESTS();
}

#include "tvmscript/workspace/project.h"

#include <gtest/gtest.h>

#include <thread>

#include "eval/python_script.h"
#include "workspace/folder_test.h"

namespace tvmscript::workspace {
namespace {

namespace fs = std::filesystem;

class ProjectTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    Write("app/pyproject.toml", "");
    Write("app/pkg/__init__.py", "from . import sizes\nfrom .sizes import *\n");
    Write("app/pkg/sizes.py", "N = 4\ndef twice(x): return 2 * x\n");
    Write("app/pkg/ops/__init__.py", "");
    Write("outside.py", "N = 9\n");
  }

  std::string Seen(const std::string& imports, const std::string& expression,
                   const std::string& name = "app/pkg/ops/kernel.py") {
    return eval::Seen(imports + eval::Probe(expression), {.host = &project_}, root_ / name);
  }

  Project project_;
};

TEST_F(ProjectTest, FollowsEveryKindOfImport) {
  EXPECT_EQ(Seen("from ..sizes import N, twice", "twice(N)"), "8");
  EXPECT_EQ(Seen("from .. import sizes", "sizes.N"), "4");
  EXPECT_EQ(Seen("import pkg.sizes", "(pkg.sizes.N, pkg.N)"), "(4, 4)");
  EXPECT_EQ(Seen("import pkg.sizes as s", "s.N"), "4");
  EXPECT_EQ(Seen("from pkg import *", "N"), "4");
  EXPECT_EQ(Seen("from pkg.sizes import N", "N", "app/main.py"), "4");
}

TEST_F(ProjectTest, ReportsAMissingNameOnlyWhereThatIsCertain) {
  Write("app/pkg/dynamic.py", "def __getattr__(name): return 1\n");
  EXPECT_EQ(Seen("from pkg.sizes import twise", "twise"),
            "error: the module `pkg.sizes` has no `twise`; did you mean `twice`?");
  EXPECT_EQ(Seen("from pkg import sizes", "sizes.twise"),
            "error: the module `.sizes` has no `twise`; did you mean `twice`?");
  EXPECT_EQ(Seen("from pkg.dynamic import M", "M"), "unknown M");
  EXPECT_EQ(Seen("from pkg import native", "native"), "unknown native");
  EXPECT_EQ(Seen("try: from pkg.sizes import M\nexcept ImportError: M = 1", "M"), "unknown M");
}

TEST_F(ProjectTest, ReadsNothingOutsideTheProject) {
  fs::create_symlink(root_ / "outside.py", root_ / "app/pkg/link.py");
  EXPECT_EQ(Seen("from ....outside import N", "N"), "unknown N");
  EXPECT_EQ(Seen("from ..link import N", "N"), "unknown N");
}

TEST_F(ProjectTest, AnInstalledPackageSeesOnlyItself) {
  Write("app/site-packages/one/__init__.py", "N = 1\n");
  Write("app/site-packages/other/__init__.py", "N = 2\n");
  EXPECT_EQ(Seen("from one import N", "N", "app/site-packages/one/k.py"), "1");
  EXPECT_EQ(Seen("from other import N", "N", "app/site-packages/one/k.py"), "unknown N");
}

TEST_F(ProjectTest, ImportsInACycleAreUnknown) {
  Write("app/a.py", "from b import N\nfrom b import *\n");
  Write("app/b.py", "from a import N\nfrom a import *\n");
  EXPECT_EQ(Seen("from a import N, M", "(N, M)"), "unknown N M");
}

TEST_F(ProjectTest, ThreadsShareOneTree) {
  const Source from(root_ / "app/main.py", "");
  const syntax::Tree* other = nullptr;
  std::thread thread([&] { other = project_.Import(from, "pkg.sizes", 0); });
  const syntax::Tree* own = project_.Import(from, "pkg.sizes", 0);
  thread.join();
  EXPECT_NE(own, nullptr);
  EXPECT_EQ(own, other);
}

}  // namespace
}  // namespace tvmscript::workspace

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <vector>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/base/pages.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/base/stack.h"

namespace tvmscript {
namespace {

/// The code and message of the `Error` that `work` throws.
std::string Failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.code().name(), error.what());
  }
  return "";
}

class ReadSourceTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }
  std::string path_ = fmt::format("{}größe-{}.py", testing::TempDir(), getpid());
};

TEST_F(ReadSourceTest, KeepsTheBytes) {
  const std::string bytes("a\r\n\0\xFF", 5);
  std::ofstream(path_) << bytes;
  EXPECT_EQ(ReadSource(path_)->text(), bytes);
  EXPECT_EQ(ReadSource(path_)->name(), path_);
}

TEST_F(ReadSourceTest, SaysWhyItCannot) {
  EXPECT_EQ(Failure([this] { ReadSource(path_); }),
            "unreadable-file: cannot read `" + path_ + "`: No such file or directory");
  EXPECT_EQ(Failure([] { ReadSource("."); }), "unreadable-file: cannot read `.`: Is a directory");
}

TEST_F(ReadSourceTest, RefusesAFileAboveTheLimit) {
  std::ofstream(path_).close();
  std::filesystem::resize_file(path_, limits::kFileBytes + 1);
  EXPECT_EQ(Failure([this] { ReadSource(path_); }),
            "limit-exceeded: `" + path_ + "` is larger than the limit of 256 MiB");
}

size_t Recurse(size_t depth) {
  std::array<volatile char, 4096> frame{};
  return depth == 0 ? 0 : Recurse(depth - 1) + 1 + frame[depth % frame.size()];
}

TEST(RunOnLargeStack, HoldsMoreThanAUsualStack) {
  size_t depth = 0;
  RunOnLargeStack([&] { depth = Recurse(8000); });
  EXPECT_EQ(depth, 8000);
}

TEST(RunOnLargeStack, PassesAnExceptionOn) {
  EXPECT_EQ(Failure([] { RunOnLargeStack([] { Fail(codes::kUnsupported, "no {}", 1); }); }),
            "unsupported: no 1");
}

TEST(ForEachInParallel, VisitsEachIndexOnce) {
  std::vector<std::atomic<int>> visits(1000);
  ForEachInParallel(visits.size(), 4, [&](size_t index) { ++visits[index]; });
  for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
}

TEST(ForEachInParallel, PassesAnExceptionOn) {
  const auto work = [](size_t index) {
    if (index % 7 == 6) throw std::range_error("");
  };
  EXPECT_THROW(ForEachInParallel(100, 4, work), std::range_error);
}

TEST(ThreadsFor, IsOneForLittleText) {
  EXPECT_EQ(ThreadsFor(100'000, 64), 1);
  EXPECT_EQ(ThreadsFor(100'000'000, 1), 1);
}

TEST(PreferHugePages, ReturnsTheEndOfTheBlock) {
  std::vector<char> block(2 * kHugePageBytes);
  const std::span<char> rest = PreferHugePages(block);
  EXPECT_GE(rest.size(), kHugePageBytes);
  EXPECT_EQ(&rest.back(), &block.back());
  EXPECT_EQ(PreferHugePages({block.data(), 100}).size(), 100);
}

}  // namespace
}  // namespace tvmscript

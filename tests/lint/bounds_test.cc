// Compares `out-of-bounds` with running the loops.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <random>

#include "tvmscript/lint/check.h"

namespace tvmscript::lint {
namespace {

/// `i`, `j` and `n`.
using Point = std::array<int64_t, 3>;

struct Term {
  std::string text;
  std::function<int64_t(const Point&)> value;
};

int64_t FloorDiv(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

class Generator {
 public:
  Generator(unsigned seed, bool is_symbolic) : random_(seed), variables_(is_symbolic ? 3 : 2) {}

  int64_t Between(int64_t min, int64_t max) {
    return min + static_cast<int64_t>(random_() % static_cast<uint64_t>(max - min + 1));
  }

  Term Integer(int depth) {
    if (depth == 0) {
      const auto index = static_cast<size_t>(Between(0, variables_ - 1));
      return {std::string(1, "ijn"[index]), [=](const Point& p) { return p[index]; }};
    }
    const Term a = Integer(depth - 1);
    const Term b = Integer(static_cast<int>(Between(0, depth - 1)));
    const int64_t c = Between(2, 5);
    const auto made = [&](fmt::string_view text, int64_t (*apply)(int64_t, int64_t, int64_t)) {
      return Term{fmt::vformat(text, fmt::make_format_args(a.text, b.text, c)),
                  [=](const Point& p) { return apply(a.value(p), b.value(p), c); }};
    };
    using I = int64_t;
    const std::array choices{
        made("({0} + {1})", [](I x, I y, I) { return x + y; }),
        made("({0} - {1})", [](I x, I y, I) { return x - y; }),
        made("({0} * {1})", [](I x, I y, I) { return x * y; }),
        made("({0} * {2} + {1})", [](I x, I y, I k) { return x * k + y; }),
        made("({0} - {2})", [](I x, I, I k) { return x - k; }),
        made("({0} // {2})", [](I x, I, I k) { return FloorDiv(x, k); }),
        made("({0} % {2})", [](I x, I, I k) { return x - FloorDiv(x, k) * k; }),
        made("T.min({0}, {1})", [](I x, I y, I) { return std::min(x, y); }),
        made("T.Select({0} == {2}, {1}, {0})", [](I x, I y, I k) { return x == k ? y : x; }),
    };
    return choices[random_() % choices.size()];
  }

  Term Condition() {
    const Term a = Integer(1);
    const Term b = Integer(1);
    const int64_t c = Between(0, 8);
    if (Between(0, 1) == 0) {
      return {fmt::format("{} < {} or {} != {}", a.text, c, b.text, c),
              [=](const Point& p) { return a.value(p) < c || b.value(p) != c; }};
    }
    return {fmt::format("{} <= {} and not {} > {}", a.text, b.text, b.text, c),
            [=](const Point& p) { return a.value(p) <= b.value(p) && b.value(p) <= c; }};
  }

 private:
  std::mt19937 random_;
  int64_t variables_;
};

struct Program {
  explicit Program(unsigned seed, bool is_symbolic) : is_symbolic(is_symbolic) {
    Generator generator(seed, is_symbolic);
    outer = generator.Between(1, 6);
    size = generator.Between(1, 12);
    guard = generator.Condition();
    index = generator.Integer(2);
  }

  [[nodiscard]] bool IsReported() const {
    const Source source("random.py", Text());
    const syntax::Tree tree = syntax::Parse(source);
    const Diagnostics found = Check(tree).diagnostics;
    EXPECT_FALSE(HasErrors(found)) << Text();
    return !found.empty();
  }

  [[nodiscard]] std::string Text() const {
    return fmt::format(
        "@T.prim_func\ndef f(a: T.handle, n: T.int32):\n"
        "    A = T.match_buffer(a, ({},), 'int32')\n"
        "    for i in range({}):\n        for j in range(i + 2):\n"
        "            if {}:\n                A[{}] = 0\n",
        is_symbolic ? "n" : std::to_string(size), is_symbolic ? "n" : std::to_string(outer),
        guard.text, index.text);
  }

  /// Nothing if the access is never reached.
  [[nodiscard]] std::optional<bool> Overruns(int64_t n) const {
    std::optional<bool> overruns;
    for (int64_t i = 0; i < (is_symbolic ? n : outer); ++i) {
      for (int64_t j = 0; j < i + 2; ++j) {
        if (guard.value({i, j, n}) == 0) continue;
        const int64_t at = index.value({i, j, n});
        overruns = overruns.value_or(false) || at < 0 || at >= (is_symbolic ? n : size);
      }
    }
    return overruns;
  }

  bool is_symbolic;
  int64_t outer;
  int64_t size;
  Term guard;
  Term index;
};

constexpr unsigned kPrograms = 400;

TEST(OutOfBounds, IsExactWithConstantSizes) {
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    const Program program(seed, /*is_symbolic=*/false);
    EXPECT_EQ(program.IsReported(), program.Overruns(0).value_or(false)) << program.Text();
  }
}

TEST(OutOfBounds, HoldsForEverySymbolicSize) {
  int reported = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    const Program program(seed, /*is_symbolic=*/true);
    if (!program.IsReported()) continue;
    ++reported;
    for (int64_t n = 2; n <= 24; ++n) EXPECT_NE(program.Overruns(n), false) << n << program.Text();
  }
  EXPECT_GT(reported, kPrograms / 10);
}

}  // namespace
}  // namespace tvmscript::lint

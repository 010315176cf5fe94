#include "tvmscript/base/align.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace tvmscript {
namespace {

using Keys = std::span<const uint64_t>;

/// After this many changes the search keeps its best path and starts afresh from there. That
/// bounds its time and memory, and at worst makes the script longer than it need be.
constexpr int kMostChanges = 256;

/// Myers's greedy search. A path with `d` changes, `k` of them insertions, has used `x` old items
/// and `x + 2k - d` new ones.
class Search {
 public:
  Search(Keys before, Keys after) : before_(before), after_(after) {}

  /// A mark for each item of the best path: ` `, `-` or `+`.
  std::string Marks() {
    int best = Extend();
    while (Progress(best) < before_.size() + after_.size() && Changes() < kMostChanges)
      best = Extend();
    std::string marks;
    for (int d = Changes(), k = best; d >= 0; --d) {
      const Step& step = steps_[d][k];
      marks.append(step.kept, ' ');
      if (d > 0) marks += step.inserts ? '+' : '-';
      k -= step.inserts ? 1 : 0;
    }
    std::ranges::reverse(marks);
    return marks;
  }

 private:
  /// One change, and the equal items after it.
  struct Step {
    bool is_possible = false;
    bool inserts = false;
    size_t kept = 0;
    size_t x = 0;
    size_t y = 0;
  };

  [[nodiscard]] int Changes() const { return static_cast<int>(steps_.size()) - 1; }
  [[nodiscard]] size_t Progress(int k) const { return steps_.back()[k].x + steps_.back()[k].y; }

  [[nodiscard]] Step Change(int d, int k) const {
    if (d == 0) return {true};
    const Step left = k < d ? steps_[d - 1][k] : Step{};
    const Step above = k > 0 ? steps_[d - 1][k - 1] : Step{};
    const bool can_delete = left.is_possible && left.x < before_.size();
    const bool can_insert = above.is_possible && above.y < after_.size();
    if (can_insert && (!can_delete || above.x > left.x))
      return {true, true, 0, above.x, above.y + 1};
    return can_delete ? Step{true, false, 0, left.x + 1, left.y} : Step{};
  }

  /// Allows one more change. Returns the `k` that gets furthest.
  int Extend() {
    const int d = Changes() + 1;
    steps_.emplace_back();
    int best = 0;
    for (int k = 0; k <= d; ++k) {
      Step& step = steps_.back().emplace_back(Change(d, k));
      for (; step.is_possible && step.x < before_.size() && step.y < after_.size() &&
             before_[step.x] == after_[step.y];
           ++step.x, ++step.y)
        ++step.kept;
      // Of equals, the one that deletes about as much as it inserts.
      if (Progress(k) > Progress(best) || (Progress(k) == Progress(best) && 2 * k <= d)) best = k;
    }
    return best;
  }

  Keys before_;
  Keys after_;
  std::vector<std::vector<Step>> steps_;
};

}  // namespace

std::string Align(Keys before, Keys after) {
  std::string marks;
  while (!before.empty() && !after.empty()) {
    const std::string more = Search(before, after).Marks();
    before = before.subspan(more.size() - std::ranges::count(more, '+'));
    after = after.subspan(more.size() - std::ranges::count(more, '-'));
    marks += more;
  }
  return marks.append(before.size(), '-').append(after.size(), '+');
}

std::string AlignLines(std::span<const std::string_view> before,
                       std::span<const std::string_view> after) {
  std::unordered_map<std::string_view, uint64_t> numbers;
  const auto numbered = [&](std::span<const std::string_view> lines) {
    std::vector<uint64_t> keys;
    keys.reserve(lines.size());
    for (const std::string_view line : lines)
      keys.push_back(numbers.try_emplace(line, numbers.size()).first->second);
    return keys;
  };
  return Align(numbered(before), numbered(after));
}

}  // namespace tvmscript

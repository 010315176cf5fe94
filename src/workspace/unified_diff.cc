#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

#include "tvmscript/workspace/rewrite.h"

namespace tvmscript::workspace {
namespace {

using Lines = std::span<const std::string_view>;

constexpr size_t kContext = 3;
/// After this many changed lines the search keeps its best path and starts afresh from there. That
/// bounds its time and memory, and at worst makes the diff longer than it need be.
constexpr int kMostChanges = 256;

/// Only "\n" ends a line for `patch`. Each keeps its end.
std::vector<std::string_view> Split(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// Myers's greedy search. A path with `d` changes, `k` of them insertions, has used `x` old lines
/// and `x + 2k - d` new ones.
class Search {
 public:
  Search(Lines before, Lines after) : before_(before), after_(after) {}

  /// A mark for each line of the best path: ` `, `-` or `+`.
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
  /// One change, and the equal lines after it.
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

  Lines before_;
  Lines after_;
  std::vector<std::vector<Step>> steps_;
};

size_t OldLines(std::string_view marks) { return marks.size() - std::ranges::count(marks, '+'); }
size_t NewLines(std::string_view marks) { return marks.size() - std::ranges::count(marks, '-'); }

std::string Align(Lines before, Lines after) {
  std::string marks;
  while (!before.empty() || !after.empty()) {
    const std::string more = Search(before, after).Marks();
    before = before.subspan(OldLines(more));
    after = after.subspan(NewLines(more));
    marks += more;
  }
  return marks;
}

/// The name as git writes it: in quotes if it needs escapes, and with a tab if it has a space.
std::string Header(std::string_view side, std::string_view name) {
  const std::string path =
      std::string(side) + std::filesystem::path(name).lexically_normal().relative_path().string();
  std::string escaped;
  for (const unsigned char c : path) {
    const bool is_special = c < ' ' || c == 0x7F || c == '"' || c == '\\';
    escaped += is_special ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  if (escaped != path) return fmt::format("\"{}\"", escaped);
  return path.find(' ') == std::string::npos ? path : path + '\t';
}

/// The end of the hunk whose first change is at `change`.
size_t HunkEnd(std::string_view marks, size_t change) {
  while (true) {
    const size_t equal = std::min(marks.find(' ', change), marks.size());
    change = marks.find_first_not_of(' ', equal);
    if (change == std::string_view::npos || change - equal > 2 * kContext)
      return std::min(equal + kContext, marks.size());
  }
}

/// An empty range is named by the line before it.
std::string Range(size_t skipped, size_t count) {
  return fmt::format("{},{}", skipped + (count > 0 ? 1 : 0), count);
}

}  // namespace

std::string UnifiedDiff(std::string_view name, std::string_view before, std::string_view after) {
  if (before == after) return "";
  const std::vector<std::string_view> old_lines = Split(before);
  const std::vector<std::string_view> new_lines = Split(after);
  const std::string all_marks = Align(old_lines, new_lines);

  std::string diff = fmt::format("--- {}\n+++ {}\n", Header("a/", name), Header("b/", name));
  std::string_view marks = all_marks;
  size_t x = 0;
  size_t y = 0;
  for (size_t change = 0; (change = marks.find_first_not_of(' ')) != std::string_view::npos;) {
    const size_t begin = change - std::min(change, kContext);
    const std::string_view hunk = marks.substr(begin, HunkEnd(marks, change) - begin);
    marks.remove_prefix(begin + hunk.size());
    x += begin;
    y += begin;
    diff += fmt::format("@@ -{} +{} @@\n", Range(x, OldLines(hunk)), Range(y, NewLines(hunk)));
    for (const char mark : hunk) {
      diff += mark;
      diff += mark == '+' ? new_lines[y] : old_lines[x];
      if (!diff.ends_with('\n')) diff += "\n\\ No newline at end of file\n";
      x += mark == '+' ? 0 : 1;
      y += mark == '-' ? 0 : 1;
    }
  }
  return diff;
}

}  // namespace tvmscript::workspace

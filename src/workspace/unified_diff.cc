#include "tvmscript/workspace/unified_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "tvmscript/base/align.h"
#include "tvmscript/base/shown.h"

namespace tvmscript::workspace {
namespace {

constexpr size_t kContext = 3;

/// Only "\n" ends a line for `patch`. Each keeps its end.
std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

size_t OldLines(std::string_view marks) { return marks.size() - std::ranges::count(marks, '+'); }
size_t NewLines(std::string_view marks) { return marks.size() - std::ranges::count(marks, '-'); }

/// The name as git writes it: in quotes if it needs escapes, and with a tab if it has a space.
std::string Header(std::string_view side, std::string_view name) {
  const std::string path =
      std::string(side) + std::filesystem::path(name).lexically_normal().relative_path().string();
  if (std::string quoted = QuotedPath(path); quoted != path) return quoted;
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
  return fmt::format("--- {}\n+++ {}\n", Header("a/", name), Header("b/", name)) +
         Hunks(before, after, [](char, size_t) { return true; });
}

std::string Hunks(std::string_view before, std::string_view after,
                  FunctionRef<bool(char mark, size_t offset)> matters) {
  const std::vector<std::string_view> old_lines = SplitLines(before);
  const std::vector<std::string_view> new_lines = SplitLines(after);
  const std::string all_marks = AlignLines(old_lines, new_lines);

  std::string diff;
  std::string_view marks = all_marks;
  size_t x = 0;
  size_t y = 0;
  for (size_t change = 0; (change = marks.find_first_not_of(' ')) != std::string_view::npos;) {
    const size_t begin = change - std::min(change, kContext);
    const std::string_view hunk = marks.substr(begin, HunkEnd(marks, change) - begin);
    marks.remove_prefix(begin + hunk.size());
    x += begin;
    y += begin;
    const size_t start = diff.size();
    bool is_wanted = false;
    diff += fmt::format("@@ -{} +{} @@\n", Range(x, OldLines(hunk)), Range(y, NewLines(hunk)));
    for (const char mark : hunk) {
      diff += mark;
      const std::string_view line = mark == '+' ? new_lines[y] : old_lines[x];
      diff += line;
      if (mark != ' ' && !is_wanted)
        is_wanted = matters(mark, line.data() - (mark == '+' ? after : before).data());
      if (!diff.ends_with('\n')) diff += "\n\\ No newline at end of file\n";
      x += mark == '+' ? 0 : 1;
      y += mark == '-' ? 0 : 1;
    }
    if (!is_wanted) diff.resize(start);
  }
  return diff;
}

}  // namespace tvmscript::workspace

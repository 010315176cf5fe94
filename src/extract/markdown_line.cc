#include "extract/markdown_line.h"

#include <algorithm>

#include "extract/lines.h"

namespace tvmscript::extract {
namespace {

constexpr size_t kTabStop = 4;

size_t ColumnAfter(char blank, size_t column) {
  return blank == '\t' ? column + kTabStop - column % kTabStop : column + 1;
}

size_t RunOf(char mark, std::string_view text) {
  return Leading(text, [mark](char c) { return c == mark; });
}

bool EndsWord(std::string_view text, size_t at) {
  return at == text.size() || text[at] == ' ' || text[at] == '\t';
}

bool IsRule(std::string_view text) {
  return !text.empty() && Has("-*_", text.substr(0, 1)) &&
         std::ranges::all_of(text, [&](char c) { return c == text[0] || c == ' ' || c == '\t'; }) &&
         std::ranges::count(text, text[0]) >= 3;
}

}  // namespace

std::string_view MarkdownLine::text() const { return Unindented(rest()); }

size_t MarkdownLine::indentation() const {
  size_t column = column_;
  for (const char blank : rest().substr(0, Indentation(rest())))
    column = ColumnAfter(blank, column);
  return column - column_;
}

void MarkdownLine::Unindent(size_t columns) {
  const size_t goal = column_ + columns;
  while (column_ < goal && at_ < line_.size() && EndsWord(line_, at_)) {
    const size_t next = ColumnAfter(line_[at_], column_);
    at_ += next <= goal ? 1 : 0;
    column_ = std::min(next, goal);
  }
}

void MarkdownLine::TakeMark(size_t bytes) {
  Unindent(indentation());
  at_ += bytes;
  column_ += bytes;
}

bool MarkdownLine::TakeQuote() {
  if (indentation() >= kCodeIndentation || !text().starts_with('>')) return false;
  TakeMark(1);
  Unindent(1);
  return true;
}

std::optional<size_t> MarkdownLine::TakeItem(bool is_in_paragraph) {
  constexpr size_t kMostDigits = 9;
  const std::string_view item = text();
  const size_t digits = Leading(item, IsDigit);
  if (indentation() >= kCodeIndentation || digits > kMostDigits || digits == item.size() ||
      !Has(digits > 0 ? ".)" : "-+*", item.substr(digits, 1)) || !EndsWord(item, digits + 1) ||
      IsRule(item))
    return std::nullopt;
  const bool is_empty = Trim(item.substr(digits + 1)).empty();
  if (is_in_paragraph && (is_empty || (digits > 0 && item.substr(0, digits) != "1")))
    return std::nullopt;
  const size_t start = column_;
  TakeMark(digits + 1);
  const size_t blanks = is_empty || indentation() > kCodeIndentation ? 1 : indentation();
  const size_t width = column_ + blanks - start;
  Unindent(blanks);
  return width;
}

std::optional<Fence> Fence::OpenedBy(const MarkdownLine& line) {
  const std::string_view text = line.text();
  const size_t marks = std::max(RunOf('`', text), RunOf('~', text));
  if (marks < 3 || line.indentation() >= kCodeIndentation) return std::nullopt;
  const std::string_view info = Trim(text.substr(marks));
  if (text.front() == '`' && Has(info, "`")) return std::nullopt;
  return Fence{text.substr(0, marks), info};
}

bool Fence::IsClosedBy(const MarkdownLine& line) const {
  const std::optional<Fence> other = OpenedBy(line);
  return other && other->info.empty() && other->marks.starts_with(marks);
}

bool IsHeadingOrRule(std::string_view text, bool is_in_paragraph) {
  constexpr size_t kDeepestHeading = 6;
  text = Trim(text);
  const size_t level = RunOf('#', text);
  const bool underlines = std::max(RunOf('=', text), RunOf('-', text)) == text.size();
  return (level > 0 && level <= kDeepestHeading && EndsWord(text, level)) || IsRule(text) ||
         (is_in_paragraph && underlines);
}

}  // namespace tvmscript::extract

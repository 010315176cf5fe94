#pragma once

#include <optional>
#include <string_view>

/// The marks with which a line of CommonMark starts.
namespace tvmscript::extract {

/// From this indentation on, a mark is text.
inline constexpr size_t kCodeIndentation = 4;

/// What is left of a line. It counts columns, since a container may take a part of a tab.
class MarkdownLine {
 public:
  explicit MarkdownLine(std::string_view line) : line_(line) {}

  [[nodiscard]] std::string_view taken() const { return line_.substr(0, at_); }
  [[nodiscard]] std::string_view rest() const { return line_.substr(at_); }
  /// The rest without its indentation, and the columns of that.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] size_t indentation() const;

  /// Takes up to so many columns of indentation.
  void Unindent(size_t columns);
  /// Takes `>` and a blank, if they come next.
  bool TakeQuote();
  /// Takes the mark of a list item, if one comes next, and returns the columns up to its content.
  /// Only a bullet or a 1 with something after it starts a list within a paragraph.
  std::optional<size_t> TakeItem(bool is_in_paragraph);

 private:
  void TakeMark(size_t bytes);

  std::string_view line_;
  size_t at_ = 0;
  size_t column_ = 0;
};

/// The row of backticks or tildes that opens a block.
struct Fence {
  std::string_view marks;
  /// What follows them.
  std::string_view info;

  static std::optional<Fence> OpenedBy(const MarkdownLine& line);
  [[nodiscard]] bool IsClosedBy(const MarkdownLine& line) const;
};

/// A heading or a rule, which ends a paragraph and starts none.
bool IsHeadingOrRule(std::string_view text, bool is_in_paragraph);

}  // namespace tvmscript::extract

#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/span.h"

namespace tvmscript {

/// A place as editors count it: both numbers start at 1, and columns count code points.
struct Position {
  uint32_t row = 1;
  uint32_t column = 1;
  /// The cell of a notebook, in which the row then counts; or 0.
  uint32_t cell = 0;
  friend bool operator==(Position, Position) = default;
};

/// Where a row of an excerpt starts in its file. The rows after it stand right below.
struct RowOrigin {
  uint32_t row = 1;
  Position place;
};

/// The name and bytes of one file, or of an excerpt: the code that a log, a notebook or a page
/// holds. Trees and diagnostics point into it, so it never moves.
class Source {
 public:
  Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}
  /// An excerpt. Its `origins` are in order.
  Source(std::string name, std::string text, std::vector<RowOrigin> origins)
      : name_(std::move(name)), text_(std::move(text)), origins_(std::move(origins)) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view Text(Span span) const {
    return std::string_view(text_).substr(span.begin, span.end - span.begin);
  }

  /// The line table is built on the first call of either.
  [[nodiscard]] Position Locate(uint32_t offset) const;
  /// The span of a row, without its line end.
  [[nodiscard]] Span Line(uint32_t row) const;

  /// The place to show to users. It differs from that in the text only for an excerpt.
  [[nodiscard]] Position InFile(Position in_text) const;
  [[nodiscard]] Position Place(uint32_t offset) const { return InFile(Locate(offset)); }
  /// Empty for a whole file.
  [[nodiscard]] const std::vector<RowOrigin>& origins() const { return origins_; }

 private:
  [[nodiscard]] const std::vector<uint32_t>& LineStarts() const;
  [[nodiscard]] uint32_t CharactersBefore(uint32_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<RowOrigin> origins_;
  mutable std::once_flag lines_built_;
  mutable std::vector<uint32_t> line_starts_;
  /// For columns on long lines: the code points before evenly spaced offsets.
  mutable std::once_flag characters_counted_;
  mutable std::vector<uint32_t> characters_;
};

}  // namespace tvmscript

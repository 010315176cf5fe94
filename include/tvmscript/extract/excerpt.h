#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/source.h"

/// Finds the Python in files that are not Python: logs, notebooks and Markdown.
namespace tvmscript::extract {

/// Collects lines of a file into one text, which remembers where each of them stood.
class ExcerptBuilder {
 public:
  /// `lines` are `rows` lines without the last line end. Each starts in the column of `place`.
  void Add(std::string_view lines, Position place, uint32_t rows = 1);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(text_.size()); }
  [[nodiscard]] std::unique_ptr<Source> Finish(std::string name) &&;

 private:
  std::string text_;
  std::vector<RowOrigin> origins_;
  uint32_t rows_ = 0;
  /// Where a line that needs no origin of its own would stand.
  Position expected_{0, 0};
};

}  // namespace tvmscript::extract

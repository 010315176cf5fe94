#pragma once

#include <cstdint>
#include <string_view>

namespace tvmscript::extract {

/// Follows Python's strings and brackets from line to line, in text that may not be Python. The
/// lines must outlive it.
class PythonLines {
 public:
  void Read(std::string_view line);

  /// Of the next line.
  [[nodiscard]] bool is_in_string() const { return !closer_.empty(); }
  [[nodiscard]] bool starts_statement() const {
    return !is_in_string() && depth_ == 0 && !is_continued_;
  }

 private:
  std::string_view closer_;
  uint32_t depth_ = 0;
  bool is_continued_ = false;
};

}  // namespace tvmscript::extract

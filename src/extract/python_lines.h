#pragma once

#include <cstdint>
#include <string_view>

namespace tvmscript::extract {

/// Follows Python's strings and brackets from line to line, in text that may not be Python. The
/// lines must outlive it.
class PythonLines {
 public:
  /// The first of `stops` that stands outside every bracket and string, or `npos`. A comment counts
  /// as code.
  static size_t FindOutside(std::string_view line, std::string_view stops);

  void Read(std::string_view line);

  /// Of the next line.
  [[nodiscard]] bool is_in_string() const { return !closer_.empty(); }
  [[nodiscard]] bool starts_statement() const {
    return !is_in_string() && depth_ == 0 && !is_continued_;
  }

 private:
  /// Reads the character, quote or escape at `at`, and returns its length.
  size_t Step(std::string_view line, size_t at);

  std::string_view closer_;
  uint32_t depth_ = 0;
  bool is_continued_ = false;
};

}  // namespace tvmscript::extract

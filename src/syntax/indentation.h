#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tvmscript::syntax {

/// The width of a line's indentation. Tabs and spaces are consistent if both measures agree.
struct Margin {
  uint32_t columns = 0;  ///< with tab stops every eight columns
  uint32_t characters = 0;
  friend bool operator==(Margin, Margin) = default;
};

/// The open blocks. A badly indented line is reported once, and its neighbours are not.
class Indentation {
 public:
  /// What is known of the line before.
  enum class After : uint8_t {
    kStatement,
    kColon,
    kMatch,     ///< It starts with the word `match`.
    kLostLines  ///< An unclosed bracket swallowed lines, which may have opened blocks.
  };

  struct Change {
    bool indent = false;
    uint32_t dedents = 0;
    /// The line stands left of the file's first line, which was therefore indented by mistake.
    bool left_of_first = false;
    std::string_view mistake;
  };

  /// Moves to the next logical line. The first one sets the file's own margin.
  Change Enter(Margin margin, After after);

  [[nodiscard]] uint32_t depth() const { return levels_.empty() ? 0 : levels_.size() - 1; }
  [[nodiscard]] bool InMatch() const { return levels_.back().opened == After::kMatch; }
  /// Whether the lines of some open block start after so many blanks.
  [[nodiscard]] bool HasLevel(uint32_t characters) const;

 private:
  struct Level {
    Margin margin;
    /// The margin before a line that matched no level moved it.
    Margin former;
    After opened = After::kStatement;
  };

  Change Leave(Margin margin);

  std::vector<Level> levels_;
};

}  // namespace tvmscript::syntax

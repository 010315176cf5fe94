#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/source.h"

namespace tvmscript::extract {

/// What a log or a `DumpIR` folder says of one printed module or function.
struct DumpLabel {
  enum class Moment : uint8_t { kOther, kBeforePass, kAfterPass };

  /// Its number in the log, from 0, or that in its file's name.
  size_t index = 0;
  /// The pass, the header of `PrintIR`, or `lhs` or `rhs` of a failed comparison; may be empty.
  std::string name;
  Moment moment = Moment::kOther;
  /// The line on which it starts.
  uint32_t row = 1;
};

/// "after `FuseOps`", "`lhs`", or empty.
std::string Describe(const DumpLabel& label);

/// The label in the name of a file that `DumpIR` wrote, such as `007_FuseOps.py`.
std::optional<DumpLabel> LabelOfDumpFile(std::string_view name);

/// The position in `labels` of the dump that `wanted` means: an index, a negative number that
/// counts from the end, a name, `before:NAME` or `after:NAME`. A pass's name may lack its `tirx.`,
/// and means the dump after it if there is one. Throws `Error` unless exactly one dump is meant.
size_t SelectDump(std::span<const DumpLabel> labels, std::string_view wanted);

/// Whether the file is a program's output and not Python. For a `.py` file only the first line is
/// looked at, and for others nothing after an import or inside a string.
bool IsLog(const Source& file);

/// Where a text that imports nothing first calls `T.` or `R.`, as a piece of a function does.
std::optional<Span> FindFragment(std::string_view text);

/// The modules and functions that TVM printed into a log. It borrows the file.
class Log {
 public:
  explicit Log(const Source& file);

  [[nodiscard]] std::span<const DumpLabel> labels() const { return labels_; }
  /// A dump's text without colour codes, margins and underlines. Its places are those in the log.
  [[nodiscard]] std::unique_ptr<Source> Excerpt(size_t index) const;

  enum class Ending : uint8_t {
    kBeforeMore,   ///< Other output follows.
    kWithLog,      ///< Its last line is the log's.
    kWithinLine,   ///< Likewise, and that line has no end.
    kInterrupted,  ///< After other output, lines follow that may or may not be its rest.
  };
  [[nodiscard]] Ending EndingOf(size_t index) const;

  /// The first line of TVMScript in each stretch of other output, from that before dump `first` on.
  [[nodiscard]] std::vector<std::shared_ptr<const Source>> Fragments(size_t first = 0) const;

  /// A line of a dump, or several that need no change, without the last line end.
  struct Piece {
    Span span;
    Position place;
    uint32_t rows = 1;
  };

 private:
  [[nodiscard]] std::string_view text() const { return plain_ ? *plain_ : file_.text(); }

  const Source& file_;
  /// The text as a terminal shows it, if that differs.
  std::optional<std::string> plain_;
  std::vector<DumpLabel> labels_;
  std::vector<std::vector<Piece>> pieces_;
  std::vector<bool> is_interrupted_;
};

}  // namespace tvmscript::extract

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tvmscript/extract/log.h"

/// What one line of a log is. A function that returns an offset gives `kNowhere` for none.
namespace tvmscript::extract {

/// Where a commented import that ends the line starts, as TVM prints them above a definition.
size_t FindHeader(std::string_view line);
/// Where `@I.ir_module`, `@T.prim_func` or `@R.function` starts, under any prefix.
size_t FindDecorator(std::string_view line);
/// Where a line that TVM prints above a decorator starts: a header, a `TypeVar` or a table.
size_t FindPreamble(std::string_view line);

/// The label that an instrument, `PrintIR` or a failed comparison gives to the next dump.
std::optional<DumpLabel> ReadBanner(std::string_view line);
/// `[12:34:56] file.cc:7: ...`, from TVM's C++.
bool IsRecord(std::string_view line);
/// Only `^` and blanks.
bool IsUnderline(std::string_view line);
/// Whether unindented text reads as a statement of a function.
bool LooksLikeScript(std::string_view text);
/// Likewise, but also what other output may well hold, such as a call of any name.
bool MayBeStatement(std::string_view text);
/// The line of a traceback that names a file. The next one quotes it.
bool IsFrame(std::string_view line);
/// Whether the line has a statement of TVMScript behind any margin, or a dump in a string.
bool ShowsScript(std::string_view line);

/// Whether the text leaves a bracket open.
bool OpensBracket(std::string_view text);
/// The offset of the first `,` outside brackets and strings, or of a closing bracket too many.
size_t FindEndOfItem(std::string_view text);
/// The offset of the first closing bracket too many.
size_t FindEndOfList(std::string_view text);

/// What stands before each line of a dump, such as a time stamp or pytest's `E`.
class Margin {
 public:
  explicit Margin(std::string_view example) : example_(example) {}
  /// Its width in `line`. Any number matches a number, however it is padded.
  [[nodiscard]] size_t WidthIn(std::string_view line) const;

 private:
  std::string_view example_;
};

/// The text as a terminal shows it, with the same rows: no escape sequence, and no carriage return
/// within a line. Nothing if it is so already.
std::optional<std::string> WithoutControls(std::string_view text);

}  // namespace tvmscript::extract

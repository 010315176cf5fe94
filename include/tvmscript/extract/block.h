#pragma once

#include <map>
#include <string>
#include <vector>

#include "tvmscript/base/source.h"

namespace tvmscript::extract {

/// The Python of one cell or fence, and how its file writes it.
struct Block {
  struct Line {
    /// Without a margin, escapes or a line end.
    std::string text;
    Position place;
    /// With its margin, and without its line end.
    Span in_file;
    /// Whether `text` stands in for a command of IPython.
    bool is_magic = false;
    /// Whether that command runs Python which `text` lacks.
    bool hides_code = false;
    /// For a statement that a magic runs: the `%time ` before it in the file, and what `text` has
    /// after it instead.
    std::string command;
    std::string mark;
  };
  /// Never empty.
  std::vector<Line> lines;

  /// What the file has between two lines, and before the text of each.
  std::string separator = "\n";
  std::string margin;
  /// Whether the lines stand in JSON strings, and the escapes that those use for characters.
  bool is_json = false;
  std::map<char32_t, std::string> escapes;

  /// Whether it is run as it stands, as a cell is. A plain fence is only shown.
  bool is_run = false;
  /// Under `<!-- fmt: off -->`.
  bool is_format_off = false;
  /// Under `<!-- tvmscript: off -->`, or TileLang's.
  bool is_off = false;
  /// Turned off, handed to another program by a magic, or a fence that is not marked as Python.
  bool is_skipped = false;
  /// A script by itself, as under `%%writefile a.py`.
  bool is_file = false;
  /// Whether a magic such as `%run` brings in names that the file does not spell.
  bool loads_names = false;

  /// Each line with an LF.
  [[nodiscard]] std::string Text() const;
};

}  // namespace tvmscript::extract

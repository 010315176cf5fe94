// Tells a log from Python, and a piece of a function from other text.

#include <algorithm>
#include <array>

#include "extract/lines.h"
#include "extract/log_lines.h"
#include "extract/python_lines.h"
#include "tvmscript/base/extension.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/extract/log.h"

namespace tvmscript::extract {
namespace {

/// The words after which Python allows another word, or a colon at the end of the line.
constexpr auto kKeywords = std::to_array<std::string_view>(
    {"assert", "async",   "await",  "case", "class",  "def",   "del",    "elif",   "else",
     "except", "finally", "for",    "from", "global", "if",    "import", "lambda", "match",
     "not",    "raise",   "return", "try",  "type",   "while", "with",   "yield"});

/// No Python statement starts like this.
bool StartsAsLog(std::string_view line) {
  return Unindented(line).starts_with('\x1b') || IsRecord(line) ||
         line.starts_with("After Running Pass: ") || line.starts_with("Before Running Pass: ") ||
         line.starts_with("Traceback (most recent call last):");
}

/// Whether the line proves a log, wherever it stands outside a string.
bool IsSignOfLog(std::string_view line) {
  if (StartsAsLog(line) || (IsUnderline(line) && Has(line, "^^"))) return true;
  if (line.starts_with("    ")) return false;
  const std::string_view code = line.substr(0, line.find_first_of("\"'#"));
  return Has(code, "\x1b[") || Has(code, " Running Pass: ") || Has(code, "Access path: <root>");
}

/// Words or rules at the start of a line, as people print them around a dump.
bool IsProse(std::string_view line) {
  const std::string_view word = FirstWord(line);
  if (word.empty())
    return line.starts_with("==") || line.starts_with("--") || line.starts_with("**");
  if (std::ranges::count(kKeywords, word) > 0) return false;
  const std::string_view rest = line.substr(word.size());
  return line.ends_with(':') || (rest.starts_with(' ') && !FirstWord(Unindented(rest)).empty());
}

/// A prompt of a pasted session, or a fence of a bug report. The imports after it are quoted.
bool QuotesCode(std::string_view line) {
  constexpr auto kMarks = std::to_array<std::string_view>(
      {">>> ", "In [", "(Pdb) ", "ipdb> ", "(gdb) ", "(lldb) ", "```"});
  // As in `me@host:~$ python` or `(venv) $ python`.
  const bool is_shell = Has(line, "$ ") && line.find("$ ") < line.find_first_of("\"'#");
  return is_shell ||
         std::ranges::any_of(kMarks, [&](std::string_view mark) { return line.starts_with(mark); });
}

/// An import that TVM would not print.
bool IsOwnImport(std::string_view line) {
  return line.starts_with("import ") ||
         (line.starts_with("from ") && Has(line, " import ") && FindPreamble(line) != 0);
}

bool ReadsAsLog(std::string_view text) {
  PythonLines python;
  bool has_header = false;
  bool has_prose = false;
  bool is_quoting = false;
  for (Lines lines(text); !lines.done(); lines.Next()) {
    const std::string_view line = lines.visible();
    if (!python.is_in_string()) {
      // Most lines of a large module are indented, and need no look.
      is_quoting |= !line.starts_with(' ') && QuotesCode(line);
      if (!is_quoting && IsOwnImport(line)) return false;
      const size_t header = FindHeader(line);
      has_header |= header != kNowhere;
      has_prose |=
          is_quoting || IsProse(line) || (header != kNowhere && header != Indentation(line));
      if (IsSignOfLog(line) || (has_header && has_prose)) return true;
    }
    // Only strings matter here, and few lines can open one that outlasts them.
    if (python.is_in_string() || line.ends_with('\\') || Has(line, R"(""")") || Has(line, "'''"))
      python.Read(line);
  }
  return false;
}

}  // namespace

bool IsLog(const Source& file) {
  const std::string& name = file.name();
  if (NamesDocument(name) || !file.origins().empty()) return false;
  if (name.ends_with(".py") || name.ends_with(".pyi"))
    return StartsAsLog(Lines(file.text()).line());
  return HasExtension(name, ".log") || ReadsAsLog(file.text());
}

std::optional<Span> FindFragment(std::string_view text) {
  for (Lines lines(text); !lines.done(); lines.Next()) {
    if (IsOwnImport(lines.line())) return std::nullopt;
  }
  for (size_t dot = text.find('.'); dot != kNowhere; dot = text.find('.', dot + 1)) {
    if (dot == 0 || (text[dot - 1] != 'T' && text[dot - 1] != 'R')) continue;
    if (dot > 1 && (IsWordByte(text[dot - 2]) || text[dot - 2] == '.')) continue;
    const size_t end =
        dot + Leading(text.substr(dot), [](char c) { return c == '.' || IsWordByte(c); });
    if (end > dot + 1 && text.substr(end).starts_with('('))
      return Span{static_cast<uint32_t>(dot - 1), static_cast<uint32_t>(end)};
  }
  return std::nullopt;
}

}  // namespace tvmscript::extract

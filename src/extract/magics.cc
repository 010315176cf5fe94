// IPython's commands, which a cell may hold between its statements.

#include <algorithm>
#include <array>
#include <span>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "extract/python_lines.h"

namespace tvmscript::extract {
namespace {

/// The cell magics that run the rest of their cell as Python.
constexpr auto kRunTheCell =
    std::to_array<std::string_view>({"capture", "debug", "prun", "time", "timeit"});
/// The line magics that bind names without spelling them.
constexpr auto kLoadNames = std::to_array<std::string_view>({"load", "pylab", "run", "store"});
/// The commands that people write without their `%`.
constexpr auto kAutomatic = std::to_array<std::string_view>(
    {"cat", "cd", "conda", "cp", "env", "load", "load_ext", "ls", "matplotlib", "mkdir", "mv",
     "pip", "rm", "run", "time", "timeit", "uv"});

bool IsAmong(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// `x?`, `T.block??` or `np.*load*?`
bool AsksForHelp(std::string_view code) {
  const size_t name = Leading(code, [](char c) { return IsWordByte(c) || Has(".*[]-", {&c, 1}); });
  return code.ends_with('?') && name > 0 && Trim(code.substr(name), "?").empty();
}

/// `pip install x`, but not `time = 1` or `run (x)`.
bool IsAutomatic(std::string_view code) {
  const std::string_view word = FirstWord(code);
  const std::string_view rest = code.substr(word.size());
  if (!IsAmong(word, kAutomatic) || !rest.starts_with(' ')) return false;
  const std::string_view argument = Unindented(rest);
  return !Has(argument.substr(0, 3), "=") && !argument.starts_with('(') &&
         !argument.starts_with('[');
}

/// The length of `a, b =` before a command; 0 if the line is no such assignment.
size_t TargetsOfCommand(std::string_view code) {
  const size_t equals = Leading(code, [](char c) {
    return IsWordByte(c) || Has(" ,.*()[]", {&c, 1});
  });
  if (equals == 0 || !code.substr(equals).starts_with('=')) return 0;
  const std::string_view value = Unindented(code.substr(equals + 1));
  return value.starts_with('!') || value.starts_with('%') ? equals + 1 : 0;
}

/// What stands in for a statement that is a command, or nothing if it is Python.
std::optional<std::string> StandIn(std::string_view code) {
  if (code.empty()) return std::nullopt;
  if (Has("%!?,;/", code.substr(0, 1)) || AsksForHelp(code) || IsAutomatic(code)) return "pass";
  const size_t targets = TargetsOfCommand(code);
  if (targets == 0) return std::nullopt;
  return std::string(code.substr(0, targets)) + " get_ipython()";
}

}  // namespace

void MaskMagics(Block& block) {
  PythonLines python;
  bool is_first = true;
  bool continues_magic = false;
  for (Block::Line& line : block.lines) {
    const std::string_view code = Trim(line.text);
    if (is_first && code.starts_with("%%") && !IsAmong(FirstWord(code.substr(2)), kRunTheCell)) {
      block.is_skipped = true;
      return;
    }
    is_first = is_first && code.empty();
    std::optional<std::string> stand_in;
    if (continues_magic) stand_in = "";
    if (!continues_magic && python.starts_statement()) stand_in = StandIn(code);
    if (!stand_in) {
      python.Read(line.text);
      continue;
    }
    block.loads_names |= IsAmong(FirstWord(Trim(code, "%")), kLoadNames);
    continues_magic = code.ends_with('\\');
    line.is_magic = true;
    // The comment tells it from any line of Python, and keeps the names that the command may bind.
    line.text =
        line.text.substr(0, Indentation(line.text)) + *stand_in + "  # " + std::string(code);
  }
}

}  // namespace tvmscript::extract

// IPython's commands, which a cell may hold between its statements.

#include <algorithm>
#include <array>
#include <span>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "extract/python_lines.h"
#include "tvmscript/syntax/tree.h"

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

/// A magic that runs the rest of its line as Python.
struct Runner {
  std::string_view name;
  /// The letters of its options that take a value.
  std::string_view valued;
};
constexpr auto kRunners =
    std::to_array<Runner>({{"time", ""}, {"timeit", "nrpv"}, {"prun", "lsTD"}, {"memit", "rtic"}});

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

std::string_view TakeArgument(std::string_view& rest) {
  const std::string_view argument = rest.substr(0, rest.find_first_of(" \t"));
  rest = Unindented(rest.substr(argument.size()));
  return argument;
}

/// The Python at the end of `%timeit -n 3 f()`; empty for other commands.
std::string_view StatementOf(std::string_view command) {
  const std::string_view name = Trim(TakeArgument(command), "%");
  const auto* runner = std::ranges::find(kRunners, name, &Runner::name);
  if (runner == kRunners.end()) return {};
  while (command.starts_with('-')) {
    const std::string_view option = TakeArgument(command);
    if (option.find_first_of(runner->valued) == option.size() - 1) TakeArgument(command);
  }
  return command;
}

bool IsPython(std::string_view statement) {
  const Source source("", std::string(statement) + '\n');
  return !statement.ends_with('\\') && !HasErrors(syntax::Parse(source).diagnostics());
}

/// A comment tells the result from any line of Python, and keeps the names that it may bind.
void Mask(Block::Line& line, const std::string& stand_in) {
  const std::string margin = line.text.substr(0, Indentation(line.text));
  const std::string code = line.text.substr(margin.size());
  const size_t targets = TargetsOfCommand(code);
  const std::string_view statement =
      StatementOf(Unindented(std::string_view(code).substr(targets)));
  if (statement.empty() || stand_in.empty() || !IsPython(statement)) {
    line.is_magic = true;
    line.hides_code = !statement.empty();
    line.text = margin + stand_in + "  # " + std::string(Trim(code));
    return;
  }
  line.command = code.substr(0, code.size() - statement.size());
  line.mark = (targets > 0 ? "; " + stand_in : "") + "  # " + std::string(Trim(line.command));
  line.place.column += utf8::Length(line.command);
  line.text = margin + std::string(statement) + line.mark;
}

/// `%%writefile a.py`, but not with `-a`, which adds to a script that we do not have.
bool WritesScript(std::string_view command) {
  const std::string_view name = TakeArgument(command);
  return (name == "%%writefile" || name == "%%file") && !command.starts_with('-') &&
         Trim(command, "\"'").ends_with(".py");
}

/// Whether the first line that has text keeps IPython from running the cell as it stands.
bool ReadCellMagic(Block& block) {
  const auto first = std::ranges::find_if(
      block.lines, [](const Block::Line& line) { return !Trim(line.text).empty(); });
  if (first == block.lines.end()) return false;
  const std::string_view code = Trim(first->text);
  if (WritesScript(code) && first + 1 != block.lines.end()) {
    block.lines.erase(block.lines.begin(), first + 1);
    block.is_file = true;
    return true;
  }
  // IPython strips the prompts of a pasted session.
  block.is_skipped = (code.starts_with("%%") && !IsAmong(FirstWord(code.substr(2)), kRunTheCell)) ||
                     (block.is_run && code.starts_with(">>> "));
  return block.is_skipped;
}

}  // namespace

void MaskMagics(Block& block) {
  if (block.is_skipped || ReadCellMagic(block)) return;
  PythonLines python;
  bool continues_magic = false;
  for (Block::Line& line : block.lines) {
    const std::string_view code = Trim(line.text);
    std::optional<std::string> stand_in;
    if (continues_magic) stand_in = "";
    if (!continues_magic && python.starts_statement()) stand_in = StandIn(code);
    if (!stand_in) {
      python.Read(line.text);
      continue;
    }
    block.loads_names |= IsAmong(FirstWord(Trim(code, "%")), kLoadNames);
    continues_magic = code.ends_with('\\');
    Mask(line, *stand_in);
  }
}

}  // namespace tvmscript::extract

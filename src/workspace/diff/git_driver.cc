// The external diff command of git. It takes the place of git's own output for a file, so it must
// account for every change.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reading.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/workspace/unified_diff.h"

namespace tvmscript::workspace {
namespace {

/// `path old-file old-hex old-mode new-file new-hex new-mode`, and for a rename or a copy the new
/// path and git's description. A side that does not exist has `.` for its mode.
enum Argument : uint8_t {
  kPath,
  kOldFile,
  kOldMode = 3,
  kNewFile,
  kNewMode = 6,
  kNewPath,
  kRemark
};

constexpr std::string_view kMoved =
    "definitions have moved within the file; `git diff --no-ext-diff` shows where\n";

/// One version of the file.
struct Revision {
  Revision(const std::string& name, const std::string& file, InputOptions options)
      : source(ReadSource(file == "-" ? "./-" : file)),
        input("-", OptionsFor(name, std::move(options))),
        reading(input, std::nullopt) {}

  /// Git's temporary file has neither the name nor the settings of the real one.
  [[nodiscard]] InputOptions OptionsFor(const std::string& name, InputOptions options) const {
    options.stdin_filename = name;
    options.stdin_text = source->text();
    return options;
  }

  /// Whether the spans of its definitions are places in the file.
  [[nodiscard]] bool IsPlain() const { return reading.input->source->text() == source->text(); }

  /// Its lines are left to the IR's comparison. A graph is all one definition.
  std::string_view Cover(const eval::Definition& definition) {
    Span lines{0, static_cast<uint32_t>(source->text().size())};
    if (reading.input->tree) {
      lines.begin = source->Line(source->Locate(definition.span.begin).row).begin;
      lines.end = source->Line(source->Locate(definition.span.end - 1).row).end;
    }
    covered[lines.end] = lines;
    return source->Text(lines);
  }

  [[nodiscard]] bool IsCovered(size_t offset) const {
    const auto found = covered.upper_bound(offset);
    return found != covered.end() && found->second.begin <= offset;
  }

  std::unique_ptr<Source> source;
  InputFile input;
  Reading reading;
  /// By their ends.
  std::map<size_t, Span> covered;
};

std::string Header(std::span<const std::string> arguments, const std::string& new_path) {
  std::string text =
      fmt::format("diff --tvmscript a/{} b/{}\n", Show(arguments[kPath]).text, Show(new_path).text);
  const std::string& old_mode = arguments[kOldMode];
  const std::string& new_mode = arguments[kNewMode];
  if (old_mode == ".") {
    text += fmt::format("new file mode {}\n", new_mode);
  } else if (new_mode == ".") {
    text += fmt::format("deleted file mode {}\n", old_mode);
  } else if (old_mode != new_mode) {
    text += fmt::format("old mode {}\nnew mode {}\n", old_mode, new_mode);
  }
  return arguments.size() > kRemark ? text + arguments[kRemark] : text;
}

/// Compares the definitions that both sides have whole, and covers their lines.
std::string CompareDefinitions(Revision& before, Revision& after, const compare::Style& style) {
  if (!before.IsPlain() || !after.IsPlain()) return {};
  AgreeOnVersion(before.reading, after.reading);
  std::vector<DefinitionPair> pairs = PairDefinitions(before.reading, after.reading);
  std::erase_if(pairs, IsOneSided);
  std::string text = RenderText(ComparePairs(before.reading, after.reading, pairs), style);
  std::string names;
  for (const DefinitionPair& pair : pairs) {
    if (before.Cover(*pair.before) != after.Cover(*pair.after))
      names += fmt::format("{}`{}`", names.empty() ? "" : ", ", Show(pair.after->name).text);
  }
  if (!names.empty()) {
    text += fmt::format("{} in {}; `git diff --no-ext-diff` shows names, comments and layout\n",
                        text.empty() ? "the IR is the same" : "only the IR is compared", names);
  }
  const auto later_place = [](const DefinitionPair& pair) { return pair.after->span.begin; };
  return std::ranges::is_sorted(pairs, {}, later_place) ? text : text.append(kMoved);
}

std::string Coloured(std::string_view hunks, bool colour) {
  std::string text;
  for (size_t end = 0; !hunks.empty(); hunks.remove_prefix(end + 1)) {
    end = hunks.find('\n');
    const size_t kind = std::string_view("-+@").find(hunks[0]);
    const std::string_view style = kind == 0 ? "31" : kind == 1 ? "32" : "36";
    text += Styled(hunks.substr(0, end), style, colour && kind != std::string_view::npos) + '\n';
  }
  return text;
}

}  // namespace

std::string DiffForGit(std::span<const std::string> arguments, const InputOptions& options,
                       const compare::Style& style) {
  if (arguments.size() == 1) return fmt::format("* Unmerged path {}\n", Show(arguments[0]).text);
  if (arguments.size() < kNewPath || arguments.size() > kRemark + 1)
    Fail(codes::kInvalidCall, "`--git` takes the 7 or 9 arguments of git, not {}",
         arguments.size());
  const std::string& new_path = arguments[arguments.size() > kNewPath ? kNewPath : kPath];
  std::string text = Header(arguments, new_path);
  try {
    Revision before(arguments[kPath], arguments[kOldFile], options);
    Revision after(new_path, arguments[kNewFile], options);
    const std::string& old_text = before.source->text();
    const std::string& new_text = after.source->text();
    if (old_text == new_text) return text;
    if (old_text.find('\0') != std::string::npos || new_text.find('\0') != std::string::npos)
      return text + "binary files differ\n";
    std::string changes = CompareDefinitions(before, after, style);
    const auto matters = [&](char mark, size_t offset) {
      return !(mark == '-' ? before : after).IsCovered(offset);
    };
    changes += Coloured(ShowLines(Hunks(old_text, new_text, matters)), style.colour);
    // With the same text in each definition and around them, only their places can differ.
    return text.append(changes.empty() ? kMoved : changes);
  } catch (const Error& error) {
    // A failure would stop git before the remaining files.
    return fmt::format("{}not compared: {}; see `git diff --no-ext-diff`\n", text,
                       Show(error.what()).text);
  }
}

}  // namespace tvmscript::workspace

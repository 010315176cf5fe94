#include "extract/log_lines.h"

#include <array>

#include "extract/lines.h"
#include "extract/python_lines.h"

namespace tvmscript::extract {
namespace {

using Moment = DumpLabel::Moment;

/// What follows the first `open` in `text`, up to `close`.
std::string_view Between(std::string_view text, std::string_view open, char close) {
  const size_t at = text.find(open);
  if (at == kNowhere) return {};
  text.remove_prefix(at + open.size());
  return text.substr(0, text.find(close));
}

/// The length of the escape sequence at the start of `text`. None runs over a line end.
size_t EscapeLength(std::string_view text) {
  const auto skip = [&](size_t from, char low, char high) {
    return from + Leading(text.substr(from), [&](char c) { return c >= low && c <= high; });
  };
  if (text.starts_with("\x1b]")) {
    // A title or a link, up to a bell or the sequence that ends it.
    const size_t end = std::min(text.find_first_of("\a\x1b\n", 1), text.size());
    return end + (text.substr(end).starts_with('\a') ? 1 : 0);
  }
  const size_t last = text.starts_with("\x1b[") ? skip(2, ' ', '?') : skip(1, ' ', '/');
  return std::min(last + 1, skip(last, '0', '~'));
}

}  // namespace

size_t FindHeader(std::string_view line) {
  constexpr std::string_view kFrom = "# from ";
  if (line.find('#') == kNowhere) return kNowhere;
  const size_t at = line.rfind(kFrom);
  if (at == kNowhere) return kNowhere;
  const std::string_view rest = line.substr(at + kFrom.size());
  const auto is_plain = [](char c) { return IsWordByte(c) || c == '.' || c == ' '; };
  const bool is_header = (rest.starts_with("tvm.") || rest.starts_with("typing ")) &&
                         Has(rest, " import ") && Leading(rest, is_plain) == rest.size();
  return is_header ? at : kNowhere;
}

size_t FindDecorator(std::string_view line) {
  const size_t at = line.rfind('@');
  if (at == kNowhere) return kNowhere;
  std::string_view rest = line.substr(at + 1);
  rest.remove_prefix(FirstWord(rest).size());
  const std::string_view name = rest.starts_with('.') ? FirstWord(rest.substr(1)) : "";
  return name == "ir_module" || name == "prim_func" || name == "function" ? at : kNowhere;
}

size_t FindPreamble(std::string_view line) {
  constexpr std::array<std::string_view, 2> kWholeLines{R"(metadata = tvm.ir.load_json("""{)",
                                                        "from __future__ import annotations"};
  if (const size_t at = FindHeader(line); at != kNowhere) return at;
  for (const std::string_view whole : kWholeLines) {
    if (line.ends_with(whole)) return line.size() - whole.size();
  }
  size_t at = line.ends_with(')') ? line.find(" = TypeVar(\"") : kNowhere;
  while (at != kNowhere && at > 0 && IsWordByte(line[at - 1])) --at;
  return at;
}

std::optional<DumpLabel> ReadBanner(std::string_view line) {
  // People's own instruments print a pass's description too. Older releases word it otherwise.
  std::string_view name = Between(line, "The meta data of the pass - pass name: ", ',');
  if (const size_t at = line.find("PassInfo(opt_level="); at != kNowhere)
    name = Between(line.substr(at), "name=\"", '"');
  if (!name.empty()) {
    DumpLabel label{0, std::string(name)};
    if (Has(line, "After ") || Has(line, "after ")) label.moment = Moment::kAfterPass;
    if (Has(line, "Before ") || Has(line, "before ")) label.moment = Moment::kBeforePass;
    return label;
  }
  constexpr std::string_view kPrintIr = ": PrintIR(";
  if (const size_t at = line.find(kPrintIr); at != kNowhere && line.ends_with("):")) {
    const std::string_view header = line.substr(at + kPrintIr.size());
    return DumpLabel{0, std::string(header.substr(0, header.size() - 2))};
  }
  if (!line.ends_with(':')) return std::nullopt;
  if (Has(line, "StructuralEqual check failed, caused by lhs")) return DumpLabel{0, "lhs"};
  if (Has(line, "and rhs at ")) return DumpLabel{0, "rhs"};
  return std::nullopt;
}

bool IsRecord(std::string_view line) {
  constexpr std::string_view kStamp = "[00:00:00] ";
  const auto matches = [](char expected, char c) {
    return expected == '0' ? IsDigit(c) : c == expected;
  };
  return line.size() > kStamp.size() &&
         std::equal(kStamp.begin(), kStamp.end(), line.begin(), matches) &&
         line.find(": ", kStamp.size()) != kNowhere;
}

bool IsUnderline(std::string_view line) {
  line = Unindented(line);
  return line.starts_with('^') && line.find_first_not_of("^ ") == kNowhere;
}

bool LooksLikeScript(std::string_view text) {
  const std::string_view word = FirstWord(text);
  const std::string_view rest = text.substr(word.size());
  if (text.starts_with('@')) return FindDecorator(text) == 0;
  if (word == "for" || word == "with" || word == "if" || word == "elif" || word == "else" ||
      word == "while")
    return text.ends_with(':');
  if (word == "T" || word == "R" || word == "I") return rest.starts_with('.') || Has(rest, " = ");
  if (word == "return" || word == "assert" || text.starts_with("# with ")) return true;
  const bool is_target = !word.empty() && !rest.empty() && Has("[,:", rest.substr(0, 1));
  return rest.starts_with(" = ") || (is_target && Has(rest, " = "));
}

bool MayBeStatement(std::string_view text) {
  // The C that TVM generates often follows a dump.
  if (text.ends_with(';') || text.ends_with('{')) return false;
  const size_t name = Leading(text, [](char c) { return IsWordByte(c) || c == '.'; });
  const bool is_call = name > 0 && text.substr(name).starts_with('(') && text.ends_with(')');
  return is_call || text == "break" || text == "continue" || LooksLikeScript(text);
}

bool IsFrame(std::string_view line) { return Has(line, "  File \""); }

bool ShowsScript(std::string_view line) {
  const std::optional<Span> call = FindFragment(line);
  if (!call) return false;
  const std::string_view before = line.substr(0, call->begin);
  return Trim(before).empty() || Has(before, " = ") || Has(line, "\\n@") ||
         (line.ends_with(':') && (before.ends_with("with ") || before.ends_with(" in ")));
}

bool OpensBracket(std::string_view text) {
  const auto count = [&](std::string_view brackets) {
    return std::ranges::count_if(text, [&](char c) { return Has(brackets, {&c, 1}); });
  };
  return count("([{") > count(")]}");
}

size_t FindEndOfItem(std::string_view text) { return PythonLines::FindOutside(text, ",)]}"); }

size_t FindEndOfList(std::string_view text) { return PythonLines::FindOutside(text, ")]}"); }

size_t Margin::WidthIn(std::string_view line) const {
  size_t at = 0;
  for (std::string_view rest = example_; !rest.empty();) {
    const std::string_view unpadded = Unindented(rest);
    if (const size_t digits = Leading(unpadded, IsDigit); digits > 0) {
      at += Indentation(line.substr(at));
      const size_t found = Leading(line.substr(at), IsDigit);
      if (found == 0) return kNowhere;
      at += found;
      rest = unpadded.substr(digits);
    } else if (at < line.size() && line[at] == rest.front()) {
      ++at;
      rest.remove_prefix(1);
    } else {
      // An empty line may have lost its last blanks.
      return at == line.size() && unpadded.empty() ? at : kNowhere;
    }
  }
  return at;
}

std::optional<std::string> WithoutControls(std::string_view text) {
  const bool has_returns = text.find('\r') != kNowhere;
  if (!has_returns && text.find('\x1b') == kNowhere) return std::nullopt;
  // Where lines end in LF, a lone CR redraws a progress bar.
  const char for_return = has_returns && text.find('\n') == kNowhere ? '\n' : ' ';
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const size_t kept = Leading(text, [](char c) { return c != '\x1b' && c != '\r'; });
    plain += text.substr(0, kept);
    text.remove_prefix(kept);
    bool has_return = false;
    while (text.starts_with('\x1b') || text.starts_with('\r')) {
      if (text.front() == '\r' && for_return == '\n') plain += '\n';
      has_return |= text.front() == '\r';
      text.remove_prefix(text.front() == '\r' ? 1 : EscapeLength(text));
    }
    const bool is_within_line =
        !text.empty() && text.front() != '\n' && !plain.empty() && plain.back() != '\n';
    if (has_return && is_within_line) plain += for_return;
  }
  return plain;
}

}  // namespace tvmscript::extract

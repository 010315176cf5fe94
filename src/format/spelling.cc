#include "format/spelling.h"

#include <algorithm>
#include <array>
#include <vector>

#include "format/cursor.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::format {
namespace {

using syntax::IsDigit;

char Lower(char c) { return c >= 'A' && c <= 'Z' ? syntax::ToLower(c) : c; }
char Upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

constexpr std::string_view kSpace = " \t\f\r\n";

std::string_view Trim(std::string_view text) {
  return TrimEnd(text.substr(std::min(text.find_first_not_of(kSpace), text.size())));
}

/// Whether `text` has a double quote that would end the string, and that we may not escape.
bool HasBareDoubleQuote(std::string_view text, bool is_triple) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"' &&
               (!is_triple || at + 1 == text.size() || text.substr(at).starts_with(R"(""")"))) {
      return true;
    }
  }
  return false;
}

/// Appends the escape that `text` starts with, and returns its length.
size_t AppendEscape(std::string_view text, bool is_bytes, std::string& out) {
  const char kind = text[1];
  out += text.substr(0, 2);
  size_t end = 2;
  if (kind == 'x') end = 4;
  if (kind == 'u' && !is_bytes) end = 6;
  if (kind == 'U' && !is_bytes) end = 10;
  end = std::min(end, text.size());
  for (const char c : text.substr(2, end - 2)) out += Lower(c);
  return end;
}

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = text.find_first_of("\r\n"); end != text.npos;
       end = text.find_first_of("\r\n")) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

/// What follows `tool:` in a comment that says nothing else.
std::string_view Directive(std::string_view comment, std::string_view tool) {
  comment = Trim(comment.substr(1));
  return comment.starts_with(tool) ? Trim(comment.substr(tool.size())) : "";
}

/// Whether `holds` for what follows `tool:` after any `#` of `comment`.
template <typename Predicate>
bool AnyDirective(std::string_view comment, std::string_view tool, Predicate holds) {
  for (size_t at = 0; at != comment.npos; at = comment.find('#', at + 1)) {
    if (holds(Directive(comment.substr(at, comment.find('#', at + 1) - at), tool))) return true;
  }
  return false;
}

}  // namespace

std::string_view TrimEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string SpellNumber(std::string_view text) {
  std::string spelt;
  const bool is_hexadecimal = text.size() > 1 && Lower(text[1]) == 'x';
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '.' && at == 0) spelt += '0';
    if (c != '+') spelt += is_hexadecimal && at > 1 ? Upper(c) : Lower(c);
    if (c == '.' && (at + 1 == text.size() || !IsDigit(text[at + 1]))) spelt += '0';
  }
  return spelt;
}

bool Quoted::HasPrefix(char lower_case) const {
  return std::ranges::any_of(prefix, [&](char c) { return Lower(c) == lower_case; });
}

std::string SpellPrefix(const Quoted& string) {
  // Editors colour `r` as a regular expression and `R` as plain text, so its case stays.
  std::string prefix;
  if (string.HasPrefix('r')) prefix += string.prefix[string.prefix.find_first_of("rR")];
  if (string.HasPrefix('b')) prefix += 'b';
  if (string.HasPrefix('f')) prefix += 'f';
  return prefix;
}

char ChooseQuote(const Quoted& string, std::string_view text) {
  const bool is_triple = string.quotes.size() > 1;
  if (is_triple || string.HasPrefix('r'))
    return HasBareDoubleQuote(text, is_triple) ? string.quotes[0] : '"';
  return std::ranges::count(text, '"') > std::ranges::count(text, '\'') ? '\'' : '"';
}

void AppendText(const Quoted& string, std::string_view text, char quote, std::string& out) {
  if (string.HasPrefix('r')) {
    out += text;
    return;
  }
  const bool is_triple = string.quotes.size() > 1;
  while (!text.empty()) {
    if (text[0] != '\\' || text.size() == 1) {
      if (text[0] == quote && !is_triple) out += '\\';
      out += text[0];
      text.remove_prefix(1);
    } else if (syntax::IsQuote(text[1]) && !is_triple) {
      text.remove_prefix(1);
    } else {
      text.remove_prefix(AppendEscape(text, string.HasPrefix('b'), out));
    }
  }
}

std::string JoinStrings(std::span<const Quoted> strings) {
  std::string bodies;
  for (const Quoted& string : strings) {
    if (string.quotes.size() > 1 || string.HasPrefix('r') || string.HasPrefix('f')) return "";
    if (HasLineEnd(string.body)) return "";
    // An octal escape would run on into the next string's digits.
    const size_t escape = bodies.find('\\', bodies.size() - std::min<size_t>(bodies.size(), 3));
    if (escape != bodies.npos && IsDigit(bodies[escape + 1]) && !string.body.empty() &&
        IsDigit(string.body[0]))
      return "";
    bodies += string.body;
  }
  const char quote = ChooseQuote(strings[0], bodies);
  std::string joined = SpellPrefix(strings[0]) + quote;
  AppendText(strings[0], bodies, quote, joined);
  return joined + quote;
}

std::string SpellDocstring(const Quoted& string, std::string_view margin) {
  const char quote = ChooseQuote(string, string.body);
  std::string body;
  AppendText(string, string.body, quote, body);
  const std::vector<std::string_view> lines = SplitLines(body);
  uint32_t common = UINT32_MAX;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (TrimEnd(lines[i]).ends_with('\\')) return "";
    if (i > 0 && !Trim(lines[i]).empty()) common = std::min(common, Indentation(lines[i]));
  }

  const std::string quotes(string.quotes.size(), quote);
  std::string spelt = SpellPrefix(string) + quotes;
  if (Trim(lines[0]).starts_with(quote)) spelt += ' ';
  spelt += Trim(lines[0]);
  const bool is_one_line = !HasLineEnd(TrimEnd(body));
  for (size_t i = 1; i < lines.size() && !is_one_line; ++i) {
    spelt += '\n';
    const std::string_view text = Trim(lines[i]);
    if (!text.empty() || i + 1 == lines.size()) spelt += margin;
    if (!text.empty()) spelt.append(Indentation(lines[i]) - common, ' ').append(text);
  }
  const bool would_close = spelt.back() == quote && string.quotes.size() > 1;
  if (Trim(body).empty() ? !body.empty() : would_close) spelt += ' ';
  return spelt + quotes;
}

std::string SpellComment(std::string_view comment) {
  std::string spelt(TrimEnd(comment));
  if (spelt.size() > 1 && std::string_view(" !:#'|").find(spelt[1]) == std::string_view::npos)
    spelt.insert(spelt.begin() + 1, ' ');
  return spelt;
}

bool IsPragma(std::string_view comment) {
  static constexpr auto kStarts = std::to_array<std::string_view>(
      {"noqa", "NOQA", "nosec",
       "type:", "pyright:", "pylint:", "flake8:", "ruff:", "isort:", "tvmscript:"});
  const std::string_view text = Trim(comment.substr(1));
  return std::ranges::any_of(kStarts, [&](auto start) { return text.starts_with(start); });
}

bool SaysOff(std::string_view comment) {
  return Directive(comment, "fmt:") == "off" || Directive(comment, "yapf:") == "disable";
}

bool SaysOn(std::string_view comment) {
  return Directive(comment, "fmt:") == "on" || Directive(comment, "yapf:") == "enable";
}

bool SaysSkip(std::string_view comment) {
  return AnyDirective(comment, "fmt:", [](std::string_view text) { return text == "skip"; });
}

bool SaysIgnore(std::string_view comment) {
  return AnyDirective(
      comment, "tvmscript:", [](std::string_view text) { return text.starts_with("ignore"); });
}

}  // namespace tvmscript::format

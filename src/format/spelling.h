#pragma once

#include <span>
#include <string>
#include <string_view>

/// The one way to spell each number, string and comment. Values never change.
namespace tvmscript::format {

std::string_view TrimEnd(std::string_view text);

std::string SpellNumber(std::string_view text);

/// One string token, in parts.
struct Quoted {
  std::string_view prefix;
  std::string_view quotes;
  std::string_view body;

  [[nodiscard]] bool HasPrefix(char lower_case) const;
};

std::string SpellPrefix(const Quoted& string);
/// Double quotes, unless they need more escapes. `text` is the body without an f-string's fields.
char ChooseQuote(const Quoted& string, std::string_view text);
/// Appends `text`, which is from the body of `string`, as it stands between `quote`s.
void AppendText(const Quoted& string, std::string_view text, char quote, std::string& out);

/// Adjacent strings as one, or empty if they must stay apart.
std::string JoinStrings(std::span<const Quoted> strings);
/// With its lines trimmed and moved to `margin`; or empty if a backslash forbids that.
std::string SpellDocstring(const Quoted& string, std::string_view margin);

std::string SpellComment(std::string_view comment);
/// Whether it speaks to a tool about its line, and so does not count towards the line's length.
bool IsPragma(std::string_view comment);
/// `fmt: off` and `fmt: on`, which count on a line of their own, and `fmt: skip`.
bool SaysOff(std::string_view comment);
bool SaysOn(std::string_view comment);
bool SaysSkip(std::string_view comment);
/// `tvmscript: ignore`, which silences `check` on one line.
bool SaysIgnore(std::string_view comment);

}  // namespace tvmscript::format

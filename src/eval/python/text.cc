#include "text.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "data.h"
#include "numbers.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::eval {
namespace {

constexpr std::string_view kSpaces = " \t\n\r\f\v\x1c\x1d\x1e\x1f";
constexpr std::string_view kWideSpaces =
    "\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000";
constexpr size_t kAbsent = std::string_view::npos;

/// For methods that need Unicode's tables beyond ASCII.
std::string_view Ascii(const Value& text) {
  if (utf8::Length(text.text()) != text.text().size())
    Fail(codes::kUnsupported, "this is modelled only for ASCII text");
  return text.text();
}

/// The characters that count as white space in `text`.
std::string_view SpacesOf(std::string_view text) {
  const auto is_wide = [](std::string_view one) { return kWideSpaces.find(one) != kAbsent; };
  if (utf8::Length(text) != text.size() && std::ranges::any_of(Characters(text), is_wide))
    Fail(codes::kUnsupported, "white space beyond ASCII is not modelled");
  return kSpaces;
}

template <int (*kConvert)(int)>
Value Convert(Call& call) {
  std::string text(Ascii(call[0]));
  std::ranges::transform(text, text.begin(),
                         [](char byte) { return static_cast<char>(kConvert(byte)); });
  return call.in.Keep(std::move(text));
}

template <int (*kTest)(int)>
Value ConsistsOf(Call& call) {
  return Value::Bool(!call[0].text().empty() && std::ranges::all_of(Ascii(call[0]), kTest));
}

template <bool kAtStart>
Value HasAffix(Call& call) {
  const std::string_view text = call[0].text();
  const bool is_tuple = call[1].As<Sequence>() != nullptr;
  const std::vector<Value> affixes = is_tuple ? Iterate(call.in, call[1]) : std::vector{call[1]};
  return Value::Bool(std::ranges::any_of(affixes, [&](const Value& value) {
    const std::optional<std::string> affix = AsText(value);
    if (!affix) Fail(codes::kTypeMismatch, "expected a string, but this is {}", value.Describe());
    return kAtStart ? text.starts_with(*affix) : text.ends_with(*affix);
  }));
}

template <bool kLeft, bool kRight>
Value Strip(Call& call) {
  const std::string_view stripped = call[1].is_none() ? SpacesOf(call[0].text()) : Ascii(call[1]);
  std::string_view text = call[0].text();
  CountTextSearch(call.in, text, stripped);
  if (kLeft) text.remove_prefix(std::min(text.find_first_not_of(stripped), text.size()));
  if (kRight) text = text.substr(0, text.find_last_not_of(stripped) + 1);
  return Value::Text(text);
}

/// The parts of `text` around the first `limit` separators; a negative limit is none.
std::vector<Value> SplitAt(Interpreter& in, std::string_view text, std::string_view separator,
                           int64_t limit) {
  if (separator.empty()) Fail(codes::kUnsupported, "searching for an empty string is not modelled");
  CountTextSearch(in, text, separator);
  std::vector<Value> parts;
  for (size_t at = 0; std::ssize(parts) != limit && (at = text.find(separator)) != kAbsent;) {
    parts.push_back(Value::Text(text.substr(0, at)));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(Value::Text(text));
  in.Step(parts.size());
  return parts;
}

Value Split(Call& call) {
  std::string_view text = call[0].text();
  const int64_t limit = call[2].integer();
  if (!call[1].is_none()) return Value::List(SplitAt(call.in, text, call[1].text(), limit));
  const std::string_view spaces = SpacesOf(text);
  std::vector<Value> words;
  for (size_t at = 0; (at = text.find_first_not_of(spaces)) != kAbsent;) {
    text.remove_prefix(at);
    const std::string_view word =
        std::ssize(words) == limit ? text : text.substr(0, text.find_first_of(spaces));
    words.push_back(Value::Text(word));
    text.remove_prefix(word.size());
  }
  call.in.Step(words.size());
  return Value::List(std::move(words));
}

Value Join(Interpreter& in, std::string_view separator, const std::vector<Value>& parts) {
  std::string text;
  for (const Value& part : parts) {
    RequireKnown(part);
    const std::optional<std::string> piece = AsText(part);
    if (!piece) Fail(codes::kTypeMismatch, "`join` takes strings, but this is {}", part.Describe());
    if (&part != parts.data()) Append(text, separator);
    Append(text, *piece);
  }
  return in.Keep(std::move(text));
}

template <bool kFromStart>
Value Find(Call& call) {
  const std::string_view text = call[0].text();
  CountTextSearch(call.in, text, call[1].text());
  const size_t offset = kFromStart ? text.find(call[1].text()) : text.rfind(call[1].text());
  if (offset == kAbsent) return Value::Int(-1);
  return Value::Unsigned(utf8::Length(text.substr(0, offset)));
}

Value FormatMethod(Call& call) {
  for (const size_t values : {1, 2}) CountFormatting(call.in, call[0].text(), '{', call[values]);
  return call.in.Keep(FormatBraces(call[0].text(), call.Rest(1), *call[2].As<Dict>()));
}

constexpr auto kMethods = std::to_array<BuiltinRow>({
    {"format", "self, *args: known, **kwargs: known", FormatMethod},
    {"join", "self, parts: known",
     [](Call& c) { return Join(c.in, c[0].text(), Iterate(c.in, c[1])); }},
    {"split", "self, sep: str = None, maxsplit: int = -1", Split},
    {"replace", "self, old: str, new: str, count: int = -1",
     [](Call& c) {
       return Join(c.in, c[2].text(), SplitAt(c.in, c[0].text(), c[1].text(), c[3].integer()));
     }},
    {"count", "self, sub: str",
     [](Call& c) {
       return Value::Unsigned(SplitAt(c.in, c[0].text(), c[1].text(), -1).size() - 1);
     }},
    {"find", "self, sub: str", Find<true>},
    {"rfind", "self, sub: str", Find<false>},
    {"startswith", "self, prefix: known", HasAffix<true>},
    {"endswith", "self, suffix: known", HasAffix<false>},
    {"removeprefix", "self, prefix: str",
     [](Call& c) {
       const bool has = HasAffix<true>(c).integer() != 0;
       return Value::Text(c[0].text().substr(has ? c[1].text().size() : 0));
     }},
    {"removesuffix", "self, suffix: str",
     [](Call& c) {
       const size_t removed = HasAffix<false>(c).integer() != 0 ? c[1].text().size() : 0;
       return Value::Text(c[0].text().substr(0, c[0].text().size() - removed));
     }},
    {"strip", "self, chars: str = None", Strip<true, true>},
    {"lstrip", "self, chars: str = None", Strip<true, false>},
    {"rstrip", "self, chars: str = None", Strip<false, true>},
    {"lower", "self", Convert<::tolower>},
    {"upper", "self", Convert<::toupper>},
    {"isdigit", "self", ConsistsOf<::isdigit>},
    {"isalpha", "self", ConsistsOf<::isalpha>},
});

constexpr auto kOtherMethods = std::to_array<std::string_view>(
    {"capitalize",  "casefold", "center",     "encode",   "expandtabs",   "format_map", "index",
     "isalnum",     "isascii",  "isdecimal",  "islower",  "isidentifier", "isnumeric",  "isspace",
     "isprintable", "istitle",  "isupper",    "ljust",    "partition",    "rindex",     "rjust",
     "rpartition",  "rsplit",   "splitlines", "swapcase", "title",        "translate",  "zfill"});

}  // namespace

std::vector<std::string_view> Characters(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    size_t size = 1;
    while (size < text.size() && utf8::IsContinuation(text[size])) ++size;
    characters.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return characters;
}

Value TextMethod(Interpreter& in, const Value& text, std::string_view name) {
  if (std::ranges::find(kOtherMethods, name) != std::end(kOtherMethods))
    Fail(codes::kUnsupported, "`{}` of a string is not modelled", name);
  return FindMethod(in, kMethods, text, name);
}

}  // namespace tvmscript::eval

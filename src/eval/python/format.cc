#include <algorithm>
#include <cmath>

#include "../live/foreign.h"
#include "data.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/ir/module.h"

namespace tvmscript::eval {
namespace {

constexpr int kDecimal = 10;
constexpr int kDefaultPrecision = 6;

/// Takes the first character of `text` if it is one of `choices`, or else returns zero.
char Take(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text.front()) == std::string_view::npos) return 0;
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

std::optional<size_t> TakeCount(std::string_view& text) {
  std::optional<size_t> count;
  while (const char digit = Take(text, "0123456789")) {
    count = count.value_or(0) * kDecimal + (digit - '0');
    if (*count > limits::kComputedSize) Fail(codes::kLimitExceeded, "this format is too wide");
  }
  return count;
}

/// `[[fill]align][sign][#][0][width][grouping][.precision][type]`; zero for what is left out.
struct Spec {
  char fill = 0;
  char align = 0;
  char sign = 0;
  bool alternate = false;
  bool zeros = false;
  size_t width = 0;
  char grouping = 0;
  std::optional<size_t> precision;
  char type = 0;

  [[nodiscard]] bool HasType(std::string_view types) const {
    return types.find(type) != std::string_view::npos;
  }
};

Spec ParseSpec(const std::string_view whole) {
  constexpr std::string_view kAligns = "<>=^";
  std::string_view text = whole;
  Spec spec;
  if (text.size() > 1 && kAligns.find(text[1]) != std::string_view::npos)
    spec.fill = Take(text, text);
  spec.align = Take(text, kAligns);
  spec.sign = Take(text, "+- ");
  spec.alternate = Take(text, "#") != 0;
  spec.zeros = Take(text, "0") != 0;
  spec.width = TakeCount(text).value_or(0);
  spec.grouping = Take(text, ",_");
  if (Take(text, ".") != 0) spec.precision = TakeCount(text);
  spec.type = Take(text, "bdeEfFgGosxX%");
  if (!text.empty() || (spec.grouping != 0 && (spec.zeros || spec.align == '=')))
    Fail(codes::kUnsupported, "the format `{}` is not modelled", whole);
  return spec;
}

bool Fits(const Spec& spec, const Value& value) {
  const bool is_text_format = spec.type == 0 || spec.type == 's';
  if (!value.is_number()) {
    return AsText(value) && is_text_format && spec.sign == 0 && !spec.alternate &&
           spec.grouping == 0 && spec.align != '=';
  }
  if (spec.type == 's' || (spec.grouping == ',' && spec.HasType("boxX"))) return false;
  return value.is_float() || !spec.precision || spec.HasType("eEfFgG%");
}

std::string Pad(const std::string& prefix, const std::string& body, const Spec& spec, char align) {
  const size_t length = prefix.size() + utf8::Length(body);
  const size_t missing = spec.width - std::min(spec.width, length);
  const char fill = spec.fill != 0 ? spec.fill : (spec.zeros ? '0' : ' ');
  if (spec.align != 0) align = spec.align;
  if (align == '=') return prefix + std::string(missing, fill) + body;
  const size_t before = align == '<' ? 0 : (align == '^' ? missing / 2 : missing);
  return std::string(before, fill) + prefix + body + std::string(missing - before, fill);
}

std::string FloatRepr(double real) {
  if (std::isnan(real)) return "nan";
  const std::string text = fmt::format("{}", real);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string FloatDigits(double magnitude, const Spec& spec) {
  if (spec.alternate || (spec.type == 0 && spec.precision))
    Fail(codes::kUnsupported, "this format of a float is not modelled");
  if (spec.type == 0) return FloatRepr(magnitude);
  const size_t precision = spec.precision.value_or(kDefaultPrecision);
  constexpr double kPercent = 100;
  if (spec.type == '%') return fmt::format("{:.{}f}%", magnitude * kPercent, precision);
  return fmt::format(fmt::runtime(std::string("{:.{}") + spec.type + "}"), magnitude, precision);
}

void Group(std::string& digits, char separator, bool is_decimal) {
  const size_t size = is_decimal ? 3 : 4;
  size_t end = is_decimal ? digits.find_first_not_of("0123456789") : std::string::npos;
  for (end = std::min(end, digits.size()); end > size; end -= size)
    digits.insert(end - size, 1, separator);
}

std::string FormatNumber(const Number& number, const Spec& spec) {
  if (number.is_float && spec.HasType("bdoxX"))
    Fail(codes::kInvalidCall, "the format `{}` does not fit this number", spec.type);
  std::string prefix;
  if (std::signbit(number.real) && !std::isnan(number.real)) {
    prefix = "-";
  } else if (spec.sign == '+' || spec.sign == ' ') {
    prefix = spec.sign;
  }
  std::string digits;
  if (number.is_float || spec.HasType("eEfFgG%")) {
    digits = FloatDigits(std::abs(number.real), spec);
  } else {
    const char type = spec.type != 0 ? spec.type : 'd';
    const auto magnitude = static_cast<uint64_t>(std::max(number.integer, -number.integer));
    digits = fmt::format(fmt::runtime(std::string("{:") + type + "}"), magnitude);
    if (spec.precision > digits.size()) digits.insert(0, *spec.precision - digits.size(), '0');
    if (spec.alternate && type != 'd') prefix += {'0', type};
  }
  if (spec.grouping != 0) Group(digits, spec.grouping, !spec.HasType("boxX"));
  return Pad(prefix, digits, spec, spec.zeros ? '=' : '>');
}

std::string FormatText(std::string text, const Spec& spec, char align) {
  if (spec.precision) {
    const std::vector<std::string_view> characters = Characters(text);
    if (characters.size() > *spec.precision)
      text.resize(characters[*spec.precision].data() - text.data());
  }
  return Pad("", text, spec, align);
}

std::string Quote(std::string_view text) {
  constexpr std::string_view kEscaped = "\n\r\t\\";
  constexpr std::string_view kEscapes = "nrt\\";
  constexpr auto kAbsent = std::string_view::npos;
  constexpr char kDelete = 0x7F;
  const char quote = text.find('\'') != kAbsent && text.find('"') == kAbsent ? '"' : '\'';
  std::string result(1, quote);
  for (const char byte : text) {
    if (const size_t index = kEscaped.find(byte); index != kAbsent) {
      result += {'\\', kEscapes[index]};
    } else if (static_cast<uint8_t>(byte) < ' ' || byte == kDelete) {
      result += fmt::format("\\x{:02x}", static_cast<int>(byte));
    } else {
      if (byte == quote) result += '\\';
      result += byte;
    }
  }
  return result + quote;
}

void AppendRepr(std::string& text, const Value& value, uint32_t depth) {
  if (depth > limits::kNesting) Fail(codes::kLimitExceeded, "this value is nested too deeply");
  if (const std::optional<std::string> live = ForeignText(value, "!r")) return Append(text, *live);
  const char* separator = "";
  const auto add = [&](std::string_view before, const Value& part) {
    text += before;
    AppendRepr(text, part, depth + 1);
  };
  if (const auto* sequence = value.As<Sequence>()) {
    text += sequence->is_list ? '[' : '(';
    for (const Value& item : sequence->items) add(std::exchange(separator, ", "), item);
    Append(text, sequence->is_list ? "]" : (sequence->items.size() == 1 ? ",)" : ")"));
  } else if (const auto* dict = value.As<Dict>()) {
    text += '{';
    for (const auto& [key, item] : dict->entries) {
      add(std::exchange(separator, ", "), key);
      add(": ", item);
    }
    Append(text, "}");
  } else if (value.is_text()) {
    Append(text, Quote(value.text()));
  } else if (value.is_none() || value.is_bool()) {
    Append(text, value.is_none() ? "None" : (value.integer() != 0 ? "True" : "False"));
  } else if (const auto* constant = value.As<ir::IntImm>();
             value.is_number() || (constant != nullptr && constant->dtype() == ir::kInt32)) {
    Append(text, FormatNumber(ToNumber(value), {}));
  } else {
    Fail(codes::kUnsupported, "the text of {} is not modelled", value.Describe());
  }
}

/// Reads what follows a `%`, up to and with its type.
Spec TakePercentSpec(std::string_view& pattern) {
  Spec spec;
  while (const char flag = Take(pattern, "-+ #0")) {
    if (flag == '-') spec.align = '<';
    if (flag == '+' || (flag == ' ' && spec.sign == 0)) spec.sign = flag;
    spec.alternate |= flag == '#';
    spec.zeros |= flag == '0';
  }
  spec.width = TakeCount(pattern).value_or(0);
  if (Take(pattern, ".") != 0) spec.precision = TakeCount(pattern).value_or(0);
  spec.type = Take(pattern, "dieEfFgGorsxX");
  if (spec.type == 0) Fail(codes::kUnsupported, "this `%` format is not modelled");
  if (spec.type == 'i') spec.type = 'd';
  if (spec.align == '<' || spec.type == 's' || spec.type == 'r') spec.zeros = false;
  return spec;
}

std::string FormatPercentField(const Value& value, const Spec& spec) {
  if (spec.type == 's' || spec.type == 'r')
    return FormatText(spec.type == 's' ? Str(value) : Repr(value), spec, '>');
  const Number number = ToNumber(value);
  return FormatNumber(
      number.is_float && spec.type == 'd' ? ToNumber(Truncate(number.real)) : number, spec);
}

/// Takes the text before the first `end`, and that character.
std::string_view TakeUntil(std::string_view& text, char end) {
  const size_t size = text.find(end);
  if (size == std::string_view::npos) Fail(codes::kInvalidCall, "this format lacks a `{}`", end);
  return std::exchange(text, text.substr(size + 1)).substr(0, size);
}

const Value& Named(const Dict* dict, std::string_view name) {
  const Value* value = dict != nullptr ? dict->Find(Value::Text(name)) : nullptr;
  if (value == nullptr) Fail(codes::kInvalidCall, "this format needs a value for `{}`", name);
  return *value;
}

const Value& Numbered(std::span<const Value> values, size_t index) {
  if (index >= values.size()) Fail(codes::kInvalidCall, "this format needs more values");
  return values[index];
}

}  // namespace

void Append(std::string& text, std::string_view more) {
  if (text.size() + more.size() > limits::kComputedSize)
    Fail(codes::kLimitExceeded, "this string has more than {} bytes", limits::kComputedSize);
  text += more;
}

std::string Repr(const Value& value) {
  std::string text;
  AppendRepr(text, value, 0);
  return text;
}

std::string Str(const Value& value) {
  if (std::optional<std::string> live = ForeignText(value, "!s")) return *std::move(live);
  RequireKnown(value);
  if (const auto* var = value.As<ir::Var>(); var != nullptr && !var->name.empty()) return var->name;
  const std::optional<std::string> text = AsText(value);
  return text && value.As<ir::StringImm>() == nullptr ? *text : Repr(value);
}

std::string Format(const Value& value, std::string_view spec) {
  if (std::optional<std::string> live = ForeignText(value, spec)) return *std::move(live);
  if (spec.empty()) return Str(value);
  const Spec parsed = ParseSpec(spec);
  if (!Fits(parsed, value))
    Fail(codes::kInvalidCall, "the format `{}` does not fit {}", spec, value.Describe());
  return value.is_number() ? FormatNumber(ToNumber(value), parsed)
                           : FormatText(Str(value), parsed, '<');
}

std::string FormatPercent(std::string_view pattern, const Value& arguments) {
  const auto* tuple = arguments.As<Sequence>();
  const auto* dict = arguments.As<Dict>();
  const std::span<const Value> values =
      tuple != nullptr && !tuple->is_list ? tuple->items : std::span(&arguments, 1);
  size_t used = 0;
  std::string text;
  while (pattern.find('%') != std::string_view::npos) {
    Append(text, TakeUntil(pattern, '%'));
    if (Take(pattern, "%") != 0) {
      text += '%';
      continue;
    }
    const Value& value =
        Take(pattern, "(") != 0 ? Named(dict, TakeUntil(pattern, ')')) : Numbered(values, used++);
    Append(text, FormatPercentField(value, TakePercentSpec(pattern)));
  }
  if (used < values.size() && dict == nullptr && (tuple == nullptr || !tuple->is_list))
    Fail(codes::kInvalidCall, "this format leaves values unused");
  Append(text, pattern);
  return text;
}

std::string FormatBraces(std::string_view pattern, std::span<const Value> positional,
                         const Dict& keywords) {
  size_t next = 0;
  std::string text;
  while (!pattern.empty()) {
    const char first = Take(pattern, pattern);
    if ((first != '{' && first != '}') || Take(pattern, {&first, 1}) != 0) {
      text += first;
      continue;
    }
    if (first == '}') Fail(codes::kInvalidCall, "this format has a `}}` too many");
    std::string_view field = TakeUntil(pattern, '}');
    std::string_view name = field.substr(0, field.find_first_of("!:"));
    if (name.find_first_of(".[") != std::string_view::npos ||
        field.find('{') != std::string_view::npos)
      Fail(codes::kUnsupported, "the field `{}` is not modelled", field);
    field.remove_prefix(name.size());
    const std::optional<size_t> index = name.empty() ? next++ : TakeCount(name);
    const Value& value = index ? Numbered(positional, *index) : Named(&keywords, name);
    const char conversion = Take(field, "!") != 0 ? Take(field, "rs") : '\0';
    Take(field, ":");
    const std::string converted = conversion == 0 ? "" : (conversion == 'r' ? Repr : Str)(value);
    Append(text, Format(conversion != 0 ? Value::Text(converted) : value, field));
  }
  return text;
}

}  // namespace tvmscript::eval

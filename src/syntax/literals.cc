#include "syntax/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>

#include "syntax/mistake.h"
#include "syntax/token.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

class StringDecoder {
 public:
  StringDecoder(std::string_view text, uint32_t offset, uint8_t flags, std::string& value)
      : text_(text), offset_(offset), flags_(flags), value_(value) {}

  void Run() {
    while (at_ < text_.size()) {
      start_ = at_;
      const char c = text_[at_++];
      if (c == '\\' && !Has(Token::kRaw)) {
        Escape();
      } else if (c == '\r') {
        Accept('\n');
        value_ += '\n';
      } else {
        if (Has(Token::kFormatted) && (c == '{' || c == '}')) Accept(c);
        value_ += c;
      }
    }
  }

 private:
  [[nodiscard]] bool Has(Token::Flag flag) const { return (flags_ & flag) != 0; }
  [[nodiscard]] char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool Accept(char c) {
    if (Peek() != c) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void Fail(std::string message) const {
    throw Mistake{{offset_ + start_, offset_ + at_}, std::move(message)};
  }

  void Escape() {
    static constexpr std::string_view kLetters = "\\'\"abfnrtv";
    static constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
    if (const size_t index = kLetters.find(Peek()); index != std::string_view::npos) {
      value_ += kMeanings[index];
      ++at_;
    } else if (IsLineEnd(Peek())) {
      Accept('\r');
      Accept('\n');
    } else if (DigitValue(Peek()) < 8) {
      Append(Digits(8, 3));
    } else if (Accept('x')) {
      Hexadecimal(2);
    } else if (!Has(Token::kBytes) && Accept('u')) {
      Hexadecimal(4);
    } else if (!Has(Token::kBytes) && Accept('U')) {
      Hexadecimal(8);
    } else if (!Has(Token::kBytes) && Accept('N')) {
      Named();
    } else {
      value_ += '\\';
    }
  }

  char32_t Digits(uint32_t base, uint32_t most) {
    char32_t number = 0;
    for (; most > 0 && DigitValue(Peek()) < base; --most) {
      number = number * base + DigitValue(text_[at_++]);
    }
    return number;
  }

  void Hexadecimal(uint32_t digits) {
    const uint32_t end = at_ + digits;
    const char32_t number = Digits(16, digits);
    if (at_ != end) {
      Fail(fmt::format("expected {} hexadecimal digits after `{}`", digits,
                       text_.substr(start_, 2)));
    }
    if (number > utf8::kLastCodePoint) Fail("the escape is past the last Unicode character");
    Append(number);
  }

  /// `\N{name}` stays as it is written, since Unicode's names would outweigh the whole parser.
  void Named() {
    const size_t close = text_.find_first_of("}\r\n", at_);
    if (!Accept('{') || close == std::string_view::npos || close == at_ || text_[close] != '}') {
      Fail("expected `{name}` after `\\N`");
    }
    at_ = close + 1;
    value_ += text_.substr(start_, at_ - start_);
  }

  void Append(char32_t number) {
    if (Has(Token::kBytes)) {
      value_ += static_cast<char>(number);
    } else {
      utf8::Append(value_, number);
    }
  }

  std::string_view text_;
  uint32_t offset_;
  uint8_t flags_;
  std::string& value_;
  uint32_t at_ = 0;
  /// Of the character or escape being decoded.
  uint32_t start_ = 0;
};

}  // namespace

std::optional<uint64_t> DecodeInteger(std::string_view text) {
  const uint32_t base = text.size() > 2 ? BaseOf(text[1]) : 10;
  uint64_t value = 0;
  for (const char digit : text.substr(base == 10 ? 0 : 2)) {
    if (digit == '_') continue;
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, DigitValue(digit), &value)) {
      return std::nullopt;
    }
  }
  return value;
}

double DecodeFloat(std::string_view text) {
  std::string without_underscores;
  if (text.find('_') != std::string_view::npos) {
    std::remove_copy(text.begin(), text.end(), std::back_inserter(without_underscores), '_');
    text = without_underscores;
  }
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc())
    return value;
  // Out of range: infinity or zero. The program around us may have a locale with a decimal comma.
  static const locale_t kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(std::string(text).c_str(), nullptr, kPlainLocale);
}

void DecodeString(std::string_view text, uint32_t offset, uint8_t flags, std::string& value) {
  StringDecoder(text, offset, flags, value).Run();
}

}  // namespace tvmscript::syntax

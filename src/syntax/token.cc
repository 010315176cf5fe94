#include "syntax/token.h"

#include <array>
#include <cstdlib>

namespace tvmscript::syntax {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(TokenKind::kCount)> kDescriptions = {
    "nothing",
#define TOKEN(name, description) description,
#define SYMBOL(name, spelling) "`" spelling "`",
#define KEYWORD SYMBOL
#include "tokens.def"
};

struct Keyword {
  std::string_view spelling;
  TokenKind kind = TokenKind::kName;
};

constexpr size_t kSlots = 128;

/// No two keywords share one, or `kKeywords` would not compile.
constexpr size_t SlotOf(std::string_view word) {
  return (1 * size_t{static_cast<uint8_t>(word.front())} +
          11 * size_t{static_cast<uint8_t>(word.back())} + word.size()) %
         kSlots;
}

constexpr auto kKeywords = [] {
  std::array<Keyword, kSlots> table{};
  const auto add = [&table](Keyword keyword) {
    Keyword& slot = table[SlotOf(keyword.spelling)];
    if (!slot.spelling.empty()) std::abort();
    slot = keyword;
  };
#define TOKEN(name, description)
#define SYMBOL TOKEN
#define KEYWORD(name, spelling) add({spelling, TokenKind::k##name});
#include "tokens.def"
  return table;
}();

}  // namespace

std::string_view Describe(TokenKind kind) { return kDescriptions[static_cast<size_t>(kind)]; }

TokenKind KeywordOrName(std::string_view word) {
  if (word.empty()) return TokenKind::kName;
  const Keyword& keyword = kKeywords[SlotOf(word)];
  return keyword.spelling == word ? keyword.kind : TokenKind::kName;
}

bool IsKeyword(TokenKind kind) {
  const std::string_view description = Describe(kind);
  const int letter = description[1] | 0x20;
  return description[0] == '`' && letter >= 'a' && letter <= 'z';
}

}  // namespace tvmscript::syntax

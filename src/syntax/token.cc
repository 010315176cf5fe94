#include "syntax/token.h"

#include <array>

namespace tvmscript::syntax {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(TokenKind::kCount)> kDescriptions = {
    "nothing",
#define TOKEN(name, description) description,
#define SYMBOL(name, spelling) "`" spelling "`",
#define KEYWORD SYMBOL
#include "tokens.def"
};

}  // namespace

std::string_view Describe(TokenKind kind) { return kDescriptions[static_cast<size_t>(kind)]; }

TokenKind KeywordOrName(std::string_view word) {
#define TOKEN(name, description)
#define SYMBOL TOKEN
#define KEYWORD(name, spelling) \
  if (word == (spelling)) return TokenKind::k##name;
#include "tokens.def"
  return TokenKind::kName;
}

bool IsKeyword(TokenKind kind) {
  const std::string_view description = Describe(kind);
  const int letter = description[1] | 0x20;
  return description[0] == '`' && letter >= 'a' && letter <= 'z';
}

}  // namespace tvmscript::syntax

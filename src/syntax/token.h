#pragma once

#include <cstdint>
#include <string_view>

#include "tvmscript/base/span.h"

namespace tvmscript::syntax {

enum class TokenKind : uint8_t {
  kNothing,  ///< ANTLR numbers tokens from 1.
#define TOKEN(name, description) k##name,
#define SYMBOL TOKEN
#define KEYWORD TOKEN
#include "tokens.def"
  kCount,
};

/// What the grammar sees. Tokens of layout are empty: `kIndent` stands at the start of the next
/// token, and the others at the end of the last one.
struct Token {
  enum Flag : uint8_t {
    kRaw = 1,
    kBytes = 2,
    kFormatted = 4,
    kNeedsDecoding = 8,  ///< The text of a string is not its value.
    kTriple = 16,
    kEndsFile = 32,  ///< A `kNewline` that the file lacks.
  };

  TokenKind kind = TokenKind::kNothing;
  uint8_t flags = 0;
  /// The symbol of a `kName`, the bytes before the text of a `kString` or a `kIndent`, or the
  /// index of a `kInvalid`'s mistake.
  uint32_t value = 0;
  Span span;

  [[nodiscard]] bool Has(Flag flag) const { return (flags & flag) != 0; }
  static uint32_t QuoteBytes(uint8_t flags) { return (flags & kTriple) != 0 ? 3 : 1; }
};

/// How a message calls a kind: "a name", "`:`".
std::string_view Describe(TokenKind kind);

/// The keyword spelt `word`, or `kName`. Soft keywords are names.
TokenKind KeywordOrName(std::string_view word);

/// Whether the kind is spelt with reserved words, or is a soft keyword.
bool IsKeyword(TokenKind kind);

}  // namespace tvmscript::syntax

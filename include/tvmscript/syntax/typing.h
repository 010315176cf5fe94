#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/span.h"

/// What is being typed, from the tokens before a cursor. The text need not parse.
namespace tvmscript::syntax {

/// `T.axis.remap`
struct DottedName {
  uint32_t offset = 0;
  /// Empty if there is no such name.
  std::vector<std::string> parts;
};

/// A call whose parenthesis is open at the cursor.
struct OpenCall {
  DottedName callee;
  /// The arguments before the one at the cursor.
  uint32_t positional = 0;
  std::vector<std::string> keywords;
  /// That of the argument at the cursor, or empty.
  std::string keyword;
};

struct Typing {
  /// The name around the cursor. It may be empty.
  Span word;
  /// What stands before the word and its dot.
  DottedName owner;
  /// The innermost one whose callee is a dotted name.
  std::optional<OpenCall> call;
  /// Whether the word is the start of an argument of `call`.
  bool starts_argument = false;
};

/// The name around a cursor, in a string or a comment too. It may be empty.
Span WordAt(std::string_view text, uint32_t cursor);

Typing FindTyping(std::string_view text, uint32_t cursor);

}  // namespace tvmscript::syntax

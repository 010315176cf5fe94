#pragma once

#include <span>
#include <string_view>

#include "tvmscript/eval/facts.h"

/// The strings that TVM gives a meaning, where it also accepts any other.
namespace tvmscript::lint {

enum class Vocabulary : uint8_t {
  kNone,
  kAttribute,  ///< The keys of attributes and annotations.
  kScope,      ///< Where a buffer lies.
  kThread,
};

/// What a built-in takes the string for.
Vocabulary VocabularyOf(const eval::Facts::Text& text);

/// Attributes of TIR have the prefix of the newest version, `tirx.`.
std::span<const std::string_view> Words(Vocabulary vocabulary);

}  // namespace tvmscript::lint

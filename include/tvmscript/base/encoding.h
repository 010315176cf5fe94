#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tvmscript/base/span.h"

/// What is wrong with a file that is not UTF-8 text. Nothing here converts one.
namespace tvmscript {

/// Whether the bytes start as UTF-16 or UTF-32 does, in which no word can be searched for.
bool IsWideText(std::string_view bytes);

struct EncodingMistake {
  /// The first byte that shows it.
  Span span;
  std::string message;
};

/// Nothing if the bytes are UTF-8 without a NUL.
std::optional<EncodingMistake> FindEncodingMistake(std::string_view bytes);

}  // namespace tvmscript

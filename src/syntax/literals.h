#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tvmscript::syntax {

/// The value of an integer that the lexer accepted, or nothing above 2^64-1.
std::optional<uint64_t> DecodeInteger(std::string_view text);

/// The value of a float or an imaginary number that the lexer accepted.
double DecodeFloat(std::string_view text);

/// Appends the value of the text between a string's quotes, which starts at `offset` in its file.
/// `flags` are its token's. Throws `Mistake` for a malformed escape.
void DecodeString(std::string_view text, uint32_t offset, uint8_t flags, std::string& value);

}  // namespace tvmscript::syntax

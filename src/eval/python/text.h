#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../builtin.h"

/// Python's strings. Where the text of a value is not modelled, these throw `kUnsupported`.
namespace tvmscript::eval {

/// The code points of `text`.
std::vector<std::string_view> Characters(std::string_view text);

/// `str(value)` and `repr(value)`
std::string Str(const Value& value);
std::string Repr(const Value& value);
/// `format(value, spec)`
std::string Format(const Value& value, std::string_view spec);
/// `pattern % arguments`
std::string FormatPercent(std::string_view pattern, const Value& arguments);
/// `pattern.format(*positional, **keywords)`
std::string FormatBraces(std::string_view pattern, std::span<const Value> positional,
                         const Dict& keywords);
/// Appends to a string that is being computed. Throws if it grows past the limit.
void Append(std::string& text, std::string_view more);

/// The method `text.name`.
Value TextMethod(Interpreter& in, const Value& text, std::string_view name);

}  // namespace tvmscript::eval

#pragma once

#include <string>
#include <string_view>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

/// A node as an S-expression: `(Binary + a 1)`. `_` is an absent child.
std::string Dump(const Tree& tree, const Node& node);

/// The statements of `text`, side by side, after checking that its spans nest.
std::string Statements(std::string_view text);

/// Each diagnostic of `text` as `row:column [marked text] message`, one a line.
std::string Mistakes(std::string_view text);

/// The text of a file in tests/syntax/fixtures.
std::string Fixture(std::string_view name);

std::string Repeat(std::string_view text, size_t count);

}  // namespace tvmscript::syntax

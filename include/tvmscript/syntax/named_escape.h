#pragma once

#include "tvmscript/syntax/node.h"

namespace tvmscript::syntax {

/// Marks a `kString` that has a `\N{name}`. Its `string()` keeps that escape as it is written, and
/// so is not its value.
inline constexpr Node::Flag kNamedEscape{Node::kGroup << 1};

}  // namespace tvmscript::syntax

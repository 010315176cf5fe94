#pragma once

#include <array>
#include <string_view>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

/// The last names of the decorators with which TVM makes a definition or a macro.
inline constexpr auto kScriptDecorators = std::to_array<std::string_view>(
    {"prim_func", "ir_module", "function", "macro", "inline", "jit", "rewriter"});

/// Whether a `def` or `class` is decorated as TVMScript is, so that Python does not run its body.
bool LooksLikeScript(const Tree& tree, const Node& statement);

}  // namespace tvmscript::syntax

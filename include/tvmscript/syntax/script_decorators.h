#pragma once

#include <array>
#include <string_view>

namespace tvmscript::syntax {

/// The last names of the decorators with which TVM makes a definition or a macro.
inline constexpr auto kScriptDecorators = std::to_array<std::string_view>(
    {"prim_func", "ir_module", "function", "macro", "inline", "jit", "rewriter"});

}  // namespace tvmscript::syntax

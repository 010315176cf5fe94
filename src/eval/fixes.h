#pragma once

#include "interpreter.h"

/// The edits that cure a mistake for certain. Each function gives no edits where it is not certain,
/// as in a macro, whose other expansions may need the text as it is.
namespace tvmscript::eval {

/// `f` becomes `module.f`.
Fix QualifyName(const Interpreter& in, const Node& name, std::string_view module);

/// Gives `alias`, a use of `cls`, a meaning in the function that holds it.
Fix BindModuleAlias(const Interpreter& in, const Node& alias, std::string_view module);

/// The argument `(n)` becomes `(n,)`.
Fix AddComma(const Interpreter& in, Span argument);

/// The mutable scalar that the prim_func `built` declares at `declaration` becomes a `T.let`, if
/// nothing changes it.
Fix BindWithLet(const Interpreter& in, const ir::Object& built, Span declaration);

}  // namespace tvmscript::eval

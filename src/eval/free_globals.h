#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// Where a name stands. Only in the first two places can it mean nothing but a module's function.
enum class Role : uint8_t { kCallee, kKernel, kOther };

/// `path` leads from the root of the file to a name.
Role RoleAtEnd(const Interpreter& in, std::span<const Node* const> path);

/// TVM prints a function without its module, and the functions that it calls as bare names. This is
/// the value of such a name, or unbound for any other. Python's built-in of that name, if there is
/// one, yields only to a kernel.
Value FreeGlobal(Interpreter& in, const Node& name, bool is_builtin);

}  // namespace tvmscript::eval

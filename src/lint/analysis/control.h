#pragma once

#include "tvmscript/ir/stmt.h"

/// What a node does to the flow of control, and to its operands.
namespace tvmscript::lint {

/// Whether only some of the node's children run.
bool IsChoice(const ir::Object& node);
/// `break`, `continue`, `return` and their intrinsics.
bool IsJump(const ir::Stmt& statement);
/// Whether an argument `A[i]` may stand for the element's place, and not for its value.
bool TakesElements(const ir::Call& call);
/// Whether the call is of the TIR intrinsic `name`, with at least `arguments`.
bool Calls(const ir::Call& call, std::string_view name, size_t arguments);

}  // namespace tvmscript::lint

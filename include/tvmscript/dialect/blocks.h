#pragma once

#include "tvmscript/ir/stmt.h"

namespace tvmscript::dialect {

/// Whether TVM puts a root block around a function's `body`. `allocates` says that the function
/// allocates block buffers outside any block.
bool NeedsRootBlock(const ir::Stmt& body, bool allocates);

/// The thread that the attribute launches, or null if it is no `T.launch_thread`.
const ir::IterVar* LaunchedThread(const ir::AttrStmt& attr);

}  // namespace tvmscript::dialect

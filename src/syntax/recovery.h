#pragma once

#include <functional>

#include "syntax/builder.h"

namespace tvmscript::syntax {

using Rule = std::function<void()>;

/// Parses `item` until its block ends. An item with a mistake is reported once and becomes a
/// `kError`: its logical line is skipped, and `statements` parses the blocks that belong to it.
void ParseEach(Builder& build, const Rule& item, const Rule& statements);

}  // namespace tvmscript::syntax

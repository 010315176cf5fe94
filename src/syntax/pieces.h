#pragma once

#include <memory>

#include "syntax/builder.h"
#include "syntax/storage.h"

namespace tvmscript::syntax {

/// Runs the grammar on the builder's tokens. Throws `Refusal`.
Node ParseModule(Builder& builder);

/// Cuts a file that ends in a large class before some of that class's decorated members, parses the
/// pieces on a thread each, and joins them into the very tree that one parser builds. Null if the
/// file is of another form or has a mistake.
std::unique_ptr<Tree::Storage> ParseInPieces(const Source& source, size_t threads);

}  // namespace tvmscript::syntax

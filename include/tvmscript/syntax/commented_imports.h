#pragma once

#include <string_view>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

/// `# from tvm.script import tir as T`: TVM prints a dump's imports as comments.
struct CommentedImport {
  std::string_view module;
  std::string_view name;
  /// Empty without `as`.
  std::string_view alias;
  Span span;
};

/// Visits those that stand before the file's last statement.
void ForEachCommentedImport(const Tree& tree, FunctionRef<void(const CommentedImport&)> visit);

}  // namespace tvmscript::syntax

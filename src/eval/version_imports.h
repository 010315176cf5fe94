#pragma once

#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/tree.h"

/// What a file's imports say about its release of TVM.
namespace tvmscript::eval {

/// A module's name, with `tvm` for our own Python package, which stands in for TVM's.
std::string AsTvmModule(std::string_view module);
/// Whether the file has the name of either.
bool MentionsTvm(const syntax::Tree& tree);

/// One name of an `import` statement.
struct ImportedName {
  /// In full: `tvm.script.tir` for `from tvm.script import tir`, and the module for a `*`.
  std::string path;
  const syntax::Node& statement;
  const syntax::Node& alias;
  /// It may fail, or a test chooses it, which is how one file serves several releases.
  bool is_guarded;
};

void ForEachImportedName(const syntax::Tree& tree, FunctionRef<void(const ImportedName&)> visit);

/// Whether `path` is `module` or lies inside it.
bool IsWithin(std::string_view path, std::string_view module);

/// Reports each import of a dialect's module that `version` lacks. The evaluator reads the module
/// as that version's own, so nothing else follows from it.
void CheckImports(const syntax::Tree& tree, dialect::Version version, Diagnostics& diagnostics);

}  // namespace tvmscript::eval

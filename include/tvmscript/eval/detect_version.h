#pragma once

#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::eval {

/// The versions that the file's own markers allow. Where they conflict, it is the one version
/// that the file is best read as, and one finding is added to `diagnostics`.
dialect::Versions DetectVersions(const syntax::Tree& tree, Diagnostics& diagnostics);

/// One place that speaks for some releases.
struct VersionClue {
  dialect::Versions versions;
  Span span;
  bool is_import = false;
  /// The other releases reject it.
  bool is_proof = false;
};

/// Every use of every marker, by place. It costs a walk of the whole tree.
std::vector<VersionClue> FindVersionClues(const syntax::Tree& tree);

/// `T`, `R` or `I` for the module of a dialect, such as `tvm.script.tir`; else empty.
std::string_view DialectOf(std::string_view module);

}  // namespace tvmscript::eval

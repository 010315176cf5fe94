#pragma once

#include <string>
#include <vector>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/data_type.h"
#include "tvmscript/ir/object.h"

namespace tvmscript::print {

struct Options {
  dialect::Version version = dialect::kNewest;
  /// The name of the module or function; empty for its own.
  std::string name;
  /// What Relax functions call their module; empty for the module's name.
  std::string module_alias = "cls";
  std::string ir_prefix = "I";
  std::string tir_prefix = "T";
  std::string relax_prefix = "R";
  int indent = 4;
  /// The dtypes whose constants print as bare numbers; void for none.
  ir::DataType int_dtype = ir::kInt32;
  ir::DataType float_dtype = ir::DataType::Void();
  /// `T.grid`, `T.axis.remap`, the implicit root block and the like.
  bool sugar = true;
  /// Annotate every Relax binding, also where its type can be inferred.
  bool inferred_types = true;
  /// `def f[n]` in place of `n = TypeVar("n")`.
  bool type_params = false;
  bool line_numbers = false;
  /// Tensor constants go to a `metadata` table at the top.
  bool show_meta = false;
  /// The imports are code and not comments.
  bool imports = false;
  /// The most threads that may share a large module, or 0 for one a core. The text is the same.
  size_t threads = 1;
};

/// Throws `Error` for options that `Print` would refuse.
void CheckOptions(const Options& options);

/// The canonical text of a module, function, statement, expression or type, with no final newline.
/// Throws `Error` for an option that is no identifier, and for a `partial` node.
std::string Print(const ir::Object& root, const Options& options = {});
/// The same text as pieces to be written one after another, which saves a copy of it.
std::vector<std::string> PrintInPieces(const ir::Object& root, const Options& options = {});

}  // namespace tvmscript::print

#pragma once

#include <string>
#include <vector>

#include "tvmscript/base/code.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"

/// The rules that TVM checks on a finished definition, unless `check_well_formed=False`.
namespace tvmscript::verify {

struct Violation {
  /// The innermost node with a place; empty if there is none.
  Span span;
  std::string message;
  /// Where the variable that it is about was made, or empty.
  Span origin;
  Code code = codes::kIllFormed;
};

/// Each broken rule, once for each variable. Of a `partial` function, only what is proven. With
/// `is_dump`, not those that TVM's own lowering breaks in a healthy build.
std::vector<Violation> Verify(const ir::PrimFunc& function, dialect::Version version,
                              bool is_dump = false);
/// `global_name` is what its module calls the function, or empty outside one.
std::vector<Violation> Verify(const ir::Function& function, std::string_view global_name);

}  // namespace tvmscript::verify

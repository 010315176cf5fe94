#pragma once

#include <string_view>

#include "tvmscript/dialect/version.h"

/// Names that exist in Python or TVM but have no built-in here, so that using one is no mistake.
namespace tvmscript::eval {

bool IsPythonBuiltin(std::string_view name);
/// Whether Python's `math` has it, modelled or not.
bool IsMathMember(std::string_view name);
/// `path` is a member of a dialect: `T.cta_id`.
bool IsUnmodelled(std::string_view path, dialect::Version version);
/// Whether `tvm.tirx.name` means what `T.name` does, and is no statement, frame or type of its own.
bool IsSharedWithScript(std::string_view name);

}  // namespace tvmscript::eval

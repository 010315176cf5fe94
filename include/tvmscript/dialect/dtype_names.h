#pragma once

#include <optional>
#include <string_view>

#include "tvmscript/ir/data_type.h"

namespace tvmscript::dialect {

/// A dtype as a script may name it: in full, or briefly as in `f32` and `bf16x2`.
std::optional<ir::DataType> ParseWrittenDType(std::string_view name);

}  // namespace tvmscript::dialect

#pragma once

#include <cstdint>
#include <variant>

#include "tvmscript/ir/value.h"

/// The elements of constant tensors. Both directions throw `Error` for a dtype that has no numbers
/// here: vectors, and formats narrower than a byte or of 8-bit floats.
namespace tvmscript::dialect {

/// A boolean is 0 or 1.
using Number = std::variant<int64_t, uint64_t, double>;

bool HasNumbers(ir::DataType dtype);
size_t ElementCount(const ir::Tensor& tensor);
Number ReadElement(const ir::Tensor& tensor, size_t index);
/// Appends `number`, converted to the tensor's dtype as NumPy would, to an unfinished tensor.
void AppendElement(ir::Tensor& tensor, Number number);

}  // namespace tvmscript::dialect

#pragma once

#include "tvmscript/dialect/layouts.h"

/// The types of a buffer's views, which share its memory. Misuse throws `Error`.
namespace tvmscript::dialect {

/// Whether the buffer lies in tensor memory, where an address stands in the place of a pointer.
bool IsInTensorMemory(const ir::BufferType& buffer);

/// `buffer.view(*shape, layout=layout)`, where `layout` may be null for none.
ir::Ref<ir::BufferType> Reshaped(const ir::BufferType& buffer, Shape shape,
                                 ir::Ref<ir::Layout> layout);
/// `buffer.view("int32")`
ir::Ref<ir::BufferType> Retyped(const ir::BufferType& buffer, ir::DataType dtype);
/// `buffer.permute(1, 0)`
ir::Ref<ir::BufferType> Permuted(const ir::BufferType& buffer, std::span<const size_t> order);
/// `buffer.sub[:, index]`, which lacks that dimension.
ir::Ref<ir::BufferType> Selected(const ir::BufferType& buffer, size_t dimension,
                                 const ir::Ref<ir::Expr>& index);
/// `buffer.sub[:, start:start + length]`
ir::Ref<ir::BufferType> Narrowed(const ir::BufferType& buffer, size_t dimension,
                                 const ir::Ref<ir::Expr>& start, const ir::Ref<ir::Expr>& length);

}  // namespace tvmscript::dialect

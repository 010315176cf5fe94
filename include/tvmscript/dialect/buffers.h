#pragma once

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/stmt.h"

/// Facts about buffers that the builder and the printer must agree on.
namespace tvmscript::dialect {

/// The dtype of the first extent, which offsets and new strides take.
ir::DataType IndexType(const ir::BufferType& buffer);

/// The row-major layout of `shape`.
ir::Ref<ir::TileLayout> DefaultLayout(const ir::List<ir::Expr>& shape);
bool HasDefaultLayout(const ir::BufferType& buffer);

/// Whether the buffer is one plain element, which from 0.25 on is written like a variable.
bool IsScalar(const ir::BufferType& buffer);

/// `buffer.data`
ir::Ref<ir::Expr> DataOf(const ir::Var& buffer, Version version);
/// The buffer whose `data` the pointer is, or null. Only from 0.26 on does a pointer tell.
const ir::Var* OwnerOf(const ir::Expr& pointer);

/// The type of `buffer.view(*shape)`, and of `buffer.view(dtype)`. The latter is null for a buffer
/// without extents, or if either dtype has no width.
ir::Ref<ir::BufferType> Reshaped(const ir::BufferType& buffer, ir::List<ir::Expr> shape);
ir::Ref<ir::BufferType> Retyped(const ir::BufferType& buffer, ir::DataType dtype);

}  // namespace tvmscript::dialect

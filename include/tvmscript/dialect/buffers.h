#pragma once

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/stmt.h"

/// Facts about buffers that the builder and the printer must agree on.
namespace tvmscript::dialect {

/// The dtype of the first extent, which offsets and new strides take.
ir::DataType IndexType(const ir::BufferType& buffer);

/// Whether the buffer is one plain element, which from 0.25 on is written like a variable.
bool IsScalar(const ir::BufferType& buffer);
/// The attribute that leads from such a variable to its buffer: `x.source`.
constexpr const char* BufferFieldOfLoad(Version version) {
  return version >= Version::k27 ? "source" : "buffer";
}

/// `buffer.data`
ir::Ref<ir::Expr> DataOf(const ir::Var& buffer, Version version);
/// The buffer whose `data` the pointer is, or null. Only from 0.26 on does a pointer tell.
const ir::Var* OwnerOf(const ir::Expr& pointer);

}  // namespace tvmscript::dialect

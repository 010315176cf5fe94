#pragma once

#include <optional>
#include <string>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/stmt.h"

/// Buffers and their accesses, checked and completed as TVM does. Each function throws `Error`.
namespace tvmscript::build {

/// A buffer as a script describes it. What is left out gets its default.
struct BufferSpec {
  ir::List<ir::Expr> shape;
  ir::DataType dtype = ir::kFloat32;
  ir::Ref<ir::Expr> data;
  ir::List<ir::Expr> strides;
  ir::Ref<ir::Expr> elem_offset;
  std::string scope = "global";
  int64_t align = 0;
  /// If not zero, an offset that is left out is a new variable.
  int64_t offset_factor = 0;
  bool auto_broadcast = false;
  ir::List<ir::Expr> axis_separators;
  ir::Ref<ir::Layout> layout;
  ir::List<ir::Expr> allocated_addr;
};

/// A new buffer without a name.
ir::Ref<ir::Var> MakeBuffer(BufferSpec spec, dialect::Version version);
/// Another buffer of the same description, with memory of its own.
ir::Ref<ir::Var> CopyBuffer(const ir::Var& buffer);
/// Names a variable, and for a buffer also the variables that were made with it.
void SetName(const ir::Var& var, std::string_view name);

ir::Ref<ir::Expr> Load(ir::Ref<ir::Var> buffer, ir::List<ir::Expr> indices,
                       ir::Ref<ir::Expr> predicate = nullptr);
/// `scalar[0]`
ir::Ref<ir::Expr> ScalarElement(ir::Ref<ir::Var> scalar);
/// Casts the value to the buffer's dtype.
ir::Ref<ir::Stmt> Store(ir::Ref<ir::Var> buffer, ir::Ref<ir::Expr> value,
                        ir::List<ir::Expr> indices, ir::Ref<ir::Expr> predicate = nullptr);
/// The index of the elements `start:stop:step`: a ramp, or `start` if there is only one.
ir::Ref<ir::Expr> SliceIndex(ir::Ref<ir::Expr> start, const ir::Expr& stop, ir::Ref<ir::Expr> step);

ir::Ref<ir::TensorRegion> Region(ir::Ref<ir::Var> buffer, ir::List<ir::Range> ranges);
/// The elements that a load touches.
ir::Ref<ir::TensorRegion> RegionOf(const ir::TensorLoad& load);
/// The vector that a region of constant extents holds.
ir::Ref<ir::Expr> LoadOf(const ir::TensorRegion& region);

/// `buffer = T.match_buffer(source, ...)`, if the two fit.
ir::Ref<ir::MatchBufferRegion> MatchRegion(ir::Ref<ir::Var> buffer,
                                           ir::Ref<ir::TensorRegion> source);

}  // namespace tvmscript::build

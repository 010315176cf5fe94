#pragma once

#include "tir.h"
#include "tvmscript/build/buffers.h"

/// Buffers, as the statements and built-ins of TIR share them.
namespace tvmscript::eval {

/// Whether a buffer that names no layout gets the row-major one here.
bool HasDefaultLayouts(const Interpreter& in);

/// Emits the allocation of a buffer, from 0.24 on. Outside `s_tir` it gets the default layout.
ir::Ref<ir::Var> Allocate(Interpreter& in, build::BufferSpec spec, Span span);
/// The same for the one element of a mutable variable.
ir::Ref<ir::Var> AllocateScalar(Interpreter& in, ir::DataType dtype, std::string_view scope,
                                Span span);

/// `buffer[index] = value`, where `target` is the `kSubscript`.
void StoreItem(Interpreter& in, const Node& target, Value value, Span span);
/// Indices, in which each slice is a vector.
ir::List<ir::Expr> ToIndices(Interpreter& in, const ir::Var& buffer,
                             std::span<const Value> indices);
/// The items of a tuple or list, or else the one value.
std::span<const Value> ItemsOf(const Value& value);

/// `end - begin`. TVM prints a range of extent `e` as `a:a + e`, so in a dump that is `e` as
/// written.
ir::Ref<ir::Expr> ExtentOf(const Interpreter& in, const ir::Expr& begin, const ir::Expr& end);
/// Notes that `var` was only declared, as by `T.Buffer(...)` or `T.int32()`, and returns it.
ir::Ref<ir::Var> Declared(const Interpreter& in, ir::Ref<ir::Var> var);

const ir::Var& ToBuffer(const Value& value);
/// From a slice of a buffer, or from one element.
ir::Ref<ir::TensorRegion> ToRegion(Interpreter& in, Value value);

}  // namespace tvmscript::eval

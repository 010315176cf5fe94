#include "tvmscript/dialect/buffers.h"

#include "tvmscript/arith/construct.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {

using ir::BufferType;
using ir::Expr;
using ir::List;
using ir::Ref;

namespace {

bool IsOneElement(const ir::TileLayout* layout) {
  if (layout == nullptr || layout->shard.size() != 1 || !layout->replica.empty() || layout->offset)
    return false;
  const ir::Iter& only = *layout->shard[0];
  return ir::IsConstant(*only.extent, 1) && ir::IsConstant(*only.stride, 1) && only.axis == "m";
}

}  // namespace

ir::DataType IndexType(const BufferType& buffer) {
  return buffer.shape.empty() ? ir::kInt64 : buffer.shape[0]->dtype();
}

Ref<ir::TileLayout> DefaultLayout(const List<Expr>& shape) {
  List<ir::Iter> shard(shape.size());
  Ref<Expr> stride = ir::IntImm::Get(ir::kInt32, 1);
  for (size_t i = shape.size(); i-- > 0;) {
    shard[i] = ir::Make<ir::Iter>(shape[i], stride);
    if (i > 0) stride = arith::Mul(std::move(stride), shape[i]);
  }
  return ir::Make<ir::TileLayout>(std::move(shard));
}

bool HasDefaultLayout(const BufferType& buffer) {
  return buffer.layout && ir::StructuralEqual(*buffer.layout, *DefaultLayout(buffer.shape));
}

bool IsScalar(const BufferType& buffer) {
  return buffer.shape.size() == 1 && ir::IsConstant(*buffer.shape[0], 1) &&
         buffer.shape[0]->dtype() == ir::kInt32 && buffer.strides.empty() &&
         buffer.data_alignment == BufferType::kDefaultAlignment && buffer.offset_factor == 1 &&
         buffer.allocated_addr.empty() && IsOneElement(buffer.layout.As<ir::TileLayout>());
}

Ref<Expr> DataOf(const ir::Var& buffer, Version version) {
  if (buffer.buffer().data) return buffer.buffer().data;
  return CallIntrinsic("buffer_data", {&buffer}, version);
}

const ir::Var* OwnerOf(const Expr& pointer) {
  const auto* call = pointer.As<ir::Call>();
  const bool is_data = call != nullptr && call->Calls(ir::Op::Family::kTir, "buffer_data");
  const auto* owner = is_data && call->args.size() == 1 ? call->args[0].As<ir::Var>() : nullptr;
  return owner != nullptr && owner->is_buffer() ? owner : nullptr;
}

Ref<BufferType> Reshaped(const BufferType& buffer, List<Expr> shape) {
  BufferType view = buffer;
  view.shape = std::move(shape);
  view.handle = nullptr;
  return ir::Finish(std::move(view));
}

Ref<BufferType> Retyped(const BufferType& buffer, ir::DataType dtype) {
  const ir::DataType old = buffer.dtype->dtype;
  if (buffer.shape.empty() || old.bits == 0 || dtype.bits == 0) return nullptr;
  const auto scaled = [&](const Ref<Expr>& count) {
    return dtype.bits > old.bits
               ? arith::FloorDiv(count, arith::Literal(int64_t{dtype.bits / old.bits}))
               : arith::Mul(count, arith::Literal(int64_t{old.bits / dtype.bits}));
  };
  BufferType view = buffer;
  view.dtype = ir::PrimType::Get(dtype);
  view.shape.back() = scaled(view.shape.back());
  view.elem_offset = scaled(view.elem_offset);
  view.handle = nullptr;
  if (view.layout) view.layout = DefaultLayout(view.shape);
  return ir::Finish(std::move(view));
}

}  // namespace tvmscript::dialect

#include "tvmscript/dialect/buffers.h"

#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::dialect {

using ir::BufferType;
using ir::Expr;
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

}  // namespace tvmscript::dialect

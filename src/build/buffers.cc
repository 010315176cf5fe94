#include "tvmscript/build/buffers.h"

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/naming.h"
#include "tvmscript/dialect/buffers.h"

namespace tvmscript::build {
namespace {

using ir::DataType;
using ir::Expr;
using ir::List;
using ir::Ref;
using ir::Var;

bool IsIndex(DataType dtype) { return dtype.is_integer() || dtype.is_bool() || dtype.is_unknown(); }

void CheckRank(const Var& buffer, size_t count) {
  const size_t rank = buffer.buffer().shape.size();
  if (count == rank) return;
  Fail(codes::kTypeMismatch, "`{}` has {} dimension{}, but is indexed with {}", buffer.name, rank,
       rank == 1 ? "" : "s", count);
}

/// The dtype of the elements at `indices`.
DataType AccessType(const Var& buffer, const List<Expr>& indices) {
  CheckRank(buffer, indices.size());
  const DataType element = buffer.buffer().dtype->dtype;
  int lanes = 1;
  for (const Ref<Expr>& index : indices) {
    if (lanes != 1)
      Fail(codes::kTypeMismatch, "only the last index of `{}` may be a vector", buffer.name);
    const DataType dtype = index->dtype();
    if (dtype.is_unknown() && index->Is<ir::Ramp>()) return dtype;
    if (dtype.is_handle() || dtype.is_void()) {
      Fail(codes::kTypeMismatch, "an index of `{}` must be a number, not {}", buffer.name,
           arith::DescribeType(*index));
    }
    lanes = dtype.lanes;
  }
  if (lanes == 1) return element;
  const int product = lanes * element.lanes;
  if ((lanes < 0 && element.is_scalable()) || product != static_cast<int16_t>(product)) {
    Fail(codes::kTypeMismatch, "`{}` holds `{}`, which cannot be indexed with this vector",
         buffer.name, element.Name());
  }
  return element.WithLanes(static_cast<int16_t>(product));
}

Ref<Var> NewPointer(DataType dtype, const std::string& scope) {
  // Until 0.25 a boolean is stored as a byte.
  const DataType stored = dtype == ir::kBool ? DataType::Int(8) : dtype;
  return ir::Make<Var>(ir::Make<ir::PointerType>(ir::PrimType::Get(stored), scope));
}

Ref<Var> DataVariable(const BufferSpec& spec, const std::string& scope) {
  if (!spec.data) return NewPointer(spec.dtype, scope);
  if (spec.data->partial()) return ir::Make<Var>(ir::UnknownType::Get());
  const auto* var = spec.data.As<Var>();
  if (var == nullptr) Fail(codes::kTypeMismatch, "a buffer's `data` must be a variable");
  return var;
}

}  // namespace

Ref<Var> MakeBuffer(BufferSpec spec, dialect::Version version) {
  for (const Ref<Expr>& extent : spec.shape) {
    if (extent->Is<ir::StringImm>())
      Fail(codes::kTypeMismatch,
           "an extent in quotes can only stand in a signature, from TVM 0.26 on");
    if (!IsIndex(extent->dtype()))
      Fail(codes::kTypeMismatch, "an extent must be an integer, not `{}`", extent->dtype().Name());
  }
  if (spec.data && !spec.data->dtype().Agrees(DataType::Handle())) {
    Fail(codes::kTypeMismatch, "a buffer's `data` must be a pointer, not `{}`",
         spec.data->dtype().Name());
  }
  ir::BufferType type;
  type.dtype = ir::PrimType::Get(spec.dtype);
  const auto* pointer = spec.data ? spec.data->ty.As<ir::PointerType>() : nullptr;
  const std::string& scope = pointer != nullptr ? pointer->storage_scope : spec.scope;
  if (!scope.empty()) type.storage_scope = scope;
  if (!HasUnifiedTypes(version)) type.data = DataVariable(spec, type.storage_scope);
  type.shape = std::move(spec.shape);
  type.strides = std::move(spec.strides);
  if (spec.auto_broadcast && type.strides.empty()) {
    for (const Ref<Expr>& extent : type.shape) type.strides.emplace_back(ir::Make<Var>(extent->ty));
  }
  const DataType index = dialect::IndexType(type);
  if (spec.elem_offset) {
    type.elem_offset = std::move(spec.elem_offset);
  } else if (spec.offset_factor != 0) {
    type.elem_offset =
        ir::Make<Var>(ir::PrimType::Get(type.shape.empty() ? ir::kInt32 : index), "elem_offset");
  } else {
    type.elem_offset = ir::IntImm::Get(index, 0);
  }
  if (spec.align > 0) type.data_alignment = spec.align;
  if (spec.offset_factor != 0) type.offset_factor = spec.offset_factor;
  type.auto_broadcast = spec.auto_broadcast;
  type.axis_separators = std::move(spec.axis_separators);
  type.layout = std::move(spec.layout);
  type.allocated_addr = std::move(spec.allocated_addr);
  return ir::Make<Var>(ir::Finish(std::move(type)));
}

Ref<Var> CopyBuffer(const Var& buffer) {
  ir::BufferType type = buffer.buffer();
  if (type.data) type.data = ir::Make<Var>(type.data->ty);
  return ir::Make<Var>(ir::Finish(std::move(type)));
}

void SetName(const Var& var, std::string_view name) {
  SetNameUnless(var, name, [](const Var& /*each*/) { return false; });
}

void SetNameUnless(const Var& var, std::string_view name,
                   FunctionRef<bool(const Var&)> is_finished) {
  if (is_finished(var)) return;
  ir::Unfinished(var).name = name;
  if (!var.is_buffer()) return;
  const ir::BufferType& type = var.buffer();
  if (type.data && type.data->name.empty()) SetNameUnless(*type.data, name, is_finished);
  for (size_t i = 0; i < type.strides.size(); ++i) {
    const auto* stride = type.strides[i].As<Var>();
    if (stride != nullptr && stride->name.empty())
      SetNameUnless(*stride, std::string(name) + "_s" + std::to_string(i), is_finished);
  }
}

Ref<Expr> Load(Ref<Var> buffer, List<Expr> indices, Ref<Expr> predicate) {
  const DataType dtype = AccessType(*buffer, indices);
  return ir::Make<ir::TensorLoad>(ir::PrimType::Get(dtype), std::move(buffer), std::move(indices),
                                  std::move(predicate));
}

Ref<Expr> ScalarElement(Ref<Var> scalar) {
  return Load(std::move(scalar), {ir::IntImm::Get(ir::kInt32, 0)});
}

Ref<ir::Stmt> Store(Ref<Var> buffer, Ref<Expr> value, List<Expr> indices, Ref<Expr> predicate) {
  const DataType wanted = AccessType(*buffer, indices);
  const DataType given = value->dtype();
  if (!wanted.Agrees(given)) {
    if (wanted.lanes != given.lanes || wanted.is_handle() || given.is_handle()) {
      Fail(codes::kTypeMismatch, "cannot store {} in `{}`, which takes `{}` here",
           arith::DescribeType(*value), buffer->name, wanted.Name());
    }
    value = arith::CastTo(wanted, std::move(value));
  }
  return ir::Make<ir::BufferStore>(std::move(buffer), std::move(value), std::move(indices),
                                   std::move(predicate));
}

Ref<Expr> SliceIndex(Ref<Expr> start, const Expr& stop, Ref<Expr> step) {
  if (step->Is<ir::IntImm>()) step = arith::CastTo(start->dtype(), std::move(step));
  Ref<Expr> lanes = arith::Extent(*start, stop);
  if (!ir::IsConstant(*step, 1)) {
    const Ref<Expr> rounded =
        arith::Sub(arith::Add(std::move(lanes), step), arith::Literal(int64_t{1}));
    lanes = arith::Simplify(*arith::FloorDiv(rounded, step));
  }
  if (lanes->partial()) {
    return ir::Make<ir::Ramp>(ir::PrimType::Get(DataType::Unknown()), std::move(start),
                              std::move(step), std::move(lanes));
  }
  return ir::IsConstant(*lanes, 1)
             ? start
             : arith::Ramp(std::move(start), std::move(step), std::move(lanes));
}

Ref<ir::TensorRegion> Region(Ref<Var> buffer, List<ir::Range> ranges) {
  CheckRank(*buffer, ranges.size());
  return ir::Make<ir::TensorRegion>(std::move(buffer), std::move(ranges));
}

Ref<ir::TensorRegion> RegionOf(const ir::TensorLoad& load) {
  List<ir::Range> ranges;
  ranges.reserve(load.indices.size());
  for (const Ref<Expr>& index : load.indices) {
    const auto* ramp = index.As<ir::Ramp>();
    ranges.push_back(ramp != nullptr
                         ? ir::Make<ir::Range>(ramp->base, arith::Mul(ramp->stride, ramp->lanes))
                         : ir::Make<ir::Range>(index, ir::IntImm::Get(index->dtype(), 1)));
  }
  return ir::Make<ir::TensorRegion>(load.source, std::move(ranges));
}

Ref<Expr> LoadOf(const ir::TensorRegion& region) {
  List<Expr> indices;
  indices.reserve(region.region.size());
  for (const Ref<ir::Range>& range : region.region) {
    const Ref<Expr> step = ir::IntImm::Get(range->min->dtype(), 1);
    if (ir::IsConstant(*range->extent, 1)) {
      indices.push_back(range->min);
    } else if (range->partial()) {
      indices.push_back(SliceIndex(range->min, *arith::Add(range->min, range->extent), step));
    } else {
      indices.push_back(arith::Ramp(range->min, step, range->extent));
    }
  }
  return Load(region.source, std::move(indices));
}

Ref<ir::MatchBufferRegion> MatchRegion(Ref<Var> buffer, Ref<ir::TensorRegion> source) {
  const ir::BufferType& mine = buffer->buffer();
  const ir::BufferType& theirs = source->source->buffer();
  const std::string& name = source->source->name;
  if (mine.storage_scope != theirs.storage_scope) {
    Fail(codes::kTypeMismatch, "`{}` has the scope `{}`, but is matched as `{}`", name,
         theirs.storage_scope, mine.storage_scope);
  }
  if (!mine.dtype->dtype.Agrees(theirs.dtype->dtype)) {
    Fail(codes::kTypeMismatch, "`{}` holds `{}`, but is matched as `{}`", name,
         theirs.dtype->dtype.Name(), mine.dtype->dtype.Name());
  }
  if (mine.shape.size() > source->region.size()) {
    Fail(codes::kTypeMismatch, "`{}` has {} dimensions, but is matched with {}", name,
         source->region.size(), mine.shape.size());
  }
  // The leading dimensions that the new buffer lacks must be single points.
  const size_t dropped = source->region.size() - mine.shape.size();
  for (size_t i = 0; i < source->region.size(); ++i) {
    const Expr& extent = *source->region[i]->extent;
    const Ref<Expr> wanted = i < dropped ? arith::Literal(int64_t{1}) : mine.shape[i - dropped];
    if (!wanted->Is<Var>() && !wanted->partial() && !extent.partial() &&
        !arith::CanProveEqual(extent, *wanted)) {
      Fail(codes::kTypeMismatch,
           "dimension {} of this region of `{}` differs from the shape that it is matched with", i,
           name);
    }
  }
  return ir::Make<ir::MatchBufferRegion>(std::move(buffer), std::move(source));
}

}  // namespace tvmscript::build

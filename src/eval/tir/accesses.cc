// Reading and writing a buffer: subscripts, attributes and methods.

#include <algorithm>
#include <array>

#include "../convert.h"
#include "../members.h"
#include "../tirx/tirx.h"
#include "buffers.h"
#include "frames.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::List;
using ir::Ref;
using ir::Var;

/// A slice's bounds, which default to those of the buffer's dimension.
std::pair<Ref<Expr>, Ref<Expr>> BoundsOf(Interpreter& in, const Slice& slice, const Var& buffer,
                                         size_t dimension) {
  const List<Expr>& shape = buffer.buffer().shape;
  const Value whole = dimension < shape.size() ? Value(shape[dimension]) : Value::Int(1);
  return {ToExpr(in, slice.lower.is_none() ? Value::Int(0) : slice.lower),
          ToExpr(in, slice.upper.is_none() ? whole : slice.upper)};
}

Ref<ir::TensorRegion> SliceRegion(Interpreter& in, const Var& buffer,
                                  std::span<const Value> indices) {
  List<ir::Range> ranges;
  ranges.reserve(indices.size());
  for (const Value& index : indices) {
    if (const auto* slice = index.As<Slice>()) {
      auto [start, stop] = BoundsOf(in, *slice, buffer, ranges.size());
      Ref<Expr> extent = ExtentOf(in, *start, *stop);
      ranges.push_back(ir::Make<ir::Range>(std::move(start), std::move(extent)));
    } else {
      Ref<Expr> point = ToExpr(in, index);
      Ref<Expr> one = ir::IntImm::Get(point->dtype().element(), 1);
      ranges.push_back(ir::Make<ir::Range>(std::move(point), std::move(one)));
    }
  }
  // From 0.25 on, the dimensions that are left out are taken whole.
  const List<Expr>& shape = buffer.buffer().shape;
  while (HasMutableScalars(in.version) && ranges.size() < shape.size()) {
    const Ref<Expr>& extent = shape[ranges.size()];
    const ir::DataType start = HasSliceLoads(in.version) ? ir::kInt32 : extent->dtype();
    ranges.push_back(ir::Make<ir::Range>(ir::IntImm::Get(start, 0), extent));
  }
  return build::Region(&buffer, std::move(ranges));
}

/// The first `lanes` elements from the last index on, unless that is a vector already.
List<Expr> VectorIndices(List<Expr> indices, const Var& buffer, ir::DataType vector) {
  const int factor = vector.lanes / std::max<int>(buffer.buffer().dtype->dtype.lanes, 1);
  if (factor > 1 && !indices.empty() && indices.back()->dtype().is_scalar()) {
    indices.back() =
        arith::Ramp(indices.back(), arith::Literal(int64_t{1}), arith::Literal(int64_t{factor}));
  }
  return indices;
}

Value VectorLoad(Call& call) {
  const Var& buffer = ToBuffer(call[0]);
  const ir::DataType dtype = call[2].is_none() ? buffer.buffer().dtype->dtype : call[2].dtype();
  return build::Load(&buffer, VectorIndices(call.Exprs(1), buffer, dtype),
                     Call::Expr(call["predicate"]));
}

Value VectorStore(Call& call) {
  const Var& buffer = ToBuffer(call[0]);
  const Ref<Expr> value = call.Expr(2);
  return build::Store(&buffer, value, VectorIndices(call.Exprs(1), buffer, value->dtype()),
                      Call::Expr(call["predicate"]));
}

Ref<Expr> ElementsOf(const ir::BufferType& type) {
  if (type.shape.empty()) return ir::IntImm::Get(dialect::IndexType(type), 1);
  if (type.strides.size() == type.shape.size()) return arith::Mul(type.strides[0], type.shape[0]);
  Ref<Expr> count = arith::Literal(int64_t{1});
  for (const Ref<Expr>& extent : type.shape) count = arith::Mul(std::move(count), extent);
  return count;
}

int64_t AccessMask(const Value& mask) {
  if (mask.is_int()) return mask.integer();
  if (!mask.is_text() || mask.text().find_first_not_of("rw") != std::string_view::npos) {
    Fail(codes::kInvalidCall, "an access mask is made of `r` and `w`");
  }
  return (mask.text().find('r') != std::string_view::npos ? 1 : 0) |
         (mask.text().find('w') != std::string_view::npos ? 2 : 0);
}

Value AccessPointer(Call& call) {
  const Var& buffer = ToBuffer(call[0]);
  const ir::BufferType& type = buffer.buffer();
  const Version version = call.in.version;
  const Ref<Expr> offset = call.Expr(4);
  Ref<Expr> extent = type.shape.empty() ? ElementsOf(type) : arith::Sub(ElementsOf(type), offset);
  Ref<Expr> start = arith::Add(type.elem_offset, offset);
  ir::DataType element = type.dtype->dtype;
  if (const int64_t lanes = call[3].integer(); lanes > 1) {
    if (lanes > INT16_MAX) Fail(codes::kInvalidCall, "a dtype cannot have {} lanes", lanes);
    element = element.WithLanes(static_cast<int16_t>(lanes));
    extent = arith::Apply(ir::Kind::kDiv, extent, arith::Constant(start->dtype(), lanes));
    start = arith::Apply(ir::Kind::kDiv, type.elem_offset, arith::Constant(start->dtype(), lanes));
  }
  if (Ref<Expr> given = call.Expr(5)) extent = std::move(given);
  Ref<Expr> annotation = dialect::CallIntrinsic(*dialect::FindIntrinsic("type_annotation"), {},
                                                ir::PrimType::Get(element), version);
  // The pointer is to `ptr_type`, whatever the buffer holds.
  Ref<ir::Type> pointer;
  if (HasUnifiedTypes(version)) {
    const ir::DataType target = call[2].is_none() ? ir::DataType::Handle() : ToDType(call[2]);
    pointer = ir::Make<ir::PointerType>(
        ir::PrimType::Get(target.is_handle() ? ir::DataType::Void() : target), type.storage_scope);
  }
  return dialect::CallIntrinsic(
      *dialect::FindIntrinsic("tvm_access_ptr"),
      {std::move(annotation), dialect::DataOf(buffer, version), std::move(start), std::move(extent),
       arith::Literal(AccessMask(call[1]))},
      std::move(pointer), version);
}

Value PointerTo(Call& call) {
  return dialect::CallIntrinsic("address_of", {build::Load(&ToBuffer(call[0]), call.Exprs(1))},
                                call.in.version);
}

Ref<Expr> OffsetOf(const Call& call) {
  const Var& buffer = ToBuffer(call[0]);
  Ref<Expr> offset = dialect::CallIntrinsic("buffer_offset", {build::Load(&buffer, call.Exprs(1))},
                                            call.in.version);
  return call[2].integer() != 0 ? offset : arith::Add(buffer.buffer().elem_offset, offset);
}

Value InBytes(Ref<Expr> elements, const Var& buffer) {
  const ir::DataType dtype = buffer.buffer().dtype->dtype;
  if (dtype.is_unknown()) return Interpreter::StillUnknown();
  return arith::FloorDiv(arith::Mul(std::move(elements), arith::Literal(int64_t{dtype.bits})),
                         arith::Literal(int64_t{8}));
}

constexpr auto kBufferMethods = std::to_array<BuiltinRow>({
    {"vload", "self, begin: exprs, dtype: dtype = None, predicate: expr = None", VectorLoad,
     Until(Version::k26)},
    {"vload", "self, begin: exprs, dtype: dtype = None", VectorLoad, Since(Version::k27)},
    {"vstore", "self, begin: exprs, value: expr, predicate: expr = None", VectorStore,
     Until(Version::k26)},
    {"vstore", "self, begin: exprs, value: expr", VectorStore, Since(Version::k27)},
    {"access_ptr",
     "self, access_mask, ptr_type = None, content_lanes: int = 1, offset: expr = 0, extent: expr = "
     "None",
     AccessPointer},
    {"scope", "self",
     [](Call& call) { return call.in.Keep(ToBuffer(call[0]).buffer().storage_scope); }},
    {"elem_offset_of", "self, indices: exprs, inner: bool = True",
     [](Call& call) -> Value { return OffsetOf(call); }, Since(Version::k25)},
    {"byte_offset_of", "self, indices: exprs, inner: bool = True",
     [](Call& call) { return InBytes(OffsetOf(call), ToBuffer(call[0])); }, Since(Version::k25)},
    {"ptr_to", "self, indices: exprs", PointerTo, Since(Version::k25)},
});

constexpr auto kScalarMethods = std::to_array<BuiltinRow>({
    {"astype", "self: expr, dtype: dtype",
     [](Call& call) -> Value { return arith::CastTo(call[1].dtype(), call.Expr(0)); }},
    {"equal", "self: expr, other: expr",
     [](Call& call) -> Value { return arith::Apply(ir::Kind::kEQ, call.Expr(0), call.Expr(1)); }},
});

constexpr auto kUnmodelledMethods =
    std::to_array<std::string_view>({"get_flattened_buffer", "is_scalar", "offset_of",
                                     "with_allocated_addr", "with_data", "with_dtype"});

Value NameOf(Interpreter& in, ir::DataType dtype) {
  return dtype.is_unknown() ? Interpreter::StillUnknown() : in.Keep(dtype.Name());
}

Value BufferAttribute(Interpreter& in, const Value& value, const Var& buffer,
                      std::string_view name) {
  if (name == "data") return dialect::DataOf(buffer, in.version);
  if (name == "dtype") return NameOf(in, buffer.buffer().dtype->dtype);
  // TVM prints a one-element parameter as it does a scalar.
  if (name == dialect::BufferFieldOfLoad(in.version) && dialect::IsScalar(buffer.buffer()))
    return value;
  if (name == "name" || name == "ty") return {};
  if (Value method = FindMethod(in, kBufferMethods, value, name); method.is_bound()) return method;
  if (Value view = ViewAttribute(in, value, name); view.is_bound()) return view;
  if (name == "byte_offset" && HasMutableScalars(in.version))
    return InBytes(buffer.buffer().elem_offset, buffer);
  if (std::ranges::find(kUnmodelledMethods, name) != kUnmodelledMethods.end()) {
    Fail(codes::kUnsupported, "a buffer's `{}` is not supported yet", name);
  }
  if (ir::FindField(ir::Kind::kBufferType, name) == nullptr) return {};
  return NodeField(in, buffer.buffer(), name);
}

}  // namespace

std::span<const Value> ItemsOf(const Value& value) {
  const auto* sequence = value.As<Sequence>();
  return sequence != nullptr ? std::span<const Value>(sequence->items) : std::span(&value, 1);
}

Ref<Expr> ExtentOf(const Interpreter& in, const Expr& begin, const Expr& end) {
  const auto* sum = in.is_dump && end.kind() == ir::Kind::kAdd ? end.As<ir::Binary>() : nullptr;
  return sum != nullptr && ir::StructuralEqual(*sum->a, begin) ? sum->b : arith::Extent(begin, end);
}

const Var& ToBuffer(const Value& value) {
  const auto* var = value.As<Var>();
  if (var == nullptr || !var->is_buffer())
    Fail(codes::kTypeMismatch, "expected a buffer, not {}", value.Describe());
  return *var;
}

Ref<ir::TensorRegion> ToRegion(Interpreter& in, Value value) {
  if (value.As<ir::TensorRegion>() != nullptr) return std::move(value).Take<ir::TensorRegion>();
  if (const auto* var = value.As<Var>();
      var != nullptr && var->is_buffer() && dialect::IsScalar(var->buffer()))
    value = ToExpr(in, value);
  const auto* load = value.As<ir::TensorLoad>();
  if (load == nullptr)
    Fail(codes::kTypeMismatch, "expected an element or a slice of a buffer, not {}",
         value.Describe());
  Ref<ir::TensorRegion> region = build::RegionOf(*load);
  region->Place(load->span());
  return region;
}

List<Expr> ToIndices(Interpreter& in, const Var& buffer, std::span<const Value> indices) {
  List<Expr> exprs;
  exprs.reserve(indices.size());
  for (const Value& index : indices) {
    if (const auto* slice = index.As<Slice>()) {
      auto [start, stop] = BoundsOf(in, *slice, buffer, exprs.size());
      exprs.push_back(
          build::SliceIndex(std::move(start), *stop,
                            ToExpr(in, slice->step.is_none() ? Value::Int(1) : slice->step)));
    } else {
      exprs.push_back(ToExpr(in, index));
    }
  }
  return exprs;
}

Value BufferItem(Interpreter& in, const Var& buffer, std::span<const Value> indices) {
  bool has_slice = false;
  bool has_step = false;
  for (const Value& index : indices) {
    const auto* slice = index.As<Slice>();
    has_slice = has_slice || slice != nullptr;
    const bool is_unit =
        slice == nullptr || slice->step.is_none() ||
        (HasMutableScalars(in.version) && slice->step.is_int() && slice->step.integer() == 1);
    has_step = has_step || !is_unit;
  }
  if (has_step && !HasSliceLoads(in.version))
    Fail(codes::kTypeMismatch, "a region has no step; index with `T.Ramp` to load a vector");
  const bool is_partial =
      HasMutableScalars(in.version) && indices.size() < buffer.buffer().shape.size();
  if ((has_slice && !has_step) || is_partial) return SliceRegion(in, buffer, indices);
  return build::Load(&buffer, ToIndices(in, buffer, indices));
}

void StoreItem(Interpreter& in, const Node& target, Value value, Span span) {
  const Value buffer = Eval(in, target[0]);
  const Value index = Eval(in, target[1]);
  if (buffer.is_unknown() || index.is_unknown()) return Emit(in, ir::Make<ir::UnknownStmt>(), span);
  const Var& var = ToBuffer(buffer);
  Emit(in, build::Store(&var, ToExpr(in, std::move(value)), ToIndices(in, var, ItemsOf(index))),
       span);
}

void ListTirAttributes(const Interpreter& in, const Value& owner, std::vector<std::string>& names) {
  const auto* expr = owner.As<Expr>();
  if (const auto* var = owner.As<Var>(); var != nullptr && var->is_buffer()) {
    names.insert(names.end(), {"data", "data_alignment", "dtype", "elem_offset", "offset_factor",
                               "shape", "strides"});
    if (HasMutableScalars(in.version))
      names.insert(names.end(), {"allocated_addr", "byte_offset", "layout"});
    for (const BuiltinRow& row : kBufferMethods) names.emplace_back(row.name);
    ListViewAttributes(names);
  } else if (owner.As<ir::IterVar>() != nullptr || (expr != nullptr && expr->is_prim())) {
    names.emplace_back("dtype");
    for (const BuiltinRow& row : kScalarMethods) names.emplace_back(row.name);
  }
}

Value TirAttribute(Interpreter& in, const Value& value, std::string_view name) {
  const auto* expr = value.As<Expr>();
  if (const auto* var = value.As<Var>(); var != nullptr && var->is_buffer())
    return BufferAttribute(in, value, *var, name);
  if (const auto* axis = value.As<ir::IterVar>()) expr = axis->var.get();
  if (expr == nullptr) return LayoutAttribute(in, value, name);
  if (name == "dtype" && !HasUnifiedTypes(in.version)) return NameOf(in, expr->dtype());
  const auto* load = expr->As<ir::TensorLoad>();
  if (load != nullptr && name == "buffer" && !HasTypeVars(in.version)) return load->source;
  // TVM prints a view of a scalar as a view of its value.
  if (load != nullptr && name == "view" && in.is_dump) return ViewAttribute(in, load->source, name);
  return FindMethod(in, kScalarMethods, value, name);
}

}  // namespace tvmscript::eval

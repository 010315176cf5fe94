// The methods of a buffer that declare another over its memory. As in TVM, each step of a compound
// view declares a buffer of its own.

#include "tvmscript/dialect/views.h"

#include <algorithm>
#include <array>
#include <map>

#include "../convert.h"
#include "../members.h"
#include "../python/data.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "rearrangement.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/tir_builder.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::eval {
namespace {

using dialect::Shape;
using dialect::Since;
using dialect::Version;
using ir::Expr;
using ir::Ref;
using ir::Var;

bool IsWhole(const Slice& slice) {
  return slice.lower.is_none() && slice.upper.is_none() && slice.step.is_none();
}

/// A buffer, which each step replaces by a view of it.
class Viewer {
 public:
  Viewer(Interpreter& in, const Value& buffer, Span span)
      : in_(in), buffer_(&ToBuffer(buffer)), span_(span) {
    if (in.context.tir == nullptr)
      Fail(codes::kInvalidCall, "a view can only be made in a prim_func");
  }

  [[nodiscard]] const ir::BufferType& type() const { return buffer_->buffer(); }
  [[nodiscard]] Value result() const { return buffer_; }

  Viewer& Become(Ref<ir::BufferType> view) {
    Ref<Expr> data = dialect::IsInTensorMemory(*view) ? TensorMemoryPointer(*view)
                                                      : dialect::DataOf(*buffer_, in_.version);
    buffer_ = ir::Make<Var>(std::move(view));
    in_.context.tir->Emit(ir::Make<ir::DeclBuffer>(buffer_, std::move(data)), in_.Own(span_));
    return *this;
  }

  /// One extent may be -1, for what the others leave.
  Viewer& Reshape(Shape shape) {
    const auto is_open = [](const Ref<Expr>& extent) { return ir::IsConstant(*extent, -1); };
    if (std::ranges::count_if(shape, is_open) == 1) {
      Ref<Expr>& open = *std::ranges::find_if(shape, is_open) = arith::Literal(int64_t{1});
      const Ref<Expr> others = arith::ProductAsPython(shape);
      if (ir::IsConstant(*others, 0))
        Fail(codes::kInvalidCall, "an extent of -1 cannot be worked out beside one of 0");
      open = arith::FloorDiv(dialect::Volume(type().shape), others);
    }
    return Become(dialect::Reshaped(type(), std::move(shape), type().layout));
  }

  /// Puts `extents` in the place of `count` dimensions.
  void Replace(size_t dimension, size_t count, const Shape& extents) {
    Shape shape = type().shape;
    const auto first = shape.begin() + static_cast<ptrdiff_t>(dimension);
    shape.insert(shape.erase(first, first + static_cast<ptrdiff_t>(count)), extents.begin(),
                 extents.end());
    Reshape(std::move(shape));
  }

  void Select(size_t dimension, const Value& index) {
    Become(dialect::Selected(type(), dimension, ToExpr(in_, index)));
  }

  void Cut(size_t dimension, const Slice& slice) {
    const Value start = slice.lower.is_none() ? Value::Int(0) : slice.lower;
    const Ref<Expr> extent = type().shape[dimension];
    if (const int64_t step = slice.step.is_none() ? 1 : ToConstant(slice.step, "a view's step", 1);
        step != 1) {
      const auto* count = extent.As<ir::IntImm>();
      if (!slice.upper.is_none() || count == nullptr || count->value % step != 0)
        Fail(codes::kTypeMismatch, "a step must divide a constant extent, and takes no end");
      Replace(dimension, 1, {arith::Literal(count->value / step), arith::Literal(step)});
      Select(dimension + 1, start);
    } else if (!slice.lower.is_none() || !slice.upper.is_none()) {
      const Ref<Expr> first = ToExpr(in_, start);
      const Ref<Expr> end = slice.upper.is_none() ? extent : ToExpr(in_, slice.upper);
      Become(dialect::Narrowed(type(), dimension, first, arith::Sub(end, first)));
    }
  }

  /// Splits a dimension into `factors`, selects from those that `picks` gives an index, and joins
  /// the others again.
  void Tile(size_t dimension, const Shape& factors, std::span<const Value> picks) {
    size_t kept = 0;
    Replace(dimension, 1, factors);
    for (size_t i = picks.size(); i-- > 0;) {
      const auto* slice = picks[i].As<Slice>();
      if (slice != nullptr && !IsWhole(*slice))
        Fail(codes::kTypeMismatch, "a tile takes an index or `:`");
      if (slice != nullptr) {
        ++kept;
      } else {
        Select(dimension + i, picks[i]);
      }
    }
    if (kept == picks.size())
      Fail(codes::kTypeMismatch, "a tile needs an index for one of its factors");
    if (kept > 1) Replace(dimension, kept, {arith::Literal(int64_t{-1})});
  }

 private:
  Interpreter& in_;
  Ref<Var> buffer_;
  Span span_;
};

Value View(Call& call) {
  Viewer viewer(call.in, call[0], call.span);
  const std::vector<Value>& given = call.Rest(1);
  if (given.size() == 1 && AsText(given[0]) && call[2].is_none()) {
    if (viewer.type().partial()) return Interpreter::StillUnknown();
    const ir::DataType dtype = ToDType(given[0]);
    if (dtype.is_handle() && HasUnifiedTypes(call.in.version))
      Fail(codes::kTypeMismatch, "a buffer cannot be viewed as `handle`");
    return viewer.Become(dialect::Retyped(viewer.type(), dtype)).result();
  }
  if (given.size() == 1 && given[0].As<Sequence>() != nullptr)
    Fail(codes::kTypeMismatch, "`view` takes each extent as an argument of its own");
  Shape shape = ToShape(call.in, call[1]);
  if (call[2].is_none()) return viewer.Reshape(std::move(shape)).result();
  Ref<ir::Layout> layout = ToLayout(call.in, call[2], shape, viewer.type().storage_scope);
  return viewer.Become(dialect::Reshaped(viewer.type(), std::move(shape), std::move(layout)))
      .result();
}

/// The elements that one thread holds. Until 0.25 they keep their order; later they lie as in
/// memory.
Value Local(Call& call) {
  Viewer viewer(call.in, call[0], call.span);
  const ir::BufferType& type = viewer.type();
  Shape shape = ToShape(call.in, call[1]);
  Value layout = call[2];
  if (shape.empty() || layout.is_none()) {
    if (!type.layout) Fail(codes::kTypeMismatch, "`local` needs a buffer with a layout");
    const Ref<ir::Layout> storage = dialect::Storage(*type.layout);
    const bool is_raw = layout.is_none() && HasUnifiedTypes(call.in.version);
    const Ref<Expr> count = is_raw ? dialect::SpanOf(*storage) : dialect::SizeOf(*storage);
    if (shape.empty()) shape = {count};
    if (is_raw && arith::CanProve(*arith::Apply(ir::Kind::kNE, dialect::Volume(shape), count)))
      Fail(codes::kTypeMismatch, "this shape has not as many elements as one thread holds");
    if (layout.is_none()) layout = is_raw ? Value::Text("default") : Value(storage);
  }
  Ref<ir::Layout> own = ToLayout(call.in, layout, shape, type.storage_scope);
  return viewer.Become(dialect::Reshaped(type, std::move(shape), std::move(own))).result();
}

Value Permute(Call& call) {
  Viewer viewer(call.in, call[0], call.span);
  std::vector<size_t> order;
  for (const Value& dimension : call.Rest(1))
    order.push_back(static_cast<size_t>(ToConstant(dimension, "a dimension of `permute`", 0)));
  return viewer.Become(dialect::Permuted(viewer.type(), order)).result();
}

Value Rearrange(Call& call) {
  // An axis may have any name, even `self` or `pattern`.
  std::vector<Value>& given = call.Rest(0);
  AxisSizes sizes;
  for (const auto& [name, value] : call[1].As<Dict>()->entries) {
    if (given.size() == 1 && name.text() == "pattern") {
      given.push_back(value);
    } else {
      sizes[name.text()] = ToConstant(value, "the size of an axis", 1);
    }
  }
  if (given.size() != 2 || !given[1].is_text())
    Fail(codes::kInvalidCall, "`rearrange` takes one pattern, as a string");
  Viewer viewer(call.in, given[0], call.span);
  const Rearrangement plan =
      PlanRearrangement(given[1].text(), viewer.type().shape, std::move(sizes));
  viewer.Reshape(plan.split);
  return viewer.Become(dialect::Permuted(viewer.type(), plan.order)).Reshape(plan.joined).result();
}

/// `buffer.sub`, `buffer.tile(...)` and `buffer.chunk(...)`, which wait for a subscript.
class Indexer final : public Cell {
 public:
  using Apply = Value (*)(Interpreter&, const Indexer&, std::span<const Value> picks);

  Indexer(Apply apply, Value buffer, std::vector<Value> specs = {})
      : buffer(std::move(buffer)), specs(std::move(specs)), apply_(apply) {}
  [[nodiscard]] std::string Describe() const override { return "a view that lacks its subscript"; }
  Value Subscript(Interpreter& in, const Value& index) override {
    if (IsUncertain(index)) return in.UnknownOf(std::array{index});
    return apply_(in, *this, ItemsOf(index));
  }

  Value buffer;
  std::vector<Value> specs;

 private:
  Apply apply_;
};

void RequireAtMost(size_t rank, size_t count) {
  if (count > rank)
    Fail(codes::kTypeMismatch, "{} indices are too many for {} dimensions", count, rank);
}

Value PickPart(Interpreter& in, const Indexer& indexer, std::span<const Value> picks) {
  Viewer viewer(in, indexer.buffer, {});
  RequireAtMost(viewer.type().shape.size(), picks.size());
  for (size_t dimension = 0; const Value& pick : picks) {
    if (const auto* slice = pick.As<Slice>()) {
      viewer.Cut(dimension++, *slice);
    } else {
      viewer.Select(dimension, pick);
    }
  }
  return viewer.result();
}

Value PickTile(Interpreter& in, const Indexer& indexer, std::span<const Value> picks) {
  Viewer viewer(in, indexer.buffer, {});
  // The last dimension first, so that the others keep their numbers.
  std::map<size_t, std::pair<Shape, size_t>, std::greater<>> splits;
  size_t count = 0;
  for (const Value& spec : indexer.specs) {
    const std::span<const Value> pair = ItemsOf(spec);
    if (pair.size() != 2 || pair[1].As<Sequence>() == nullptr ||
        !splits
             .try_emplace(Position(pair[0], viewer.type().shape.size()), ToShape(in, pair[1]),
                          count)
             .second)
      Fail(codes::kInvalidCall,
           "`tile` takes pairs of a dimension and its factors, each dimension once");
    count += ItemsOf(pair[1]).size();
  }
  if (count != picks.size())
    Fail(codes::kTypeMismatch, "this tile takes {} indices, one for each factor", count);
  for (const auto& [dimension, split] : splits)
    viewer.Tile(dimension, split.first, picks.subspan(split.second, split.first.size()));
  return viewer.result();
}

Value PickChunk(Interpreter& in, const Indexer& indexer, std::span<const Value> picks) {
  const Var& buffer = ToBuffer(indexer.buffer);
  const Shape& shape = buffer.buffer().shape;
  if (indexer.specs.size() != shape.size())
    Fail(codes::kInvalidCall, "`chunk` takes a count or `None` for each of {} dimensions",
         shape.size());
  RequireAtMost(shape.size(), picks.size());
  std::vector<Value> indices(picks.begin(), picks.end());
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indexer.specs[i].is_none()) continue;
    const int64_t count = ToConstant(indexer.specs[i], "a count of chunks", 1);
    const Ref<Expr> size = arith::FloorDiv(shape[i], arith::Literal(count));
    const Ref<Expr> pick = ToExpr(in, indices[i]);
    indices[i] = Value::New<Slice>(arith::Mul(pick, size),
                                   arith::Mul(arith::Add(pick, arith::Literal(int64_t{1})), size),
                                   Value::None());
  }
  return BufferItem(in, buffer, indices);
}

Value Tile(Call& call) {
  const std::vector<Value>& specs = call.Rest(1);
  const bool is_one_pair = !specs.empty() && specs[0].is_int();
  return Value::New<Indexer>(PickTile, call[0], is_one_pair ? std::vector{call[1]} : specs);
}

constexpr dialect::Versions kCompound = Since(Version::k26);

constexpr auto kMethods = std::to_array<BuiltinRow>({
    {"view", "self, *shape_or_dtype, layout = None", View, kTirx},
    {"local", "self, *shape, layout = None", Local, kTirx},
    {"permute", "self, *dims", Permute, kTirx},
    {"rearrange", "*arguments, **sizes", Rearrange, kCompound},
    {"tile", "self, *specs: known", Tile, kCompound},
    {"chunk", "self, spec: known",
     [](Call& c) { return Value::New<Indexer>(PickChunk, c[0], Iterate(c.in, c[1])); }, kCompound},
});

}  // namespace

Value ViewAttribute(Interpreter& in, const Value& buffer, std::string_view name) {
  const Value member = name == "sub" && kCompound.Contains(in.version)
                           ? Value::New<Indexer>(PickPart, buffer)
                           : FindMethod(in, kMethods, buffer, name);
  // Only a plain view needs to know nothing about the buffer.
  const bool is_unknown = member.is_bound() && name != "view" && ToBuffer(buffer).ty->partial();
  return is_unknown ? Interpreter::StillUnknown() : member;
}

void ListViewAttributes(std::vector<std::string>& names) {
  names.emplace_back("sub");
  for (const BuiltinRow& row : kMethods) names.emplace_back(row.name);
}

Value RegionItem(Interpreter& in, const ir::TensorRegion& region, std::span<const Value> indices) {
  RequireAtMost(region.region.size(), indices.size());
  std::vector<Value> moved;
  for (const Ref<ir::Range>& range : region.region) {
    const auto at = [&](const Value& index, const Ref<Expr>& fallback) -> Value {
      return arith::Add(range->min, index.is_none() ? fallback : ToExpr(in, index));
    };
    const Value index = moved.size() < indices.size() ? indices[moved.size()] : Value();
    const Slice whole(Value::None(), Value::None(), Value::None());
    const Slice* slice = index.is_bound() ? index.As<Slice>() : &whole;
    moved.push_back(slice == nullptr
                        ? Value(arith::Add(range->min, ToExpr(in, index)))
                        : Value::New<Slice>(at(slice->lower, arith::Literal(int64_t{0})),
                                            at(slice->upper, range->extent), slice->step));
  }
  return BufferItem(in, *region.source, moved);
}

Ref<Expr> TensorMemoryPointer(const ir::BufferType& type) {
  if (type.data) return type.data;
  return ir::Make<ir::Call>(ir::Make<ir::PointerType>(type.dtype, type.storage_scope),
                            dialect::FindIntrinsic("reinterpret"),
                            ir::List<Expr>{type.allocated_addr[0]});
}

}  // namespace tvmscript::eval

// The constructors and methods of layouts.

#include <array>

#include "../convert.h"
#include "../python/data.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "layout_terms.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/hardware_layouts.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Version;
using ir::Iter;
using ir::List;
using ir::Ref;

const ir::TileLayout& ToTileLayout(const Value& value) {
  if (const auto* tile = ToLayout(value).As<ir::TileLayout>()) return *tile;
  Fail(codes::kTypeMismatch, "expected a layout without a swizzle");
}

List<Iter> ToIters(Interpreter& in, const Value& iters) {
  List<Iter> steps;
  for (const Value& item : iters.is_none() ? std::vector<Value>() : Iterate(in, iters)) {
    if (!steps.emplace_back(item.As<Iter>()))
      Fail(codes::kTypeMismatch, "expected a `T.Iter`, not {}", item.Describe());
  }
  return steps;
}

Value FromIters(Call& call) {
  Ref<ir::Map> offsets;
  if (const auto* given = call[2].As<Dict>()) {
    for (const auto& [axis, amount] : given->entries)
      offsets = dialect::Shifted(offsets.get(), AxisName(axis), ToScalar(call.in, amount));
  } else if (!call[2].is_none()) {
    Fail(codes::kTypeMismatch, "`offset` must be a dict, not {}", call[2].Describe());
  }
  return ir::Make<ir::TileLayout>(ToIters(call.in, call[0]), ToIters(call.in, call[1]), offsets);
}

Value Trainium(Call& call) {
  const Ref<ir::TileLayout> layout =
      dialect::TrainiumLayout(call[0].text(), ToShape(call.in, call[1]));
  return call[2].integer() != 0 ? dialect::InPsumBanks(*layout) : layout;
}

Value Compose(Call& call) {
  return dialect::Swizzled(call[0].integer(), call[1].integer(), call[2].integer(),
                           &ToTileLayout(call[3]), call[4].integer() != 0);
}

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"Axis.get", "name: str", [](Call& c) { return AxisNamed(c.in, c[0].text()); }, kTirx},
    {"T.ComposeLayout",
     "per_element: int, swizzle_len: int, atom_len: int, tile_layout, swizzle_inner: bool = True",
     Compose, Since(Version::k26)},
    {"T.Iter", "extent: expr, stride: expr, axis",
     [](Call& c) -> Value {
       return ir::Make<Iter>(ToScalar(c.in, c[0]), ToScalar(c.in, c[1]), AxisName(c[2]));
     },
     kTirx},
    {"T.R", "=", [](Call&) { return NewStepsHead(false); }, kTirx},
    {"T.S", "=", [](Call&) { return NewStepsHead(true); }, kTirx},
    {"T.TileLayout", "spec", [](Call& c) -> Value { return LayoutOfSum(c[0]); }, kTirx},
    {"T.TileLayout.from_iters", "shard: known = None, replica: known = None, offset: known = None",
     FromIters, kTirx},
    {"T.TileLayout.trainium", "annotation: str, shape: exprs, is_psum: bool = False", Trainium,
     kTirx},
});

template <auto kMeasure>
Value Measure(Call& call) {
  return kMeasure(ToLayout(call[0]), call[1].is_none() ? "" : call[1].text());
}

template <auto kCombine>
Value Combine(Call& call) {
  return kCombine(ToLayout(call[0]), ToTileLayout(call[1]), ToShape(call.in, call[2]),
                  ToShape(call.in, call[3]));
}

/// The layout with its steps split at the dimensions' ends, and the index at which each starts.
Value Group(Call& call) {
  const dialect::Groups groups = dialect::GroupBy(ToTileLayout(call[0]), ToShape(call.in, call[1]));
  std::vector<Value> starts{Value::Int(0)};
  for (const List<Iter>& group : groups)
    starts.push_back(Value::Int(starts.back().integer() + std::ssize(group)));
  return Value::Tuple({dialect::WithShard(ToLayout(call[0]), dialect::Ungrouped(groups)),
                       Value::List(std::move(starts))});
}

Value PermuteSteps(Call& call) {
  const List<Iter>& shard = ToTileLayout(call[0]).shard;
  List<Iter> permuted;
  for (const Value& index : Iterate(call.in, call[1]))
    permuted.push_back(shard[Position(index, shard.size())]);
  if (permuted.size() != shard.size())
    Fail(codes::kInvalidCall, "the layout has {} steps to put in order", shard.size());
  return dialect::WithShard(ToLayout(call[0]), std::move(permuted));
}

Value Broadcast(Call& call) {
  List<Iter> shard = dialect::TileOf(ToLayout(call[0])).shard;
  const auto position = static_cast<ptrdiff_t>(Position(call[2], shard.size() + 1));
  shard.insert(shard.begin() + position,
               ir::Make<Iter>(ToScalar(call.in, call[1]), ToExpr(call.in, Value::Int(0)),
                              AxisName(call[3])));
  return dialect::WithShard(ToLayout(call[0]), std::move(shard));
}

constexpr auto kMethods = std::to_array<BuiltinRow>({
    {"broadcast", "self, num: expr, position: int = -1, axis = 'm'", Broadcast},
    {"canonicalize", "self", [](Call& c) -> Value { return dialect::Canonical(ToLayout(c[0])); }},
    {"direct_sum", "self, left, left_shape: known, right_shape: known",
     Combine<dialect::DirectSum>},
    {"group", "self, shape: known", Group},
    {"is_trivial", "self",
     [](Call& c) {
       const auto* tile = c[0].As<ir::TileLayout>();
       return Value::Bool(tile != nullptr && dialect::IsTrivial(*tile));
     }},
    {"pack", "self, num: int",
     [](Call& c) -> Value { return dialect::Packed(ToLayout(c[0]), c[1].integer()); }},
    {"permute_dims", "self, perm: known", PermuteSteps},
    {"size", "self, axis_name: str = None", Measure<dialect::SizeOf>},
    {"span", "self, axis_name: str = None", Measure<dialect::SpanOf>},
    {"storage", "self", [](Call& c) -> Value { return dialect::Storage(ToLayout(c[0])); }},
    {"tile", "self, outer, outer_shape: known, inner_shape: known", Combine<dialect::Tiled>},
    {"tile_to", "self, to_shape: known, current_shape: known",
     [](Call& c) -> Value {
       return dialect::TiledTo(ToLayout(c[0]), ToShape(c.in, c[1]), ToShape(c.in, c[2]));
     }},
    {"to_psum", "self", [](Call& c) -> Value { return dialect::InPsumBanks(ToTileLayout(c[0])); }},
    {"unpack", "self, num: int",
     [](Call& c) -> Value { return dialect::Unpacked(ToLayout(c[0]), c[1].integer()); }},
});

Value Offsets(Interpreter& in, const ir::Map* offsets) {
  Value dict = Value::New<Dict>();
  for (size_t i = 0; offsets != nullptr && i < offsets->size(); ++i)
    dict.As<Dict>()->Set(AxisNamed(in, offsets->keys[i]->value), offsets->values[i]);
  return dict;
}

}  // namespace

std::span<const BuiltinRow> TirLayoutBuiltins() { return kRows; }

Ref<ir::Layout> ToLayout(Interpreter& in, const Value& layout, const List<ir::Expr>& shape,
                         std::string_view scope) {
  if (layout.is_none()) return nullptr;
  if (!layout.is_text()) return &ToLayout(layout);
  const bool is_trainium = scope == "trn.sbuf" || scope == "trn.psum";
  if (layout.text() == "default")
    return HasDefaultLayouts(in) && !is_trainium ? dialect::DefaultLayout(shape) : nullptr;
  if (!is_trainium)
    Fail(codes::kTypeMismatch,
         "only a buffer in `trn.sbuf` or `trn.psum` takes a layout of letters");
  const Ref<ir::TileLayout> lettered = dialect::TrainiumLayout(layout.text(), shape);
  return scope == "trn.psum" ? dialect::InPsumBanks(*lettered) : lettered;
}

Value LayoutAttribute(Interpreter& in, const Value& value, std::string_view name) {
  if (const auto* iter = value.As<Iter>(); iter != nullptr && name == "axis")
    return AxisNamed(in, iter->axis);
  const auto* layout = value.As<ir::Layout>();
  if (layout == nullptr) return {};
  if (layout->partial()) return Interpreter::StillUnknown();
  if (const auto* tile = layout->As<ir::TileLayout>(); tile != nullptr && name == "offset")
    return Offsets(in, tile->offset.get());
  return FindMethod(in, kMethods, value, name);
}

}  // namespace tvmscript::eval

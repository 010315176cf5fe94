#include "tvmscript/dialect/hardware_layouts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect {
namespace {

using ir::Expr;
using ir::Iter;
using ir::Layout;
using ir::List;
using ir::Ref;
using ir::TileLayout;

constexpr std::string_view kLane = "TLane";
constexpr std::string_view kColumn = "TCol";
constexpr int64_t kRegisterBits = 32;
constexpr int64_t kLanes = 128;
/// A swizzle moves chunks of this many bits, among this many rows.
constexpr int64_t kChunkBits = 128;
constexpr int64_t kAtomRows = 8;

struct Step {
  int64_t extent;
  int64_t stride;
  std::string_view axis = "m";
};

Ref<Expr> Number(int64_t value) { return arith::Literal(value); }

Ref<Iter> IterOf(const Step& step) {
  return ir::Make<Iter>(Number(step.extent), Number(step.stride), std::string(step.axis));
}

Ref<TileLayout> LayoutOf(const std::vector<Step>& shard, const std::vector<Step>& replica = {}) {
  TileLayout layout;
  for (const Step& step : shard) layout.shard.push_back(IterOf(step));
  for (const Step& step : replica) layout.replica.push_back(IterOf(step));
  return ir::Finish(std::move(layout));
}

void Require(bool holds, std::string_view rule) {
  if (!holds) Fail(codes::kInvalidCall, "{}", rule);
}

int64_t ConstantOf(const Expr& expr) {
  const auto* constant = expr.As<ir::IntImm>();
  if (constant == nullptr) Fail(codes::kUnsupported, "this layout is modelled for constants only");
  return constant->value;
}

/// The letter of the datapath that an instruction uses.
std::string_view DatapathOf(const MmaForm& form) {
  const bool is_half = form.rows == form.cta_group * kLanes / 2;
  Require((form.cta_group == 1 || form.cta_group == 2) &&
              (is_half || form.rows == form.cta_group * kLanes),
          "`M` must be 64 or 128 for each of one or two CTAs");
  Require(!form.weight_stationary || (is_half && form.cta_group == 1),
          "`ws` needs `M=64` and `cta_group=1`");
  if (form.cta_group == 2) return is_half ? "B" : "A";
  if (!is_half) return "D";
  return form.weight_stationary ? "E" : "F";
}

/// An operand whose columns lie in both halves of the lanes, along the dimension of extent two.
Ref<TileLayout> InHalves(const std::vector<int64_t>& shape, int64_t rows, bool is_accumulator) {
  const Step half{2, kLanes / 2, kLane};
  const Step row{rows, 1, kLane};
  const Step column{shape.back(), 1, kColumn};
  if (shape.size() == 3 && shape[0] == 2 && shape[1] == rows) return LayoutOf({half, row, column});
  Require(is_accumulator && shape.size() <= 4 && shape[0] == rows && shape[shape.size() - 2] == 2,
          "this shape does not fit the instruction's rows and their two halves");
  if (shape.size() == 3) return LayoutOf({row, half, column});
  return LayoutOf({row, {shape[1], shape.back(), kColumn}, half, column});
}

}  // namespace

Ref<TileLayout> TrainiumLayout(std::string_view letters, const Shape& shape) {
  constexpr int64_t kPartitions = 128;
  Require(letters.size() == shape.size() && letters.find_first_not_of("PF") == std::string::npos,
          "this layout needs a `P` or an `F` for each dimension");
  Shape partition;
  Shape free;
  for (size_t i = 0; i < shape.size(); ++i)
    (letters[i] == 'P' ? partition : free).push_back(shape[i]);
  const int64_t partitions = ConstantOf(*Volume(partition));
  // A longer dimension goes round the partitions, and its rounds lead the free axis.
  const bool wraps = partitions > kPartitions;
  if (wraps) {
    Require(partition.size() == 1 && partitions % kPartitions == 0,
            "more than 128 partitions must be one dimension, and a multiple of 128");
    free.insert(free.begin(), arith::FloorDiv(partition[0], Number(kPartitions)));
    partition = {Number(kPartitions)};
  }
  const std::array along{DefaultLayout(free), DefaultLayout(partition)};
  std::array<size_t, 2> next{wraps ? 1U : 0U, 0};
  List<Iter> shard;
  const auto add = [&](const Ref<Iter>& iter, char axis) {
    shard.push_back(ir::Make<Iter>(iter->extent, iter->stride, std::string(1, axis)));
  };
  for (const char letter : letters) {
    const size_t which = letter == 'P' ? 1 : 0;
    if (wraps && letter == 'P') add(along[0]->shard[0], 'F');
    add(along[which]->shard[next[which]++], letter);
  }
  return ir::Make<TileLayout>(std::move(shard));
}

Ref<TileLayout> InPsumBanks(const TileLayout& layout) {
  constexpr int64_t kBank = 512;
  List<Iter> shard;
  for (const Ref<Iter>& iter : layout.shard) {
    if (iter->axis != "F") {
      shard.push_back(iter);
      continue;
    }
    const int64_t stride = ConstantOf(*iter->stride);
    if (stride % kBank == 0) {
      shard.push_back(ir::Make<Iter>(iter->extent, Number(stride / kBank), "Bank"));
      continue;
    }
    const int64_t extent = ConstantOf(*iter->extent);
    const int64_t per_bank = kBank / stride;
    Require(stride > 0 && kBank % stride == 0 && (extent < per_bank || extent % per_bank == 0),
            "this layout does not divide into banks of 512 elements");
    if (extent >= per_bank) shard.push_back(IterOf({extent / per_bank, 1, "Bank"}));
    shard.push_back(extent < per_bank ? iter : IterOf({per_bank, stride, "F"}));
  }
  return ir::Make<TileLayout>(std::move(shard));
}

Ref<TileLayout> WarpgroupLayout(Ref<Expr> rows, Ref<Expr> columns) {
  return ir::Make<TileLayout>(List<Iter>{ir::Make<Iter>(std::move(rows), Number(1), "tid_in_wg"),
                                         ir::Make<Iter>(std::move(columns), Number(1))});
}

Ref<TileLayout> FragmentLayout(std::string_view instruction, int64_t rows, int64_t columns,
                               int64_t bits) {
  // By the logarithm of the 32-bit columns that one repetition covers.
  constexpr std::array<std::string_view, 4> kShapes{"32x32b", "16x64b", "16x128b", "16x256b"};
  const auto kind = std::ranges::find(kShapes, instruction) - kShapes.begin();
  Require(kind < std::ssize(kShapes),
          "the shape must be `32x32b`, `16x64b`, `16x128b` or `16x256b`");
  Require(bits == kRegisterBits || bits == kRegisterBits / 2, "the dtype must have 16 or 32 bits");
  Require(rows == kLanes || rows == kLanes / 2, "a fragment has 64 or 128 rows");
  const bool is_folded = kind == 0 && rows != kLanes;
  Require(!is_folded || bits == kRegisterBits, "64 rows of `32x32b` need a dtype of 32 bits");
  const int64_t packed = kRegisterBits / bits;
  const int64_t unit = is_folded ? 2 : packed << kind;
  const int64_t repeats = columns / unit;
  const int64_t registers = std::max<int64_t>((int64_t{1} << kind) / 2, 1);
  Require(columns % unit == 0 && std::has_single_bit(static_cast<uint64_t>(repeats)) &&
              repeats * registers <= kLanes,
          "the columns must repeat the instruction a power of two times, in at most 128 registers");
  if (is_folded) return LayoutOf({{rows, 1, "tid_in_wg"}, {2, rows, "tid_in_wg"}, {repeats, 1}});
  if (kind == 0) return LayoutOf({{rows, 1, "tid_in_wg"}, {columns, 1}});

  std::vector<Step> steps{{4, 1, "wid_in_wg"}};
  if (rows == kLanes) steps.push_back({2, repeats * registers * packed});
  steps.insert(steps.end(), {kind == 1 ? Step{2, 1, "laneid"} : Step{2, registers / 2 * packed},
                             {8, 4, "laneid"},
                             {repeats, registers * packed},
                             kind == 1 ? Step{2, 2, "laneid"} : Step{4, 1, "laneid"}});
  if (kind == 3) steps.push_back({2, packed});
  if (packed > 1) steps.push_back({packed, 1});
  return LayoutOf(steps);
}

Ref<TileLayout> LaneLayout(int64_t rows, int64_t columns) {
  return LayoutOf({{rows, 1, kLane}, {columns, 1, kColumn}});
}

Ref<TileLayout> DatapathLayout(std::string_view datapath, int64_t rows, int64_t columns,
                               int64_t sub_slab) {
  constexpr std::string_view kLetters = "ABCDEFG";
  constexpr std::array<int64_t, kLetters.size()> kRows{128, 64, 64, 128, 64, 64, 32};
  const size_t index = datapath.size() == 1 ? kLetters.find(datapath) : std::string_view::npos;
  Require(index != std::string_view::npos, "a datapath is one of the letters `A` to `G`");
  if (rows != kRows[index])
    Fail(codes::kInvalidCall, "datapath {} has {} rows", datapath, kRows[index]);
  // These two use half of each warp's lanes.
  const bool has_slabs = datapath == "C" || datapath == "F";
  Require(sub_slab == 0 || (has_slabs && sub_slab == 1), "this datapath has no such `sub_slab`");
  if (has_slabs) {
    TileLayout layout = *LayoutOf({{4, 32, kLane}, {16, 1, kLane}, {columns, 1, kColumn}});
    if (sub_slab != 0) layout.offset = Shifted(nullptr, kLane, Number(16));
    return ir::Finish(std::move(layout));
  }
  const int64_t folds = kLanes / rows;
  if (folds == 1) return LaneLayout(rows, columns);
  Require(columns % folds == 0, "the columns must divide evenly among the datapath's lanes");
  return LayoutOf({{rows, 1, kLane}, {folds, rows, kLane}, {columns / folds, 1, kColumn}});
}

Ref<Layout> MmaOperandLayout(bool is_accumulator, const std::vector<int64_t>& shape,
                             const MmaForm& form) {
  const std::string_view datapath = DatapathOf(form);
  const int64_t rows = form.rows / form.cta_group;
  if (shape.size() > 2 && (datapath == "B" || datapath == "E"))
    return Canonical(*InHalves(shape, rows, is_accumulator));
  Require(shape.size() == 2 && shape[0] == rows && (is_accumulator || datapath != "E"),
          "this shape does not fit the instruction's rows");
  if (is_accumulator) return Canonical(*DatapathLayout(datapath, rows, shape[1]));
  if (datapath != "B") return Canonical(*LaneLayout(rows, shape[1]));
  return Canonical(*LayoutOf({{rows, 1, kLane}, {shape[1], 1, kColumn}}, {{2, rows, kLane}}));
}

Ref<Layout> ScaleFactorLayout(int64_t rows, int64_t factors, int64_t per_mma, int64_t reuse,
                              int64_t stages) {
  constexpr int64_t kWarp = 32;
  constexpr int64_t kPerColumn = 4;
  if (per_mma == 0 || factors % per_mma != 0)
    Fail(codes::kInvalidCall,
         "a row's {} scale factors do not split into products that take {} each", factors, per_mma);
  const int64_t warps = rows / kWarp;
  const int64_t products = factors / per_mma;
  // As many products as can share a column do.
  int64_t sharing = std::max<int64_t>(kPerColumn / per_mma, 1);
  while (products % sharing != 0) sharing /= 2;
  const Ref<TileLayout> atom =
      LayoutOf({{kWarp, 1, kLane}, {per_mma, 1, kColumn}}, {{4, kWarp, kLane}});
  const Ref<TileLayout> outer = LayoutOf({{warps, kPerColumn, kColumn},
                                          {products / sharing, warps * kPerColumn, kColumn},
                                          {sharing, per_mma, kColumn}});
  const Ref<Layout> base =
      DirectSum(*atom, *outer, {Number(warps), Number(products)}, {Number(kWarp), Number(per_mma)});
  List<Iter> shard = TileOf(*base).shard;
  const std::string axis = shard[0]->axis;
  if (reuse > 1) shard.push_back(IterOf({reuse, 0, axis}));
  if (stages > 0) shard.insert(shard.begin(), IterOf({stages, warps * kPerColumn, axis}));
  return WithShard(*base, std::move(shard));
}

Shape SwizzleAtomShape(int64_t bits, int64_t mode, size_t rank) {
  Require(mode > 0, "without a swizzle there is no atom");
  Shape shape(std::max<size_t>(rank, 2) - 2, Number(1));
  shape.insert(shape.end(), {Number(kAtomRows), Number((kChunkBits << mode) / bits)});
  return shape;
}

Ref<Layout> SwizzleAtomLayout(int64_t bits, int64_t mode) {
  const int64_t per_element = std::bit_width(static_cast<uint64_t>(kChunkBits / bits)) - 1;
  return Swizzled(per_element, mode, 3, LayoutOf({{kAtomRows << (per_element + mode), 1}}));
}

Ref<Layout> SharedOperandLayout(int64_t bits, int64_t mode, const Shape& shape) {
  Require(shape.size() >= 2, "an operand has at least two dimensions");
  const size_t row = shape.size() - 2;
  if (mode != 0) {
    // Atoms fill a column first.
    const Shape atom = SwizzleAtomShape(bits, mode, shape.size());
    Shape column = atom;
    column[row] = shape[row];
    return TiledTo(*TiledTo(*SwizzleAtomLayout(bits, mode), column, atom), shape, column);
  }
  const Ref<Expr> chunk = Number(kChunkBits / bits);
  if (ConstantOf(*shape.back()) % (kChunkBits / bits) != 0) return Canonical(*DefaultLayout(shape));
  // So do chunks.
  Shape chunked(shape.begin(), shape.end() - 2);
  chunked.insert(chunked.end(), {arith::FloorDiv(shape.back(), chunk), shape[row], chunk});
  List<Iter> shard = DefaultLayout(chunked)->shard;
  std::swap(shard[row], shard[row + 1]);
  return Canonical(*ir::Make<TileLayout>(std::move(shard)));
}

void RequireWholeAtoms(int64_t bits, int64_t mode, const Shape& shape) {
  constexpr std::array<std::string_view, 4> kModes{"NONE", "32B_ATOM", "64B_ATOM", "128B_ATOM"};
  if (mode < 1 || mode >= std::ssize(kModes) || bits < 1 || bits > kChunkBits || shape.size() < 2)
    return;
  const auto* rows = shape[shape.size() - 2].As<ir::IntImm>();
  const auto* columns = shape.back().As<ir::IntImm>();
  if (rows == nullptr || columns == nullptr) return;
  const auto fills = [](int64_t extent, int64_t atom) { return extent > 0 && extent % atom == 0; };
  if (!fills(rows->value, kAtomRows))
    Fail(codes::kInvalidCall, "a swizzle takes rows {} at a time, but this operand has {}",
         kAtomRows, rows->value);
  int64_t widest = mode;
  while (widest > 0 && !fills(columns->value, (kChunkBits << widest) / bits)) --widest;
  if (widest == mode) return;
  Fail(codes::kInvalidCall,
       "this swizzle takes columns {} at a time, but the operand has {}; `SwizzleMode.SWIZZLE_{}` "
       "fits",
       (kChunkBits << mode) / bits, columns->value, kModes[static_cast<size_t>(widest)]);
}

}  // namespace tvmscript::dialect

#include <fmt/format.h>

#include <algorithm>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/dialect/tile_primitives.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Form = dialect::TilePrimitive::Form;
using Extents = std::vector<int64_t>;

std::optional<Extents> ExtentsOf(const Tile& tile) {
  Extents extents;
  for (const ir::Ref<ir::Range>& range : tile.region.region) {
    const auto* constant = range->extent.As<ir::IntImm>();
    if (constant == nullptr) return std::nullopt;
    extents.push_back(constant->value);
  }
  return extents;
}

Extents Squeezed(Extents extents) {
  std::erase(extents, 1);
  return extents;
}

/// As in NumPy, with the last axes side by side.
bool Broadcasts(const Extents& from, const Extents& to) {
  for (size_t i = 1; i <= from.size(); ++i) {
    const int64_t extent = from[from.size() - i];
    if (extent != 1 && (i > to.size() || extent != to[to.size() - i])) return false;
  }
  return true;
}

/// As Python writes a tuple.
std::string Written(const Extents& extents) {
  return fmt::format("({}{})", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
}

bool IsInTrainium(const Tile& tile) {
  return tile.region.source->buffer().storage_scope.starts_with("trn.");
}

bool IsShared(const Tile& tile) {
  return tile.region.source->buffer().storage_scope.starts_with("shared");
}

Span PlaceOf(const Tile& tile, const ir::TilePrimitiveCall& call) {
  return tile.region.span().empty() ? call.span() : tile.region.span();
}

void CheckBroadcast(Subject& subject, const ir::TilePrimitiveCall& call,
                    std::span<const Tile> tiles, std::span<const Extents> shapes) {
  const Extents result = Squeezed(shapes.back());
  for (size_t i = 0; i < tiles.size(); ++i) {
    // Trainium ignores axes of extent one, and broadcasts to any operand of the full size.
    const auto takes_it = [&](const Extents& other) {
      return Squeezed(other) == result && Broadcasts(shapes[i], other);
    };
    if (std::ranges::any_of(shapes, takes_it)) continue;
    subject.Report(
        PlaceOf(tiles[i], call),
        fmt::format("`{}` has the shape {}, which does not broadcast to the {} of `{}`",
                    tiles[i].name, Written(shapes[i]), Written(shapes.back()), tiles.back().name));
  }
}

/// What a reduction leaves of `shape`; nothing unless `axes` are constants within it.
std::optional<Extents> Reduced(Extents shape, const ir::Array* axes) {
  if (axes == nullptr) return std::nullopt;
  const int64_t rank = std::ssize(shape);
  for (const ir::Ref<ir::Object>& item : axes->items) {
    const auto* axis = item.As<ir::Int>();
    if (axis == nullptr || axis->value < -rank || axis->value >= rank) return std::nullopt;
    shape[static_cast<size_t>((axis->value + rank) % rank)] = 1;
  }
  return Squeezed(std::move(shape));
}

std::optional<int64_t> CountOf(const Extents& extents) {
  ir::List<ir::Expr> factors;
  for (const int64_t extent : extents) factors.emplace_back(ir::IntImm::Get(ir::kInt64, extent));
  return arith::ConstantProduct(factors);
}

/// Why the shapes of `A`, `B`, `C` and `D` make no product, or nothing.
std::string ComplaintOfProduct(const ir::TilePrimitiveCall& call, std::vector<Extents> shapes) {
  if (shapes.size() != 4 || std::ranges::any_of(shapes, [](auto& one) { return one.size() != 2; }))
    return {};
  for (size_t i = 0; i < 2; ++i) {
    const auto* is_transposed = call.args[shapes.size() + i].As<ir::Bool>();
    if (is_transposed == nullptr) return {};
    if (is_transposed->value) std::swap(shapes[i][0], shapes[i][1]);
  }
  if (shapes[0][1] == shapes[1][0] && shapes[3] == Extents{shapes[0][0], shapes[1][1]}) return {};
  return fmt::format("{} times {} does not give the {} of `D`", Written(shapes[0]),
                     Written(shapes[1]), Written(shapes[3]));
}

void CheckShapes(Subject& subject, const ir::TilePrimitiveCall& call, std::span<const Tile> tiles) {
  std::vector<Extents> shapes;
  for (const Tile& tile : tiles) {
    std::optional<Extents> extents = ExtentsOf(tile);
    if (!extents) return;
    shapes.push_back(*std::move(extents));
  }
  const Form form = dialect::PrimitiveOf(call).form;
  if (form == Form::kElementwise) return CheckBroadcast(subject, call, tiles, shapes);
  if (std::ranges::any_of(tiles, IsInTrainium)) return;
  if (form == Form::kProduct) {
    if (std::string complaint = ComplaintOfProduct(call, std::move(shapes)); !complaint.empty())
      subject.Report(call.span(), std::move(complaint));
    return;
  }
  std::optional<Extents> result;
  if (form == Form::kPermutation) result = shapes[0];
  // In registers, a reduction may also run across threads.
  if (form == Form::kReduction && std::ranges::all_of(tiles, IsShared))
    result = Reduced(shapes[0], call.args[2].As<ir::Array>());
  if (!result || CountOf(*result) == CountOf(shapes.back())) return;
  subject.Report(PlaceOf(tiles.back(), call),
                 fmt::format("`{}` gives the shape {}, but `{}` has {}", call.op->name,
                             Written(*result), tiles.back().name, Written(shapes.back())));
}

void CheckDtypes(Subject& subject, const ir::TilePrimitiveCall& call, const Tile& from,
                 const Tile& to) {
  const ir::BufferType& source = from.region.source->buffer();
  const ir::BufferType& target = to.region.source->buffer();
  const ir::DataType read = source.dtype->dtype;
  const ir::DataType written = target.dtype->dtype;
  if (read == written || read.is_unknown() || written.is_unknown()) return;
  subject.Report(PlaceOf(from, call), fmt::format("`{}` cannot turn `{}` into `{}`; `cast` can",
                                                  call.op->name, read.Name(), written.Name()));
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    kernel.ForEach<ir::Stmt>([&](const ir::Stmt& statement) {
      const auto* call = statement.As<ir::TilePrimitiveCall>();
      if (call == nullptr || call->span().empty()) return;
      const std::vector<Tile> tiles = TilesOf(*call);
      if (tiles.size() < 2 || tiles.back().use != Tile::Use::kWrite) return;
      CheckShapes(subject, *call, tiles);
      const Form form = dialect::PrimitiveOf(*call).form;
      if ((form == Form::kCopy || form == Form::kPermutation || form == Form::kReduction) &&
          std::ranges::none_of(tiles, IsInTrainium))
        CheckDtypes(subject, *call, tiles.front(), tiles.back());
    });
  }
}

}  // namespace

const Rule kTileMismatch{
    .code = Code("tile-mismatch", Severity::kWarning),
    .summary = "The operands of a TIRx tile primitive disagree in shape or dtype.",
    .explanation = R"md(TVM's parser accepts the call, and no backend can compile it.

```python
@T.prim_func
def scale(A: T.Buffer((8, 16), "float32"), rows: T.Buffer((8, 1), "float32")):
    T.device_entry()
    T.cta.mul(A[0:4, 0:16], A[0:4, 0:16], rows)
```

The sources of an elementwise primitive must broadcast to its destination. Outside Trainium's
memories, `copy`, `permute_layout` and the reductions keep the dtype; the matrices of `gemm` must fit;
and `permute_layout`, or a reduction in shared memory, must fill its destination. From 0.26 on, a copy
between regions of different shapes is `ill-formed`, since TVM's parser rejects it.

```python
@T.prim_func
def scale(A: T.Buffer((8, 16), "float32"), rows: T.Buffer((8, 1), "float32")):
    T.device_entry()
    T.cta.mul(A[0:4, 0:16], A[0:4, 0:16], rows[0:4, 0:1])
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

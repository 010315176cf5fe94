#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/dialect/tile_primitives.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Extents = std::vector<int64_t>;

/// The primitives that no GPU backend lets change the dtype.
constexpr auto kKeepDtype =
    std::to_array<std::string_view>({"copy", "max", "min", "permute_layout", "sum"});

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

Span PlaceOf(const Tile& tile, const ir::TilePrimitiveCall& call) {
  return tile.region.span().empty() ? call.span() : tile.region.span();
}

void CheckShapes(Subject& subject, const ir::TilePrimitiveCall& call, std::span<const Tile> tiles) {
  std::vector<Extents> shapes;
  for (const Tile& tile : tiles) {
    std::optional<Extents> extents = ExtentsOf(tile);
    if (!extents) return;
    shapes.push_back(*std::move(extents));
  }
  const Extents result = Squeezed(shapes.back());
  for (size_t i = 0; i < tiles.size(); ++i) {
    // Trainium ignores axes of extent one, and broadcasts to any operand of the full size.
    const auto takes_it = [&](const Extents& other) {
      return Squeezed(other) == result && Broadcasts(shapes[i], other);
    };
    if (std::ranges::any_of(shapes, takes_it)) continue;
    subject.Report(
        PlaceOf(tiles[i], call),
        fmt::format("`{}` has the shape ({}), which does not broadcast to the ({}) of `{}`",
                    tiles[i].name, fmt::join(shapes[i], ", "), fmt::join(shapes.back(), ", "),
                    tiles.back().name));
  }
}

void CheckDtypes(Subject& subject, const ir::TilePrimitiveCall& call, const Tile& from,
                 const Tile& to) {
  const ir::BufferType& source = from.region.source->buffer();
  const ir::BufferType& target = to.region.source->buffer();
  if (source.storage_scope.starts_with("trn.") || target.storage_scope.starts_with("trn.")) return;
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
      if (dialect::PrimitiveOf(*call).form == dialect::TilePrimitive::Form::kElementwise)
        CheckShapes(subject, *call, tiles);
      if (std::ranges::find(kKeepDtype, call->op->name) != kKeepDtype.end())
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
memories, `copy`, `permute_layout` and the reductions keep the dtype. A copy between regions of
different shapes is a `type-mismatch`, since TVM's parser rejects it.

```python
@T.prim_func
def scale(A: T.Buffer((8, 16), "float32"), rows: T.Buffer((8, 1), "float32")):
    T.device_entry()
    T.cta.mul(A[0:4, 0:16], A[0:4, 0:16], rows[0:4, 0:1])
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

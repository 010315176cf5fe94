#include <fmt/core.h>

#include <unordered_set>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/dialect/layouts.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

/// Nothing if it is not constant, or if the layout is a swizzle alone, which repeats without end.
std::optional<int64_t> PlacedElements(const ir::Layout& layout) {
  const ir::TileLayout& tile = dialect::TileOf(layout);
  if (layout.Is<ir::ComposeLayout>() && tile.shard.size() <= 1) return std::nullopt;
  ir::List<ir::Expr> extents;
  for (const ir::Ref<ir::Iter>& step : tile.shard) extents.push_back(step->extent);
  return ConstantProduct(extents);
}

void Check(Subject& subject) {
  // A view may have the layout of its buffer, and that is one mistake.
  std::unordered_set<const ir::Layout*> reported;
  for (const Kernel& kernel : subject.kernels()) {
    ForEachLaidOutBuffer(kernel, [&](const ir::Var& buffer) {
      const ir::Layout& layout = *buffer.buffer().layout;
      const std::optional<int64_t> placed = PlacedElements(layout);
      const std::optional<int64_t> elements = ConstantProduct(buffer.buffer().shape);
      if (!placed || !elements || *placed >= *elements || buffer.span().empty()) return;
      if (!reported.insert(&layout).second) return;
      subject.Report(buffer.span(), fmt::format("`{}` has {} elements, but its layout places {}",
                                                buffer.name, *elements, *placed));
    });
  }
}

}  // namespace

const Rule kShortLayout{
    .code = Code("short-layout", Severity::kWarning),
    .summary = "A TIRx layout places fewer elements than its buffer has.",
    .explanation =
        R"md(TVM's parser does not compare the two. The other elements lie outside the memory,
or the threads, that the layout describes.

```python
@T.prim_func
def stage(A: T.Buffer((32, 16), "float32")):
    T.device_entry()
    tile = T.alloc_shared((32, 16), "float32", layout=T.TileLayout(T.S[(16, 16) : (1, 16)]))
    T.cta.copy(tile, A)
```

Only constant sizes are compared. A layout may place more, as that of a view of a part does.

```python
@T.prim_func
def stage(A: T.Buffer((32, 16), "float32")):
    T.device_entry()
    tile = T.alloc_shared((32, 16), "float32", layout=T.TileLayout(T.S[(32, 16) : (1, 32)]))
    T.cta.copy(tile, A)
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

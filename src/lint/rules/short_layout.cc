#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/layouts.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

/// TVM lets the outermost step run on past its extent. That is harmless if it lays the inner steps
/// end to end in memory.
bool Repeats(const ir::Layout& layout, const ir::List<ir::Expr>& extents) {
  const ir::TileLayout& tile = dialect::TileOf(layout);
  if (tile.shard.empty()) return layout.Is<ir::ComposeLayout>();
  const auto is_elsewhere = [](const ir::Ref<ir::Iter>& step) { return step->axis != "m"; };
  if (std::ranges::any_of(tile.shard, is_elsewhere)) return false;
  const auto* stride = tile.shard[0]->stride.As<ir::IntImm>();
  return stride == nullptr || stride->value == arith::ConstantProduct(ir::List<ir::Expr>(
                                                   extents.begin() + 1, extents.end()));
}

/// The views that keep the layout of a smaller buffer, and so run past its memory.
std::unordered_set<const ir::Var*> OversizedViews(const Kernel& kernel) {
  std::unordered_set<const ir::Var*> views;
  kernel.ForEach<ir::Stmt>([&](const ir::Stmt& statement) {
    const auto* view = statement.As<ir::DeclBuffer>();
    const ir::Var* owner = view != nullptr && view->data ? dialect::OwnerOf(*view->data) : nullptr;
    if (owner == nullptr || owner->buffer().layout != view->buffer->buffer().layout) return;
    const std::optional<int64_t> room = arith::ConstantProduct(owner->buffer().shape);
    if (room && room < arith::ConstantProduct(view->buffer->buffer().shape))
      views.insert(view->buffer.get());
  });
  return views;
}

void Check(Subject& subject) {
  // A view may have the layout of its buffer, and that is one mistake.
  std::unordered_set<const ir::Layout*> reported;
  for (const Kernel& kernel : subject.kernels()) {
    ForEachLaidOutBuffer(kernel, [&](const ir::Var& buffer) {
      const ir::Layout& layout = *buffer.buffer().layout;
      ir::List<ir::Expr> extents;
      for (const ir::Ref<ir::Iter>& step : dialect::TileOf(layout).shard)
        extents.push_back(step->extent);
      const std::optional<int64_t> placed = arith::ConstantProduct(extents);
      const std::optional<int64_t> elements = arith::ConstantProduct(buffer.buffer().shape);
      if (!placed || !elements || *placed >= *elements || buffer.span().empty()) return;
      if (Repeats(layout, extents) && !OversizedViews(kernel).contains(&buffer)) return;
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
        R"md(TVM's parser does not compare the two. It lets the layout's outermost step run on, so the
other elements fall on earlier ones, or outside the memory or the threads that the layout describes.

```python
@T.prim_func
def stage(A: T.Buffer((32, 16), "float32")):
    T.device_entry()
    tile = T.alloc_shared((32, 16), "float32", layout=T.TileLayout(T.S[(16, 16) : (1, 16)]))
    T.cta.copy(tile, A)
```

Only constant sizes are compared. A layout may place more, as that of a view of a part does. It may
place fewer if its outermost step lays the others end to end in memory, as in `T.S[(8, 16)]`;
but not in a view that is larger than its buffer.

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

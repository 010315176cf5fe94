#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/dialect/layouts.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Binding = ir::ScopeIdDef::Binding;
using Ids = std::vector<const ir::ScopeIdDefStmt*>;

/// The axes of layouts, and the ids that count along them.
constexpr auto kAxes = std::to_array<std::pair<std::string_view, Binding>>({
    {"laneid", Binding::kWarpThread},
    {"tid_in_wg", Binding::kWarpgroupThread},
    {"tx", Binding::kCtaThread},
    {"warpid", Binding::kCtaWarp},
    {"wgid", Binding::kCtaWarpgroup},
    {"wid_in_wg", Binding::kWarpgroupWarp},
});

void CheckComparison(Subject& subject, const Ids& ids, const ir::Binary& equal) {
  const bool is_flipped = equal.a->Is<ir::IntImm>();
  const auto* id = (is_flipped ? equal.b : equal.a).As<ir::Var>();
  const auto* index = (is_flipped ? equal.a : equal.b).As<ir::IntImm>();
  if (id == nullptr || index == nullptr || equal.span().empty()) return;
  for (const ir::ScopeIdDefStmt* statement : ids) {
    const ir::ScopeIdDef& def = *statement->def;
    for (size_t i = 0; i < std::min(def.def_ids.size(), def.extents.size()); ++i) {
      const auto* extent = def.extents[i].As<ir::IntImm>();
      // With an extent of one, it is likely a general kernel in its smallest form.
      if (def.def_ids[i].get() != id || extent == nullptr || extent->value <= 1) continue;
      if (index->value < extent->value) continue;
      subject.Report(equal.span(),
                     fmt::format("`{}` is never {}, since it counts from 0 to {}", id->name,
                                 index->value, extent->value - 1),
                     statement->span(), fmt::format("`{}` is defined here", id->name));
    }
  }
}

/// The last position of a layout's steps along `axis`; nothing unless it is constant.
std::optional<int64_t> LastPosition(const ir::TileLayout& layout, std::string_view axis) {
  int64_t last = 0;
  for (const ir::List<ir::Iter>* steps : {&layout.shard, &layout.replica}) {
    for (const ir::Ref<ir::Iter>& step : *steps) {
      if (step->axis != axis) continue;
      const std::optional<int64_t> end = ConstantProduct({step->extent, step->stride});
      if (!end || *end <= 0) return std::nullopt;
      if (__builtin_add_overflow(last, *end - step->stride->To<ir::IntImm>().value, &last))
        return std::nullopt;
    }
  }
  return last;
}

void CheckLayout(Subject& subject, const Ids& ids, const ir::Var& buffer) {
  const ir::TileLayout& layout = dialect::TileOf(*buffer.buffer().layout);
  for (const auto& [axis, binding] : kAxes) {
    const std::optional<int64_t> last = LastPosition(layout, axis);
    if (!last || *last <= 0) continue;
    // A function may hold several kernels, and the layout must fit none.
    const ir::ScopeIdDefStmt* narrow = nullptr;
    bool may_fit = false;
    for (const ir::ScopeIdDefStmt* statement : ids) {
      if (statement->def->scope != binding) continue;
      const std::optional<int64_t> count = ConstantProduct(statement->def->extents);
      may_fit = may_fit || statement->def->extents.empty() || !count || *last < *count;
      narrow = statement;
    }
    if (narrow == nullptr || may_fit || buffer.span().empty()) continue;
    subject.Report(buffer.span(),
                   fmt::format("the layout of `{}` reaches `{}` {}, but the kernel has only {}",
                               buffer.name, axis, *last, *ConstantProduct(narrow->def->extents)),
                   narrow->span(), "the extent is given here");
  }
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    Ids ids;
    kernel.ForEach<ir::Stmt>([&](const ir::Stmt& statement) {
      if (const auto* id = statement.As<ir::ScopeIdDefStmt>()) ids.push_back(id);
      const auto* branch = statement.As<ir::IfThenElse>();
      if (branch == nullptr || ids.empty()) return;
      ir::Walk(*branch->condition, [&](const ir::Object& node) {
        if (node.kind() == ir::Kind::kEQ) CheckComparison(subject, ids, node.To<ir::Binary>());
        return node.Is<ir::Binary>();
      });
    });
    if (ids.empty()) continue;
    ForEachLaidOutBuffer(kernel, [&](const ir::Var& buffer) { CheckLayout(subject, ids, buffer); });
  }
}

}  // namespace

const Rule kBeyondScope{
    .code = Code("beyond-scope", Severity::kWarning),
    .summary = "A TIRx kernel names a thread, warp or CTA beyond the extent of its scope.",
    .explanation =
        R"md(A branch for such an id never runs, and elements that a layout gives to such a thread
are held by none.

```python
@T.prim_func
def signal(done: T.Buffer((1,), "int32")):
    T.device_entry()
    warp = T.warp_id([4])
    lane = T.lane_id([32])
    if warp == 4 and lane == 0:
        done[0] = 1
```

Only `==` and constant extents are looked at. An id that leads outside a buffer is `out-of-bounds`.

```python
@T.prim_func
def signal(done: T.Buffer((1,), "int32")):
    T.device_entry()
    warp = T.warp_id([4])
    lane = T.lane_id([32])
    if warp == 3 and lane == 0:
        done[0] = 1
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "lint/analysis/tiles.h"
#include "lint/subject.h"
#include "tvmscript/arith/counts.h"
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

/// How many values an id can have, and the statement that says so, if one does.
struct Limit {
  int64_t count;
  const ir::ScopeIdDefStmt* source;
};

/// The limit of an id without an extent: that of the hardware, or what the CTA's threads leave.
std::optional<Limit> ImpliedLimit(const Ids& ids, Binding binding) {
  constexpr int64_t kWarp = 32;
  constexpr int64_t kWarpgroup = 128;
  if (binding == Binding::kWarpThread) return Limit{kWarp, nullptr};
  if (binding == Binding::kWarpgroupThread) return Limit{kWarpgroup, nullptr};
  if (binding == Binding::kWarpgroupWarp) return Limit{kWarpgroup / kWarp, nullptr};
  if (binding != Binding::kCtaWarp && binding != Binding::kCtaWarpgroup) return std::nullopt;
  for (const ir::ScopeIdDefStmt* statement : ids) {
    const ir::ScopeIdDef& def = *statement->def;
    if (def.scope != Binding::kCtaThread || def.extents.empty()) continue;
    const int64_t threads = arith::ConstantProduct(def.extents).value_or(0);
    const int64_t unit = binding == Binding::kCtaWarp ? kWarp : kWarpgroup;
    if (threads > 0) return Limit{(threads - 1) / unit + 1, statement};
  }
  return std::nullopt;
}

/// A cluster may be launched with its preferred extents.
std::optional<int64_t> LargestExtent(const ir::ScopeIdDef& def, size_t dimension) {
  int64_t largest = 0;
  for (const ir::List<ir::Expr>* extents : {&def.extents, &def.preferred_extents}) {
    if (dimension >= extents->size()) continue;
    const auto* extent = (*extents)[dimension].As<ir::IntImm>();
    if (extent == nullptr) return std::nullopt;
    largest = std::max(largest, extent->value);
  }
  return largest;
}

/// `launch` holds the ids that certainly belong to one launch.
void CheckComparison(Subject& subject, const Ids& ids, const Ids& launch, const ir::Binary& equal) {
  const bool is_flipped = equal.a->Is<ir::IntImm>();
  const auto* id = (is_flipped ? equal.b : equal.a).As<ir::Var>();
  const auto* index = (is_flipped ? equal.a : equal.b).As<ir::IntImm>();
  if (id == nullptr || index == nullptr || equal.span().empty()) return;
  for (const ir::ScopeIdDefStmt* statement : ids) {
    const ir::ScopeIdDef& def = *statement->def;
    for (size_t i = 0; i < def.def_ids.size(); ++i) {
      if (def.def_ids[i].get() != id) continue;
      const int64_t count = def.extents.empty()
                                ? ImpliedLimit(launch, def.scope).value_or(Limit{}).count
                                : LargestExtent(def, i).value_or(0);
      // With an extent of one, it is likely a general kernel in its smallest form.
      if (count <= 1 || (index->value >= 0 && index->value < count)) continue;
      subject.Report(equal.span(),
                     fmt::format("`{}` is never {}, since it counts from 0 to {}", id->name,
                                 index->value, count - 1),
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
      const std::optional<int64_t> end = arith::ConstantProduct({step->extent, step->stride});
      if (!end || *end <= 0 || step->stride->To<ir::IntImm>().value < 0) return std::nullopt;
      if (__builtin_add_overflow(last, *end - step->stride->To<ir::IntImm>().value, &last))
        return std::nullopt;
    }
  }
  return last;
}

/// The widest extent that the ids give: a function may hold several kernels, and a layout must fit
/// none of them.
std::optional<Limit> LimitOf(const Ids& ids, const Ids& launch, Binding binding) {
  std::optional<Limit> widest;
  for (const ir::ScopeIdDefStmt* statement : ids) {
    if (statement->def->scope != binding) continue;
    if (statement->def->extents.empty()) return ImpliedLimit(launch, binding);
    const std::optional<int64_t> count = arith::ConstantProduct(statement->def->extents);
    if (!count) return std::nullopt;
    if (!widest || *count >= widest->count) widest = Limit{*count, statement};
  }
  return widest ? widest : ImpliedLimit(launch, binding);
}

void CheckLayout(Subject& subject, const Ids& ids, const Ids& launch, const ir::Var& buffer) {
  const ir::TileLayout& layout = dialect::TileOf(*buffer.buffer().layout);
  for (const auto& [axis, binding] : kAxes) {
    const std::optional<int64_t> last = LastPosition(layout, axis);
    if (!last || *last <= 0 || buffer.span().empty()) continue;
    const std::optional<Limit> limit = LimitOf(ids, launch, binding);
    if (!limit || *last < limit->count) continue;
    std::string message =
        fmt::format("the layout of `{}` reaches `{}` {}, but the kernel has only {}", buffer.name,
                    axis, *last, limit->count);
    if (limit->source != nullptr) {
      subject.Report(buffer.span(), std::move(message), limit->source->span(),
                     "the extent is given here");
    } else {
      subject.Report(buffer.span(), std::move(message));
    }
  }
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    Ids ids;
    size_t launches = 0;
    kernel.ForEach<ir::Stmt>([&](const ir::Stmt& statement) {
      if (const auto* id = statement.As<ir::ScopeIdDefStmt>()) ids.push_back(id);
      const auto* attribute = statement.As<ir::AttrStmt>();
      if (attribute != nullptr && attribute->attr_key == "tirx.device_entry") ++launches;
    });
    if (ids.empty()) continue;
    const Ids launch = launches <= 1 ? ids : Ids();
    std::unordered_set<const ir::Object*> seen;
    ir::Walk(*kernel.function.body, [&](const ir::Object& node) {
      if (!node.Is<ir::Stmt>() && !seen.insert(&node).second) return false;
      if (node.kind() == ir::Kind::kEQ)
        CheckComparison(subject, ids, launch, node.To<ir::Binary>());
      return true;
    });
    ForEachLaidOutBuffer(kernel,
                         [&](const ir::Var& buffer) { CheckLayout(subject, ids, launch, buffer); });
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

Only `==` and constant extents are looked at; `preferred` extents count too. An id without an extent has
that of the hardware, or what `T.thread_id` leaves. An id that leads outside a buffer is `out-of-bounds`.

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

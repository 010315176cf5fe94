#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "lint/analysis/accesses.h"
#include "lint/analysis/witness.h"
#include "tvmscript/dialect/buffers.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Op = Atom::Op;

using Regions = ir::List<ir::TensorRegion>;

bool IsDeclared(const Regions& regions) {
  return !regions.empty() && !regions.front()->span().empty();
}

bool DeclaresRegions(const ir::Stmt* statement) {
  const auto* block = statement->As<ir::SBlock>();
  return block != nullptr && (IsDeclared(block->reads) || IsDeclared(block->writes));
}

/// A region with an unknown value in it leaves an unknown statement in its place.
bool MayDeclareMore(const ir::SBlock& block) {
  const auto* sequence = block.body.As<ir::SeqStmt>();
  return sequence != nullptr && sequence->partial() &&
         std::ranges::any_of(sequence->seq,
                             [](const auto& s) { return s->template Is<ir::UnknownStmt>(); });
}

/// The condition that `part` sticks out of `region`.
Form SticksOut(Space& space, const Part& part, const Part& region) {
  Form outside{-1};
  for (size_t axis = 0; axis < part.axes.size() && axis < region.axes.size(); ++axis) {
    const Reach& inner = part.axes[axis];
    const Reach& outer = region.axes[axis];
    if (inner.first == outer.first && inner.last == outer.last) continue;
    for (Form excess : {inner.last - outer.last - 1, outer.first - inner.first - 1}) {
      if (excess.is_known && space.TypicalBounds(excess).max >= 0)
        outside = space.Apply(Op::kMax, std::move(outside), std::move(excess));
    }
  }
  return outside;
}

bool IsUncovered(Space& space, const Part& part, const std::vector<const Part*>& regions) {
  // Aliases number the elements differently, and several regions may cover a vector between them.
  const auto is_alias = [&](const Part* region) { return region->buffer != part.buffer; };
  const auto is_vector = [](const Reach& reach) { return reach.first != reach.last; };
  if (std::ranges::any_of(regions, is_alias)) return false;
  if (regions.size() > 1 && std::ranges::any_of(part.axes, is_vector)) return false;
  Form uncovered = SticksOut(space, part, *regions.front());
  for (const Part* region : std::span(regions).subspan(1))
    uncovered = space.Apply(Op::kMin, std::move(uncovered), SticksOut(space, part, *region));
  return uncovered != Form{-1} &&
         FindWitness(space, uncovered, {.from_size_two = true}).has_value();
}

class KernelCheck {
 public:
  KernelCheck(Subject& subject, const Kernel& kernel) : subject_(subject), kernel_(kernel) {}

  void Check(const Access& access, Space& space) {
    if (access.kind == Access::Kind::kRegion || dialect::IsScalar(access.part.buffer->buffer()))
      return;
    for (auto open = access.blocks.rbegin(); open != access.blocks.rend(); ++open) {
      if (!IsBoundByList(*open->block, access)) continue;
      const std::vector<const Part*> regions = RegionsFor(*open, access);
      if (regions.empty() || IsUncovered(space, access.part, regions))
        return Report(*open->block, access, regions);
    }
  }

 private:
  [[nodiscard]] bool IsSameStorage(const ir::Var& a, const ir::Var& b) const {
    const Storage* storage = kernel_.storages.Of(a);
    return &a == &b || (storage != nullptr && storage == kernel_.storages.Of(b)) ||
           (a.buffer().data && a.buffer().data == b.buffer().data);
  }

  /// Whether the script gives the list of regions that has to hold the access.
  [[nodiscard]] bool IsBoundByList(const ir::SBlock& block, const Access& access) const {
    const bool is_write = access.kind == Access::Kind::kWrite;
    const Regions& own = is_write ? block.writes : block.reads;
    const Regions& other = is_write ? block.reads : block.writes;
    if (MayDeclareMore(block)) return false;
    // TVM infers nothing for a root block, so there an empty list may just be left out.
    const auto* root = kernel_.function.body.As<ir::SBlockRealize>();
    if (own.empty()) return IsDeclared(other) && (root == nullptr || root->block.get() != &block);
    const auto covers = [&](const auto& region) {
      return IsSameStorage(*access.part.buffer, *region->source);
    };
    return IsDeclared(own) &&
           (is_write || IsDeclared(other) || std::ranges::none_of(other, covers));
  }

  /// What a block writes, it may read too.
  [[nodiscard]] std::vector<const Part*> RegionsFor(const OpenBlock& open,
                                                    const Access& access) const {
    std::vector<const Part*> regions;
    const auto add = [&](const std::vector<Part>& parts) {
      for (const Part& part : parts) {
        if (IsSameStorage(*access.part.buffer, *part.buffer)) regions.push_back(&part);
      }
    };
    add(open.writes);
    if (access.kind == Access::Kind::kRead) add(open.reads);
    return regions;
  }

  void Report(const ir::SBlock& block, const Access& access,
              const std::vector<const Part*>& regions) {
    if (!reported_.emplace(&block, access.part.buffer, access.kind).second) return;
    const bool is_write = access.kind == Access::Kind::kWrite;
    const Regions& own = is_write ? block.writes : block.reads;
    const Span list = own.empty() ? Span() : own.front()->span();
    subject_.Report(
        access.place,
        fmt::format(
            "{0} {1} {2}`{3}`{4} its `T.{1}` leaves out",
            block.name_hint.empty() ? "this block" : fmt::format("block `{}`", block.name_hint),
            is_write ? "writes" : "reads", regions.empty() ? "" : "a part of ",
            access.part.buffer->name, regions.empty() ? ", which" : " that"),
        regions.empty() ? list : regions.back()->span, "declared here");
  }

  Subject& subject_;
  const Kernel& kernel_;
  std::set<std::tuple<const ir::SBlock*, const ir::Var*, Access::Kind>> reported_;
};

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    if (std::ranges::none_of(kernel.statements, DeclaresRegions)) continue;
    KernelCheck check(subject, kernel);
    ForEachAccess(kernel, subject.facts,
                  [&](const Access& access, Space& space) { check.Check(access, space); });
  }
}

}  // namespace

const Rule kUndeclaredAccess{
    .code = Code("undeclared-access", Severity::kWarning),
    .summary = "A block touches memory that its `T.reads` or `T.writes` leaves out.",
    .explanation =
        R"md(Schedules order, move and shrink by the declared regions alone, so they then give
wrong results.

```python
@T.prim_func(s_tir=True)
def pairs(A: T.Buffer((9,), "float32"), B: T.Buffer((8,), "float32")):
    for i in range(8):
        with T.sblock("pairs"):
            vi = T.axis.spatial(8, i)
            T.reads(A[vi])
            T.writes(B[vi])
            B[vi] = A[vi] + A[vi + 1]
```

Widen the region, or leave both lists out for TVM to infer. A block may read what it declares as written.
One whose lists are both empty is opaque on purpose, and is not checked.

```python
@T.prim_func(s_tir=True)
def pairs(A: T.Buffer((9,), "float32"), B: T.Buffer((8,), "float32")):
    for i in range(8):
        with T.sblock("pairs"):
            vi = T.axis.spatial(8, i)
            T.reads(A[vi : vi + 2])
            T.writes(B[vi])
            B[vi] = A[vi] + A[vi + 1]
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

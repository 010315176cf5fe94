#include <fmt/core.h>

#include <algorithm>

#include "lint/analysis/accesses.h"
#include "lint/analysis/witness.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Op = Atom::Op;

bool IsDeclared(const ir::List<ir::TensorRegion>& regions) {
  return !regions.empty() && !regions.front()->span().empty();
}

bool DeclaresRegions(const ir::Stmt& body) {
  bool found = false;
  ir::Walk(body, [&](const ir::Object& node) {
    const auto* block = node.As<ir::SBlock>();
    found = found || (block != nullptr && (IsDeclared(block->reads) || IsDeclared(block->writes)));
    return !found && node.Is<ir::Stmt>() && !node.Is<ir::BufferStore>();
  });
  return found;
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
    for (Form excess : {inner.last - outer.last - 1, outer.first - inner.first - 1}) {
      if (excess.is_known && space.TypicalBounds(excess).max >= 0)
        outside = space.Apply(Op::kMax, std::move(outside), std::move(excess));
    }
  }
  return outside;
}

class AccessCheck {
 public:
  AccessCheck(Subject& subject, const Kernel& kernel, const Access& access, Space& space)
      : subject_(subject), kernel_(kernel), access_(access), space_(space) {}

  /// Returns whether it reports the access.
  bool Against(const OpenBlock& open) {
    const ir::SBlock& block = *open.block;
    const bool is_write = access_.kind == Access::Kind::kWrite;
    const ir::List<ir::TensorRegion>& own = is_write ? block.writes : block.reads;
    const bool is_declared =
        IsDeclared(own) || (own.empty() && IsDeclared(is_write ? block.reads : block.writes));
    if (!is_declared || MayDeclareMore(block)) return false;
    // What a block writes, it may read too.
    if (!is_write && !IsDeclared(block.writes) &&
        std::ranges::any_of(block.writes,
                            [&](const auto& region) { return IsSameStorage(*region->source); }))
      return false;
    std::vector<const Part*> regions;
    for (const Part& region : open.writes) regions.push_back(&region);
    if (!is_write) {
      for (const Part& region : open.reads) regions.push_back(&region);
    }
    std::erase_if(regions, [&](const Part* region) { return !IsSameStorage(*region->buffer); });
    const std::string_view list = is_write ? "T.writes" : "T.reads";
    const std::string_view verb = is_write ? "writes" : "reads";
    const std::string_view name = access_.part.buffer->name;
    if (regions.empty()) {
      subject_.Report(access_.place,
                      fmt::format("block `{}` {} `{}`, which its `{}` leaves out", block.name_hint,
                                  verb, name, list),
                      own.empty() ? Span() : own.front()->span(), "declared here");
      return true;
    }
    const std::optional<Witness> witness = FindUncovered(regions);
    if (!witness) return false;
    subject_.Report(access_.place,
                    fmt::format("block `{}` {} a part of `{}` that its `{}` leaves out",
                                block.name_hint, verb, name, list),
                    regions.back()->span, "declared here");
    return true;
  }

 private:
  [[nodiscard]] bool IsSameStorage(const ir::Var& buffer) const {
    const ir::Var& accessed = *access_.part.buffer;
    const Storage* storage = kernel_.storages.Of(accessed);
    // In 0.25 and before, a buffer that is only declared as a region may share its pointer.
    return &buffer == &accessed || (storage != nullptr && storage == kernel_.storages.Of(buffer)) ||
           (buffer.buffer().data && buffer.buffer().data == accessed.buffer().data);
  }

  std::optional<Witness> FindUncovered(const std::vector<const Part*>& regions) {
    Form uncovered = Form::Unknown();
    for (const Part* region : regions) {
      // Aliases number the elements differently.
      if (region->buffer != access_.part.buffer) return std::nullopt;
      Form outside = SticksOut(space_, access_.part, *region);
      uncovered = region == regions.front() ? outside : space_.Apply(Op::kMin, uncovered, outside);
    }
    // Several regions may cover a vector between them.
    const bool is_vector = std::ranges::any_of(
        access_.part.axes, [](const Reach& reach) { return reach.first != reach.last; });
    if (is_vector && regions.size() > 1) return std::nullopt;
    return FindWitness(space_, uncovered);
  }

  Subject& subject_;
  const Kernel& kernel_;
  const Access& access_;
  Space& space_;
};

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    if (!DeclaresRegions(*kernel.function.body)) continue;
    ForEachAccess(kernel, subject.facts, [&](const Access& access, Space& space) {
      if (access.kind == Access::Kind::kRegion || dialect::IsScalar(access.part.buffer->buffer()))
        return;
      AccessCheck check(subject, kernel, access, space);
      for (auto open = access.blocks.rbegin(); open != access.blocks.rend(); ++open) {
        if (check.Against(*open)) return;
      }
    });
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

#include <fmt/core.h>

#include <set>

#include "lint/analysis/accesses.h"
#include "lint/analysis/witness.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

/// The index for `axis`, where the access is written as a subscript; else the whole access.
Span IndexSpan(const Subject& subject, const Access& access, size_t axis) {
  const Node* node = &NodeAt(subject.tree.root(), access.place);
  if (node->kind == Kind::kAssign || node->kind == Kind::kAugmented) node = &(*node)[0];
  if (access.part.span.empty() || node->kind != Kind::kSubscript) return access.place;
  const Node& index = (*node)[1];
  const std::span<const Node> indices =
      index.kind == Kind::kTuple ? index.children() : std::span(&index, 1);
  return indices.size() == access.part.axes.size() ? indices[axis].span : node->span;
}

/// The rows and messages so far. `C[i] = C[i] + 1` is one mistake.
using Reported = std::set<std::pair<uint32_t, std::string>>;

void CheckAxis(Subject& subject, const Access& access, Space& space, size_t axis,
               Reported& reported) {
  const ir::Var& buffer = *access.part.buffer;
  const Reach& reach = access.part.axes[axis];
  if (!reach.first.is_known && !reach.last.is_known) return;
  const Form size = space.Size(*buffer.buffer().shape[axis]);
  // Nearly every access ends here.
  if (size.is_constant() && space.TypicalBounds(reach.first).min >= 0 &&
      space.TypicalBounds(reach.last).max < size.constant)
    return;
  // A guard may keep the accesses within a region that sticks out.
  const bool is_region = access.kind == Access::Kind::kRegion;
  const Demand demand{.in_every_round = is_region, .from_size_two = !size.is_constant()};
  const Form* index = is_region ? &reach.first : &reach.last;
  std::optional<Witness> witness = FindWitness(space, *index - size, demand);
  const bool is_beyond = witness.has_value();
  if (!is_beyond) {
    index = is_region ? &reach.last : &reach.first;
    witness = FindWitness(space, !*index, demand);
  }
  if (!witness) return;

  const std::string where = access.part.axes.size() == 1
                                ? fmt::format("`{}`", buffer.name)
                                : fmt::format("axis {} of `{}`", axis, buffer.name);
  const std::string why = is_beyond ? fmt::format("past the end of {}, whose size is {},", where,
                                                  witness->ValueOf(size))
                                    : fmt::format("before the start of {}", where);
  const std::string when =
      is_beyond ? witness->Describe({*index, size}) : witness->Describe({*index});
  std::string message = fmt::format("index {} is {}{}", witness->ValueOf(*index), why, when);
  if (message.ends_with(',')) message.pop_back();
  if (!reported.emplace(subject.tree.source().Locate(access.place.begin).row, message).second)
    return;
  subject.Report(IndexSpan(subject, access, axis), std::move(message), buffer.span(),
                 fmt::format("`{}` is defined here", buffer.name));
}

void Check(Subject& subject) {
  Reported reported;
  for (const Kernel& kernel : subject.kernels()) {
    ForEachAccess(kernel, subject.facts, [&](const Access& access, Space& space) {
      for (size_t axis = 0; axis < access.part.axes.size(); ++axis)
        CheckAxis(subject, access, space, axis, reported);
    });
  }
}

}  // namespace

const Rule kOutOfBounds{
    .code = Code("out-of-bounds", Severity::kWarning),
    .summary = "An index lies outside its buffer.",
    .explanation =
        R"md(TVM compiles it, and the kernel reads or overwrites other memory. The message
gives values of the loop variables with which that happens.

```python
@T.prim_func(s_tir=True)
def difference(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
    for i in range(8):
        B[i] = A[i + 1] - A[i]
```

Loop ranges, threads, `if`, `T.if_then_else`, `T.where`, `assert` and `T.assume` are taken into account.
With symbolic sizes, or a factory's parameters, an access is reported only if it fails with every size
that is tried, or if its guard is off by one. Under a condition on data, or in a loop with a jump or
of unknown length, it must fail in every round. So must a
region of `T.reads`, `T.writes` or `T.match_buffer`, as a whole.

```python
@T.prim_func(s_tir=True)
def difference(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
    for i in range(8):
        B[i] = T.if_then_else(i < 7, A[i + 1] - A[i], 0.0)
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

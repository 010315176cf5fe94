#include <fmt/core.h>

#include <unordered_map>

#include "lint/subject.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using Places = std::unordered_map<std::string_view, Span>;

/// A function that says so, or that binds threads, will meet no schedule.
bool IsScheduled(const ir::PrimFunc& function) {
  const ir::Map* attrs = function.attrs.get();
  bool found = attrs != nullptr && (attrs->Find("tirx.is_scheduled") != nullptr ||
                                    attrs->Find("tir.is_scheduled") != nullptr);
  ir::Walk(*function.body, [&](const ir::Object& node) {
    const auto* loop = node.As<ir::For>();
    const auto* attr = node.As<ir::AttrStmt>();
    found = found || (loop != nullptr && loop->thread_binding) ||
            (attr != nullptr && dialect::LaunchedThread(*attr) != nullptr);
    return !found && node.Is<ir::Stmt>() && !node.Is<ir::BufferStore>();
  });
  return found;
}

void CheckNames(Subject& subject, const ir::Object& node, Places& earlier) {
  if (!node.Is<ir::Stmt>() || node.Is<ir::BufferStore>()) return;
  if (const auto* branch = node.As<ir::IfThenElse>(); branch != nullptr && branch->else_case) {
    Places other = earlier;
    CheckNames(subject, *branch->then_case, earlier);
    CheckNames(subject, *branch->else_case, other);
    return earlier.merge(other);
  }
  const auto* realize = node.As<ir::SBlockRealize>();
  if (realize != nullptr && !realize->block->name_hint.empty() && !node.span().empty()) {
    const std::string_view name = realize->block->name_hint;
    const Span first = earlier.try_emplace(name, node.span()).first->second;
    // Tensor intrinsics are full of blocks named `root`, which nothing looks up.
    if (first != node.span() && name != "root") {
      subject.Report(subject.FindLiteral(node.span(), name),
                     fmt::format("another block of this function is named `{}`", name), first,
                     "the first one");
    }
  }
  ir::ForEachChild(node, [&](const ir::Object& child) { CheckNames(subject, child, earlier); });
}

void Check(Subject& subject) {
  if (subject.facts.is_dump) return;
  for (const Kernel& kernel : subject.kernels()) {
    Places earlier;
    if (!IsScheduled(kernel.function)) CheckNames(subject, *kernel.function.body, earlier);
  }
}

}  // namespace

const Rule kDuplicateBlockName{
    .code = Code("duplicate-block-name", Severity::kWarning),
    .summary = "Two blocks of a function have one name.",
    .explanation = R"md(A schedule finds a block by its name, and fails on one that is not unique.

```python
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def clear(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
    with T.sblock("clear"):
        A[0] = 0
    with T.sblock("clear"):
        B[0] = 0
```

Dumps are left alone, as are functions that are marked as scheduled or bind threads, the two
branches of an `if`, and the name `root`.

```python
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def clear(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
    with T.sblock("clear_A"):
        A[0] = 0
    with T.sblock("clear_B"):
        B[0] = 0
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

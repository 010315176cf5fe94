#include <fmt/core.h>

#include <unordered_map>

#include "lint/subject.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

void CheckKernel(Subject& subject, const Kernel& kernel) {
  const ir::Map* attrs = kernel.function.attrs.get();
  const bool is_scheduled = attrs != nullptr && (attrs->Find("tirx.is_scheduled") != nullptr ||
                                                 attrs->Find("tir.is_scheduled") != nullptr);
  if (is_scheduled) return;
  std::unordered_map<std::string_view, Span> first_places;
  ir::Walk(*kernel.function.body, [&](const ir::Object& node) {
    const auto* realize = node.As<ir::SBlockRealize>();
    if (realize != nullptr && !realize->block->name_hint.empty() && !node.span().empty()) {
      const std::string_view name = realize->block->name_hint;
      const Span first = first_places.try_emplace(name, node.span()).first->second;
      if (first != node.span()) {
        subject.Report(subject.FindLiteral(node.span(), name),
                       fmt::format("another block of this function is named `{}`", name), first,
                       "the first one");
      }
    }
    return node.Is<ir::Stmt>() && !node.Is<ir::BufferStore>();
  });
}

void Check(Subject& subject) {
  if (subject.facts.is_dump) return;
  for (const Kernel& kernel : subject.kernels()) CheckKernel(subject, kernel);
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

Functions that are marked as scheduled, and dumps, are left alone.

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

#include <fmt/core.h>

#include "lint/analysis/declaration.h"
#include "lint/subject.h"
#include "tvmscript/syntax/broken.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    for (const Storage& storage : kernel.storages.all()) {
      const bool is_used =
          storage.escapes || storage.has_aliases || storage.stores > 0 || !storage.loads.empty();
      if (is_used || !storage.is_allocated || storage.owner->name.starts_with('_')) continue;
      const std::optional<Declaration> declaration = FindDeclaration(subject, *storage.owner);
      if (!declaration || declaration->mentions.size() > 1) continue;
      const Span name = declaration->name->span;
      if (subject.IsSample(name) ||
          BrokenStatementMentions(subject.tree, kernel.statement, storage.owner->name))
        continue;
      subject.Report(
          name, fmt::format("`{}` is allocated, but never used", subject.tree.source().Text(name)));
    }
  }
}

}  // namespace

const Rule kUnusedBuffer{
    .code = Code("unused-buffer", Severity::kWarning),
    .summary = "A buffer is allocated and never used.",
    .explanation = R"md(It is left over, or another buffer is used in its place.

```python
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def copy(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
    staged = T.alloc_buffer((8,), "float32", scope="shared")
    for i in range(8):
        B[i] = A[i]
```

Parameters, `T.match_buffer` and names that start with `_` are not reported. Neither is anything in a dump
or in a test, where dead code may be the point: a file named `test_*.py` or `*_test.py`, or a function or
class whose name starts with `test_`, `Test`, `expected` or `Expected`.

```python
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def copy(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
    for i in range(8):
        B[i] = A[i]
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

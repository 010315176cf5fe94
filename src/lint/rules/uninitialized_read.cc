#include <fmt/core.h>

#include <algorithm>

#include "lint/analysis/declaration.h"
#include "lint/subject.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/syntax/broken.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

/// Whether the text has no use of the buffer, up to `end`, beside the loads and updates of the IR.
bool IsAccountedFor(const Declaration& declaration, const Storage& storage, uint32_t end) {
  std::unordered_set<uint32_t> starts{declaration.name->span.begin};
  for (const Storage::Load& load : storage.loads) starts.insert(load.span.begin);
  for (const Span update : storage.updates) starts.insert(update.begin);
  return std::ranges::all_of(declaration.mentions, [&](const syntax::Node* mention) {
    return mention->span.begin >= end || starts.contains(mention->span.begin);
  });
}

void CheckStorage(Subject& subject, const Kernel& kernel, const Storage& storage) {
  if (!storage.is_allocated || storage.escapes || storage.loads.empty()) return;
  if (storage.stores > storage.updates.size() && !storage.is_loaded_first) return;
  const Storage::Load& first = storage.loads.front();
  // A scalar's name stands for one load, wherever it is read.
  const Span place = first.span.empty() ? storage.owner->span() : first.span;
  if (place.empty() || BrokenStatementMentions(subject.tree, kernel.statement, storage.owner->name))
    return;
  if (kernel.function.partial()) {
    const std::optional<Declaration> declaration = FindDeclaration(subject, *storage.owner);
    const uint32_t end = storage.is_loaded_first && !dialect::IsScalar(first.buffer->buffer())
                             ? StatementAt(subject.tree.root(), place).span.begin
                             : UINT32_MAX;
    if (!declaration || storage.has_aliases || !IsAccountedFor(*declaration, storage, end)) return;
  }
  const std::string_view name = first.buffer->name;
  subject.Report(place,
                 storage.stores == 0 ? fmt::format("`{}` is read, but nothing writes it", name)
                                     : fmt::format("`{}` is read before anything writes it", name),
                 place == storage.owner->span() ? Span() : storage.owner->span(), "allocated here");
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    for (const Storage& storage : kernel.storages.all()) CheckStorage(subject, kernel, storage);
  }
}

}  // namespace

const Rule kUninitializedRead{
    .code = Code("uninitialized-read", Severity::kWarning),
    .summary = "A buffer that the function allocates is read before anything writes it.",
    .explanation = R"md(New memory holds whatever was there before.

```python
@T.prim_func(s_tir=True)
def total(A: T.Buffer((8,), "float32"), B: T.Buffer((1,), "float32")):
    acc = T.alloc_buffer((1,), "float32", scope="local")
    for i in range(8):
        acc[0] = acc[0] + A[i]
    B[0] = acc[0]
```

The rule looks at whole buffers, not at elements. One whose address goes to a call, or that code which
cannot be followed mentions, counts as written.

```python
@T.prim_func(s_tir=True)
def total(A: T.Buffer((8,), "float32"), B: T.Buffer((1,), "float32")):
    acc = T.alloc_buffer((1,), "float32", scope="local")
    acc[0] = 0.0
    for i in range(8):
        acc[0] = acc[0] + A[i]
    B[0] = acc[0]
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

#include <fmt/core.h>

#include "lint/subject.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

/// What follows `in`, where the loop is written as a `for`.
Span RangeSpan(const Subject& subject, const ir::For& loop) {
  const syntax::Node& statement = StatementAt(subject.tree.root(), loop.span());
  return statement.kind == syntax::Kind::kFor ? statement[1].span : loop.span();
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    kernel.ForEach<ir::For>([&](const ir::For& loop) {
      const auto* step = loop.step.As<ir::IntImm>();
      if (step == nullptr || step->value > 0 || (step->value < 0 && step->dtype().is_uint()))
        return;
      subject.Report(
          RangeSpan(subject, loop),
          fmt::format("TVM cannot compile a loop whose step is {}; count upwards", step->value));
    });
  }
}

}  // namespace

const Rule kNonPositiveStep{
    .code = Code("non-positive-step", Severity::kWarning),
    .summary = "A loop's step is zero or negative.",
    .explanation = R"md(TVM's parser accepts the loop, but `tvm.compile` refuses it.

```python
@T.prim_func(s_tir=True)
def shift(A: T.Buffer((8,), "float32")):
    for i in range(7, 0, -1):
        A[i] = A[i - 1]
```

Count upwards, and compute the index from the counter. Only a constant step is looked at.

```python
@T.prim_func(s_tir=True)
def shift(A: T.Buffer((8,), "float32")):
    for k in range(7):
        A[7 - k] = A[6 - k]
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

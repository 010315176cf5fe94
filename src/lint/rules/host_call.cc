#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lint/subject.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

/// Python's own functions that are called for their effect.
constexpr auto kEffectful =
    std::to_array<std::string_view>({"breakpoint", "exit", "input", "print", "quit"});

void Check(Subject& subject) {
  for (const eval::Facts::Call& call : subject.facts.calls) {
    if (std::ranges::find(kEffectful, call.callee) == kEffectful.end()) continue;
    subject.Report(call.node->span,
                   fmt::format("`{}` is host Python: it runs once, while TVM reads the script, and "
                               "is no part of the function",
                               call.callee));
  }
}

}  // namespace

const Rule kHostCall{
    .code = Code("host-call", Severity::kWarning),
    .summary = "A definition calls `print`, `breakpoint`, `input`, `exit` or `quit`.",
    .explanation = R"md(TVM runs the call while it parses. The compiled function never does.

```python
@T.prim_func(s_tir=True)
def show(A: T.Buffer((1,), "int32")):
    print(A[0])
```

To print at run time, call `printf` from TIR, or `R.print` from Relax.

```python
@T.prim_func(s_tir=True)
def show(A: T.Buffer((1,), "int32")):
    T.call_extern("int32", "printf", "%d\n", A[0])
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

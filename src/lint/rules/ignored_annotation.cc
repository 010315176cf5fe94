#include <fmt/core.h>

#include "lint/subject.h"
#include "tvmscript/dialect/relax_types.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

void Check(Subject& subject) {
  for (const auto& [span, actual] : subject.facts.ignored_annotations) {
    subject.Report(span, fmt::format("TVM ignores this annotation, and the value is `{}`",
                                     dialect::Describe(*actual)));
  }
}

}  // namespace

const Rule kIgnoredAnnotation{
    .code = Code("ignored-annotation", Severity::kWarning),
    .summary = "A Relax annotation is wrong, and TVM does not look at it.",
    .explanation = R"md(TVM drops the annotation of a call that has other calls as arguments.

```python
from tvm.script import relax as R


@R.function
def square(x: R.Tensor((2, 3), "float32")):
    y: R.Tensor((3, 2), "float32") = R.multiply(R.abs(x), x)
    return y
```

On any other value, such an annotation is the error `type-mismatch`.

```python
from tvm.script import relax as R


@R.function
def square(x: R.Tensor((2, 3), "float32")):
    y: R.Tensor((2, 3), "float32") = R.multiply(R.abs(x), x)
    return y
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

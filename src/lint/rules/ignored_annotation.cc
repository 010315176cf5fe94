#include <fmt/core.h>

#include "lint/subject.h"
#include "tvmscript/dialect/relax_types.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

void Check(Subject& subject) {
  for (const auto& [span, actual] : subject.facts.ignored_annotations) {
    subject.Report(span, fmt::format("TVM does not check this annotation, and the value is `{}`",
                                     dialect::Describe(*actual)));
  }
}

}  // namespace

const Rule kIgnoredAnnotation{
    .code = Code("ignored-annotation", Severity::kWarning),
    .summary = "A Relax annotation is wrong, and TVM does not check it.",
    .explanation =
        R"md(TVM drops the annotation of a call that has other calls as arguments. It believes
that of a function's result, so that the callers get a wrong type.

```python
from tvm.script import relax as R


@R.function
def square(x: R.Tensor((2, 3), "float32")) -> R.Tensor((2, 3), "int8"):
    y: R.Tensor((3, 2), "float32") = R.multiply(R.abs(x), x)
    return y
```

Only a type that the value can never have is reported. On any other value, such an annotation
is the error `type-mismatch`.

```python
from tvm.script import relax as R


@R.function
def square(x: R.Tensor((2, 3), "float32")) -> R.Tensor((2, 3), "float32"):
    y: R.Tensor((2, 3), "float32") = R.multiply(R.abs(x), x)
    return y
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

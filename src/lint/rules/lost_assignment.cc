#include <fmt/core.h>

#include <algorithm>

#include "lint/subject.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

void CheckShadowing(Subject& subject, const eval::Facts::Shadowing& shadowing) {
  const Node& name = *shadowing.name;
  const Node& statement = StatementAt(subject.tree.root(), name.span);
  const std::vector<const Node*> path = PathTo(subject.tree.root(), statement.span);
  // The statement whose block holds the assignment.
  const Node& owner = *std::find(path.rbegin(), path.rend(), &statement)[2];
  const bool updates =
      statement.kind == Kind::kAugmented || !Mentions(statement.back(), name.symbol()).empty();
  const bool is_read_inside = subject.facts.last_reads.at(shadowing.inner.get()) != 0;
  const bool is_read_after = subject.facts.last_reads.at(shadowing.outer.get()) >= owner.span.end;
  if (is_read_inside ? !(updates && is_read_after) : !(updates || is_read_after)) return;

  const std::string_view spelling = subject.tree.Spelling(name.symbol());
  const std::string_view scope = owner.kind == Kind::kIf     ? "branch"
                                 : owner.kind == Kind::kWith ? "block"
                                                             : "round of the loop";
  const std::string_view cure =
      HasMutableScalars(subject.version)
          ? "declare it once as a mutable scalar, and assign to it plainly"
          : "keep what changes in a buffer of one element";
  subject.Report(name.span,
                 fmt::format("this makes a new `{0}` that ends with the {1}, so the outer `{0}` "
                             "keeps its value; {2}",
                             spelling, scope, cure),
                 shadowing.outer->span(), fmt::format("the outer `{}`", spelling));
}

void Check(Subject& subject) {
  for (const eval::Facts::Shadowing& shadowing : subject.facts.shadowings)
    CheckShadowing(subject, shadowing);
}

}  // namespace

const Rule kLostAssignment{
    .code = Code("lost-assignment", Severity::kWarning),
    .summary = "An assignment looks as if it changed a variable, but makes a new one.",
    .explanation =
        R"md(Until 0.24 every variable is immutable; later a `T.let` and a parameter are, and
an annotation always declares anew. The new variable ends with its branch or loop, so here 1 is always
stored.

```python
@T.prim_func(s_tir=True)
def pick(out: T.Buffer((1,), "int32"), fast: T.int32):
    step: T.let = 1
    if fast > 0:
        step = 8
    out[0] = step
```

It is reported if nothing reads the new variable, or if that is computed from the outer one, which is
read again afterwards.

```python
@T.prim_func(s_tir=True)
def pick(out: T.Buffer((1,), "int32"), fast: T.int32):
    step: T.int32 = 1
    if fast > 0:
        step = 8
    out[0] = step
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

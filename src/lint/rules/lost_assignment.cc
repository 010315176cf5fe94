#include <fmt/core.h>

#include <algorithm>

#include "lint/subject.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

bool IsAssignment(const Node* node) {
  return node->kind >= Kind::kAssign && node->kind <= Kind::kAugmented;
}

void CheckShadowing(Subject& subject, const eval::Facts::Shadowing& shadowing) {
  const Node& name = *shadowing.name;
  const std::vector<const Node*> path = PathTo(subject.tree.root(), name.span);
  const auto statement = std::find_if(path.rbegin(), path.rend(), IsAssignment);
  const auto function = std::find_if(
      statement, path.rend(), [](const Node* node) { return node->kind == Kind::kFunction; });
  if (function == path.rend() || statement[2] == *function) return;
  const Span assignment = (*statement)->span;
  const Span block = statement[1]->span;
  const Node& owner = *statement[2];

  const std::vector<const Node*> mentions = Mentions((*function)->back(), name.symbol());
  const auto is_mentioned = [&](uint32_t from, uint32_t to) {
    return std::ranges::any_of(mentions, [&](const Node* mention) {
      return mention != &name && Span{from, to}.Contains(mention->span);
    });
  };
  const bool updates =
      (*statement)->kind == Kind::kAugmented || is_mentioned(assignment.begin, assignment.end);
  const bool is_read_inside = is_mentioned(assignment.end, block.end);
  const bool is_read_after = is_mentioned(owner.span.end, UINT32_MAX);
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
                 shadowing.outer, fmt::format("the outer `{}`", spelling));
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

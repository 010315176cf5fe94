#include <fmt/core.h>

#include <unordered_map>

#include "lint/subject.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

class NameCheck {
 public:
  explicit NameCheck(Subject& subject) : subject_(subject) {}

  void Visit(const ir::Object& node) {
    if (!node.Is<ir::Stmt>() || node.Is<ir::BufferStore>()) return;
    if (const auto* branch = node.As<ir::IfThenElse>(); branch != nullptr && branch->else_case) {
      const size_t first = added_.size();
      Visit(*branch->then_case);
      Places hidden;
      for (const std::string_view name : std::span(added_).subspan(first))
        hidden.insert(places_.extract(name));
      Visit(*branch->else_case);
      return places_.merge(hidden);
    }
    if (const auto* realize = node.As<ir::SBlockRealize>())
      Add(realize->block->name_hint, node.span());
    ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
  }

 private:
  using Places = std::unordered_map<std::string_view, Span>;

  void Add(std::string_view name, Span span) {
    // Tensor intrinsics are full of blocks named `root`, which nothing looks up.
    if (name.empty() || name == "root" || span.empty()) return;
    const auto [first, is_new] = places_.try_emplace(name, span);
    if (is_new) added_.push_back(name);
    if (first->second == span) return;
    subject_.Report(subject_.FindLiteral(span, name),
                    fmt::format("another block of this function is named `{}`", name),
                    first->second, "the first one");
  }

  Subject& subject_;
  Places places_;
  std::vector<std::string_view> added_;
};

void Check(Subject& subject) {
  if (subject.facts.is_dump) return;
  for (const Kernel& kernel : subject.kernels()) {
    if (!kernel.IsScheduled()) NameCheck(subject).Visit(*kernel.function.body);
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

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "lint/subject.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

bool IsPrivate(const ir::Ref<ir::BaseFunc>& function) {
  return function->kind() != ir::Kind::kExternFunc &&
         (!function->attrs || function->attrs->Find("global_symbol") == nullptr);
}

/// Adds what could name a function: `cls.f`, a bare `f`, and `"f"` as in `mod["f"]`. What a
/// function calls itself does not count.
void AddReferences(const syntax::Tree& tree, const Node& root, std::string_view self,
                   std::unordered_set<std::string_view>& names) {
  Walk(root, [&](const Node& node) {
    if (node.kind == Kind::kFunction && &node != &root) {
      AddReferences(tree, node, tree.Spelling(node[syntax::kNamePart].symbol()), names);
      return false;
    }
    if (node.kind == Kind::kString) names.insert(node.string());
    if (node.kind == Kind::kName && tree.Spelling(node.symbol()) != self)
      names.insert(tree.Spelling(node.symbol()));
    return true;
  });
}

void Check(Subject& subject) {
  std::unordered_set<std::string_view> references;
  for (const eval::Facts::Built& built : subject.facts.built) {
    const auto* module = built.ir.As<ir::IRModule>();
    if (module == nullptr || std::ranges::all_of(module->functions, IsPrivate)) continue;
    for (size_t i = 0; i < module->functions.size(); ++i) {
      const ir::GlobalVar& global = *module->globals[i];
      if (!IsPrivate(module->functions[i]) || global.name_hint == "main") continue;
      if (global.span().empty() || subject.IsSample(global.span())) continue;
      if (references.empty()) AddReferences(subject.tree, subject.tree.root(), "", references);
      if (references.contains(global.name_hint)) continue;
      subject.Report(global.span(),
                     fmt::format("`{}` is private, and nothing calls it", global.name_hint));
    }
  }
}

}  // namespace

const Rule kUnusedFunction{
    .code = Code("unused-function", Severity::kWarning),
    .summary = "Nothing refers to a module's private function.",
    .explanation = R"md(It has no symbol, so nothing outside can call it either.

```python
from tvm.script import ir as I, relax as R


@I.ir_module
class Net:
    @R.function(private=True)
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return x
```

Any mention in the file counts, `Net["activate"]` too. A module of private functions only is taken for a
library. Dumps and tests are left alone, as by `unused-buffer`.

```python
from tvm.script import ir as I, relax as R


@I.ir_module
class Net:
    @R.function(private=True)
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return Net.activate(x)
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

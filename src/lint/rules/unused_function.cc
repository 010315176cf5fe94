#include "unused_function.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "lint/subject.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/syntax/broken.h"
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
void AddReferences(const syntax::Tree& tree, const Node& node, const Node* self,
                   std::vector<bool>& symbols) {
  if (node.kind == Kind::kFunction) self = &node[syntax::kNamePart];
  if (node.kind == Kind::kString) {
    if (const auto symbol = tree.Find(node.string())) symbols[*symbol] = true;
  } else if (node.kind == Kind::kName && (self == nullptr || node.symbol() != self->symbol())) {
    symbols[node.symbol()] = true;
  }
  for (const Node& child : node.children()) AddReferences(tree, child, self, symbols);
}

void Check(Subject& subject) {
  const syntax::Tree& tree = subject.tree;
  std::vector<bool> references(tree.spellings().size());
  std::unordered_set<const Node*> searched;
  const auto is_referred_to = [&](std::string_view name, const Node& within) {
    if (searched.insert(&within).second) AddReferences(tree, within, nullptr, references);
    const auto symbol = tree.Find(name);
    return symbol && references[*symbol];
  };
  for (const eval::Facts::Built& built : subject.facts.built) {
    const auto* module = built.ir.As<ir::IRModule>();
    if (module == nullptr || std::ranges::all_of(module->functions, IsPrivate)) continue;
    for (size_t i = 0; i < module->functions.size(); ++i) {
      const ir::GlobalVar& global = *module->globals[i];
      if (!IsPrivate(module->functions[i]) || global.name_hint == "main") continue;
      if (global.span().empty() || subject.IsSample(global.span())) continue;
      // Its own module mostly does, which spares the search of the file.
      if (is_referred_to(global.name_hint, built.statement->back()) ||
          is_referred_to(global.name_hint, tree.root()))
        continue;
      if (BrokenStatementMentions(tree, tree.root(), global.name_hint)) continue;
      subject.Report(global.span(),
                     fmt::format("`{}` is private, and nothing calls it", global.name_hint));
    }
  }
}

}  // namespace

bool HasPrivateFunction(const ir::Object& definition) {
  const auto* module = definition.As<ir::IRModule>();
  return module != nullptr && std::ranges::any_of(module->functions, IsPrivate);
}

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

#include <fmt/core.h>

#include <algorithm>

#include "lint/subject.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using ir::Ref;

/// Whether the store combines its element's old value with something.
bool Accumulates(const ir::BufferStore& store) {
  bool found = false;
  ir::Walk(*store.value, [&](const ir::Object& node) {
    const auto* load = node.As<ir::TensorLoad>();
    found = found || (load != nullptr && load->source == store.buffer &&
                      std::ranges::equal(load->indices, store.indices, [](auto& a, auto& b) {
                        return ir::StructuralEqual(*a, *b);
                      }));
    return !found;
  });
  return found;
}

/// Whether the element is chosen by the block's axes and by nothing that may follow from them.
bool IsIndexedByAxes(const ir::BufferStore& store, const ir::SBlock& block) {
  const auto is_other = [&](const ir::Var& var) {
    return std::ranges::none_of(block.iter_vars,
                                [&](const auto& axis) { return axis->var.get() == &var; });
  };
  return std::ranges::none_of(store.indices, [&](const Ref<ir::Expr>& index) {
    return index->partial() || ir::UsesVar(*index, is_other);
  });
}

void CheckStore(Subject& subject, const Kernel& kernel, const ir::SBlock& block,
                const ir::BufferStore& store) {
  if (store.span().empty() || !IsIndexedByAxes(store, block) || !Accumulates(store)) return;
  // Memory of a thread, or of a round of a loop, is another for each value of the axis.
  const Storage& storage = *kernel.storages.Of(*store.buffer);
  const auto* root = kernel.function.body.As<ir::SBlockRealize>();
  const auto is_owner = [&](const Ref<ir::Var>& buffer) { return buffer.get() == storage.owner; };
  if (storage.has_aliases || store.buffer->buffer().storage_scope != "global") return;
  if (storage.is_allocated &&
      (root == nullptr || std::ranges::none_of(root->block->alloc_buffers, is_owner))) {
    return;
  }
  for (const Ref<ir::IterVar>& axis : block.iter_vars) {
    const auto is_axis = [&](const ir::Var& var) { return &var == axis->var.get(); };
    const auto uses_axis = [&](const Ref<ir::Expr>& expr) { return ir::UsesVar(*expr, is_axis); };
    if (axis->iter_type != ir::IterVar::IterType::kDataPar || !axis->dom ||
        ir::IsConstant(*axis->dom->extent, 1) || std::ranges::any_of(store.indices, uses_axis) ||
        !uses_axis(store.value)) {
      continue;
    }
    subject.Report(axis->var->span().empty() ? store.span() : axis->var->span(),
                   fmt::format("`{}` is spatial, but all its values accumulate into one element of "
                               "`{}`; make it a reduction axis",
                               axis->var->name, store.buffer->name),
                   store.span(), "accumulated here");
  }
}

void Check(Subject& subject) {
  for (const Kernel& kernel : subject.kernels()) {
    ir::Walk(*kernel.function.body, [&](const ir::Object& node) {
      if (const auto* block = node.As<ir::SBlock>();
          block != nullptr && !block->iter_vars.empty()) {
        const auto* sequence = block->body.As<ir::SeqStmt>();
        for (const Ref<ir::Stmt>& statement :
             sequence != nullptr ? std::span(sequence->seq) : std::span(&block->body, 1)) {
          if (const auto* store = statement.As<ir::BufferStore>())
            CheckStore(subject, kernel, *block, *store);
        }
      }
      return node.Is<ir::Stmt>() && !node.Is<ir::BufferStore>();
    });
  }
}

}  // namespace

const Rule kSpatialReduction{
    .code = Code("spatial-reduction", Severity::kWarning),
    .summary = "A block accumulates over an axis that it declares as spatial.",
    .explanation =
        R"md(A schedule may run a spatial axis in parallel, and `T.init` runs again for each of
its values. Either gives a wrong sum.

```python
@T.prim_func(s_tir=True)
def row_sums(A: T.Buffer((4, 8), "float32"), B: T.Buffer((4,), "float32")):
    for i, k in T.grid(4, 8):
        with T.sblock("sum"):
            vi, vk = T.axis.remap("SS", [i, k])
            with T.init():
                B[vi] = 0.0
            B[vi] = B[vi] + A[vi, vk]
```

Only buffers in global memory are looked at, since each thread has its own local ones.

```python
@T.prim_func(s_tir=True)
def row_sums(A: T.Buffer((4, 8), "float32"), B: T.Buffer((4,), "float32")):
    for i, k in T.grid(4, 8):
        with T.sblock("sum"):
            vi, vk = T.axis.remap("SR", [i, k])
            with T.init():
                B[vi] = 0.0
            B[vi] = B[vi] + A[vi, vk]
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

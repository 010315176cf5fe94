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
                        return a == b || ir::StructuralEqual(*a, *b);
                      }));
    return !found;
  });
  return found;
}

/// Whether the element is chosen by the block's axes and by nothing that may follow from them.
bool IsIndexedByAxes(const ir::BufferStore& store, const ir::SBlock& block) {
  bool is_by_axes = true;
  for (const Ref<ir::Expr>& index : store.indices) {
    ir::Walk(*index, [&](const ir::Object& node) {
      const auto is_node = [&](const auto& axis) { return axis->var.get() == &node; };
      if (node.Is<ir::UnknownExpr>() ||
          (node.Is<ir::Var>() && std::ranges::none_of(block.iter_vars, is_node)))
        is_by_axes = false;
      return is_by_axes;
    });
  }
  return is_by_axes;
}

bool Uses(const ir::Expr& expr, const ir::Var& var) {
  return ir::UsesVar(expr, [&](const ir::Var& used) { return &used == &var; });
}

bool IsIndex(const ir::BufferStore& store, const ir::IterVar& axis) {
  return std::ranges::any_of(store.indices,
                             [&](const auto& index) { return Uses(*index, *axis.var); });
}

/// Whether `value`, that of an axis, runs over a loop on which the element does not depend.
bool RunsByItself(const ir::Expr& value, const ir::SBlockRealize& realize,
                  const ir::BufferStore& store) {
  return ir::UsesVar(value, [&](const ir::Var& counter) {
    for (size_t i = 0; i < realize.iter_values.size(); ++i) {
      if (IsIndex(store, *realize.block->iter_vars[i]) && Uses(*realize.iter_values[i], counter))
        return false;
    }
    return true;
  });
}

void CheckStore(Subject& subject, const Kernel& kernel, const ir::SBlockRealize& realize,
                const ir::BufferStore& store) {
  const ir::SBlock& block = *realize.block;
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
  for (size_t i = 0; i < realize.iter_values.size(); ++i) {
    const Ref<ir::IterVar>& axis = block.iter_vars[i];
    if (axis->iter_type != ir::IterVar::IterType::kDataPar || !axis->dom ||
        ir::IsConstant(*axis->dom->extent, 1) || IsIndex(store, *axis) ||
        !Uses(*store.value, *axis->var) || !RunsByItself(*realize.iter_values[i], realize, store)) {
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
    kernel.ForEach<ir::SBlockRealize>([&](const ir::SBlockRealize& realize) {
      if (realize.iter_values.empty()) return;
      const Ref<ir::Stmt>& body = realize.block->body;
      const auto* sequence = body.As<ir::SeqStmt>();
      for (const Ref<ir::Stmt>& statement :
           sequence != nullptr ? std::span(sequence->seq) : std::span(&body, 1)) {
        if (const auto* store = statement.As<ir::BufferStore>())
          CheckStore(subject, kernel, realize, *store);
      }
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

#include "te/checks.h"

#include <algorithm>

#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::te {
namespace {

std::string Describe(const Ref<Expr>& value) {
  return value && value->is_prim() ? fmt::format("`{}`", value->dtype().Name()) : "something else";
}

/// That `values` has one item for each source of `reduction`, of the same dtype.
template <class T>
void CheckMatchesSource(const List<T>& values, const Reduction& reduction,
                        std::string_view argument) {
  if (values.size() != reduction.source.size()) {
    Refuse("`{}` gives {}, but `expr` has {}", argument, Counted(values.size(), "value"),
           reduction.source.size());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] && values[i]->dtype() == reduction.source[i]->dtype()) continue;
    Refuse("`{}` gives {} where `expr` has {}", argument, Describe(values[i]),
           Describe(reduction.source[i]));
  }
}

void CheckReduceAxes(const List<IterVar>& axes) {
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    const std::string& name = (*axis)->var->name;
    if ((*axis)->iter_type != IterVar::IterType::kCommReduce || !(*axis)->dom)
      Refuse("`axis` takes axes from `reduce_axis`, and `{}` is not one", name);
    if (std::find(axes.begin(), axis, *axis) != axis) Refuse("`axis` has `{}` twice", name);
    if (const std::optional<int64_t> extent = ConstantExtent(**axis); extent && *extent <= 0)
      Refuse("`axis` has `{}`, whose range is empty", name);
  }
}

}  // namespace

std::string Item(std::string_view argument, size_t index) {
  return fmt::format("{}[{}]", argument, index);
}

std::optional<int64_t> ConstantExtent(const IterVar& axis) {
  std::optional<int64_t> value;
  RunOnLargeStack([&] {
    const Ref<Expr> extent = arith::Simplify(*axis.dom->extent);
    if (const auto* constant = extent.As<ir::IntImm>()) value = constant->value;
  });
  return value;
}

void CheckInteger(const Ref<Expr>& value, std::string_view argument) {
  if (!value || !value->dtype().is_integer() || !value->dtype().is_scalar())
    Refuse("`{}` must be an integer, not {}", argument, Describe(value));
}

void CheckElement(const Ref<Expr>& value, std::string_view argument) {
  if (!value || !value->is_prim() || value->dtype().is_void() || value->partial())
    Refuse("`{}` must give a scalar or a vector", argument);
}

void CheckShape(const List<Expr>& shape) {
  for (size_t i = 0; i < shape.size(); ++i) {
    const std::string argument = Item("shape", i);
    CheckInteger(shape[i], argument);
    if (const auto* constant = shape[i].As<ir::IntImm>(); constant && constant->value < 0)
      Refuse("`{}` must not be negative, but is {}", argument, constant->value);
    if (shape[i]->Is<ir::IntImm>()) continue;
    RunOnLargeStack([&] {
      if (ir::UsesVar(*shape[i], [](const ir::Var& var) { return var.is_buffer(); }))
        Refuse("`{}` must not read a tensor", argument);
    });
  }
}

void CheckAlike(const ir::Var& buffer, const ir::Var& model, std::string_view argument,
                size_t first) {
  const ir::BufferType& mine = buffer.buffer();
  const ir::BufferType& theirs = model.buffer();
  if (mine.dtype != theirs.dtype) {
    Refuse("`{}` holds `{}`, but `{}` holds `{}`", argument, mine.dtype->dtype.Name(), model.name,
           theirs.dtype->dtype.Name());
  }
  if (mine.shape.size() != theirs.shape.size()) {
    Refuse("`{}` has {}, but `{}` has {}", argument, Counted(mine.shape.size(), "dimension"),
           model.name, theirs.shape.size());
  }
  for (size_t i = first; i < mine.shape.size(); ++i) {
    if (!arith::CanProveEqual(*mine.shape[i], *theirs.shape[i]))
      Refuse("`{}` differs from `{}` in dimension {}", argument, model.name, i);
  }
}

void CheckReduction(const Reduction& reduction) {
  for (const Ref<Expr>& source : reduction.source) CheckElement(source, "expr");
  CheckReduceAxes(reduction.axis);
  if (reduction.where && reduction.where->dtype() != ir::kBool)
    Refuse("`where` must be a `bool`, not {}", Describe(reduction.where));
  if (!reduction.combiner) Refuse("`combiner` is missing");
  CheckMatchesSource(reduction.combiner->identity_element, reduction, "fidentity");
  CheckMatchesSource(reduction.combiner->lhs, reduction, "combiner.lhs");
  CheckMatchesSource(reduction.combiner->rhs, reduction, "combiner.rhs");
  CheckMatchesSource(reduction.combiner->result, reduction, "fcombine");
  if (!reduction.init.empty()) CheckMatchesSource(reduction.init, reduction, "init");
}

}  // namespace tvmscript::te

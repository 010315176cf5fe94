#include "te/structure.h"

#include "te/checks.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::te {
namespace {

bool UsesAxis(const ir::Object& node, const List<IterVar>& axes) {
  return ir::UsesVar(node, [&](const ir::Var& var) {
    return std::ranges::any_of(axes,
                               [&](const Ref<IterVar>& axis) { return axis->var.get() == &var; });
  });
}

}  // namespace

List<IterVar> AllAxes(const Operation& op) {
  List<IterVar> axes = op.axis();
  for (Ref<IterVar>& axis : op.reduce_axis()) axes.push_back(std::move(axis));
  return axes;
}

std::vector<List<IterVar>> AxisLevels(const Operation& op) {
  std::vector<List<IterVar>> levels;
  List<IterVar> rest = AllAxes(op);
  do {
    List<IterVar> level;
    List<IterVar> deeper;
    for (const Ref<IterVar>& axis : rest) {
      const bool depends =
          UsesAxis(*axis->dom->min, rest) || UsesAxis(*arith::Simplify(*axis->dom->extent), rest);
      (depends ? deeper : level).push_back(axis);
    }
    if (level.empty() && !deeper.empty())
      Refuse("`axis` has `{}`, whose range depends on itself", deeper[0]->var->name);
    levels.push_back(std::move(level));
    rest = std::move(deeper);
  } while (!rest.empty());
  return levels;
}

std::vector<Operation> StepOf(const Operation& scan) {
  const std::vector<Tensor> states = scan.state_placeholder();
  std::vector<Operation> updates;
  for (const Tensor& update : scan.update()) updates.push_back(update.op());
  std::vector<Operation> step;
  const auto changes = [&](const Tensor& input) {
    return Contains(states, input) || Contains(step, input.op());
  };
  for (const Operation& op : DependencyOrder(updates)) {
    if (Contains(updates, op) || std::ranges::any_of(op.input_tensors(), changes))
      step.push_back(op);
  }
  return step;
}

}  // namespace tvmscript::te

#include "te/checks.h"
#include "te/first_rows.h"
#include "te/record.h"
#include "te/structure.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/te/primitives.h"

namespace tvmscript::te {
namespace {

/// Proves that one operation of a scan's step reads only rows that are there by then.
class ReadCheck {
 public:
  ReadCheck(const Operation& scan, const std::vector<Operation>& step, const Operation& op)
      : states_(scan.state_placeholder()), step_(step), op_(op), time_(op.axis()[0]->var) {
    for (const List<IterVar>& level : AxisLevels(op)) {
      for (const Ref<IterVar>& axis : level) {
        const Ref<ir::Range> range = axis->var == time_ ? scan.axis()[0]->dom : axis->dom;
        axes_.push_back(ir::Make<IterVar>(range, axis->var, axis->iter_type));
        analyzer_.Bind(*axis->var, *range);
      }
    }
  }

  void Run() {
    std::optional<arith::Analyzer::Constraint> where;
    if (const std::optional<Reduction> reduction = op_.reduction()) {
      for (const Ref<IterVar>& axis : reduction->axis) Visit(*axis->dom);
      for (const Ref<Expr>& value : reduction->init) Visit(*value);
      Visit(*reduction->combiner);
      if (reduction->where) {
        Visit(*reduction->where);
        where.emplace(analyzer_, *reduction->where);
        conditions_.push_back(reduction->where);
      }
    }
    for (const Ref<Expr>& value : op_.body()) Visit(*value);
  }

 private:
  void Visit(const ir::Object& node) {
    if (const auto* load = node.As<ir::TensorLoad>()) CheckLoad(*load);
    const auto* call = node.As<ir::Call>();
    if (call != nullptr && call->op.get() == &arith::IfThenElseOp()) {
      VisitChoice(call->args[0], *call->args[1], *call->args[2]);
    } else if (const auto* select = node.As<ir::Select>()) {
      VisitChoice(select->condition, *select->true_value, *select->false_value);
    } else {
      ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
    }
  }

  void VisitChoice(const Ref<Expr>& condition, const Expr& if_true, const Expr& if_false) {
    Visit(*condition);
    VisitUnder(*condition, if_true);
    VisitUnder(*arith::Apply(ir::Kind::kNot, condition), if_false);
  }

  void VisitUnder(const Expr& condition, const Expr& value) {
    const Ref<Expr> fact = analyzer_.Simplify(condition);
    if (ir::IsConstant(*fact, 0)) return;
    const arith::Analyzer::Constraint constraint(analyzer_, *fact);
    conditions_.push_back(fact);
    Visit(value);
    conditions_.pop_back();
  }

  void CheckLoad(const ir::TensorLoad& load) {
    const std::optional<Tensor> tensor = Tensor::Of(*load.source);
    if (!tensor) return;
    if (Contains(states_, *tensor)) {
      if (FindsNegativeRow(load.indices[0], axes_, conditions_)) {
        Refuse("in `update`, `{}` reads the state `{}` before its first row; give `init` more rows",
               op_.name(), tensor->name());
      }
      if (analyzer_.CanProve(*arith::Apply(ir::Kind::kLT, load.indices[0], time_))) return;
      Refuse("in `update`, `{}` reads the state `{}` at a row that is not known to lie before `{}`",
             op_.name(), tensor->name(), time_->name);
    }
    if (Contains(step_, tensor->op()) && !analyzer_.CanProveEqual(*load.indices[0], *time_)) {
      Refuse("in `update`, `{}` reads `{}` at another row than `{}`; only a state keeps its past",
             op_.name(), tensor->name(), time_->name);
    }
  }

  std::vector<Tensor> states_;
  const std::vector<Operation>& step_;
  const Operation& op_;
  Ref<ir::Var> time_;
  /// From the outside in, with only the rows that the step computes.
  List<IterVar> axes_;
  /// What holds at the node that is being visited.
  List<Expr> conditions_;
  arith::Analyzer analyzer_;
};

void CheckState(const Record& scan, size_t i) {
  const Tensor& state = scan.state_placeholder[i];
  const std::string argument = Item("state_placeholder", i);
  if (state.op().kind() != Operation::Kind::kPlaceholder)
    Refuse("`{}` must be a placeholder, and `{}` is not", argument, state.name());
  if (state.shape().empty()) Refuse("`{}` needs a first dimension to scan along", argument);
  if (Contains(std::span(scan.state_placeholder).first(i), state))
    Refuse("`state_placeholder` has `{}` twice", state.name());
  if (!arith::CanProveEqual(*state.shape()[0], *scan.state_placeholder[0].shape()[0]))
    Refuse("`{}` has another number of rows than `state_placeholder[0]`", argument);

  const Tensor& init = scan.init[i];
  CheckAlike(*init.source(), *state.source(), Item("init", i), 1);
  if (!arith::CanProveEqual(*init.shape()[0], *scan.init[0].shape()[0]))
    Refuse("`init[{}]` has another number of rows than `init[0]`", i);
  if (arith::CanProve(*arith::Apply(ir::Kind::kGT, init.shape()[0], state.shape()[0])))
    Refuse("`init[{}]` has more rows than `{}`", i, state.name());

  const Tensor& update = scan.update[i];
  if (update.op().kind() != Operation::Kind::kCompute)
    Refuse("`update[{}]` must come from `compute`, and `{}` does not", i, update.name());
  if (Contains(std::span(scan.update).first(i), update))
    Refuse("`update` has `{}` twice", update.name());
  CheckAlike(*update.source(), *state.source(), Item("update", i));
}

void CheckStep(const Operation& scan) {
  const std::vector<Operation> step = StepOf(scan);
  const std::vector<Tensor> states = scan.state_placeholder();
  for (const Tensor& init : scan.init()) {
    const Operation root = init.op();
    for (const Operation& op : DependencyOrder({&root, 1})) {
      if (Contains(step, op) || Contains(states, op.output(0)))
        Refuse("`init` depends on `{}`, which changes with each row", op.name());
    }
  }
  for (const Operation& op : step) {
    if (op.kind() == Operation::Kind::kScan)
      Refuse("in `update`, the scan `{}` depends on a state, but scans do not nest", op.name());
    if (op.axis().empty() ||
        !arith::CanProveEqual(*op.axis()[0]->dom->extent, *states[0].shape()[0])) {
      Refuse("in `update`, `{}` depends on a state, so it needs as many rows as `{}`", op.name(),
             states[0].name());
    }
    ReadCheck(scan, step, op).Run();
  }
}

}  // namespace

Operation Scan(std::span<const Tensor> init, std::span<const Tensor> update,
               std::span<const Tensor> state_placeholder, std::string_view name) {
  if (state_placeholder.empty()) Refuse("`state_placeholder` needs at least one tensor");
  for (const auto& [argument, tensors] : {std::pair("init", init), std::pair("update", update)}) {
    if (tensors.size() == state_placeholder.size()) continue;
    Refuse("`{}` has {}, but `state_placeholder` has {}", argument,
           Counted(tensors.size(), "tensor"), state_placeholder.size());
  }
  Record record{.kind = Operation::Kind::kScan,
                .name = std::string(name),
                .init = {init.begin(), init.end()},
                .update = {update.begin(), update.end()},
                .state_placeholder = {state_placeholder.begin(), state_placeholder.end()}};
  for (size_t i = 0; i < state_placeholder.size(); ++i) {
    RunOnLargeStack([&] { CheckState(record, i); });
    record.AddOutput(state_placeholder[i].shape(), state_placeholder[i].dtype());
    if (!Contains(record.input_tensors, init[i])) record.input_tensors.push_back(init[i]);
  }
  record.input_tensors.insert(record.input_tensors.end(), update.begin(), update.end());
  record.axis = {Axis(Interval(init[0].shape()[0], state_placeholder[0].shape()[0]),
                      fmt::format("{}.idx", name), IterVar::IterType::kOrdered)};
  Operation scan = Store(std::move(record));
  RunOnLargeStack([&] { CheckStep(scan); });
  return scan;
}

}  // namespace tvmscript::te

#include "tvmscript/te/schedule.h"

#include <set>

#include "te/blocks.h"
#include "te/checks.h"
#include "te/structure.h"
#include "tvmscript/base/stack.h"

namespace tvmscript::te {
namespace {

/// Gives the scan's outputs their buffers, and lets each `init` that has none be computed there.
void PlaceScan(Function& function, const Schedule& schedule, const Operation& scan) {
  const std::vector<Tensor> outputs = scan.outputs();
  const std::vector<Tensor> inits = scan.init();
  for (size_t i = 0; i < outputs.size(); ++i) {
    Ref<ir::Var> buffer = function.Provide(outputs[i]);
    const Operation source = inits[i].op();
    if (source.kind() == Operation::Kind::kCompute && !schedule[source].in_scan() &&
        !function.FindBuffer(inits[i])) {
      function.Assign(inits[i], std::move(buffer));
    }
  }
}

/// Copies the first rows of an output from where they were computed.
void CopyInit(Function& function, const Tensor& init, const Tensor& output) {
  const Operation copy = Compute(
      init.shape(), {}, [&](const List<Expr>& indices) { return List<Expr>{init(indices)}; },
      output.name() + ".init");
  function.Assign(copy.output(0), function.FindBuffer(output));
  EmitCompute(function, Stage(copy, false));
  function.Assign(copy.output(0), nullptr);
}

void EmitScan(Function& function, const Schedule& schedule, const Stage& stage) {
  const Operation& scan = stage.op();
  const std::vector<Tensor> outputs = scan.outputs();
  const std::vector<Tensor> inits = scan.init();
  const std::vector<Tensor> updates = scan.update();
  const std::vector<Tensor> states = scan.state_placeholder();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Ref<ir::Var> buffer = function.FindBuffer(outputs[i]);
    if (function.FindBuffer(inits[i]) != buffer) CopyInit(function, inits[i], outputs[i]);
    if (function.FindBuffer(states[i])) {
      Refuse("`args` has `{}`, a state of `{}`; pass the scan's result", states[i].name(),
             scan.name());
    }
    function.Assign(states[i], buffer);
    function.Assign(updates[i], buffer);
  }

  const size_t depth = function.builder().depth();
  const Iteration iteration = function.OpenLoops(stage);
  const Ref<IterVar> time = scan.axis()[0];
  const Row row{function.RangeOf(*time, {}, scan), iteration.values.at(time->var.get()),
                iteration.guard};
  const std::vector<Operation> step = StepOf(scan);
  for (const Operation& op : step) EmitCompute(function, schedule[op], &row);
  function.builder().Close(depth);

  // The step's tensors have no first rows, so nothing else may read them.
  for (const Tensor& state : states) function.Assign(state, nullptr);
  for (const Operation& op : step) {
    for (const Tensor& output : op.outputs()) function.Assign(output, nullptr);
  }
}

void EmitStages(Function& function, const Schedule& schedule) {
  for (const Stage& stage : schedule.stages()) {
    if (stage.op().kind() == Operation::Kind::kScan) PlaceScan(function, schedule, stage.op());
  }
  for (const Stage& stage : schedule.stages()) {
    if (stage.op().kind() == Operation::Kind::kScan) EmitScan(function, schedule, stage);
    if (stage.op().kind() == Operation::Kind::kCompute && !stage.in_scan())
      EmitCompute(function, stage);
  }
}

void CheckArgument(const Tensor& tensor, std::span<const Stage> stages) {
  const Operation op = tensor.op();
  if (op.kind() == Operation::Kind::kPlaceholder) return;
  const auto stage = std::ranges::find(stages, op, &Stage::op);
  if (stage == stages.end())
    Refuse("`args` has `{}`, which the schedule does not compute", tensor.name());
  if (stage->in_scan())
    Refuse("`args` has `{}`, which exists only inside a scan; pass its result", tensor.name());
}

}  // namespace

Schedule::Schedule(std::span<const Operation> ops) {
  const std::vector<Operation> order = DependencyOrder(ops);
  std::set<const ir::Object*> in_scan;
  for (const Operation& op : order) {
    for (const Operation& inner : StepOf(op)) in_scan.insert(inner.node());
  }
  for (const Operation& op : order) stages_.emplace_back(op, in_scan.contains(op.node()));
}

const Stage& Schedule::operator[](const Operation& op) const {
  const auto stage = std::ranges::find(stages_, op, &Stage::op);
  if (stage == stages_.end()) Refuse("`op` is `{}`, which has no stage here", op.name());
  return *stage;
}

Ref<ir::PrimFunc> Schedule::Lower(std::span<const Argument> args, std::string_view name) const {
  for (const Argument& argument : args) {
    if (argument.tensor) CheckArgument(*argument.tensor, stages_);
  }
  Ref<ir::PrimFunc> lowered;
  RunOnLargeStack([&] {
    Function function(args);
    EmitStages(function, *this);
    lowered = function.Finish(name);
  });
  return lowered;
}

Ref<ir::PrimFunc> CreatePrimFunc(std::span<const Argument> args, std::string_view name) {
  std::vector<Operation> ops;
  for (const Argument& argument : args) {
    if (argument.tensor) ops.push_back(argument.tensor->op());
  }
  Ref<ir::PrimFunc> lowered;
  RunOnLargeStack([&] { lowered = Schedule(ops).Lower(args, name); });
  return lowered;
}

}  // namespace tvmscript::te

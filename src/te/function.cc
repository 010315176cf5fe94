#include "te/function.h"

#include <set>

#include "te/checks.h"
#include "te/structure.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/effects.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::te {
namespace {

/// A buffer like `model`, without the variables that a function of TVM 0.27 has no place for.
Ref<ir::Var> PlainBuffer(const ir::Var& model) {
  ir::BufferType type = model.buffer();
  type.data = nullptr;
  type.handle = nullptr;
  return ir::Make<ir::Var>(ir::Finish(std::move(type)), model.name);
}

}  // namespace

Function::Function(std::span<const Argument> args) {
  std::set<const ir::Var*> seen;
  for (size_t i = 0; i < args.size(); ++i) {
    const auto& [tensor, var] = args[i];
    if (!tensor && !var) Refuse("`args[{}]` must be a tensor or a variable", i);
    if (tensor && FindBuffer(*tensor)) Refuse("`args` has `{}` twice", tensor->name());
    if (var && !seen.insert(var.get()).second) Refuse("`args` has `{}` twice", var->name);
    if (tensor && var) {
      const std::string argument = fmt::format("binds[{}]", tensor->name());
      if (!var->is_buffer()) Refuse("`{}` must be a buffer", argument);
      CheckAlike(*var, *tensor->source(), argument);
    }
    AddParam(args[i]);
  }
}

void Function::AddParam(const Argument& argument) {
  const Ref<ir::Var>& given = argument.var ? argument.var : argument.tensor->source();
  const Ref<ir::Var> param = given->is_buffer() ? PlainBuffer(*given) : given;
  builder_.AddParam(param);
  if (argument.var) declared_[given.get()] = param;
  if (argument.tensor) Assign(*argument.tensor, param);
  if (!given->is_buffer()) return;
  const ir::BufferType& type = given->buffer();
  if (type.data) declared_[type.data.get()] = dialect::DataOf(*param, dialect::kNewest);
  ir::UsesVar(*param->ty, [&](const ir::Var& var) {
    declared_.emplace(&var, &var);
    return false;
  });
}

Ref<ir::Var> Function::FindBuffer(const Tensor& tensor) const {
  const auto found = buffers_.find({tensor.op().node(), tensor.value_index()});
  return found != buffers_.end() ? found->second : nullptr;
}

void Function::Assign(const Tensor& tensor, Ref<ir::Var> buffer) {
  buffers_[{tensor.op().node(), tensor.value_index()}] = std::move(buffer);
}

Ref<ir::Var> Function::Provide(const Tensor& tensor) {
  Ref<ir::Var> buffer = FindBuffer(tensor);
  if (buffer) return buffer;
  buffer = PlainBuffer(*tensor.source());
  builder_.AllocateInBlock(buffer);
  Assign(tensor, buffer);
  return buffer;
}

Ref<Expr> Function::Translate(const Expr& expr, const Renaming& axes, const Operation& user) const {
  Renaming locals;
  ir::Walk(expr, [&](const ir::Object& node) {
    if (const auto* let = node.As<ir::Let>())
      locals.emplace(let->var.get(), ir::Make<ir::Var>(let->var->ty, let->var->name));
    return true;
  });
  return ir::Substitute(expr, [&](const ir::Var& var) -> Ref<Expr> {
    for (const Renaming* names : {&std::as_const(locals), &axes, &declared_}) {
      if (const auto found = names->find(&var); found != names->end()) return found->second;
    }
    const std::optional<Tensor> tensor = Tensor::Of(var);
    if (!tensor) {
      Refuse("`{}` uses `{}`, which is neither one of its axes, nor in `args` or their shapes",
             user.name(), var.name);
    }
    if (Ref<ir::Var> buffer = FindBuffer(*tensor)) return buffer;
    if (tensor->op().kind() == Operation::Kind::kPlaceholder)
      Refuse("`args` lacks the placeholder `{}`, which `{}` reads", var.name, user.name());
    Refuse("`{}` reads `{}`, which exists only inside a scan", user.name(), var.name);
  });
}

Ref<ir::Range> Function::RangeOf(const IterVar& axis, const Renaming& axes,
                                 const Operation& user) const {
  // Simplifying first drops the axes that cancel, as in `(i + 3) - i`.
  const Ref<Expr> extent = arith::Simplify(*axis.dom->extent);
  return ir::Make<ir::Range>(arith::Simplify(*Translate(*axis.dom->min, axes, user)),
                             Translate(*extent, axes, user));
}

Ref<ir::Var> Function::OpenLoop(const Stage::Loop& loop, const ir::Range& range) {
  ir::For node = build::Loop(loop.kind, range.min, range.extent, nullptr, loop.axis->var->dtype());
  Ref<ir::Var> var = node.loop_var;
  ir::Unfinished(*var).name = loop.axis->var->name;
  if (loop.kind == ir::For::LoopKind::kThreadBinding) {
    node.thread_binding = ir::Make<IterVar>(nullptr, ir::Make<ir::Var>(var->ty, "iter"),
                                            IterVar::IterType::kThreadIndex, loop.thread_tag);
  }
  builder_.Open(build::LoopsFrame{{std::move(node)}}, {});
  return var;
}

Iteration Function::OpenLoops(const Stage& stage) {
  const Operation& op = stage.op();
  Renaming counters;
  arith::Analyzer analyzer;
  for (const Stage::Loop& loop : stage.loops()) {
    const Ref<ir::Range> range = RangeOf(*loop.axis, {}, op);
    const Ref<ir::Var> counter = OpenLoop(loop, *range);
    analyzer.Bind(*counter, *range);
    counters[loop.axis->var.get()] = counter;
  }
  Iteration iteration;
  const std::vector<List<IterVar>> levels = AxisLevels(op);
  for (size_t i = stage.in_scan() ? 1 : 0; i < levels[0].size(); ++i) {
    const IterVar& axis = *levels[0][i];
    const Ref<Expr> value = Translate(*stage.ValueOf(axis), counters, op);
    iteration.values[axis.var.get()] = value->Is<ir::Var>() ? value : analyzer.Simplify(*value);
  }
  for (const Ref<Expr>& guard : stage.guards())
    iteration.Require(analyzer.Simplify(*Translate(*guard, counters, op)));
  return iteration;
}

std::string Function::BlockName(std::string wanted) {
  std::ranges::replace(wanted, '.', '_');
  std::string name = wanted;
  while (!block_names_.try_emplace(name).second)
    name = fmt::format("{}_{}", wanted, ++block_names_[wanted]);
  return name;
}

Ref<ir::PrimFunc> Function::Finish(std::string_view name) {
  builder_.SetAttribute("tirx.noalias", ir::Make<ir::Bool>(true));
  builder_.is_private = name.empty();
  ir::PrimFunc function = builder_.Finish(name);
  function.ty = dialect::PrimFuncType(function.params, function.ret_type.get(),
                                      dialect::IsPure(function), dialect::kNewest);
  return ir::Finish(std::move(function));
}

void Iteration::Require(Ref<Expr> condition) {
  guard = arith::Apply(ir::Kind::kAnd, std::move(guard), std::move(condition));
}

}  // namespace tvmscript::te

#include "te/blocks.h"

#include "te/checks.h"
#include "te/structure.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/build/buffers.h"

namespace tvmscript::te {
namespace {

using IterType = IterVar::IterType;

/// Emits one compute. Each level of its axes is a nest of loops around a block, since the range of
/// a block's axis may only depend on the blocks outside.
class ComputeEmitter {
 public:
  ComputeEmitter(Function& function, const Stage& stage, const Row* row)
      : function_(function),
        builder_(function.builder()),
        stage_(stage),
        op_(stage.op()),
        row_(row),
        axes_(AllAxes(op_)),
        levels_(AxisLevels(op_)),
        reduction_(op_.reduction()) {}

  void Emit() {
    for (const Tensor& output : op_.outputs()) buffers_.push_back(function_.Provide(output));
    const size_t depth = builder_.depth();
    Iteration iteration = function_.OpenLoops(stage_);
    if (row_ != nullptr) {
      iteration.values[axes_[0]->var.get()] = arith::CastTo(axes_[0]->var->dtype(), row_->index);
      iteration.Require(row_->guard);
    }
    if (reduction_) {
      EmitReduction(std::move(iteration));
    } else {
      EmitElements(iteration);
    }
    builder_.Close(depth);
  }

 private:
  void EmitElements(const Iteration& iteration) {
    const List<Expr> body = op_.body();
    const std::vector<Tensor> outputs = op_.outputs();
    for (size_t i = 0; i < body.size(); ++i) {
      const size_t depth = builder_.depth();
      const Renaming axes = OpenBlock(function_.BlockName(outputs[i].name()), iteration, {});
      Store(i, arith::Simplify(*function_.Translate(*body[i], axes, op_)), axes);
      builder_.Close(depth);
    }
  }

  void EmitReduction(Iteration iteration) {
    // The innermost block has the first pick of a name.
    std::vector<std::string> names(levels_.size());
    names.back() = function_.BlockName(op_.name());
    for (size_t level = levels_.size() - 1; level > 0; --level)
      names[level - 1] = function_.BlockName(fmt::format("{}_l{}", op_.name(), level));

    const size_t init_level = InitLevel();
    Renaming axes;
    for (size_t level = 0; level < levels_.size(); ++level) {
      if (level > 0) {
        iteration = {};
        for (const Ref<IterVar>& axis : levels_[level]) {
          iteration.values[axis->var.get()] =
              function_.OpenLoop({axis}, *function_.RangeOf(*axis, axes, op_));
        }
      }
      axes = OpenBlock(names[level], iteration, axes);
      if (level == init_level) EmitInit(axes);
    }
    EmitCombine(std::move(axes));
  }

  /// The first level that reduces, or the outermost if the loops inside it may not run at all.
  [[nodiscard]] size_t InitLevel() const {
    const auto reduces = [](const Ref<IterVar>& axis) {
      return axis->iter_type == IterType::kCommReduce;
    };
    if (levels_.size() == 1 || std::ranges::any_of(levels_[0], reduces)) return 0;
    arith::Analyzer analyzer;
    for (const Ref<IterVar>& axis : levels_[0]) analyzer.Bind(*axis->var, *axis->dom);
    const auto runs = [&](const Ref<IterVar>& axis) {
      return analyzer.CanProveAtLeast(*axis->dom->extent, 1);
    };
    return std::ranges::all_of(levels_[1], runs) ? 1 : 0;
  }

  /// Opens a block over the axes of `iteration` and those of the block outside, `outer`. Gives the
  /// block's own variable for each.
  Renaming OpenBlock(std::string name, const Iteration& iteration, const Renaming& outer) {
    build::BlockFrame frame;
    frame.block.name_hint = std::move(name);
    frame.predicate = iteration.guard;
    if (const ir::Map* attrs = op_.attrs()) frame.annotations = *attrs;
    Renaming own;
    const auto add = [&](Ref<ir::Range> range, std::string var_name, IterType type,
                         const Ref<Expr>& value) {
      Ref<ir::Var> var = ir::Make<ir::Var>(value->ty, std::move(var_name));
      frame.block.iter_vars.push_back(ir::Make<IterVar>(std::move(range), var, type));
      frame.iter_values.push_back(value);
      return var;
    };
    for (const Ref<IterVar>& axis : axes_) {
      const ir::Var* var = axis->var.get();
      const bool is_row = row_ != nullptr && axis == axes_[0];
      const IterType type = is_row ? IterType::kOrdered : axis->iter_type;
      if (const auto fixed = outer.find(var); fixed != outer.end()) {
        own[var] = add(Point(fixed->second), "v_" + var->name, type, fixed->second);
      } else if (const auto runs = iteration.values.find(var); runs != iteration.values.end()) {
        own[var] = add(is_row ? RowRange(var->dtype()) : function_.RangeOf(*axis, outer, op_),
                       "v_" + var->name, type, runs->second);
      }
    }
    if (axes_.empty()) {
      // A block without axes would be taken for the root.
      const Ref<Expr> zero = ir::IntImm::Get(ir::kInt32, 0);
      add(Point(zero), "vi", IterType::kDataPar, zero);
    }
    builder_.Open(std::move(frame), {});
    return own;
  }

  static Ref<ir::Range> Point(const Ref<Expr>& value) {
    return ir::Make<ir::Range>(value, ir::IntImm::Get(value->dtype(), 1));
  }

  [[nodiscard]] Ref<ir::Range> RowRange(ir::DataType dtype) const {
    return ir::Make<ir::Range>(arith::CastTo(dtype, row_->range->min),
                               arith::CastTo(dtype, row_->range->extent));
  }

  void EmitInit(const Renaming& axes) {
    const List<Expr>& values =
        reduction_->init.empty() ? reduction_->combiner->identity_element : reduction_->init;
    const size_t depth = builder_.Open(build::InitFrame{}, {});
    for (size_t i = 0; i < values.size(); ++i)
      Store(i, function_.Translate(*values[i], axes, op_), axes);
    builder_.Close(depth);
  }

  void EmitCombine(Renaming names) {
    if (reduction_->where) {
      build::IfFrame frame;
      frame.branch.condition =
          arith::Simplify(*function_.Translate(*reduction_->where, names, op_));
      builder_.Open(std::move(frame), {});
      builder_.Open(build::ThenFrame{}, {});
    }
    const ir::CommReducer& combiner = *reduction_->combiner;
    for (size_t i = 0; i < buffers_.size(); ++i) {
      names[combiner.lhs[i].get()] = build::Load(buffers_[i], Indices(names));
      Ref<Expr> source = arith::Simplify(*function_.Translate(*reduction_->source[i], names, op_));
      names[combiner.rhs[i].get()] = std::move(source);
    }
    List<Expr> results;
    for (size_t i = 0; i < buffers_.size(); ++i) {
      results.push_back(function_.Translate(*combiner.result[i], names, op_));
      if (buffers_.size() == 1) continue;
      // Every result is computed before the first is stored.
      const Ref<ir::Var> held = ir::Make<ir::Var>(results[i]->ty, "v_" + buffers_[i]->name);
      builder_.Emit(build::Bind(held, std::exchange(results[i], held)), {});
    }
    for (size_t i = 0; i < results.size(); ++i) Store(i, results[i], names);
  }

  [[nodiscard]] List<Expr> Indices(const Renaming& axes) const {
    List<Expr> indices;
    for (const Ref<IterVar>& axis : op_.axis()) indices.push_back(axes.at(axis->var.get()));
    return indices;
  }

  void Store(size_t output, Ref<Expr> value, const Renaming& axes) {
    builder_.Emit(build::Store(buffers_[output], std::move(value), Indices(axes)), {});
  }

  Function& function_;
  build::TirBuilder& builder_;
  const Stage& stage_;
  const Operation& op_;
  const Row* row_;
  List<IterVar> axes_;
  std::vector<List<IterVar>> levels_;
  std::optional<Reduction> reduction_;
  List<ir::Var> buffers_;
};

}  // namespace

void EmitCompute(Function& function, const Stage& stage, const Row* row) {
  ComputeEmitter(function, stage, row).Emit();
}

}  // namespace tvmscript::te

#include "accesses.h"

#include <algorithm>
#include <unordered_set>

#include "control.h"
#include "scope_ids.h"
#include "tiles.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/tile_primitives.h"
#include "tvmscript/ir/tirx.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::lint {
namespace {

using ir::Expr;
using ir::Ref;
using ir::Var;

/// Adds the statements that hold a jump, and returns whether `node` is one.
bool FindJumps(const ir::Object& node, std::unordered_set<const ir::Object*>& jumpy) {
  if (!node.Is<ir::Stmt>() || node.Is<ir::BufferStore>()) return false;
  bool jumps = IsJump(node.To<ir::Stmt>());
  const auto visit = [&](const ir::Object& child) { jumps |= FindJumps(child, jumpy); };
  ir::ForEachChild(node, visit);
  if (const auto* unknown = node.As<ir::UnknownStmt>(); unknown != nullptr && unknown->body)
    visit(*unknown->body);
  if (jumps) jumpy.insert(&node);
  return jumps;
}

class Walker {
 public:
  Walker(const Kernel& kernel, const eval::Facts& facts,
         FunctionRef<void(const Access&, Space&)> visit)
      : kernel_(kernel),
        visit_(visit),
        space_(facts),
        place_(kernel.statement[syntax::kNamePart].span) {
    const auto is_jump = [](const ir::Stmt* statement) { return IsJump(*statement); };
    if (std::ranges::any_of(kernel.statements, is_jump)) FindJumps(*kernel.function.body, jumpy_);
    Visit(*kernel.function.body);
  }

 private:
  void Visit(const ir::Object& node) {
    if (node.Is<ir::IntImm>() || node.Is<Var>() || node.Is<ir::Type>() || node.Is<ir::FloatImm>())
      return;
    const Span outer = node.span().empty() ? place_ : std::exchange(place_, node.span());
    if (const auto* expr = node.As<Expr>()) {
      VisitExpr(*expr);
    } else if (const auto* region = node.As<ir::TensorRegion>()) {
      const Space::Scope scope(space_);
      Emit(Access::Kind::kRegion, PartOf(*region));
    } else if (!VisitScope(node) && !VisitFlat(node)) {
      VisitChildren(node);
    }
    place_ = outer;
  }

  void VisitChildren(const ir::Object& node) {
    ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
  }

  void VisitAssuming(const Expr& condition, bool holds, const ir::Object* branch) {
    if (branch == nullptr || branch->height() == 1) return;
    const Space::Scope scope(space_);
    space_.Assume(condition, holds);
    Visit(*branch);
  }

  void VisitChoice(const Expr& condition, const ir::Object* yes, const ir::Object* no) {
    Visit(condition);
    VisitAssuming(condition, true, yes);
    VisitAssuming(condition, false, no);
  }

  void VisitExpr(const Expr& expr) {
    const auto* call = expr.As<ir::Call>();
    const auto* binary = expr.As<ir::Binary>();
    if (const auto* load = expr.As<ir::TensorLoad>()) {
      VisitElement(Access::Kind::kRead, *load->source, load->indices, *load, load->predicate);
    } else if (const auto* select = expr.As<ir::Select>()) {
      VisitChoice(*select->condition, select->true_value.get(), select->false_value.get());
    } else if (call != nullptr && IsChoice(*call)) {
      VisitChoice(*call->args[0], call->args[1].get(), call->args[2].get());
    } else if (binary != nullptr && IsChoice(*binary)) {
      Visit(*binary->a);
      VisitAssuming(*binary->a, binary->kind() == ir::Kind::kAnd, binary->b.get());
    } else if (const auto* let = expr.As<ir::Let>()) {
      const Space::Scope scope(space_);
      Bind(*let->var, *let->value);
      Visit(*let->body);
    } else if (call == nullptr || !TakesElements(*call)) {
      VisitChildren(expr);
    }
  }

  void Bind(const Var& var, const Expr& value) {
    Visit(value);
    space_.Bind(var, space_.Value(value));
  }

  void VisitTiles(const ir::TilePrimitiveCall& call) {
    for (const Ref<ir::Object>& operand : call.args) {
      if (operand && operand->Is<Expr>()) Visit(*operand);
    }
    // The hardware clips an asynchronous copy at the edge of a tensor.
    const bool may_clip =
        dialect::PrimitiveOf(call).form == dialect::TilePrimitive::Form::kAsyncCopy;
    for (const Tile& tile : TilesOf(call)) {
      if (may_clip && tile.region.source->buffer().storage_scope == "global") continue;
      const Space::Scope scope(space_);
      Emit(tile.use == Tile::Use::kWrite ? Access::Kind::kWrite : Access::Kind::kRead,
           PartOf(tile.region));
    }
  }

  /// False for anything but a statement whose effect outlasts it.
  bool VisitFlat(const ir::Object& node) {
    if (const auto* store = node.As<ir::BufferStore>()) {
      Visit(*store->value);
      VisitElement(Access::Kind::kWrite, *store->buffer, store->indices, *store, store->predicate);
      if (IsAssignedOnce(*store->buffer)) space_.Bind(*store->buffer, space_.Value(*store->value));
    } else if (const auto* binding = node.As<ir::Bind>()) {
      Bind(*binding->var, *binding->value);
    } else if (const auto* assertion = node.As<ir::AssertStmt>()) {
      Visit(*assertion->condition);
      space_.Assume(*assertion->condition, true);
    } else if (const auto* allocation = node.As<ir::AllocBuffer>()) {
      depths_[allocation->buffer.get()] = blocks_.size();
    } else if (const auto* declaration = node.As<ir::DeclBuffer>()) {
      depths_[declaration->buffer.get()] = blocks_.size();
    } else if (const auto* ids = node.As<ir::ScopeIdDefStmt>()) {
      scope_ids_.Define(*ids->def, space_);
    } else if (const auto* tile_call = node.As<ir::TilePrimitiveCall>()) {
      VisitTiles(*tile_call);
    } else if (const auto* evaluate = node.As<ir::Evaluate>()) {
      const auto* call = evaluate->value.As<ir::Call>();
      const bool assumes = call != nullptr && Calls(*call, "assume", 1);
      assumes ? space_.Assume(*call->args[0], true) : Visit(*evaluate->value);
    } else {
      return false;
    }
    return true;
  }

  /// False for anything but a statement with a body.
  bool VisitScope(const ir::Object& node) {
    if (const auto* sequence = node.As<ir::SeqStmt>()) {
      const Space::Scope scope(space_);
      const size_t outer_ids = scope_ids_.size();
      for (const Ref<ir::Stmt>& statement : sequence->seq) {
        const size_t ids = scope_ids_.size();
        Visit(*statement);
        if (!statement->Is<ir::ScopeIdDefStmt>()) scope_ids_.Truncate(ids);
        if (jumpy_.contains(statement.get())) space_.AssumeUnknown();
      }
      scope_ids_.Truncate(outer_ids);
    } else if (const auto* loop = node.As<ir::For>()) {
      VisitLoop(*loop);
    } else if (const auto* realize = node.As<ir::SBlockRealize>()) {
      const Space::Scope scope(space_);
      Visit(*realize->predicate);
      space_.Assume(*realize->predicate, true);
      VisitBlock(*realize->block, realize->iter_values);
    } else if (const auto* block = node.As<ir::SBlock>()) {
      VisitBlock(*block, {});
    } else if (const auto* branch = node.As<ir::IfThenElse>()) {
      VisitChoice(*branch->condition, branch->then_case.get(), branch->else_case.get());
    } else if (const auto* attr = node.As<ir::AttrStmt>()) {
      const Space::Scope scope(space_);
      const ir::IterVar* thread = dialect::LaunchedThread(*attr);
      if (thread != nullptr) Launch(*thread->var, thread->thread_tag, {}, *attr->value);
      Visit(*attr->body);
      if (thread != nullptr) threads_.pop_back();
    } else if (const auto* repeat = node.As<ir::While>()) {
      VisitChoice(*repeat->condition, repeat->body.get(), nullptr);
    } else if (const auto* unknown = node.As<ir::UnknownStmt>()) {
      const Space::Scope scope(space_);
      space_.AssumeUnknown();
      // It may be a block of its own, so its accesses are not those of the blocks around it.
      const std::vector<OpenBlock> outer = std::exchange(blocks_, {});
      if (unknown->body) Visit(*unknown->body);
      blocks_ = outer;
    } else {
      return false;
    }
    return true;
  }

  /// Two loops over one thread count together.
  void Launch(const Var& var, std::string_view tag, const Form& first, const Expr& extent) {
    const auto outer = std::ranges::find(threads_, tag, &Thread::tag);
    const Form count = space_.Size(extent);
    if (outer != threads_.end() && !tag.starts_with("vthread")) {
      const bool is_same = outer->count == count;
      space_.Bind(var, is_same ? space_.Value(*outer->var) : Form::Unknown());
    } else {
      space_.Run(var, first, count);
    }
    threads_.push_back({tag, count, &var});
  }

  void VisitLoop(const ir::For& loop) {
    Visit(*loop.min);
    Visit(*loop.extent);
    const Space::Scope scope(space_);
    const Form first = space_.Value(*loop.min);
    if (loop.thread_binding) {
      Launch(*loop.loop_var, loop.thread_binding->thread_tag, first, *loop.extent);
    } else if (!loop.step) {
      space_.Run(*loop.loop_var, first, space_.Size(*loop.extent));
    } else {
      const Form step = space_.Value(*loop.step);
      const Form count =
          step.is_constant()
              ? space_.Apply(Atom::Op::kFloorDiv, space_.Size(*loop.extent) + step - 1, step)
              : Form::Unknown();
      space_.Run(*loop.loop_var, first, count, step.constant);
    }
    if (jumpy_.contains(&loop)) space_.AssumeUnknown();
    Visit(*loop.body);
    if (loop.thread_binding) threads_.pop_back();
  }

  void VisitBlock(const ir::SBlock& block, std::span<const Ref<Expr>> values) {
    const Space::Scope scope(space_);
    for (size_t i = 0; const Ref<ir::IterVar>& axis : block.iter_vars) {
      i < values.size() ? Bind(*axis->var, *values[i++]) : space_.Bind(*axis->var, Form::Unknown());
    }
    OpenBlock open{&block, DeclaredParts(block.reads), DeclaredParts(block.writes)};
    blocks_.push_back(std::move(open));
    for (const Ref<Var>& buffer : block.alloc_buffers) depths_[buffer.get()] = blocks_.size();
    for (const Ref<ir::MatchBufferRegion>& match : block.match_buffers) Visit(*match->source);
    if (block.init) VisitInit(block);
    Visit(*block.body);
    blocks_.pop_back();
  }

  /// It runs only while each reduction axis has its first value.
  void VisitInit(const ir::SBlock& block) {
    const Space::Scope scope(space_);
    for (const Ref<ir::IterVar>& axis : block.iter_vars) {
      if (axis->iter_type == ir::IterVar::IterType::kCommReduce && axis->dom)
        space_.Assume(space_.Value(*axis->dom->min) - space_.Value(*axis->var));
    }
    Visit(*block.init);
  }

  /// None for regions that were inferred.
  std::vector<Part> DeclaredParts(const ir::List<ir::TensorRegion>& regions) {
    std::vector<Part> parts;
    for (const Ref<ir::TensorRegion>& region : regions) {
      if (region->span().empty()) return {};
      Emit(Access::Kind::kRegion, parts.emplace_back(PartOf(*region)));
    }
    return parts;
  }

  [[nodiscard]] bool IsAssignedOnce(const Var& buffer) const {
    if (!dialect::IsScalar(buffer.buffer()) || buffer.buffer().storage_scope != "local")
      return false;
    const Storage& storage = *kernel_.storages.Of(buffer);
    return storage.is_allocated && storage.stores == 1 && !storage.escapes && !storage.has_aliases;
  }

  /// A vector may run on into the next row, so only in a flat buffer do its later lanes count.
  Reach ReachOf(const Expr& index, bool is_flat) {
    if (const auto* broadcast = index.As<ir::Broadcast>())
      return ReachOf(*broadcast->value, is_flat);
    const auto* ramp = index.As<ir::Ramp>();
    Form first = space_.Value(ramp != nullptr ? *ramp->base : index);
    if (ramp == nullptr || !is_flat) return {first, first};
    const Form stride = space_.Value(*ramp->stride);
    Form last = first + space_.Apply(Atom::Op::kMul, stride, space_.Value(*ramp->lanes) - 1);
    if (space_.TypicalBounds(stride).max < 0) std::swap(first, last);
    return {std::move(first), std::move(last)};
  }

  Part PartOf(const ir::TensorRegion& region) {
    Part part{region.source.get(), {}, region.span()};
    part.axes.reserve(region.region.size());
    for (const Ref<ir::Range>& range : region.region) {
      Form first = space_.Value(*range->min);
      Form last =
          ir::IsConstant(*range->extent, 1) ? first : first + space_.Value(*range->extent) - 1;
      part.axes.push_back({std::move(first), std::move(last)});
    }
    return part;
  }

  void VisitElement(Access::Kind kind, const Var& buffer, const ir::List<Expr>& indices,
                    const ir::Object& access, const Ref<Expr>& predicate) {
    for (const Ref<Expr>& index : indices) Visit(*index);
    const Space::Scope scope(space_);
    Part part{&buffer, {}, access.span()};
    part.axes.reserve(indices.size());
    for (const Ref<Expr>& index : indices) {
      part.axes.push_back(predicate ? Reach{Form::Unknown(), Form::Unknown()}
                                    : ReachOf(*index, indices.size() == 1));
    }
    Emit(kind, std::move(part));
  }

  void Emit(Access::Kind kind, Part part) {
    if (!part.buffer->is_buffer() || part.axes.size() != part.buffer->buffer().shape.size()) return;
    const Storage* storage = kernel_.storages.Of(*part.buffer);
    auto depth = depths_.find(part.buffer);
    if (depth == depths_.end() && storage != nullptr) depth = depths_.find(storage->owner);
    const size_t outside = std::min(depth != depths_.end() ? depth->second : 0, blocks_.size());
    const Span place = part.span.empty() ? place_ : part.span;
    visit_({kind, std::move(part), place, std::span(blocks_).subspan(outside)}, space_);
  }

  struct Thread {
    std::string_view tag;
    Form count;
    const Var* var;
  };

  const Kernel& kernel_;
  FunctionRef<void(const Access&, Space&)> visit_;
  Space space_;
  Span place_;
  /// The statements with a jump in them.
  std::unordered_set<const ir::Object*> jumpy_;
  std::vector<Thread> threads_;
  ScopeIds scope_ids_;
  std::vector<OpenBlock> blocks_;
  /// How many blocks lie around the definition of each buffer of the body.
  std::unordered_map<const Var*, size_t> depths_;
};

}  // namespace

void ForEachAccess(const Kernel& kernel, const eval::Facts& facts,
                   FunctionRef<void(const Access&, Space&)> visit) {
  const Walker walker(kernel, facts, visit);
}

}  // namespace tvmscript::lint

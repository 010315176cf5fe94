#include "tvmscript/build/tir_builder.h"

#include <algorithm>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/overloaded.h"
#include "tvmscript/build/regions.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::build {
namespace {

using ir::Expr;
using ir::Ref;
using ir::Stmt;
using ir::Var;

Ref<Stmt> NoOp() { return ir::Make<ir::Evaluate>(ir::IntImm::Get(ir::kInt32, 0)); }

bool IsNoOp(const Ref<Stmt>& statement) {
  const auto* evaluate = statement.As<ir::Evaluate>();
  return evaluate != nullptr && ir::IsConstant(*evaluate->value, 0);
}

template <class Node>
Ref<Stmt> Around(Node& node, Ref<Stmt>&& body, Span span) {
  node.body = std::move(body);
  Ref<Stmt> statement = ir::Finish(std::move(node));
  statement->Place(span);
  return statement;
}

template <class Node>
Ref<Stmt> Nest(std::vector<Node>& nodes, Ref<Stmt> body, Span span) {
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
    body = Around(*node, std::move(body), span);
  return body;
}

Ref<ir::Map> FinishUnlessEmpty(ir::Map map) {
  return map.size() == 0 ? nullptr : ir::Finish(std::move(map));
}

}  // namespace

TirBuilder::TirBuilder(dialect::Version version, bool s_tir)
    : version_(version), s_tir_(s_tir || !HasMutableScalars(version)) {
  function_.ret_type = ir::TupleType::Void();
  if (s_tir && HasMutableScalars(version)) attrs_.Add("s_tir", ir::Make<ir::Bool>(true));
}

void TirBuilder::AddParam(Ref<Var> param) {
  if (param->is_buffer()) {
    if (!HasUnifiedTypes(version_)) {
      ir::Unfinished(param->buffer()).handle =
          ir::Make<Var>(dialect::HandleType(version_), param->name + "_handle");
    }
    visible_.push_back(param);
  }
  function_.params.push_back(std::move(param));
}

bool TirBuilder::HasParam(std::string_view name) const {
  return std::ranges::any_of(function_.params,
                             [&](const Ref<Var>& param) { return param->name == name; });
}

void TirBuilder::MatchParam(const Var& handle, Ref<Var> buffer) {
  const size_t position = param_index_.Find(function_.params, &handle, &Ref<Var>::get);
  if (position == function_.params.size() || handle.is_buffer()) {
    Fail(codes::kInvalidCall, "`{}` is not a handle among the parameters that is still unmatched",
         handle.name);
  }
  if (HasUnifiedTypes(version_)) {
    matched_.emplace_back(&handle, buffer.get());
  } else {
    ir::Unfinished(buffer->buffer()).handle = &handle;
  }
  visible_matches_[StorageOf(*buffer)] = buffer.get();
  function_.params[position] = std::move(buffer);
}

void TirBuilder::SetAttribute(std::string_view key, Ref<ir::Object> value) {
  if (is_private && key == "global_symbol")
    Fail(codes::kInvalidCall, "a private function cannot have a `global_symbol`");
  attrs_.Add(key, std::move(value));
}

void TirBuilder::Emit(Ref<Stmt> statement, Span span) {
  if (const auto* sequence = statement.As<ir::SeqStmt>()) {
    for (const Ref<Stmt>& item : sequence->seq) Emit(item, span);
    return;
  }
  if (!span.empty()) statement->Place(span);
  if (const auto* declaration = statement.As<ir::DeclBuffer>())
    visible_.push_back(declaration->buffer);
  if (const auto* allocation = statement.As<ir::AllocBuffer>())
    visible_.push_back(allocation->buffer);
  statements_.push_back(std::move(statement));
}

size_t TirBuilder::Open(Frame frame, Span span) {
  Level& level =
      levels_.emplace_back(Level{std::move(frame), span, statements_.size(), visible_.size()});
  if (auto* scope = std::get_if<ScopeFrame>(&level.frame)) {
    for (Ref<Stmt>& statement : scope->opening) Emit(std::move(statement), span);
  }
  return levels_.size() - 1;
}

void TirBuilder::Close(size_t depth) {
  while (levels_.size() > depth) {
    try {
      CloseInnermost();
    } catch (const Error&) {
      if (levels_.size() > depth) {
        statements_.resize(levels_[depth].first_statement);
        HideFrom(levels_[depth].first_visible);
        levels_.resize(depth);
      }
      throw;
    }
  }
}

Ref<Stmt> TirBuilder::TakeBody(size_t first) {
  const auto begin = statements_.begin() + static_cast<ptrdiff_t>(first);
  const auto end = std::remove_if(begin, statements_.end(), IsNoOp);
  if (end - begin == 1 && !(*begin)->Is<ir::Scope>() && !Stmt::kFlat.Contains((*begin)->kind())) {
    Ref<Stmt> only = std::move(*begin);
    statements_.resize(first);
    return only;
  }
  ir::List<Stmt> body(std::make_move_iterator(begin), std::make_move_iterator(end));
  statements_.resize(first);
  if (const auto* scope = body.empty() ? nullptr : body.back().As<ir::Scope>()) {
    const Ref<Stmt> inner = scope->body;
    body.pop_back();
    const ir::List<Stmt>& dissolved = inner->To<ir::SeqStmt>().seq;
    body.insert(body.end(), dissolved.begin(), dissolved.end());
  }
  // In 0.23 a flat statement has a body, which cannot be empty.
  if (body.empty() || (!HasFlatStatements(version_) && Stmt::kFlat.Contains(body.back()->kind())))
    body.push_back(NoOp());
  return body.size() == 1 ? std::move(body[0]) : ir::Make<ir::SeqStmt>(std::move(body));
}

template <class Owner>
Owner& TirBuilder::Enclosing(std::string_view complaint) {
  auto* owner = levels_.empty() ? nullptr : std::get_if<Owner>(&levels_.back().frame);
  if (owner == nullptr) Fail(codes::kInvalidStatement, "{}", complaint);
  return *owner;
}

void TirBuilder::CloseInnermost() {
  Level level = std::move(levels_.back());
  levels_.pop_back();
  Ref<Stmt> body = TakeBody(level.first_statement);
  HideFrom(level.first_visible);
  const Span span = level.span;
  const auto becomes = [&](Ref<Stmt>& part, std::string_view name) -> Ref<Stmt> {
    if (part) Fail(codes::kInvalidStatement, "there is already a `T.{}` here", name);
    part = std::move(body);
    return nullptr;
  };
  Ref<Stmt> statement = std::visit(
      Overloaded{
          [&](LoopsFrame& frame) { return Nest(frame.loops, std::move(body), span); },
          [&](AttrsFrame& frame) { return Nest(frame.attrs, std::move(body), span); },
          [&](BlockFrame& frame) { return Complete(frame, std::move(body), span); },
          [&](InitFrame&) { return becomes(Block("T.init").block.init, "init"); },
          [&](ThenFrame&) {
            return becomes(Enclosing<IfFrame>("`T.Then` needs a `T.If`").branch.then_case, "Then");
          },
          [&](ElseFrame&) {
            return becomes(Enclosing<IfFrame>("`T.Else` needs a `T.If`").branch.else_case, "Else");
          },
          [&](IfFrame& frame) -> Ref<Stmt> {
            if (!frame.branch.then_case || !IsNoOp(body))
              Fail(codes::kInvalidStatement, "a `T.If` holds only a `T.Then` and a `T.Else`");
            return ir::Finish(std::move(frame.branch));
          },
          [&](ScopeFrame&) -> Ref<Stmt> {
            return HasFlatStatements(version_) ? std::move(body)
                                               : ir::Make<ir::Scope>(std::move(body));
          },
          [&](UnknownFrame&) -> Ref<Stmt> { return ir::Make<ir::UnknownStmt>(std::move(body)); },
          [&](auto& node) { return Around(node, std::move(body), span); },
      },
      level.frame);
  if (statement) Emit(std::move(statement), span);
}

Ref<Stmt> TirBuilder::Complete(BlockFrame& frame, Ref<Stmt> body, Span span) {
  has_blocks_ = true;
  frame.block.body = std::move(body);
  frame.block.annotations = FinishUnlessEmpty(std::move(frame.annotations));
  Ref<ir::SBlock> block = ir::Finish(std::move(frame.block));
  block->Place(span);
  if (levels_.empty()) uninferred_ = block;
  if ((!frame.has_reads || !frame.has_writes) && s_tir_) {
    AccessRegions regions = InferRegions(
        *block, [&](const Var& storage) { return FindVisible(storage); }, version_);
    ir::SBlock completed = *block;
    if (!frame.has_reads) completed.reads = std::move(regions.reads);
    if (!frame.has_writes) completed.writes = std::move(regions.writes);
    block = ir::Finish(std::move(completed));
  }
  if (!frame.realized) {
    if (!frame.iter_values.empty() || frame.predicate) {
      Fail(codes::kInvalidStatement,
           "a block with `no_realize=True` has no axis values and no `T.where`");
    }
    return block;
  }
  if (!frame.predicate) frame.predicate = ir::IntImm::Get(ir::kBool, 1);
  return ir::Make<ir::SBlockRealize>(std::move(frame.iter_values), std::move(frame.predicate),
                                     std::move(block));
}

const Var* TirBuilder::FindVisible(const Var& storage) const {
  if (const auto match = visible_matches_.find(&storage); match != visible_matches_.end())
    return match->second;
  const size_t position = visible_index_.Find(
      visible_, &storage, [](const Ref<Var>& buffer) { return StorageOf(*buffer); });
  return position < visible_.size() ? visible_[position].get() : nullptr;
}

void TirBuilder::HideFrom(size_t first_visible) {
  visible_.resize(first_visible);
  visible_index_.ChangedFrom(first_visible);
}

BlockFrame* TirBuilder::FindBlock() {
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    if (auto* block = std::get_if<BlockFrame>(&level->frame)) return block;
    if (auto* unknown = std::get_if<UnknownFrame>(&level->frame)) return &(unknown->ignored = {});
  }
  return nullptr;
}

BlockFrame& TirBuilder::Block(std::string_view function) {
  BlockFrame* block = FindBlock();
  if (block == nullptr) Fail(codes::kInvalidStatement, "`{}` can only stand in a block", function);
  return *block;
}

void TirBuilder::AllocateInBlock(Ref<Var> buffer) {
  BlockFrame* block = FindBlock();
  // It stays visible until its block ends, whatever frames are open inside that.
  size_t position = visible_.size();
  for (auto level = levels_.rbegin();
       level != levels_.rend() && std::get_if<BlockFrame>(&level->frame) == nullptr; ++level) {
    position = level->first_visible++;
  }
  visible_.insert(visible_.begin() + static_cast<ptrdiff_t>(position), buffer);
  visible_index_.ChangedFrom(position);
  (block != nullptr ? block->block.alloc_buffers : root_buffers_).push_back(std::move(buffer));
}

void TirBuilder::MatchInBlock(Ref<ir::MatchBufferRegion> match) {
  BlockFrame& block = Block("T.match_buffer");
  visible_.push_back(match->buffer);
  block.block.match_buffers.push_back(std::move(match));
}

const ir::For* TirBuilder::FindLoop(const Expr& var) const {
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    const auto* frame = std::get_if<LoopsFrame>(&level->frame);
    if (frame == nullptr) continue;
    for (const ir::For& loop : frame->loops) {
      if (loop.loop_var.get() == &var) return &loop;
    }
  }
  return nullptr;
}

bool TirBuilder::Adopt(const Var& declared, const Var& fresh) {
  const auto is_declared = [&](const Var& var) {
    return declared_index_.Contains(declared_, &var, &Ref<Var>::get);
  };
  if (!is_declared(declared) || is_declared(fresh) || !ir::StructuralEqual(*declared.ty, *fresh.ty))
    return false;
  if (const ir::For* loop = FindLoop(fresh)) {
    ir::Unfinished(*loop).loop_var = &declared;
    return true;
  }
  if (statements_.empty() || !Stmt::kFlat.Contains(statements_.back()->kind())) return false;
  const Ref<Stmt> before = statements_.back();
  statements_.back() =
      ir::Substitute(*before, [&](const Var& var) { return &var == &fresh ? &declared : nullptr; });
  return statements_.back() != before;
}

Ref<Var> TirBuilder::NewThread(std::string_view tag, ir::DataType dtype) {
  Ref<Var> var = ir::Make<Var>(ir::PrimType::Get(dtype.is_void() ? ir::kInt32 : dtype));
  threads_.push_back(
      {ir::Make<ir::IterVar>(nullptr, var, ir::IterVar::IterType::kThreadIndex, std::string(tag)),
       !dtype.is_void()});
  return var;
}

AttrsFrame TirBuilder::LaunchThread(const Var& thread, Ref<Expr> extent) {
  const auto found = std::ranges::find(threads_.rbegin(), threads_.rend(), &thread,
                                       [](const Thread& t) { return t.axis->var.get(); });
  if (found == threads_.rend())
    Fail(codes::kInvalidCall, "`{}` does not come from `T.env_thread`", thread.name);
  ir::IterVar& axis = ir::Unfinished(*found->axis);
  if (!extent->dtype().is_integer() && !extent->dtype().is_unknown()) {
    Fail(codes::kTypeMismatch, "a thread's extent must be an integer, not {}",
         arith::DescribeType(*extent));
  }
  if (!axis.dom) {
    if (!found->has_dtype) ir::Unfinished(thread).ty = extent->ty;
    axis.dom = ir::Make<ir::Range>(ir::IntImm::Get(extent->dtype(), 0), extent);
  }
  ir::AttrStmt launch;
  launch.node = found->axis;
  launch.attr_key = axis.thread_tag == "vthread" ? "virtual_thread" : "thread_extent";
  launch.value = std::move(extent);
  return {{std::move(launch)}};
}

Ref<Stmt> TirBuilder::WithRootBlock(Ref<Stmt> body) {
  if (!s_tir_ || (!has_blocks_ && root_buffers_.empty())) return body;
  if (dialect::NeedsRootBlock(*body, !root_buffers_.empty())) {
    ir::SBlock root;
    root.name_hint = "root";
    root.alloc_buffers = std::move(root_buffers_);
    root.body = std::move(body);
    return ir::Make<ir::SBlockRealize>(ir::List<Expr>(), ir::IntImm::Get(ir::kBool, 1),
                                       ir::Finish(std::move(root)));
  }
  const auto* realize = body.As<ir::SBlockRealize>();
  if (realize == nullptr || !uninferred_) return body;
  ir::SBlockRealize root = *realize;
  root.block = uninferred_;
  return ir::Finish(std::move(root));
}

ir::PrimFunc TirBuilder::Finish(std::string_view name) {
  Close(0);
  function_.body = WithRootBlock(TakeBody(0));
  if (!matched_.empty()) {
    const ListIndex<const Var*> index;
    function_.body = ir::Substitute(*function_.body, [&](const Var& var) -> Ref<Expr> {
      const size_t match =
          index.Find(matched_, &var, [](const auto& pair) { return pair.first.get(); });
      if (match == matched_.size()) return nullptr;
      return dialect::CallIntrinsic(*dialect::FindIntrinsic("reinterpret"),
                                    {dialect::DataOf(*matched_[match].second, version_)}, var.ty,
                                    version_);
    });
  }
  if (!is_private && !attrs_.Has("global_symbol"))
    attrs_.Add("global_symbol", ir::Make<ir::String>(std::string(name)));
  function_.attrs = std::move(attrs_).Finish();
  return std::move(function_);
}

}  // namespace tvmscript::build

#include <fmt/core.h>

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "scope_ids.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/verify/well_formed.h"

namespace tvmscript::verify {
namespace {

using ir::Ref;
using ir::Var;

std::string NameOf(const Var& var) {
  return var.name.empty() ? "this new variable" : fmt::format("`{}`", var.name);
}

/// Whether what the script does not tell could define a variable.
bool HasUnknownDefinitions(const ir::PrimFunc& function) {
  bool found = false;
  ir::Walk(function, [&](const ir::Object& node) {
    const auto* var = node.As<Var>();
    const auto* data = var != nullptr && var->is_buffer() ? var->buffer().data.get() : var;
    found =
        found || node.Is<ir::UnknownStmt>() || (data != nullptr && data->ty->Is<ir::UnknownType>());
    return !found && node.partial();
  });
  return found;
}

/// An attribute may be about a buffer that is declared only below it, as after `MakePackedAPI`.
bool NamesBuffer(const ir::Expr& subject) {
  const auto* call = subject.As<ir::Call>();
  return call != nullptr ? call->Calls(ir::Op::Family::kTir, "buffer_data")
                         : subject.Is<Var>() && subject.To<Var>().is_buffer();
}

class Verifier {
 public:
  Verifier(const ir::PrimFunc& function, dialect::Version version, bool is_dump)
      : version_(version),
        is_dump_(is_dump),
        s_tir_(!HasMutableScalars(version) ||
               (function.attrs && function.attrs->Find("s_tir") != nullptr)) {
    may_define_more_ = HasUnknownDefinitions(function);
    for (const Ref<Var>& param : function.params) DefineWithSymbols(*param);
    Visit(*function.body);
  }

  std::vector<Violation> TakeViolations() && { return std::move(violations_); }

 private:
  struct Definition {
    bool in_scope = true;
    /// For a loop's variable, how many blocks with axes lie around the loop.
    std::optional<size_t> loop_depth;
  };

  /// While it lives, what is defined goes out of scope at its end.
  class Scope {
   public:
    explicit Scope(Verifier& verifier) : verifier_(verifier), first_(verifier.open_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      for (; verifier_.open_.size() > first_; verifier_.open_.pop_back())
        verifier_.open_.back()->in_scope = false;
    }

   private:
    Verifier& verifier_;
    size_t first_;
  };

  void Report(const Var& var, std::string message, Code code = codes::kIllFormed) {
    if (!reported_.insert(&var).second) return;
    const bool stands_here = var.name.empty() && !var.span().empty();
    violations_.push_back({stands_here ? var.span() : place_, std::move(message),
                           stands_here ? Span() : var.span(), code});
  }

  [[nodiscard]] bool InScope(const Var& var) const {
    const auto found = definitions_.find(&var);
    return found != definitions_.end() && found->second.in_scope;
  }

  Definition& Define(const Var& var, bool may_repeat = false) {
    const auto [entry, is_new] = definitions_.try_emplace(&var);
    if (!is_new && !may_repeat) Report(var, NameOf(var) + " is defined twice");
    if (is_new || !entry->second.in_scope) open_.push_back(&entry->second);
    entry->second.in_scope = true;
    return entry->second;
  }

  /// A parameter or a matched buffer also defines the variables that are new in its type.
  void DefineWithSymbols(const Var& var) {
    if (!InScope(var)) Define(var);
    if (!var.is_buffer()) return;
    ir::UsesVar(*var.ty, [&](const Var& symbol) {
      if (!InScope(symbol)) Define(symbol, true);
      return false;
    });
  }

  void DefineBuffer(const Var& buffer, bool allocates) {
    if (allocates && buffer.buffer().data) Define(*buffer.buffer().data, true);
    // No address depends on a flat view's size, and `SplitHostDevice` passes none to its kernel.
    const ir::List<ir::Expr>& shape = buffer.buffer().shape;
    const bool spares_size = is_dump_ && !allocates && shape.size() == 1;
    ir::ForEachChild(*buffer.ty, [&](const ir::Object& part) {
      if (!spares_size || &part != shape[0].get()) Visit(part);
    });
    Define(buffer, !HasFlatStatements(version_));
  }

  void Use(const Var& var) {
    const auto found = definitions_.find(&var);
    if (found != definitions_.end() && found->second.in_scope) {
      if (found->second.loop_depth.value_or(blocks_.size()) < blocks_.size()) {
        Report(var,
               fmt::format("the loop variable {} is used inside block `{}`; bind it to an axis",
                           NameOf(var), blocks_.back()->name_hint));
      }
    } else if (found == definitions_.end() && may_define_more_) {
      return;
    } else if (found != definitions_.end() && var.is_buffer() && dialect::IsScalar(var.buffer())) {
      if (!reported_.insert(&var).second) return;
      violations_.push_back(
          {var.span(),
           fmt::format("the variable `{0}` would be among its block's inferred regions; write "
                       "`{0}: T.let = ...`, or give `T.reads` and `T.writes`",
                       var.name),
           {},
           codes::kScalarInRegion});
    } else if (!var.is_buffer() && found != definitions_.end()) {
      Report(var, NameOf(var) + " is used outside its scope", codes::kScopeEscape);
    } else if (!var.is_buffer()) {
      Report(var, NameOf(var) + " is used, but nothing gives it a value");
    } else if (HasTypeVars(version_) || (HasFlatStatements(version_) && s_tir_)) {
      Report(var,
             fmt::format("the buffer {} is not declared here; use `T.decl_buffer`", NameOf(var)));
    } else {
      Visit(*var.ty);
    }
  }

  void VisitAll(const auto& nodes) {
    for (const auto& node : nodes) Visit(*node);
  }

  void VisitScoped(const Ref<ir::Stmt>& body) {
    const Scope scope(*this);
    if (body) Visit(*body);
  }

  void VisitBlock(const ir::SBlock& block) {
    if (!s_tir_) violations_.push_back({place_, "a block needs `@T.prim_func(s_tir=True)`", {}});
    s_tir_ = true;
    const Scope scope(*this);
    for (const Ref<ir::IterVar>& axis : block.iter_vars) {
      Visit(*axis->dom);
      Define(*axis->var);
    }
    for (const Ref<Var>& buffer : block.alloc_buffers) DefineBuffer(*buffer, true);
    if (!block.iter_vars.empty()) blocks_.push_back(&block);
    for (const Ref<ir::MatchBufferRegion>& match : block.match_buffers) {
      Visit(*match->source);
      DefineWithSymbols(*match->buffer);
    }
    // The body first: a region that was inferred has no place of its own.
    VisitScoped(block.init);
    VisitScoped(block.body);
    VisitAll(block.reads);
    VisitAll(block.writes);
    if (!block.iter_vars.empty()) blocks_.pop_back();
  }

  void VisitLoop(const ir::For& loop) {
    Visit(*loop.min);
    Visit(*loop.extent);
    if (loop.step) Visit(*loop.step);
    const Scope scope(*this);
    Define(*loop.loop_var).loop_depth = blocks_.size();
    Visit(*loop.body);
  }

  void VisitAttribute(const ir::AttrStmt& attr) {
    Visit(*attr.value);
    const Scope scope(*this);
    if (const ir::IterVar* thread = dialect::LaunchedThread(attr)) {
      Define(*thread->var, true);
      const auto* first = thread->dom ? thread->dom->extent.As<ir::IntImm>() : nullptr;
      if (first != nullptr && attr.value->Is<ir::IntImm>() &&
          !ir::IsConstant(*attr.value, first->value)) {
        Report(*thread->var, fmt::format("the thread {} was launched with the extent {} before",
                                         NameOf(*thread->var), first->value));
      }
    } else if (const auto* pair = attr.node.As<ir::Array>();
               pair != nullptr && attr.attr_key == "buffer_bind_scope" && !HasTypeVars(version_)) {
      // Until 0.26 the first buffer is a view of the second, as with `T.match_buffer`.
      if (const auto* view = pair->items.empty() ? nullptr : pair->items[0].As<Var>())
        DefineWithSymbols(*view);
    } else if (const auto* subject = attr.node.As<ir::Expr>();
               subject != nullptr && !NamesBuffer(*subject)) {
      // `LowerOpaqueBlock` puts a loop's pragmas before the loop that defines their variable.
      if (!is_dump_ || !subject->Is<Var>()) Visit(*subject);
    }
    const size_t outer_ids = scope_ids_.size();
    Visit(*attr.body);
    if (attr.attr_key != "tirx.device_entry" || s_tir_ || scope_ids_.size() == outer_ids) return;
    if (std::optional<Violation> violation = VerifyScopeIds(scope_ids_, !may_define_more_))
      violations_.push_back(std::move(*violation));
    scope_ids_.resize(outer_ids);
  }

  void VisitBind(const ir::Bind& bind) {
    Visit(*bind.value);
    const bool both_pointers =
        bind.var->ty->Is<ir::PointerType>() && bind.value->ty.As<ir::PointerType>() != nullptr;
    if (HasUnifiedTypes(version_) && both_pointers && !bind.partial() &&
        !ir::StructuralEqual(*bind.var->ty, *bind.value->ty)) {
      Report(*bind.var, NameOf(*bind.var) + " and its value are pointers of different types",
             codes::kTypeMismatch);
    }
    Define(*bind.var);
  }

  /// False for a node that defines nothing and opens no scope.
  bool VisitDefining(const ir::Object& node) {
    if (const auto* block = node.As<ir::SBlock>()) {
      VisitBlock(*block);
    } else if (const auto* loop = node.As<ir::For>()) {
      VisitLoop(*loop);
    } else if (const auto* attr = node.As<ir::AttrStmt>()) {
      VisitAttribute(*attr);
    } else if (const auto* bind = node.As<ir::Bind>()) {
      VisitBind(*bind);
    } else if (const auto* allocation = node.As<ir::AllocBuffer>()) {
      DefineBuffer(*allocation->buffer, true);
    } else if (const auto* declaration = node.As<ir::DeclBuffer>()) {
      Visit(*declaration->data);
      DefineBuffer(*declaration->buffer, false);
    } else if (const auto* memory = node.As<ir::Allocate>()) {
      VisitAll(memory->extents);
      Visit(*memory->condition);
      Define(*memory->buffer_var);
    } else if (const auto* constant = node.As<ir::AllocateConst>()) {
      Define(*constant->buffer_var);
    } else if (const auto* realize = node.As<ir::BufferRealize>()) {
      const Scope scope(*this);
      DefineWithSymbols(*realize->region->source);
      Visit(*realize->body);
    } else if (const auto* let = node.As<ir::Let>()) {
      Visit(*let->value);
      const Scope scope(*this);
      Define(*let->var);
      Visit(*let->body);
    } else if (const auto* ids = node.As<ir::ScopeIdDefStmt>()) {
      VisitAll(ids->def->extents);
      for (const Ref<Var>& id : ids->def->def_ids) Define(*id);
      scope_ids_.push_back(ids);
    } else if (const auto* lambda = node.As<ir::LambdaExpr>()) {
      const Scope scope(*this);
      for (const Ref<Var>& var : lambda->vars) Define(*var, true);
      Visit(*lambda->pred);
    } else if (const auto* call = node.As<ir::Call>();
               is_dump_ && call != nullptr &&
               call->Calls(ir::Op::Family::kTir, "tvm_thread_allreduce")) {
      // `LowerCrossThreadReduction` names the threads by the loops around the block.
      for (const Ref<ir::Expr>& arg : call->args) {
        if (!arg->Is<Var>() || !InScope(arg->To<Var>())) Visit(*arg);
      }
    } else {
      return false;
    }
    return true;
  }

  void Visit(const ir::Object& node) {
    if (const auto* var = node.As<Var>()) return Use(*var);
    if (node.Is<ir::IntImm>() || node.Is<ir::Attrs>()) return;
    const Span outer = node.span().empty() ? place_ : std::exchange(place_, node.span());
    if (!VisitDefining(node)) {
      const bool has_bodies =
          node.Is<ir::IfThenElse>() || node.Is<ir::While>() || node.Is<ir::Scope>();
      ir::ForEachChild(node, [&](const ir::Object& child) {
        has_bodies&& child.Is<ir::Stmt>() ? VisitScoped(&child.To<ir::Stmt>()) : Visit(child);
      });
    }
    place_ = outer;
  }

  dialect::Version version_;
  bool is_dump_;
  bool s_tir_;
  bool may_define_more_ = false;
  Span place_;
  std::unordered_map<const Var*, Definition> definitions_;
  std::vector<Definition*> open_;
  std::vector<const ir::SBlock*> blocks_;
  std::vector<const ir::ScopeIdDefStmt*> scope_ids_;
  std::unordered_set<const Var*> reported_;
  std::vector<Violation> violations_;
};

}  // namespace

std::vector<Violation> Verify(const ir::PrimFunc& function, dialect::Version version,
                              bool is_dump) {
  return Verifier(function, version, is_dump).TakeViolations();
}

}  // namespace tvmscript::verify

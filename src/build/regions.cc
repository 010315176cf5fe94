// Infers the regions that a block reads and writes.

#include "tvmscript/build/regions.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/interval.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/list_index.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::build {
namespace {

using arith::Domains;
using arith::Interval;
using ir::Expr;
using ir::Kind;
using ir::List;
using ir::Ref;
using ir::Var;

const ir::MatchBufferRegion* MatchOf(const Var& storage, const List<ir::MatchBufferRegion>& all) {
  const auto found =
      std::ranges::find(all, &storage, [](const auto& match) { return StorageOf(*match->buffer); });
  return found != all.end() ? found->get() : nullptr;
}

bool Calls(const ir::Call& call, std::string_view name, size_t least_arguments) {
  return call.Calls(ir::Op::Family::kTir, name) && call.args.size() >= least_arguments;
}

/// The buffer that a flat statement allocates or declares, or null.
const Var* BufferDefinedBy(const ir::Object& statement) {
  if (const auto* allocation = statement.As<ir::AllocBuffer>()) return allocation->buffer.get();
  const auto* declaration = statement.As<ir::DeclBuffer>();
  return declaration != nullptr ? declaration->buffer.get() : nullptr;
}

bool HasLoop(const ir::Object& root) {
  bool found = false;
  ir::Walk(root, [&](const ir::Object& node) {
    found = found || node.Is<ir::For>();
    return !found && node.Is<ir::Stmt>() && !node.Is<ir::SBlockRealize>();
  });
  return found;
}

Ref<ir::Range> WholeAxis(const Ref<Expr>& extent) {
  return ir::Make<ir::Range>(ir::IntImm::Get(ir::kInt32, 0), extent);
}

Ref<ir::Range> Cover(const Interval& interval, const Ref<Expr>& extent) {
  return interval.is_bounded() ? interval.ToRange() : WholeAxis(extent);
}

using Box = std::vector<Interval>;

/// One box for each buffer, in the order of their first accesses.
class Accesses {
 public:
  void Add(const Var& buffer, Box box) {
    const size_t position = index_.Find(boxes_, &buffer, &Entry::first);
    if (position == boxes_.size()) {
      boxes_.emplace_back(&buffer, std::move(box));
      return;
    }
    Box& known = boxes_[position].second;
    for (size_t axis = 0; axis < box.size(); ++axis)
      known[axis] = arith::Hull(known[axis], box[axis]);
  }

  void Remove(const Accesses& others) {
    std::erase_if(boxes_, [&](const Entry& entry) {
      return others.index_.Contains(others.boxes_, entry.first, &Entry::first);
    });
    index_.ChangedFrom(0);
  }

  [[nodiscard]] List<ir::TensorRegion> ToRegions() const {
    List<ir::TensorRegion> regions;
    regions.reserve(boxes_.size());
    for (const auto& [buffer, box] : boxes_) {
      List<ir::Range> ranges;
      ranges.reserve(box.size());
      for (const Interval& axis : box) {
        const bool is_point = axis.is_bounded() && arith::CanProveEqual(*axis.min, *axis.max);
        ranges.push_back(
            is_point ? ir::Make<ir::Range>(axis.min, arith::Constant(axis.min->dtype(), int64_t{1}))
                     : Cover(axis, buffer->buffer().shape[ranges.size()]));
      }
      regions.push_back(ir::Make<ir::TensorRegion>(buffer, std::move(ranges)));
    }
    return regions;
  }

 private:
  using Entry = std::pair<const Var*, Box>;
  std::vector<Entry> boxes_;
  ListIndex<const Var*> index_;
};

/// The immutable variables that a block binds, which mean nothing outside it.
class Bindings {
 public:
  void Add(const ir::Bind& binding) {
    if (binding.value->is_prim()) values_[binding.var.get()] = {binding.value};
  }

  /// `expr` with each of them replaced by its value.
  Ref<Expr> Inline(const Expr& expr, uint32_t depth = 0) {
    if (values_.empty()) return &expr;
    if (depth > limits::kTreeHeight) {
      Fail(codes::kLimitExceeded, "an index depends on too long a chain of bindings");
    }
    return ir::Substitute(expr, [&](const Var& var) -> Ref<Expr> {
      const auto found = values_.find(&var);
      if (found == values_.end()) return nullptr;
      Value& value = found->second;
      if (!std::exchange(value.inlined, true)) {
        value.expr = Inline(*value.expr, depth + expr.height());
      }
      return value.expr;
    });
  }

 private:
  struct Value {
    Ref<Expr> expr;
    bool inlined = false;
  };
  std::unordered_map<const Var*, Value> values_;
};

class Detector {
 public:
  Detector(const ir::SBlock& block, FindBuffer outside, dialect::Version version)
      : block_(block), outside_(outside), version_(version) {}

  AccessRegions Run() && {
    for (const auto& axis : block_.iter_vars) {
      if (axis->dom) Visit(*axis->dom);
    }
    for (const auto& buffer : block_.alloc_buffers) VisitDefinition(*buffer);
    for (const auto& region : block_.reads) VisitAll(region->region);
    for (const auto& region : block_.writes) VisitAll(region->region);
    for (const auto& match : block_.match_buffers) {
      VisitDefinition(*match->buffer);
      VisitAll(match->source->region);
    }
    if (block_.init) Visit(*block_.init);
    Visit(*block_.body);
    // A reduction's reads of its own result come after its initial value.
    if (block_.init) reads_.Remove(writes_);
    return {reads_.ToRegions(), writes_.ToRegions()};
  }

 private:
  void VisitAll(const auto& nodes) {
    for (const auto& node : nodes) Visit(*node);
  }

  void Visit(const ir::Object& node) {
    // A region that is passed to a function, in a `GenericConst`, is no access.
    if (node.Is<ir::IntImm>() || node.Is<ir::GenericConst>()) return;
    if (const auto* var = node.As<Var>()) {
      if (!var->is_prim()) RefuseOpaqueUse(*var);
    } else if (const auto* load = node.As<ir::TensorLoad>()) {
      Access(reads_, *load->source, load->indices);
      VisitAll(load->indices);
    } else if (const auto* call = node.As<ir::Call>()) {
      VisitCall(*call);
    } else if (const auto* statement = node.As<ir::Stmt>()) {
      VisitStatement(*statement);
    } else if (!node.Is<ir::Type>()) {
      VisitChildren(node);
    }
  }

  void VisitChildren(const ir::Object& node) {
    ir::ForEachChild(node, [&](const ir::Object& child) {
      if (!child.Is<ir::Map>()) Visit(child);
    });
  }

  void VisitStatement(const ir::Stmt& node) {
    if (const auto* store = node.As<ir::BufferStore>()) {
      Access(writes_, *store->buffer, store->indices);
      Visit(*store->value);
      VisitAll(store->indices);
    } else if (const auto* loop = node.As<ir::For>()) {
      running_.emplace_back(loop->loop_var.get(), Interval::From(loop->min, loop->extent));
      VisitChildren(node);
      running_.pop_back();
    } else if (const auto* branch = node.As<ir::IfThenElse>()) {
      VisitBranches(branch->condition, *branch->then_case, branch->else_case.get());
    } else if (const auto* binding = node.As<ir::Bind>()) {
      bindings_.Add(*binding);
      Visit(*binding->value);
    } else if (const auto* attribute = node.As<ir::AttrStmt>()) {
      Visit(*attribute->value);
      Visit(*attribute->body);
    } else if (const auto* realize = node.As<ir::BufferRealize>()) {
      VisitAll(realize->region->region);
      Visit(*realize->body);
    } else if (const auto* inner = node.As<ir::SBlockRealize>()) {
      VisitInnerBlock(*inner);
    } else if (const Var* buffer = BufferDefinedBy(node)) {
      NoteStatementBuffer(*buffer);
      VisitDefinition(*buffer);
    } else {
      VisitChildren(node);
    }
  }

  void VisitDefinition(const Var& buffer) {
    if (!dialect::HasFlatStatements(version_) || !buffer.is_buffer()) return;
    VisitAll(buffer.buffer().shape);
    VisitAll(buffer.buffer().strides);
    if (const auto& offset = buffer.buffer().elem_offset) Visit(*offset);
  }

  /// Where statements are flat, TVM lists their buffers too, though no region can name them.
  void NoteStatementBuffer(const Var& buffer) {
    if (dialect::HasFlatStatements(version_)) inner_buffers_.push_back(&buffer);
  }

  void VisitCall(const ir::Call& call) {
    const std::span<const Ref<Expr>> args = call.args;
    if (Calls(call, arith::IfThenElseOp().name, 3)) {
      VisitBranches(args[0], *args[1], args[2].get());
    } else if (Calls(call, "masked_load", 2) && args[0]->Is<Var>()) {
      Access(reads_, args[0]->To<Var>(), args.subspan(1, args.size() - 2));
      VisitAll(args.subspan(1));
    } else if (Calls(call, "masked_store", 3) && args[0]->Is<Var>()) {
      Access(writes_, args[0]->To<Var>(), args.subspan(2, args.size() - 3));
      VisitAll(args.subspan(1));
    } else if (!Calls(call, "tvm_access_ptr", 5) || !VisitPointer(*args[1], *args[4])) {
      VisitAll(args);
    }
  }

  /// `T.tvm_access_ptr` reaches the whole buffer. False if its arguments do not say how.
  bool VisitPointer(const Expr& pointer, const Expr& mask) {
    constexpr int64_t kReads = 1;
    constexpr int64_t kWrites = 2;
    const auto* data = pointer.As<ir::Call>();
    const auto* storage =
        (data != nullptr && Calls(*data, "buffer_data", 1) ? *data->args[0] : pointer).As<Var>();
    if (mask.partial()) return true;
    if (storage == nullptr || !mask.Is<ir::IntImm>()) return false;
    const int64_t access = mask.To<ir::IntImm>().value & (kReads | kWrites);
    if (access == (kReads | kWrites)) return false;
    const Var* buffer = TrackedBuffer(*storage);
    if (buffer == nullptr || !buffer->is_buffer() || access == 0) return true;
    Box box;
    for (const auto& extent : buffer->buffer().shape) {
      box.push_back(arith::Relax(*WholeAxis(extent), running_));
    }
    Record(access == kReads ? reads_ : writes_, *buffer, std::move(box));
    return true;
  }

  void VisitBranches(const Ref<Expr>& condition, const ir::Object& yes, const ir::Object* no) {
    Visit(*condition);
    VisitAssuming(*condition, /*holds=*/true, yes);
    if (no != nullptr) VisitAssuming(*condition, /*holds=*/false, *no);
  }

  void VisitAssuming(const Expr& condition, bool holds, const ir::Object& branch) {
    const bool can_narrow = condition.dtype() == ir::kBool && !branch.Is<ir::IntImm>() &&
                            !branch.Is<ir::FloatImm>() && (!running_.empty() || HasLoop(branch));
    if (!can_narrow) {
      Visit(branch);
      return;
    }
    Domains running = running_;
    Domains fixed = fixed_;
    Narrow(holds ? &condition : arith::Apply(Kind::kNot, &condition));
    Visit(branch);
    running_ = std::move(running);
    fixed_ = std::move(fixed);
  }

  void Narrow(const Ref<Expr>& condition) {
    Domains known = running_;
    known.insert(known.end(), fixed_.begin(), fixed_.end());
    for (auto& [var, domain] : arith::Solve(*condition, known)) {
      Domains& domains = arith::DomainOf(*var, running_) != nullptr ? running_ : fixed_;
      const auto old = std::ranges::find(domains, var, &Domains::value_type::first);
      if (old == domains.end()) {
        domains.emplace_back(var, std::move(domain));
      } else {
        old->second = arith::Intersection(old->second, domain);
      }
    }
  }

  /// An inner block accesses what it declares, whatever its body does.
  void VisitInnerBlock(const ir::SBlockRealize& realize) {
    const ir::SBlock& inner = *realize.block;
    if (dialect::HasFlatStatements(version_)) {
      ir::Walk(inner, [&](const ir::Object& node) {
        if (const Var* buffer = BufferDefinedBy(node)) NoteStatementBuffer(*buffer);
        return node.Is<ir::Stmt>() && !node.Is<ir::BufferStore>();
      });
    }
    const auto outside = [&](const Expr& expr) {
      return ir::Substitute(expr, [&](const Var& var) -> Ref<Expr> {
        for (size_t i = 0; i < inner.iter_vars.size() && i < realize.iter_values.size(); ++i) {
          if (inner.iter_vars[i]->var.get() == &var) return realize.iter_values[i];
        }
        return nullptr;
      });
    };
    const auto record = [&](Accesses& accesses, const ir::TensorRegion& region) {
      if (TrackedBuffer(*StorageOf(*region.source)) == nullptr) return;
      Box box;
      for (const auto& range : region.region) {
        box.push_back(
            arith::Relax(Interval::From(outside(*range->min), outside(*range->extent)), running_));
      }
      Record(accesses, *region.source, std::move(box));
    };
    for (const auto& region : inner.reads) record(reads_, *region);
    for (const auto& region : inner.writes) record(writes_, *region);
  }

  void Access(Accesses& accesses, const Var& buffer, std::span<const Ref<Expr>> indices) {
    if (TrackedBuffer(*StorageOf(buffer)) == nullptr) return;
    Box box;
    box.reserve(indices.size());
    for (const auto& index : indices) {
      box.push_back(arith::Relax(*bindings_.Inline(*index), running_));
    }
    Record(accesses, buffer, std::move(box));
  }

  void Record(Accesses& accesses, const Var& buffer, Box box) {
    if (!buffer.is_buffer() || buffer.buffer().shape.size() != box.size()) return;
    const ir::MatchBufferRegion* match = MatchOf(*StorageOf(buffer), block_.match_buffers);
    if (match == nullptr) {
      accesses.Add(buffer, std::move(box));
      return;
    }
    // A matched buffer stands for the last axes of its source's region.
    const List<ir::Range>& source = match->source->region;
    if (source.size() < box.size()) return;
    const size_t dropped = source.size() - box.size();
    Box outer;
    for (size_t axis = 0; axis < source.size(); ++axis) {
      if (axis < dropped) {
        outer.push_back(arith::Relax(*source[axis]->min, running_));
        continue;
      }
      const auto part = Cover(box[axis - dropped], buffer.buffer().shape[axis - dropped]);
      const auto moved =
          ir::Make<ir::Range>(arith::Add(source[axis]->min, part->min), part->extent);
      outer.push_back(arith::Relax(*moved, running_));
    }
    const Var& origin = *match->source->source;
    if (origin.is_buffer() && origin.buffer().shape.size() == outer.size()) {
      accesses.Add(origin, std::move(outer));
    }
  }

  /// The buffer that `storage` belongs to, or null if no region is to mention it.
  [[nodiscard]] const Var* TrackedBuffer(const Var& storage) const {
    const ir::MatchBufferRegion* own = MatchOf(storage, block_.match_buffers);
    const Var* origin = &storage;
    // A match can only refer to an earlier one.
    for (size_t left = block_.match_buffers.size(); left > 0; --left) {
      const auto& match = block_.match_buffers[left - 1];
      if (StorageOf(*match->buffer) == origin) origin = StorageOf(*match->source->source);
    }
    const Var* outer = OuterBuffer(*origin);
    return outer != nullptr && own != nullptr ? own->buffer.get() : outer;
  }

  [[nodiscard]] const Var* OuterBuffer(const Var& storage) const {
    const auto storage_of = [](const auto& buffer) { return StorageOf(*buffer); };
    if (allocated_index_.Contains(block_.alloc_buffers, &storage, storage_of)) return nullptr;
    if (const Var* outer = outside_(storage)) return outer;
    if (const auto* match = MatchOf(storage, block_.match_buffers)) return match->buffer.get();
    const size_t inner = inner_index_.Find(inner_buffers_, &storage, storage_of);
    return inner < inner_buffers_.size() ? inner_buffers_[inner] : nullptr;
  }

  void RefuseOpaqueUse(const Var& storage) const {
    if (const Var* buffer = TrackedBuffer(storage)) {
      Fail(codes::kInvalidStatement,
           "block `{}` uses a pointer to `{}`, so it needs both `T.reads` and `T.writes`",
           block_.name_hint, buffer->name);
    }
  }

  const ir::SBlock& block_;
  FindBuffer outside_;
  dialect::Version version_;
  std::vector<const Var*> inner_buffers_;
  /// By storage.
  ListIndex<const Var*> inner_index_;
  ListIndex<const Var*> allocated_index_;
  /// The variables of the loops inside the block that enclose the current node.
  Domains running_;
  /// What the enclosing conditions tell about other variables.
  Domains fixed_;
  Bindings bindings_;
  Accesses reads_;
  Accesses writes_;
};

}  // namespace

const Var* StorageOf(const Var& buffer) {
  return buffer.is_buffer() && buffer.buffer().data ? buffer.buffer().data.get() : &buffer;
}

AccessRegions InferRegions(const ir::SBlock& block, FindBuffer outside, dialect::Version version) {
  return Detector(block, outside, version).Run();
}

}  // namespace tvmscript::build

#include "tvmscript/library/traverse.h"

#include <algorithm>
#include <unordered_set>

#include "library/revise.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/update.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/library/analysis.h"

namespace tvmscript {
namespace {

using ir::Object;
using ir::Ref;

/// Calls `leave`, if there is one, after the nodes below each that `enter` accepted.
void Traverse(const Node& root, FunctionRef<bool(const Object&)> enter,
              const FunctionRef<void(const Object&)>* leave) {
  // A callback may drop every other reference.
  const Node held = root.Part(&root.To());
  std::vector<std::pair<const Object*, bool>> pending{{held.get(), false}};
  while (!pending.empty()) {
    const auto [node, is_leaving] = pending.back();
    pending.pop_back();
    if (is_leaving) (*leave)(*node);
    if (is_leaving || !enter(*node)) continue;
    if (leave != nullptr) pending.emplace_back(node, true);
    const auto first = std::ssize(pending);
    ir::ForEachChild(*node, [&](const Object& child) {
      if (!IsPlain(child)) pending.emplace_back(&child, false);
    });
    std::reverse(pending.begin() + first, pending.end());
  }
}

bool HasIdentity(const Object& node) {
  const auto* var = node.As<ir::Var>();
  return var != nullptr ? !var->is_prim() : node.Is<ir::IterVar>();
}

/// None for what is no expression.
Node TypeOf(const Object& node) {
  const auto* expr = node.As<ir::Expr>();
  return expr != nullptr ? Node(expr->ty) : Node();
}

}  // namespace

void Visit(const Node& root, FunctionRef<bool(const Object&)> enter) {
  Traverse(root, enter, nullptr);
}

void PostOrderVisit(const Node& root, FunctionRef<void(const Object&)> visit) {
  std::unordered_set<const Object*> seen;
  const auto is_new = [&](const Object& node) {
    return node.unique() || seen.insert(&node).second;
  };
  Traverse(root, is_new, &visit);
}

/// One call of `Visit` or `VisitChildren`, with the recursion on the heap.
class Mutator::Pass {
 public:
  Pass(Mutator& mutator, Provenance provenance)
      : mutator_(mutator), provenance_(std::move(provenance)) {}

  Node Run(Node root, bool with_hooks) {
    Enter(std::move(root), with_hooks);
    while (!frames_.empty()) {
      if (has_result_) PutBack(frames_.back());
      if (Node child = NextChild(frames_.back())) {
        EnterChild(std::move(child));
      } else {
        Leave();
      }
    }
    return {std::move(result_).Take(), std::move(provenance_)};
  }

 private:
  struct Change {
    const ir::FieldInfo* field;
    size_t index;
    Node child;
  };
  struct Frame {
    Node node;
    bool with_hooks;
    /// Nothing else holds the node, so each child is taken out of it while that is rewritten.
    bool is_owned;
    size_t field = 0;
    size_t index = 0;
    /// The child that is being rewritten, as it was.
    const Object* child = nullptr;
    ir::Kind child_kind = {};
    ir::DataType child_dtype = {};
    Node child_type = {};
    /// The same child, if its result is to be remembered.
    Node shared_child = {};
    bool is_changed = false;
    std::vector<Change> changes = {};
  };

  void Finish(Node node) {
    result_ = std::move(node);
    is_result_revised_ = false;
    has_result_ = true;
  }

  /// Calls a hook, and notes where the node that it leaves comes from.
  template <class Hook>
  void Offer(Node& node, const Hook& hook) {
    node = Node(std::move(node).Take(), provenance_);
    hook();
    provenance_.Merge(node.provenance());
  }

  bool Before(Node& node) {
    bool descends = false;
    Offer(node, [&] { descends = mutator_.Before(node); });
    return descends;
  }

  /// Runs the hooks that are left for a node whose children are done.
  void Complete(Node node, bool with_hooks) {
    const Node var = with_hooks && node.As<ir::Var>() != nullptr ? node : Node();
    if (with_hooks && (!var || Before(node))) Offer(node, [&] { mutator_.After(node); });
    if (var && node.As<ir::Var>() != nullptr && node.get()->unique()) Unify(var, node);
    Finish(std::move(node));
  }

  /// A hook that renames a variable makes a new one for each occurrence, and means only one.
  void Unify(const Node& original, Node& fresh) {
    auto& [held, earlier] = mutator_.renewed_[original.get()];
    if (earlier && earlier.get()->kind() == fresh.get()->kind() &&
        earlier.To<ir::Var>().name == fresh.To<ir::Var>().name &&
        StructuralEqual(earlier.To<ir::Var>().ty, fresh.To<ir::Var>().ty)) {
      fresh = earlier;
    } else {
      held = original;
      earlier = fresh;
    }
  }

  void EnterChild(Node child) {
    const auto found = frames_.back().shared_child ? done_.find(child.get()) : done_.end();
    if (found != done_.end()) return Finish(found->second.second);
    Enter(std::move(child), true);
  }

  void Reuse(const Node& settled, bool with_hooks) {
    provenance_.Merge(settled.provenance());
    Complete(settled, with_hooks);
  }

  void Enter(Node node, bool with_hooks) {
    if (with_hooks && node.As<ir::Var>() == nullptr && !Before(node))
      return Finish(std::move(node));
    const Object& head = node.To();
    const bool has_identity = HasIdentity(head);
    if (has_identity) {
      if (const auto found = mutator_.settled_.find(&head); found != mutator_.settled_.end())
        return Reuse(found->second.second, with_hooks);
    } else if (head.Is<ir::Var>() || head.Is<ir::Target>()) {
      return Complete(std::move(node), with_hooks);
    }
    const bool is_owned = head.unique() && !has_identity;
    frames_.push_back({std::move(node), with_hooks, is_owned});
  }

  /// None after the last.
  Node NextChild(Frame& frame) const {
    const Object& node = *frame.node.get();
    const std::span<const ir::FieldInfo> fields = ir::FieldsOf(node.kind());
    for (; frame.field < fields.size(); ++frame.field, frame.index = 0) {
      const ir::FieldInfo& field = fields[frame.field];
      for (; field.essential() && frame.index < field.ChildCount(node); ++frame.index) {
        frame.child = field.Child(node, frame.index);
        if (frame.child == nullptr || IsPlain(*frame.child)) continue;
        frame.child_kind = frame.child->kind();
        frame.child_dtype = DTypeOf(frame.child);
        if (frame.is_owned) frame.child_type = TypeOf(*frame.child);
        if (mutator_.shared_ == Shared::kOnce && !frame.child->unique())
          frame.shared_child = Ref<Object>(frame.child);
        Node child = Ref<Object>(frame.child);
        if (frame.is_owned) field.SetChild(ir::Unfinished(node), frame.index, nullptr);
        return child;
      }
    }
    return {};
  }

  void PutBack(Frame& frame) {
    has_result_ = false;
    const Object& node = *frame.node.get();
    const ir::FieldInfo& field = ir::FieldsOf(node.kind())[frame.field];
    const size_t index = frame.index++;
    if (frame.shared_child)
      done_.try_emplace(frame.child, std::exchange(frame.shared_child, {}), result_);
    // A child that was updated in place, or freed, can have the address of the old one.
    const bool is_same = result_.get() == frame.child && !is_result_revised_ &&
                         result_.get()->kind() == frame.child_kind &&
                         (!frame.is_owned || TypeOf(*result_.get()) == frame.child_type);
    Ref<Object> child = is_same ? std::move(result_).Take()
                                : Fitted(node.kind(), field, std::move(result_), frame.child_dtype);
    frame.is_changed = frame.is_changed || !is_same;
    if (frame.is_owned) {
      field.SetChild(ir::Unfinished(node), index, std::move(child));
    } else if (!is_same) {
      frame.changes.push_back({&field, index, std::move(child)});
    }
  }

  void Leave() {
    Frame frame = std::move(frames_.back());
    frames_.pop_back();
    const Node original = HasIdentity(*frame.node.get()) ? frame.node : Node();
    const auto apply = [&](Object& draft) {
      for (Change& change : frame.changes)
        change.field->SetChild(draft, change.index, std::move(change.child).Take());
    };
    Ref<Object> node = std::move(frame.node).Take();
    // A function's type depends on more than its children's, and a hook may have updated those in
    // place.
    if (frame.is_changed || (frame.is_owned && node->Is<ir::BaseFunc>())) {
      node = Revise(std::move(node), provenance_.version.value_or(dialect::kNewest), apply);
    } else if (frame.is_owned) {
      node = ir::Update(std::move(node), apply);
    }
    if (original) mutator_.Settle(original, node);
    Complete(std::move(node), frame.with_hooks);
    is_result_revised_ = frame.is_changed && frame.is_owned;
  }

  Mutator& mutator_;
  Provenance provenance_;
  std::vector<Frame> frames_;
  Node result_;
  bool has_result_ = false;
  /// `result_` was changed in place.
  bool is_result_revised_ = false;
  Outcomes done_;
};

Node Mutator::Run(Node root, bool with_hooks) {
  const auto leave = [](Mutator* self) {
    if (--self->depth_ > 0) return;
    self->settled_.clear();
    self->renewed_.clear();
  };
  ++depth_;
  const std::unique_ptr<Mutator, decltype(leave)> at_return(this, leave);
  Pass pass(*this, root.provenance());
  return pass.Run(std::move(root), with_hooks);
}

Node Mutate(Node root, FunctionRef<Node(Node)> replace, Shared shared) {
  struct PostOrder final : Mutator {
    PostOrder(FunctionRef<Node(Node)> replace, Shared shared) : Mutator(shared), replace(replace) {}
    void After(Node& node) override { node = replace(std::move(node)); }
    FunctionRef<Node(Node)> replace;
  };
  return PostOrder(replace, shared).Visit(std::move(root));
}

Node Substitute(Node root, const Entries& replacements) {
  struct Substitution final : Mutator {
    Substitution() : Mutator(Shared::kOnce) {}
    void After(Node& node) override {
      if (node.As<ir::Var>() == nullptr) return;
      if (const auto found = values.find(node.get()); found != values.end()) node = found->second;
    }
    std::unordered_map<const Object*, Node> values;
  } substitution;
  for (const auto& [key, value] : replacements) {
    const Ref<ir::Expr> var = key.As<ir::IterVar>() != nullptr ? ToExpr(key) : &key.To<ir::Var>();
    const bool is_number = IsPlain(value.To()) && var->is_prim();
    Node replacement = is_number ? Const(value, var->dtype()) : value.Part(ToExpr(value));
    if (const ir::DataType dtype = replacement.To<ir::Expr>().dtype();
        !dtype.Agrees(var->dtype())) {
      Fail(codes::kTypeMismatch, "`{}` is of type `{}`, and cannot be replaced by `{}`",
           var->To<ir::Var>().name, var->dtype().Name(), dtype.Name());
    }
    if (var->is_prim()) substitution.values[var.get()] = replacement;
    if (!var->is_prim()) substitution.Settle(var, replacement);
  }
  return substitution.Visit(std::move(root));
}

}  // namespace tvmscript

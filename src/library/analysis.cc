#include "tvmscript/library/analysis.h"

#include <unordered_map>

#include "library/depth.h"
#include "library/entries.h"
#include "tvmscript/arith/extent.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/library/traverse.h"

namespace tvmscript {
namespace {

using ir::Expr;
using ir::Object;
using ir::Ref;

const Object* Higher(const Node& left, const Node& right) {
  return left.To().height() > right.To().height() ? left.get() : right.get();
}

Ref<Expr> ToScalar(const Node& value) {
  if (IsOperand(value)) return ToExpr(value);
  Fail(codes::kTypeMismatch, "expected a scalar expression, not {}", Describe(value.get()));
}

void BindRange(arith::Analyzer& analyzer, const Node& key, const Node& value) {
  const Node var = ToScalar(key);
  const auto bind = [&](const ir::Range& range) {
    const auto* extent = range.extent.As<ir::IntImm>();
    if (extent != nullptr &&
        (extent->value == 0 || (extent->value < 0 && extent->dtype().is_int())))
      Fail(codes::kInvalidCall, "the range of `{}` is empty", var.To<ir::Var>().name);
    analyzer.Bind(var.To<ir::Var>(), range);
  };
  if (const auto* range = value.As<ir::Range>()) return bind(*range);
  if (value.As<ir::Array>() == nullptr || value.size() != 2) {
    Fail(codes::kTypeMismatch, "the range of `{}` must be a `Range` or a pair, not {}",
         var.To<ir::Var>().name, Describe(value.get()));
  }
  const auto end = [&](size_t i) {
    return IsPlain(value.At(i).To()) ? Const(value.At(i), var.To<Expr>().dtype()) : value.At(i);
  };
  const Ref<Expr> begin = ToScalar(end(0));
  bind(*ir::Make<ir::Range>(begin, arith::Extent(begin, ToScalar(end(1)))));
}

/// The analyzer takes it that nothing overflows, which is fair only for the types of indices.
bool MayWrap(arith::Analyzer& analyzer, const Expr& expr) {
  const auto* cast = expr.As<ir::Cast>();
  if (cast == nullptr && !expr.Is<ir::Binary>()) return false;
  const ir::DataType dtype = expr.dtype();
  if (!dtype.is_integer() || dtype.element() == ir::kInt32 || dtype.element() == ir::kInt64)
    return false;
  const arith::Bounds room = analyzer.BoundsOf(*ir::Make<ir::Var>(expr.ty));
  const arith::Bounds value = analyzer.BoundsOf(cast != nullptr ? *cast->value : expr);
  return value.min < room.min || value.max > room.max || value.max == arith::Bounds::kInfinity;
}

/// `expr` with a new variable for each part that may wrap around.
Ref<Expr> WithoutWrapping(arith::Analyzer& analyzer, const Ref<Expr>& expr) {
  const auto hide = [&](Node part) -> Node {
    const auto* value = part.As<Expr>();
    if (value == nullptr || !MayWrap(analyzer, *value)) return part;
    return ir::Make<ir::Var>(value->ty);
  };
  return ToExpr(Mutate(expr, hide, Shared::kOnce));
}

/// Binds the variables that statements define. One that has several definitions is left free.
void BindDefinitions(arith::Analyzer& analyzer, const Node& root) {
  std::vector<std::pair<const ir::Var*, Ref<Object>>> definitions;
  std::unordered_map<const ir::Var*, const Object*> agreed;
  const auto define = [&](const Ref<ir::Var>& var, const Ref<Object>& values) {
    if (!var->is_prim() || !var->dtype().is_integer()) return;
    const auto [entry, is_new] = agreed.try_emplace(var.get(), values.get());
    if (is_new) definitions.emplace_back(var.get(), values);
    if (entry->second != nullptr && !ir::StructuralEqual(*entry->second, *values))
      entry->second = nullptr;
  };
  Visit(root, [&](const Object& node) {
    if (const auto* loop = node.As<ir::For>())
      define(loop->loop_var, ir::Make<ir::Range>(loop->min, loop->extent));
    if (const auto* binding = node.As<ir::Bind>()) define(binding->var, binding->value);
    if (const auto* block = node.As<ir::SBlock>()) {
      for (const Ref<ir::IterVar>& axis : block->iter_vars) define(axis->var, axis->dom);
    }
    const auto* launch = node.As<ir::AttrStmt>();
    if (launch != nullptr && launch->node.As<ir::IterVar>() != nullptr &&
        (launch->attr_key == "thread_extent" || launch->attr_key == "virtual_thread")) {
      const Ref<Expr>& extent = launch->value;
      define(launch->node->To<ir::IterVar>().var,
             ir::Make<ir::Range>(ir::IntImm::Get(extent->dtype(), 0), extent));
    }
    return !node.Is<Expr>() || node.Is<ir::BaseFunc>();
  });
  for (const auto& [var, values] : definitions) {
    if (agreed[var] == nullptr) continue;
    if (const auto* range = values.As<ir::Range>()) analyzer.Bind(*var, *range);
    // Only the bounds of a bound value: it may read memory that changes later.
    if (const auto* value = values.As<Expr>(); value != nullptr && value->is_prim()) {
      const auto [least, most] = analyzer.BoundsOf(*WithoutWrapping(analyzer, value));
      if (least <= -INT32_MAX / 2 || most >= INT32_MAX / 2 || var->dtype().bits < 32) continue;
      analyzer.Bind(*var, *ir::Make<ir::Range>(ir::IntImm::Get(var->dtype(), least),
                                               ir::IntImm::Get(var->dtype(), most - least + 1)));
    }
  }
}

/// The simplifier may recurse deeper than an expression is high.
template <class Question>
auto Ask(const Node& within, const Question& question) {
  return OnLargeStack([&] {
    arith::Analyzer analyzer;
    if (within && IsMap(*within.get())) {
      for (const auto& [var, range] : within.items()) BindRange(analyzer, var, range);
    } else if (within) {
      if (within.As<ir::Stmt>() == nullptr && within.As<ir::BaseFunc>() == nullptr &&
          within.As<ir::IRModule>() == nullptr) {
        Fail(codes::kTypeMismatch, "ranges come from a map, statement, function or module, not {}",
             Describe(within.get()));
      }
      BindDefinitions(analyzer, within);
    }
    return question(analyzer);
  });
}

class Simplification final : public Mutator {
 public:
  explicit Simplification(arith::Analyzer& analyzer)
      : Mutator(Shared::kOnce), analyzer_(analyzer) {}

 private:
  bool Before(Node& node) override {
    const auto* expr = node.As<Expr>();
    if (expr == nullptr || !IsOperand(node)) return true;
    // A variable may stand where it is defined, and a Relax call is none of the simplifier's.
    if (expr->Is<ir::Var>() || expr->Is<ir::SeqExpr>() || expr->Is<ir::If>()) return true;
    if (expr->Is<ir::TensorLoad>() || expr->Is<ir::Call>() || expr->Is<ir::TupleGetItem>())
      return true;
    // The buffers in it may have been replaced.
    node = VisitBuffers(std::move(node));
    node = analyzer_.Simplify(node.To<Expr>());
    return false;
  }

  Node VisitBuffers(Node expr) {
    const auto visit = [&](Node part) {
      const auto* var = part.As<ir::Var>();
      return var != nullptr && !var->is_prim() ? Visit(std::move(part)) : std::move(part);
    };
    return Mutate(std::move(expr), visit, Shared::kOnce);
  }

  arith::Analyzer& analyzer_;
};

}  // namespace

bool StructuralEqual(const Node& left, const Node& right, ir::FreeVars free) {
  if (!left || !right) return left == right;
  return OnStackFor(Higher(left, right),
                    [&] { return ir::StructuralEqual(*left.get(), *right.get(), free); });
}

std::optional<ir::Mismatch> FirstMismatch(const Node& left, const Node& right, ir::FreeVars free) {
  if (left == right) return std::nullopt;
  if (!left || !right) {
    return ir::Mismatch{"", Describe(left.get()) + " vs " + Describe(right.get()), left.get(),
                        right.get()};
  }
  return OnStackFor(Higher(left, right),
                    [&] { return ir::FirstMismatch(*left.get(), *right.get(), free); });
}

uint64_t StructuralHash(const Node& node) {
  if (!node) return 0;
  return OnStackFor(node.get(), [&] { return ir::StructuralHash(*node.get()); });
}

Node Simplify(Node node, const Node& within) {
  return Ask(within, [&](arith::Analyzer& analyzer) {
    if (!IsOperand(node)) return Simplification(analyzer).Visit(std::move(node));
    Provenance provenance = node.provenance();
    provenance.Merge(within.provenance());
    return Node(analyzer.Simplify(*ToExpr(node)), std::move(provenance));
  });
}

arith::Bounds BoundsOf(const Node& index, const Node& within) {
  const Ref<Expr> expr = ToScalar(index);
  if (!expr->dtype().is_integer() && !expr->dtype().is_bool())
    Fail(codes::kTypeMismatch, "an index is an integer, not of type `{}`", expr->dtype().Name());
  arith::Bounds bounds = Ask(within, [&](arith::Analyzer& analyzer) {
    return analyzer.BoundsOf(*analyzer.Simplify(*WithoutWrapping(analyzer, expr)));
  });
  // What only the width of an `int32` limits has no bound worth the name.
  if (expr->dtype().element() == ir::kInt32 && bounds.min != bounds.max) {
    if (bounds.min <= -INT32_MAX) bounds.min = -arith::Bounds::kInfinity;
    if (bounds.max >= INT32_MAX) bounds.max = arith::Bounds::kInfinity;
  }
  return bounds;
}

bool CanProve(const Node& condition, const Node& within) {
  return Ask(within, [&](arith::Analyzer& analyzer) {
    return analyzer.CanProve(*WithoutWrapping(analyzer, ToScalar(condition)));
  });
}

}  // namespace tvmscript

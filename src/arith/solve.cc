// Turns a condition into ranges for its variables, by Fourier-Motzkin elimination.

#include <algorithm>
#include <optional>

#include "arith/facts.h"
#include "tvmscript/arith/interval.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::arith {
namespace {

/// Elimination squares the number of inequalities with each variable.
constexpr size_t kMostInequalities = 32;
/// Ends on a rewriting pass, which takes common factors out.
constexpr int kPasses = 3;

using Ranges = std::vector<std::pair<const ir::Var*, Ref<ir::Range>>>;

Ref<Expr> Number(const Expr& like, int64_t value) { return CheckedConstant(like.dtype(), value); }
Ref<Expr> Offset(const Ref<Expr>& expr, int64_t value) {
  return Apply(value < 0 ? Kind::kSub : Kind::kAdd, expr, Number(*expr, std::abs(value)));
}
Ref<Expr> Last(const ir::Range& range) { return Offset(Add(range.min, range.extent), -1); }
Ref<Expr> AgainstZero(Kind op, const Ref<Expr>& expr) { return Apply(op, expr, Number(*expr, 0)); }

Ref<ir::Range>* Find(Ranges& ranges, const ir::Var& var) {
  const auto found = std::ranges::find(ranges, &var, &Ranges::value_type::first);
  return found != ranges.end() ? &found->second : nullptr;
}

void BindAll(Analyzer& analyzer, const Ranges& ranges) {
  for (const auto& [var, range] : ranges) analyzer.Bind(*var, *range);
}

/// `slope * var + rest`
struct Linear {
  int64_t slope = 0;
  Ref<Expr> rest;

  [[nodiscard]] Linear Negated() const { return {-slope, Negate(rest)}; }
};

std::optional<Linear> AsLinear(const Expr& expr, const ir::Var& var) {
  if (&expr == &var) return Linear{1, Number(var, 0)};
  const Kind op = expr.kind();
  if (op != Kind::kAdd && op != Kind::kSub && op != Kind::kMul) {
    if (ir::UsesVar(expr, [&](const ir::Var& used) { return &used == &var; })) return std::nullopt;
    return Linear{0, &expr};
  }
  const auto a = AsLinear(*expr.To<ir::Binary>().a, var);
  const auto b = AsLinear(*expr.To<ir::Binary>().b, var);
  if (!a || !b) return std::nullopt;
  Linear result{0, Apply(op, a->rest, b->rest)};
  if (op != Kind::kMul) {
    result.slope = CheckedAdd(a->slope, op == Kind::kAdd ? b->slope : -b->slope);
  } else if (a->slope != 0 || b->slope != 0) {
    const auto& [varying, fixed] = a->slope != 0 ? std::tie(*a, *b) : std::tie(*b, *a);
    if (fixed.slope != 0 || !fixed.rest->Is<ir::IntImm>()) return std::nullopt;
    result.slope = CheckedMul(varying.slope, fixed.rest->To<ir::IntImm>().value);
  }
  return result;
}

/// The comparisons of plain integer arithmetic that a condition requires, and their variables.
struct System {
  List<Expr> comparisons;
  std::vector<const ir::Var*> variables;

  void Gather(const Expr& condition) {
    ForEachOperand(Kind::kAnd, condition, [&](const Expr& part) {
      const auto* call = part.As<ir::Call>();
      if (call != nullptr && call->Calls(ir::Op::Family::kTir, "likely") && !call->args.empty()) {
        Gather(*call->args.front());
      } else if (ir::Binary::kComparisons.Contains(part.kind())) {
        const size_t known = variables.size();
        const auto& comparison = part.To<ir::Binary>();
        if (Admit(*comparison.a) && Admit(*comparison.b)) {
          comparisons.emplace_back(&part);
        } else {
          variables.resize(known);
        }
      }
    });
  }

  bool Admit(const Expr& expr) {
    if (!expr.dtype().is_int() || !expr.dtype().is_scalar()) return false;
    if (const auto* var = expr.As<ir::Var>()) {
      if (std::ranges::find(variables, var) == variables.end()) variables.push_back(var);
      return true;
    }
    const Kind op = expr.kind();
    if (!expr.Is<ir::Binary>()) return expr.Is<ir::IntImm>();
    return (op <= Kind::kMul || op == Kind::kFloorDiv || op == Kind::kFloorMod) &&
           Admit(*expr.To<ir::Binary>().a) && Admit(*expr.To<ir::Binary>().b);
  }
};

/// What `scale * var` is equal to, at least and at most, in terms of later variables.
struct Limits {
  const ir::Var* var = nullptr;
  int64_t scale = 1;
  List<Expr> equal{};
  List<Expr> lower{};
  List<Expr> upper{};
};

/// Removes one variable after another from a set of inequalities `e <= 0` and equations `e == 0`.
class Eliminator {
 public:
  Eliminator(const List<Expr>& comparisons, const Ranges& ranges) {
    BindAll(analyzer_, ranges);
    for (const auto& comparison : comparisons) Require(*comparison);
  }

  Limits Eliminate(const ir::Var& var, const ir::Range* range) {
    std::vector<Linear> rising;
    std::vector<Linear> falling;
    if (range != nullptr) {
      falling.push_back({-1, Simple(*range->min)});
      rising.push_back({1, Negate(Simple(*Last(*range)))});
    }
    for (Ref<Expr>& fact : std::exchange(pending_, {})) {
      const bool is_equation = fact->kind() == Kind::kEQ;
      const auto linear = is_equation || fact->kind() == Kind::kLE
                              ? AsLinear(*fact->To<ir::Binary>().a, var)
                              : std::nullopt;
      if (!linear) {
        unsolved_.push_back(std::move(fact));
      } else if (linear->slope == 0) {
        Keep(std::move(fact));
      } else {
        (linear->slope > 0 ? rising : falling).push_back(*linear);
        if (is_equation) (linear->slope > 0 ? falling : rising).push_back(linear->Negated());
      }
    }
    for (const Linear& up : rising) {
      for (const Linear& down : falling) {
        const int64_t common = CheckedGcd(up.slope, down.slope);
        Require(*AgainstZero(Kind::kLE, Sub(Mul(Number(var, up.slope / common), down.rest),
                                            Mul(Number(var, down.slope / common), up.rest))));
      }
    }
    return Tighten(var, rising, falling);
  }

  /// What no variable's limits express.
  List<Expr> TakeLeftovers() {
    for (const auto& fact : pending_) unsolved_.push_back(Simple(*fact));
    return std::move(unsolved_);
  }

 private:
  Ref<Expr> Simple(const Expr& expr) { return analyzer_.Simplify(expr, kPasses); }

  bool ProvesAtMost(const Ref<Expr>& a, const Ref<Expr>& b) {
    return analyzer_.CanProve(*AgainstZero(Kind::kLE, Sub(a, b)));
  }

  void Require(const Expr& comparison) {
    Ref<Expr> fact = Simple(comparison);
    if (const Kind op = fact->kind(); ir::Binary::kComparisons.Contains(op)) {
      Ref<Expr> difference = Sub(fact->To<ir::Binary>().a, fact->To<ir::Binary>().b);
      difference = Simplify(*Offset(difference, op == Kind::kLT ? 1 : 0));
      fact = Exact(op == Kind::kLT ? Kind::kLE : op, difference, Number(*difference, 0));
    }
    Keep(std::move(fact));
  }

  /// Adds `fact` unless it says nothing new, and drops the inequalities that it makes redundant.
  void Keep(Ref<Expr> fact) {
    const auto implies = [&](const Ref<Expr>& strong, const Ref<Expr>& weak) {
      if (ir::StructuralEqual(*strong, *weak)) return true;
      return strong->kind() == Kind::kLE && weak->kind() == Kind::kLE &&
             ProvesAtMost(weak->To<ir::Binary>().a, strong->To<ir::Binary>().a);
    };
    if (!analyzer_.CanProve(*fact)) KeepStrongest(pending_, std::move(fact), implies);
    if (pending_.size() > kMostInequalities) throw GiveUp();
  }

  static void KeepStrongest(List<Expr>& kept, Ref<Expr> added, const auto& implies) {
    if (std::ranges::any_of(kept, [&](const auto& old) { return implies(old, added); })) return;
    std::erase_if(kept, [&](const auto& old) { return implies(added, old); });
    kept.push_back(std::move(added));
  }

  Limits Tighten(const ir::Var& var, const std::vector<Linear>& rising,
                 const std::vector<Linear>& falling) {
    Limits limits{&var};
    for (const auto* side : {&rising, &falling}) {
      for (const Linear& linear : *side) {
        const int64_t missing = std::abs(linear.slope) / CheckedGcd(limits.scale, linear.slope);
        limits.scale = CheckedMul(limits.scale, missing);
      }
    }
    const auto limit = [&](const Linear& linear) {
      return Simple(*Mul(Number(var, -limits.scale / linear.slope), linear.rest));
    };
    const auto below = [&](const auto& a, const auto& b) { return ProvesAtMost(a, b); };
    const auto above = [&](const auto& a, const auto& b) { return ProvesAtMost(b, a); };
    for (const Linear& linear : rising) KeepStrongest(limits.upper, limit(linear), below);
    for (const Linear& linear : falling) KeepStrongest(limits.lower, limit(linear), above);

    for (Ref<Expr>& upper : std::exchange(limits.upper, {})) {
      const auto meets = [&](const Ref<Expr>& lower) {
        return ir::StructuralEqual(*lower, *upper);
      };
      const bool pinned = std::erase_if(limits.lower, meets) != 0;
      (pinned ? limits.equal : limits.upper).push_back(std::move(upper));
    }
    std::ranges::stable_sort(limits.equal, {}, [](const Ref<Expr>& e) { return e->height(); });
    return limits;
  }

  Analyzer analyzer_;
  List<Expr> pending_;
  List<Expr> unsolved_;
};

/// Picks one range from a variable's limits, given the ranges of the later variables.
class RangeChooser {
 public:
  explicit RangeChooser(const Ranges& ranges) {
    BindAll(analyzer_, ranges);
    for (const auto& [var, range] : ranges) {
      domains_.emplace_back(var, Interval::From(range->min, range->extent));
    }
  }

  /// Null if the variable is open on one side. Gives up if it has no values.
  Ref<ir::Range> Choose(const Limits& limits, const ir::Range* own) {
    if (limits.scale == 1 && !limits.equal.empty()) {
      const Ref<Expr>& value = limits.equal.front();
      return ir::Make<ir::Range>(value, Sub(Simple(*Offset(value, 1)), value));
    }
    const Ref<Expr> scale = Number(*limits.var, limits.scale);
    const auto candidates = [&](const List<Expr>& found, const Ref<Expr>& own_end) {
      List<Expr> all = limits.equal;
      if (own_end) all.push_back(Simplify(*Mul(own_end, scale)));
      all.insert(all.end(), found.begin(), found.end());
      return all;
    };
    Ref<ir::Range> range = Narrowest(candidates(limits.lower, own ? own->min : nullptr),
                                     candidates(limits.upper, own ? Last(*own) : nullptr), scale);
    if (range && analyzer_.CanProveAtLeast(*Negate(range->extent), 0)) throw GiveUp();
    return range;
  }

 private:
  Ref<Expr> Simple(const Expr& expr) { return analyzer_.Simplify(expr, kPasses); }

  Ref<ir::Range> Narrowest(const List<Expr>& lowers, const List<Expr>& uppers,
                           const Ref<Expr>& scale) {
    if (lowers.size() == 1 && uppers.size() == 1 && ir::IsConstant(*scale, 1)) {
      const Ref<Expr> min = analyzer_.Simplify(*lowers.front());
      return ir::Make<ir::Range>(min, Sub(analyzer_.Simplify(*Offset(uppers.front(), 1)), min));
    }
    Ref<Expr> best_min;
    Ref<Expr> best_width;
    for (const auto& lower : lowers) {
      const Ref<Expr> min = Simple(*CeilDiv(lower, scale));
      for (const auto& upper : uppers) {
        Ref<Expr> width = Widest(*FloorDiv(Sub(upper, lower), scale));
        Ref<Expr> rounded = Widest(*Sub(FloorDiv(upper, scale), min));
        if (IsNarrower(rounded, width)) width = std::move(rounded);
        if (!IsNarrower(width, best_width)) continue;
        best_min = min;
        best_width = std::move(width);
      }
    }
    if (!best_min) return nullptr;
    return ir::Make<ir::Range>(best_min, analyzer_.Simplify(*Offset(best_width, 1)));
  }

  /// Null if there is no bound.
  Ref<Expr> Widest(const Expr& width) {
    const Ref<Expr> max = Relax(*Simple(width), domains_).max;
    return max ? Simple(*max) : nullptr;
  }

  bool IsNarrower(const Ref<Expr>& a, const Ref<Expr>& b) {
    return a && (!b || analyzer_.CanProve(*AgainstZero(Kind::kLT, Sub(a, b))));
  }

  Analyzer analyzer_;
  Domains domains_;
};

/// Whether `ranges` alone imply all the limits and leftovers.
bool Capture(const Ranges& ranges, const std::vector<Limits>& all, const List<Expr>& leftovers) {
  Analyzer analyzer;
  BindAll(analyzer, ranges);
  const auto holds = [&](const Ref<Expr>& fact) { return analyzer.CanProve(*fact); };
  return std::ranges::all_of(leftovers, holds) &&
         std::ranges::all_of(all, [&](const Limits& limits) {
           const Ref<Expr> scaled = Mul(Number(*limits.var, limits.scale), limits.var);
           const auto meets = [&](Kind op, const List<Expr>& values) {
             return std::ranges::all_of(
                 values, [&](const Ref<Expr>& value) { return holds(Apply(op, scaled, value)); });
           };
           return meets(Kind::kEQ, limits.equal) && meets(Kind::kGE, limits.lower) &&
                  meets(Kind::kLE, limits.upper);
         });
}

Domains SolveSystem(const System& system, Ranges ranges) {
  const auto range_of = [&](const ir::Var& var) {
    const Ref<ir::Range>* slot = Find(ranges, var);
    return slot != nullptr ? slot->get() : nullptr;
  };
  Eliminator eliminator(system.comparisons, ranges);
  std::vector<Limits> all;
  all.reserve(system.variables.size());
  for (const ir::Var* var : system.variables) {
    all.push_back(eliminator.Eliminate(*var, range_of(*var)));
  }

  // The last variable depends on no other.
  std::ranges::reverse(all);
  Domains solved;
  for (const Limits& limits : all) {
    Ref<ir::Range> range = RangeChooser(ranges).Choose(limits, range_of(*limits.var));
    if (!range) continue;
    solved.emplace_back(limits.var, Interval::From(range->min, range->extent));
    if (Ref<ir::Range>* slot = Find(ranges, *limits.var)) {
      *slot = std::move(range);
    } else {
      ranges.emplace_back(limits.var, std::move(range));
    }
  }
  return Capture(ranges, all, eliminator.TakeLeftovers()) ? solved : Domains{};
}

}  // namespace

Domains Solve(const Expr& condition, const Domains& known) try {
  System system;
  system.Gather(*Simplify(condition));
  if (system.variables.empty() || system.variables.size() > kMostInequalities) return {};
  Ranges ranges;
  for (const ir::Var* var : system.variables) {
    const Interval* domain = DomainOf(*var, known);
    if (domain == nullptr || !domain->is_bounded()) continue;
    const Ref<Expr> extent = Simplify(*Offset(Sub(domain->max, domain->min), 1));
    ranges.emplace_back(var, ir::Make<ir::Range>(domain->min, extent));
  }
  return SolveSystem(system, std::move(ranges));
} catch (const GiveUp&) {
  return {};
}

}  // namespace tvmscript::arith

#include "fit.h"

#include <fmt/core.h>

#include <algorithm>

#include "operands.h"

namespace tvmscript::dialect::ptx {
namespace {

using ir::Expr;
using ir::List;
using ir::Ref;
using Role = Operand::Role;
using Stage = Misfit::Stage;

std::string DescribeExclusion(const Candidate& candidate, const Condition& exclusion) {
  std::string present;
  std::vector<std::string_view> cures;
  for (const Condition::Test& test : exclusion.tests) {
    const Slot& slot = candidate.grammar->slots[test.slot];
    if (const uint8_t position = candidate.chosen[test.slot]; position != 0) {
      present += fmt::format("{}`.{}`", present.empty() ? "" : " with ", slot.TokenAt(position));
      continue;
    }
    for (size_t i = 0; i < slot.tokens.size(); ++i) {
      if (!test.Passes(i + 1)) cures.push_back(slot.tokens[i]);
    }
  }
  if (cures.empty()) return "cannot have " + present;
  return "needs " + Alternatives(cures, ".") + (present.empty() ? "" : " to have " + present);
}

std::optional<Misfit> FitModifiers(const Candidate& candidate) {
  const std::vector<Slot>& slots = candidate.grammar->slots;
  std::optional<Misfit> missing;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (candidate.chosen[i] != 0 || slots[i].is_optional) continue;
    if (!missing) missing = {Stage::kMissingModifier, 0, "", {}, slots[i].tokens};
    --missing->progress;
  }
  if (missing) return missing;
  for (const Condition& exclusion : candidate.grammar->exclusions) {
    if (exclusion.Holds(candidate.chosen))
      return Misfit{Stage::kExclusion, 0, DescribeExclusion(candidate, exclusion)};
  }
  return std::nullopt;
}

size_t CountOf(const Operand& operand, const Candidate& candidate) {
  return static_cast<size_t>(ParseInteger(operand.count.For(candidate)).value_or(0));
}

std::optional<Misfit> FitCount(const Candidate& candidate, size_t given) {
  size_t total = 0;
  for (const Operand& operand : candidate.grammar->operands) total += CountOf(operand, candidate);
  if (total == given) return std::nullopt;
  std::string names;
  for (const Operand& operand : candidate.grammar->operands) {
    const size_t count = CountOf(operand, candidate);
    if (count == 0) continue;
    names += names.empty() ? " (" : ", ";
    names += count == 1 ? fmt::format("`{}`", operand.name)
                        : fmt::format("{} of `{}`", count, operand.name);
  }
  return Misfit{Stage::kCount, -std::abs(static_cast<ptrdiff_t>(total - given)),
                fmt::format("takes {} operand{}{}, not {}", total, total == 1 ? "" : "s",
                            names.empty() ? "" : names + ")", given)};
}

std::optional<Misfit> FitGuard(const Candidate& candidate, const PtxArguments& arguments) {
  if (arguments.keeps_destination) {
    if (std::ranges::count(candidate.grammar->operands, Role::kOut, &Operand::role) == 0)
      return Misfit{Stage::kOperand, 0, "has no destination to preserve"};
    if (!arguments.guard) return Misfit{Stage::kOperand, 0, "needs `pred` with `preserve_dst`"};
  }
  if (!arguments.guard || IsGuard(*arguments.guard)) return std::nullopt;
  const PtxOperand& guard = *arguments.guard;
  return Misfit{Stage::kOperand, 0,
                "takes a `bool`, `uint32` or `int32` expression for `pred`, not " + Describe(guard),
                guard.span};
}

/// The last string of a call: `pred` for a guard, `keep`, `p2` for an operand that is a predicate,
/// and `s0` for one that is left out.
class Marks {
 public:
  explicit Marks(const PtxArguments& arguments) {
    if (arguments.guard) predicates_ += ",pred";
    if (arguments.keeps_destination) predicates_ += ",keep";
  }
  void Predicate(size_t index) { predicates_ += fmt::format(",p{}", index); }
  void Sink(size_t index) { sinks_ += fmt::format(",s{}", index); }
  [[nodiscard]] std::string Text() const { return (predicates_ + sinks_).erase(0, 1); }

 private:
  std::string predicates_;
  std::string sinks_;
};

std::optional<Misfit> FitOperands(const Candidate& candidate, std::span<const PtxOperand> operands,
                                  List<Expr>& args, Marks& marks) {
  size_t index = 0;
  for (const Operand& operand : candidate.grammar->operands) {
    const std::span<const PtxOperand> group = operands.subspan(index, CountOf(operand, candidate));
    const std::string_view type = operand.type.For(candidate);
    if (!group.empty() && operand.role == Role::kIn && type == "pred") marks.Predicate(index);
    for (const PtxOperand& given : group) {
      Wanted wanted;
      if (Ref<Expr> value = given.value) {
        wanted = FitOperand(operand, type, group, given, value);
        args.push_back(std::move(value));
      } else if (operand.sinkable.For(candidate) == "0" ||
                 std::ranges::none_of(group, [](const auto& other) { return !!other.value; })) {
        wanted = "a register";
      } else {
        marks.Sink(index);
      }
      if (!wanted.empty()) {
        return Misfit{
            Stage::kOperand, static_cast<ptrdiff_t>(index),
            fmt::format("takes {} for `{}`, not {}", wanted, operand.name, Describe(given)),
            given.span};
      }
      ++index;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Misfit> Fit(const Candidate& candidate, const PtxArguments& arguments,
                          List<Expr>& args) {
  Marks marks(arguments);
  std::optional<Misfit> misfit = FitModifiers(candidate);
  if (!misfit) misfit = FitCount(candidate, arguments.operands.size());
  if (!misfit) misfit = FitGuard(candidate, arguments);
  if (!misfit) misfit = FitOperands(candidate, arguments.operands, args, marks);
  if (misfit) return misfit;
  if (arguments.guard) args.push_back(arguments.guard->value);
  const std::vector<Slot>& slots = candidate.grammar->slots;
  for (size_t i = 0; i < slots.size(); ++i)
    args.emplace_back(ir::StringImm::Of(slots[i].TokenAt(candidate.chosen[i])));
  args.emplace_back(ir::StringImm::Of(marks.Text()));
  return std::nullopt;
}

}  // namespace tvmscript::dialect::ptx

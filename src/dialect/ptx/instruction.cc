// From a mnemonic, its modifiers and its operands to the one form that they fit.

#include <algorithm>
#include <map>
#include <tuple>

#include "fit.h"
#include "operands.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace {

using ir::Expr;
using ir::List;
using ir::Ref;
using ptx::Candidate;
using ptx::Misfit;
using ptx::Slot;

/// A modifier goes to the first open slot that takes it.
bool Fill(Candidate& candidate, std::string_view modifier) {
  const std::vector<Slot>& slots = candidate.grammar->slots;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (candidate.chosen[i] != 0) continue;
    candidate.chosen[i] = slots[i].PositionOf(modifier);
    if (candidate.chosen[i] != 0) return true;
  }
  return false;
}

void Pool(std::vector<std::string_view>& pool, std::span<const std::string_view> tokens) {
  for (const std::string_view token : tokens) {
    if (std::ranges::count(pool, token) == 0) pool.push_back(token);
  }
}

std::vector<std::string_view> OpenTokens(std::span<const Candidate> candidates) {
  std::vector<std::string_view> open;
  for (const Candidate& candidate : candidates) {
    const std::vector<Slot>& slots = candidate.grammar->slots;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (candidate.chosen[i] == 0) Pool(open, slots[i].tokens);
    }
  }
  return open;
}

/// What to say after a modifier that no candidate takes.
std::string Advice(std::span<const Candidate> candidates, std::string_view modifier,
                   bool is_attribute) {
  for (const Candidate& candidate : candidates) {
    const std::vector<Slot>& slots = candidate.grammar->slots;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (candidate.chosen[i] != 0 && slots[i].PositionOf(modifier) != 0)
        return fmt::format(", since it has `.{}`", slots[i].TokenAt(candidate.chosen[i]));
    }
  }
  std::vector<std::string_view> open = OpenTokens(candidates);
  std::vector<std::string> attributes;
  if (is_attribute) {
    for (const std::string_view token : open) attributes.push_back(PtxAttribute(token));
    open.assign(attributes.begin(), attributes.end());
  }
  const std::string given = is_attribute ? PtxAttribute(modifier) : std::string(modifier);
  std::string cure = DidYouMean(given, open, ".");
  // A misspelt keyword lacks its underscore too.
  if (cure.empty() && is_attribute) cure = DidYouMean(given + '_', open, ".");
  return !cure.empty() || open.empty() ? cure : "; it takes " + ptx::Alternatives(open, ".");
}

/// Forms that come equally near pool the modifiers that they lack.
void KeepNearest(Misfit& nearest, Misfit other) {
  const auto order =
      std::tie(other.stage, other.progress) <=> std::tie(nearest.stage, nearest.progress);
  if (std::is_gt(order)) {
    nearest = std::move(other);
  } else if (std::is_eq(order)) {
    Pool(nearest.missing, other.missing);
  }
}

Ref<Expr> CallOf(const Candidate& candidate, List<Expr> args) {
  return ir::Make<ir::Call>(ir::PrimType::Get(ir::DataType::Void()), candidate.grammar->form,
                            std::move(args));
}

/// Restores what a printed call says in its last string, which `Marks` in fit.cc wrote.
void ApplyMarks(PtxArguments& arguments) {
  const std::vector<std::string_view> marks = Split(arguments.strings.back(), ',');
  std::vector<PtxOperand>& operands = arguments.operands;
  if (std::ranges::count(marks, "pred") > 0 && !arguments.guard && !operands.empty()) {
    arguments.guard = std::move(operands.back());
    operands.pop_back();
  }
  if (std::ranges::count(marks, "keep") > 0) arguments.keeps_destination = true;
  // A predicate's index counts the operands that are left out.
  for (const char letter : {'s', 'p'}) {
    for (const std::string_view mark : marks) {
      if (!mark.starts_with(letter) || mark == "pred") continue;
      const int64_t index = ParseInteger(mark.substr(1)).value_or(-1);
      if (index < 0 || index >= std::ssize(operands) + (letter == 's' ? 1 : 0)) {
        Fail(codes::kInvalidCall,
             "the last string of an instruction marks operands, and `{}` names none", mark);
      }
      if (letter == 's') {
        operands.emplace(operands.begin() + index);
      } else {
        operands[static_cast<size_t>(index)].is_predicate = true;
      }
    }
  }
}

/// Whether there is a string for each slot, in order.
bool FillInOrder(Candidate& candidate, std::span<const std::string_view> modifiers) {
  const std::vector<Slot>& slots = candidate.grammar->slots;
  if (slots.size() != modifiers.size() || candidate.chosen != ptx::Chosen{}) return false;
  for (size_t i = 0; i < slots.size(); ++i) {
    candidate.chosen[i] = slots[i].PositionOf(modifiers[i]);
    if (candidate.chosen[i] == 0 && !modifiers[i].empty()) return false;
  }
  return true;
}

/// The call that prints as these arguments, or null. A number in it is an `int32`, and nothing is
/// converted. If no form has such operands, then one that has as many will do.
Ref<Expr> CallAsPrinted(std::span<const Candidate> candidates, PtxArguments arguments) {
  for (PtxOperand& operand : arguments.operands) operand.is_literal = false;
  if (arguments.guard) arguments.guard->is_literal = false;
  const std::span<const std::string_view> strings = arguments.strings;
  std::optional<Candidate> best;
  ptrdiff_t furthest = -1;
  for (Candidate candidate : candidates) {
    if (!FillInOrder(candidate, strings.first(strings.size() - 1))) continue;
    List<Expr> converted;
    const std::optional<Misfit> misfit = ptx::Fit(candidate, arguments, converted);
    if (misfit && misfit->stage != Misfit::Stage::kOperand) continue;
    const ptrdiff_t progress = misfit ? misfit->progress : PTRDIFF_MAX;
    if (progress > furthest) std::tie(best, furthest) = std::pair(candidate, progress);
  }
  if (!best) return nullptr;
  List<Expr> args;
  if (arguments.guard) arguments.operands.push_back(*arguments.guard);
  for (PtxOperand& operand : arguments.operands) {
    if (operand.value) args.push_back(std::move(operand.value));
  }
  for (const std::string_view text : strings) args.emplace_back(ir::StringImm::Of(text));
  return CallOf(*best, std::move(args));
}

}  // namespace

bool IsPtxTextExact(const ir::Call& call, const PtxForm& form) {
  if (!HasPtxModifiers(call, form)) return false;
  const ptx::Grammar grammar(form);
  PtxArguments arguments;
  for (const Ref<Expr>& arg : call.args) {
    if (arguments.operands.size() + grammar.slots.size() + 1 < call.args.size()) {
      arguments.operands.push_back({arg, arg->Is<ir::IntImm>() && arg->dtype() == ir::kInt32});
    } else {
      arguments.strings.emplace_back(arg->To<ir::StringImm>().value);
    }
  }
  Candidate candidate{&grammar};
  List<Expr> rebuilt;
  try {
    ApplyMarks(arguments);
    if (!FillInOrder(candidate, std::span(arguments.strings).first(grammar.slots.size())) ||
        ptx::Fit(candidate, arguments, rebuilt))
      return false;
  } catch (const Error&) {
    return false;
  }
  return ir::StructuralEqual(call, *CallOf(candidate, std::move(rebuilt)));
}

PtxInstruction::PtxInstruction(std::string_view mnemonic) : spelling_(mnemonic) {
  const std::span<const PtxForm> forms = PtxForms();
  const auto first = std::ranges::lower_bound(forms, mnemonic, {}, &PtxForm::mnemonic);
  const auto last = std::ranges::upper_bound(forms, mnemonic, {}, &PtxForm::mnemonic);
  // Parsing the forms costs more than most files do.
  thread_local std::map<std::pair<const PtxForm*, ptrdiff_t>, decltype(grammars_)> parsed;
  auto& known_grammars = parsed[{std::to_address(first), last - first}];
  if (!known_grammars)
    known_grammars = std::make_shared<const std::vector<ptx::Grammar>>(first, last);
  grammars_ = known_grammars;
  for (const ptx::Grammar& grammar : *grammars_) candidates_.push_back({&grammar});
  if (!candidates_.empty()) return;
  Fail(codes::kUndefinedMember, "TVM {} has no `T.ptx.{}`{}", Name(forms[0].versions.first),
       spelling_, DidYouMean(mnemonic, PtxMembers(), "T.ptx."));
}

std::vector<std::string_view> PtxInstruction::OpenModifiers() const {
  return OpenTokens(candidates_);
}

PtxInstruction PtxInstruction::With(std::string_view modifier, bool is_attribute) const {
  PtxInstruction narrowed;
  for (Candidate candidate : candidates_) {
    if (Fill(candidate, modifier)) narrowed.candidates_.push_back(candidate);
  }
  if (narrowed.candidates_.empty()) {
    Fail(codes::kUndefinedMember, "`{}` cannot have the modifier `.{}`{}", spelling_, modifier,
         Advice(candidates_, modifier, is_attribute));
  }
  narrowed.grammars_ = grammars_;
  narrowed.spelling_ = spelling_ + '.' + std::string(modifier);
  return narrowed;
}

Ref<Expr> PtxInstruction::Call(PtxArguments arguments) const {
  if (arguments.strings.empty()) return CallOnlyFit(arguments);
  const auto is_plain = [](const PtxOperand& operand) {
    return operand.value && !operand.is_predicate;
  };
  const bool is_printed = arguments.is_dump && !arguments.guard && !arguments.keeps_destination &&
                          std::ranges::all_of(arguments.operands, is_plain);
  ApplyMarks(arguments);
  if (Ref<Expr> call = is_printed ? CallAsPrinted(candidates_, arguments) : nullptr) return call;
  PtxInstruction narrowed = *this;
  for (size_t i = 0; i + 1 < arguments.strings.size(); ++i) {
    if (!arguments.strings[i].empty()) narrowed = narrowed.With(arguments.strings[i]);
  }
  return narrowed.CallOnlyFit(arguments);
}

Ref<Expr> PtxInstruction::CallOnlyFit(const PtxArguments& arguments) const {
  Ref<Expr> call;
  Misfit nearest{.progress = PTRDIFF_MIN, .complaint = ""};
  for (const Candidate& candidate : candidates_) {
    List<Expr> args;
    std::optional<Misfit> misfit = ptx::Fit(candidate, arguments, args);
    if (!misfit) {
      if (call) Fail(codes::kInvalidCall, "these operands fit several forms of `{}`", spelling_);
      call = CallOf(candidate, std::move(args));
      // What is unknown fits them all.
      if (call->partial()) break;
    } else {
      KeepNearest(nearest, std::move(*misfit));
    }
  }
  if (call) return call;
  if (!nearest.missing.empty())
    nearest.complaint = "needs " + ptx::Alternatives(nearest.missing, ".");
  throw Error(nearest.stage == Misfit::Stage::kOperand ? codes::kTypeMismatch : codes::kInvalidCall,
              fmt::format("`{}` {}", spelling_, nearest.complaint), nearest.span);
}

}  // namespace tvmscript::dialect

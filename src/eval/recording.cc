#include "recording.h"

#include <algorithm>
#include <array>

#include "tvmscript/ir/stmt.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Ref;
using syntax::Op;

constexpr auto kIntegerOperators = std::to_array<std::pair<Op, ir::Kind>>({
    {Op::kAdd, ir::Kind::kAdd},
    {Op::kSub, ir::Kind::kSub},
    {Op::kMul, ir::Kind::kMul},
    {Op::kFloorDiv, ir::Kind::kFloorDiv},
    {Op::kMod, ir::Kind::kFloorMod},
});

/// No real size is computed in more steps, and a formula's parts may be shared.
constexpr int kHighestFormula = 8;

/// Null if the value has none.
Ref<Expr> FormulaOf(const Interpreter& in, const Value& value) {
  if (value.is_int()) return ir::IntImm::Get(ir::kInt64, value.integer());
  return value.is_unknown() && value.formula() != 0 ? in.formulas[value.formula() - 1] : nullptr;
}

Value Carrying(Interpreter& in, const Value& unknown, Ref<Expr> formula) {
  in.formulas.push_back(std::move(formula));
  return Value::Unknown(unknown.origin(), static_cast<uint32_t>(in.formulas.size()));
}

}  // namespace

void RecordCall(const Interpreter& in, const Node& call, const Value& callee) {
  if (in.names != nullptr) RecordKeywords(in, call, callee);
  Facts* facts = Sink(in);
  if (facts == nullptr || facts->for_edits != nullptr || !in.context.is_script) return;
  if (callee.tag() == Value::Tag::kBuiltin) {
    facts->calls.push_back({&call, callee.builtin().name});
  } else if (callee.is_unknown() && call[0].kind == syntax::Kind::kName &&
             !in.Lookup(in.Id(call[0])).is_bound()) {
    // One of Python's own functions that are not run.
    facts->calls.push_back({&call, in.Spelling(call[0])});
  }
}

void RecordTexts(const Interpreter& in, const Builtin& callee, const Builtin::Parameter& parameter,
                 const Arguments::Argument& argument) {
  Facts* facts = Sink(in);
  if (facts == nullptr || parameter.conversion == Builtin::Type::kDType) return;
  const auto record = [&](const Value& value) {
    if (value.is_text())
      facts->texts.push_back({callee.name, parameter.name, value.text(), argument.span});
  };
  record(argument.value);
  if (const auto* dict = argument.value.As<Dict>()) {
    for (const auto& entry : dict->entries) record(entry.first);
  }
}

void RecordLoans(const Interpreter& in, const Arguments& arguments) {
  if (in.options.facts == nullptr) return;
  const auto lend = [&](const Value& value) {
    const auto* buffer = value.As<ir::Var>();
    if (const auto* load = value.As<ir::TensorLoad>()) buffer = load->source.get();
    if (const auto* region = value.As<ir::TensorRegion>()) buffer = region->source.get();
    if (buffer != nullptr && buffer->is_buffer())
      in.options.facts->lent_buffers.emplace_back(buffer);
  };
  for (const Arguments::Argument& argument : arguments.items) {
    const auto* sequence = argument.value.As<Sequence>();
    sequence != nullptr ? void(std::ranges::for_each(sequence->items, lend)) : lend(argument.value);
  }
}

void RecordShadowing(const Interpreter& in, const Node& name, const Value& inner) {
  Facts* facts = Sink(in);
  // Under an unknown condition, Python may decide the branch, whose names then outlive it.
  if (facts == nullptr || in.context.may_not_run || inner.As<Expr>() == nullptr) return;
  const Value* current = in.context.scope->Find(in.Id(name));
  const auto* outer = current != nullptr ? current->As<Expr>() : nullptr;
  if (outer == nullptr || !outer->is_prim() || in.context.scope->BoundInBlock(in.Id(name))) return;
  facts->shadowings.push_back({&name, outer, inner.As<Expr>()});
  facts->last_reads.try_emplace(outer);
  facts->last_reads.try_emplace(inner.As<Expr>());
}

Value AsVariable(Interpreter& in, const Value& unknown, std::string_view name) {
  if (in.options.facts == nullptr || unknown.formula() != 0) return unknown;
  return Carrying(in, unknown, ir::Make<ir::Var>(ir::PrimType::Get(ir::kInt64), std::string(name)));
}

Value WithFormula(Interpreter& in, const Value& unknown, Op op, const Value& left,
                  const Value& right) {
  const auto* row = std::ranges::find(kIntegerOperators, op, &std::pair<Op, ir::Kind>::first);
  const Ref<Expr> a = FormulaOf(in, left);
  const Ref<Expr> b = FormulaOf(in, right);
  if (row == kIntegerOperators.end() || !a || !b ||
      std::max(a->height(), b->height()) >= kHighestFormula) {
    return Value::Unknown(unknown.origin());
  }
  return Carrying(in, unknown, ir::MakeKind<ir::Binary>(row->second, a->ty, a, b));
}

Value AsMember(Interpreter& in, const Value& unknown, const Value& object, const Node& name) {
  const Ref<Expr> owner = object.is_unknown() ? FormulaOf(in, object) : nullptr;
  Value plain = Value::Unknown(unknown.origin());
  if (owner.As<ir::Var>() == nullptr) return plain;
  uint32_t& formula = in.member_formulas[{object.formula(), in.Id(name)}];
  if (formula == 0)
    formula =
        AsVariable(in, plain, owner.As<ir::Var>()->name + '.' + std::string(in.Spelling(name)))
            .formula();
  return Value::Unknown(unknown.origin(), formula);
}

void RecordFormula(const Interpreter& in, const Expr& expr, const Value& unknown) {
  if (Ref<Expr> formula = FormulaOf(in, unknown))
    in.options.facts->formulas[&expr] = {&expr, std::move(formula)};
}

}  // namespace tvmscript::eval

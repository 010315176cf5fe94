#include "space.h"

#include <bit>

#include "control.h"

namespace tvmscript::lint {
namespace {

using ir::Expr;
using ir::Kind;
using Op = Atom::Op;

/// Past these, values are unknown. They keep each question cheap, however long the function is.
constexpr size_t kMostAtoms = 256;
constexpr size_t kMostGuards = 128;
constexpr size_t kMostVariables = 64;
constexpr int64_t kWidestShift = 62;

bool MayBeInteger(ir::DataType dtype) {
  return dtype.is_unknown() || (dtype.is_scalar() && (dtype.is_integer() || dtype.is_bool()));
}

bool IsLogical(const Expr& expr) {
  return ir::KindRange{Kind::kEQ, Kind::kNot}.Contains(expr.kind());
}

}  // namespace

Space::Scope::Scope(Space& space)
    : space_(space),
      atoms_(space.atoms_.size()),
      variables_(space.variables_.size()),
      guards_(space.guards_.size()),
      bound_(space.bound_.size()),
      had_unknown_guard_(space.has_unknown_guard_) {}

Space::Scope::~Scope() {
  space_.atoms_.resize(atoms_);
  space_.typical_.resize(atoms_);
  space_.variables_.resize(variables_);
  space_.guards_.resize(guards_);
  space_.has_unknown_guard_ = had_unknown_guard_;
  for (; space_.bound_.size() > bound_; space_.bound_.pop_back())
    space_.values_.erase(space_.bound_.back());
}

int64_t Space::TypicalSize(uint32_t variable) {
  constexpr int64_t kUnit = 256;
  return kUnit * (variable + 3);
}

Form Space::Add(Atom atom) {
  if (atoms_.size() == kMostAtoms) return Form::Unknown();
  atom.depends_on |= VariablesOf(atom.a, atoms_) | VariablesOf(atom.b, atoms_);
  const int64_t size = TypicalSize(atom.variable);
  typical_.push_back(atom.op == Op::kSymbol ? Bounds{size, size} : BoundsOf(atom, typical_));
  atoms_.push_back(std::move(atom));
  return {0, {{static_cast<uint32_t>(atoms_.size() - 1), 1}}};
}

Form Space::NewVariable(Op op, const ir::Var& var, Form count) {
  if (variables_.size() == kMostVariables) return Form::Unknown();
  const auto variable = static_cast<uint32_t>(variables_.size());
  Form value = Add({op, std::move(count), {}, uint64_t{1} << variable, variable});
  if (value.is_known) variables_.push_back({var.name, value});
  return value;
}

Form Space::Apply(Op op, Form a, Form b) {
  if (!a.is_known || !b.is_known) return Form::Unknown();
  if (op == Op::kMul && a.is_constant()) return AddScaled({}, a.constant, b);
  if (op == Op::kMul && b.is_constant()) return AddScaled({}, b.constant, a);
  if (op == Op::kMin || op == Op::kMax) {
    if (const Form lead = a - b; lead.is_constant())
      return (lead.constant > 0) == (op == Op::kMax) ? a : b;
  }
  Atom atom{op, std::move(a), std::move(b)};
  if (atom.a.is_constant() && atom.b.is_constant()) {
    const Bounds value = BoundsOf(atom, {});
    return value.min == value.max ? Form{value.min} : Form::Unknown();
  }
  for (uint32_t i = 0; i < atoms_.size(); ++i) {
    if (atoms_[i].op == op && atoms_[i].a == atom.a && atoms_[i].b == atom.b) return {0, {{i, 1}}};
  }
  return Add(std::move(atom));
}

void Space::Bind(const ir::Var& var, Form value) {
  values_[&var] = std::move(value);
  bound_.push_back(&var);
}

void Space::Run(const ir::Var& var, const Form& first, const Form& count, int64_t step) {
  if (count == Form{1}) return Bind(var, first);
  const Form counter = count.is_known ? NewVariable(Op::kCounter, var, count) : count;
  Form value = AddScaled(first, step, counter);
  // Such a loop may be empty in just the rounds that would go wrong.
  if (!counter.is_known) AssumeUnknown();
  if (counter.is_known) {
    variables_.back().value = value;
    if (!count.is_constant() || count.constant <= 0) guards_.push_back(count - counter - 1);
  }
  Bind(var, std::move(value));
}

void Space::Assume(const Expr& condition, bool holds) {
  const auto* call = condition.As<ir::Call>();
  if (call != nullptr && Calls(*call, "likely", 1)) return Assume(*call->args[0], holds);
  if (condition.kind() == Kind::kNot) return Assume(*condition.To<ir::Unary>().a, !holds);
  if (condition.kind() == (holds ? Kind::kAnd : Kind::kOr)) {
    Assume(*condition.To<ir::Binary>().a, holds);
    return Assume(*condition.To<ir::Binary>().b, holds);
  }
  Assume(holds ? Condition(condition) : !Condition(condition));
}

void Space::Assume(Form guard) {
  if (!guard.is_known || guards_.size() >= kMostGuards) return AssumeUnknown();
  if (!guard.is_constant() || guard.constant < 0) guards_.push_back(std::move(guard));
}

Form Space::Lookup(const ir::Var& var) {
  if (const auto found = values_.find(&var); found != values_.end()) return found->second;
  if (var.is_buffer()) return Form::Unknown();
  Form symbol = NewVariable(Op::kSymbol, var, {});
  Bind(var, symbol);
  return symbol;
}

Form Space::Size(const Expr& expr) {
  Form size = Value(expr);
  const uint64_t used = VariablesOf(size, atoms_);
  for (size_t i = 0; i < variables_.size() && used >> i != 0; ++i)
    variables_[i].is_size |= (used >> i & 1) != 0;
  return size;
}

Form Space::Fitting(Form value, ir::DataType dtype) const {
  if (dtype.is_unknown() || (dtype.is_int() && dtype.bits > kWidestShift)) return value;
  const int64_t limit = int64_t{1} << std::min<int64_t>(dtype.bits - dtype.is_int(), kWidestShift);
  const Bounds bounds = TypicalBounds(value);
  return bounds.min >= (dtype.is_int() ? -limit : 0) && bounds.max < limit ? value
                                                                           : Form::Unknown();
}

Form Space::Value(const Expr& expr) {
  if (const auto* constant = expr.As<ir::IntImm>())
    return constant->value < 0 && !expr.dtype().is_int() ? Form::Unknown() : Form{constant->value};
  if (!MayBeInteger(expr.dtype())) return Form::Unknown();
  if (const auto* var = expr.As<ir::Var>()) return Lookup(*var);
  if (IsLogical(expr)) return Apply(Op::kHolds, Condition(expr), {});
  if (const auto* binary = expr.As<ir::Binary>()) {
    // As TVM does, we take it that an index does not overflow, unless it is shifted to.
    const bool may_wrap = expr.dtype() != ir::kInt32 || expr.kind() == Kind::kLShift;
    return may_wrap ? Fitting(Arithmetic(*binary), expr.dtype()) : Arithmetic(*binary);
  }
  if (const auto* cast = expr.As<ir::Cast>()) {
    return expr.dtype().is_bool() ? Apply(Op::kHolds, Condition(*cast->value), {})
                                  : Fitting(Value(*cast->value), expr.dtype());
  }
  if (const auto* load = expr.As<ir::TensorLoad>()) return Lookup(*load->source);
  if (const auto* select = expr.As<ir::Select>())
    return Choose(*select->condition, *select->true_value, *select->false_value);
  if (const auto* call = expr.As<ir::Call>(); call != nullptr && IsChoice(*call))
    return Choose(*call->args[0], *call->args[1], *call->args[2]);
  const auto formula = facts_.formulas.find(&expr);
  return formula != facts_.formulas.end() ? Value(*formula->second.value) : Form::Unknown();
}

Form Space::Choose(const Expr& condition, const Expr& yes, const Expr& no) {
  Form holds = Apply(Op::kHolds, Condition(condition), {});
  const Form otherwise = Value(no);
  return otherwise + Apply(Op::kMul, std::move(holds), Value(yes) - otherwise);
}

Form Space::Arithmetic(const ir::Binary& node) {
  Form a = Value(*node.a);
  Form b = a.is_known ? Value(*node.b) : a;
  const Kind kind = node.kind();
  if (kind == Kind::kAdd) return a + b;
  if (kind == Kind::kSub) return a - b;
  if (kind == Kind::kLShift || kind == Kind::kRShift) {
    if (!b.is_constant() || b.constant < 0 || b.constant > kWidestShift) return Form::Unknown();
    b = {int64_t{1} << b.constant};
  } else if (kind == Kind::kBitwiseAnd) {
    // Only a mask of the lowest bits.
    b = b + Form{1};
    if (!b.is_constant() || !std::has_single_bit(static_cast<uint64_t>(b.constant)))
      return Form::Unknown();
  } else if ((kind == Kind::kDiv || kind == Kind::kMod) && TypicalBounds(a).min < 0) {
    return Form::Unknown();
  }
  static constexpr auto kOps = std::to_array<std::pair<Kind, Op>>({
      {Kind::kMul, Op::kMul},
      {Kind::kFloorDiv, Op::kFloorDiv},
      {Kind::kFloorMod, Op::kFloorMod},
      {Kind::kMin, Op::kMin},
      {Kind::kMax, Op::kMax},
      {Kind::kDiv, Op::kFloorDiv},
      {Kind::kMod, Op::kFloorMod},
      {Kind::kLShift, Op::kMul},
      {Kind::kRShift, Op::kFloorDiv},
      {Kind::kBitwiseAnd, Op::kFloorMod},
  });
  for (const auto& [known, op] : kOps) {
    if (known == kind) return Apply(op, std::move(a), std::move(b));
  }
  return Form::Unknown();
}

Form Space::Condition(const Expr& condition) {
  const Kind kind = condition.kind();
  if (kind == Kind::kNot) return !Condition(*condition.To<ir::Unary>().a);
  const auto* binary = IsLogical(condition) ? condition.As<ir::Binary>() : nullptr;
  if (kind == Kind::kAnd || kind == Kind::kOr) {
    Form a = Condition(*binary->a);
    return Apply(kind == Kind::kAnd ? Op::kMin : Op::kMax, std::move(a), Condition(*binary->b));
  }
  // Any other value holds where it is not zero.
  const Form left = Value(binary != nullptr ? *binary->a : condition);
  Form lead = binary != nullptr && left.is_known ? left - Value(*binary->b) : left;
  if (kind == Kind::kGE) return lead;
  if (kind == Kind::kGT) return lead - 1;
  if (kind == Kind::kLT) return !lead;
  if (kind == Kind::kLE) return Form() - lead;
  const Form equal = Apply(Op::kMin, lead, Form() - lead);
  return kind == Kind::kEQ ? equal : !equal;
}

}  // namespace tvmscript::lint

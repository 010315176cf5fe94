#include <algorithm>
#include <array>
#include <cmath>

#include "../live/foreign.h"
#include "data.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::eval {
namespace {

using syntax::Op;
using Tag = Value::Tag;

std::string_view Spelling(Op op) {
  constexpr std::array<std::string_view, 14> kSpellings{"",  "+",  "-",  "*",  "@", "/", "//",
                                                        "%", "**", "<<", ">>", "&", "|", "^"};
  return kSpellings.at(static_cast<size_t>(op));
}

/// `left is right`, with equal constants taken for one object.
bool Identical(const Value& left, const Value& right) {
  if (left.tag() != right.tag()) return false;
  switch (left.tag()) {
    case Tag::kUnbound:
    case Tag::kNone:
      return true;
    case Tag::kBool:
    case Tag::kInt:
    case Tag::kBigInt:
      return left.integer() == right.integer();
    case Tag::kFloat:
      return left.real() == right.real() && std::signbit(left.real()) == std::signbit(right.real());
    case Tag::kText:
      return left.text() == right.text();
    case Tag::kDType:
      return left.dtype() == right.dtype();
    case Tag::kNamespace:
      return &left.space() == &right.space();
    case Tag::kBuiltin:
      return &left.builtin() == &right.builtin();
    case Tag::kUnknown:
      return &left.origin() == &right.origin();
    case Tag::kNode:
      return left.As<ir::Object>() == right.As<ir::Object>();
    case Tag::kCell:
      break;
  }
  return left.cell() == right.cell();
}

/// Compares containers part by part. A list can hold itself, or one part many times over.
class Comparison {
 public:
  /// With `exact`, a value equals only one that means the same in every use: 1 is not 1.0.
  explicit Comparison(bool exact) : exact_(exact) {}

  bool Equal(const Value& left, const Value& right, uint32_t depth = 0) {
    if (depth > limits::kNesting || ++steps_ > limits::kEvaluationSteps)
      Fail(codes::kLimitExceeded, "these values are too large to compare");
    AddBytes(left, right);
    if (Identical(left, right)) return true;
    if (left.cell() != nullptr) return EqualCells(left, right, depth + 1);
    if (exact_) {
      return left.As<ir::IntImm>() != nullptr && right.As<ir::IntImm>() != nullptr &&
             ir::StructuralEqual(*left.As<ir::IntImm>(), *right.As<ir::IntImm>());
    }
    if (const std::optional<Number> one = AsNumber(left)) {
      const std::optional<Number> other = AsNumber(right);
      return other && std::is_eq(Compare(*one, *other));
    }
    return (AsDType(left) || AsDType(right)) && AsText(left) == AsText(right);
  }

  std::partial_ordering Order(const Value& left, const Value& right, uint32_t depth = 0) {
    AddBytes(left, right);
    if (left.is_text() && right.is_text()) return left.text() <=> right.text();
    const std::optional<Number> one = AsNumber(left);
    const std::optional<Number> other = AsNumber(right);
    if (one && other) return Compare(*one, *other);
    const auto* first = left.As<Sequence>();
    const auto* second = right.As<Sequence>();
    if (first == nullptr || second == nullptr || first->is_list != second->is_list) {
      RequireKnown(left);
      RequireKnown(right);
      if (left.As<Set>() != nullptr) Fail(codes::kUnsupported, "sets are not ordered");
      Fail(codes::kTypeMismatch, "Python cannot tell whether {} is less than {}", left.Describe(),
           right.Describe());
    }
    for (size_t i = 0; i < first->items.size() && i < second->items.size(); ++i) {
      if (!Equal(first->items[i], second->items[i], depth + 1))
        return Order(first->items[i], second->items[i], depth + 1);
    }
    return first->items.size() <=> second->items.size();
  }

  /// Counts the work so far.
  void Count(Interpreter& in) const {
    constexpr uint64_t kPartsPerStep = 4;
    if (steps_ >= kPartsPerStep) in.Step(steps_ / kPartsPerStep);
  }

 private:
  void AddBytes(const Value& left, const Value& right) {
    constexpr size_t kBytesPerPart = 64;
    if (left.is_text() && right.is_text())
      steps_ += std::min(left.text().size(), right.text().size()) / kBytesPerPart;
  }

  bool EqualCells(const Value& left, const Value& right, uint32_t depth) {
    const auto equal = [&](const Value& one, const Value& other) {
      return Equal(one, other, depth);
    };
    if (const auto* one = left.As<Sequence>(), *other = right.As<Sequence>();
        one != nullptr && other != nullptr)
      return one->is_list == other->is_list && std::ranges::equal(one->items, other->items, equal);
    if (const auto* one = left.As<Set>(), *other = right.As<Set>();
        one != nullptr && other != nullptr)
      return std::ranges::is_permutation(one->items, other->items, equal);
    const auto* one = left.As<Dict>();
    const auto* other = right.As<Dict>();
    if (one == nullptr || other == nullptr) return false;
    const auto equal_entries = [&](const auto& first, const auto& second) {
      return equal(first.first, second.first) && equal(first.second, second.second);
    };
    return exact_ ? std::ranges::equal(one->entries, other->entries, equal_entries)
                  : std::ranges::is_permutation(one->entries, other->entries, equal_entries);
  }

  bool exact_;
  uint64_t steps_ = 0;
};

bool Contains(Interpreter& in, const Value& container, const Value& item) {
  const std::optional<std::string> text = AsText(container);
  if (!text) {
    return std::ranges::any_of(Members(in, container),
                               [&](const Value& held) { return Equal(in, held, item); });
  }
  const std::optional<std::string> part = AsText(item);
  if (!part) Fail(codes::kTypeMismatch, "a string cannot hold {}", item.Describe());
  CountTextSearch(in, *text, *part);
  return text->find(*part) != std::string::npos;
}

std::partial_ordering Order(Interpreter& in, const Value& left, const Value& right) {
  Comparison comparison(false);
  const std::partial_ordering order = comparison.Order(left, right);
  comparison.Count(in);
  return order;
}

bool CountedEqual(Interpreter& in, const Value& left, const Value& right, bool exact) {
  Comparison comparison(exact);
  const bool is_equal = comparison.Equal(left, right);
  comparison.Count(in);
  return is_equal;
}

bool Decide(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (op == Op::kEq || op == Op::kNe) {
    const bool is_nan = left.is_float() && std::isnan(left.real());
    return (!is_nan && Equal(in, left, right)) == (op == Op::kEq);
  }
  if (op == Op::kIn || op == Op::kNotIn) return Contains(in, right, left) == (op == Op::kIn);
  const std::partial_ordering order = Order(in, left, right);
  if (op == Op::kLt || op == Op::kLe)
    return op == Op::kLt ? std::is_lt(order) : std::is_lteq(order);
  return op == Op::kGt ? std::is_gt(order) : std::is_gteq(order);
}

Value Repeat(Interpreter& in, const Value& repeated, int64_t times) {
  const auto* sequence = repeated.As<Sequence>();
  const size_t size = sequence != nullptr ? sequence->items.size() : repeated.text().size();
  // More than the limit is refused however much more it is, so this product cannot overflow.
  times = size == 0 ? 0 : std::clamp<int64_t>(times, 0, limits::kComputedSize + 1);
  CountItems(in, size * times);
  std::vector<Value> items;
  std::string text;
  for (int64_t i = 0; i < times; ++i) {
    if (sequence == nullptr) text += repeated.text();
    if (sequence != nullptr)
      items.insert(items.end(), sequence->items.begin(), sequence->items.end());
  }
  return sequence != nullptr ? Value::New<Sequence>(std::move(items), sequence->is_list)
                             : in.Keep(std::move(text));
}

Value Concatenate(Interpreter& in, const Value& left, const Value& right) {
  if (const auto one = AsText(left), other = AsText(right); one && other)
    return in.Keep(*one + *other);
  const auto* first = left.As<Sequence>();
  const auto* second = right.As<Sequence>();
  if (first == nullptr || second == nullptr || first->is_list != second->is_list) return {};
  CountItems(in, first->items.size() + second->items.size());
  std::vector<Value> items = first->items;
  items.insert(items.end(), second->items.begin(), second->items.end());
  return Value::New<Sequence>(std::move(items), first->is_list);
}

Value ContainerBinary(Interpreter& in, Op op, const Value& left, const Value& right) {
  const auto repeats = [](const Value& value, const Value& times) {
    return (value.is_text() || value.As<Sequence>() != nullptr) && AsNumber(times);
  };
  if (op == Op::kAdd) return Concatenate(in, left, right);
  if (op == Op::kMul && repeats(left, right)) return Repeat(in, left, ToIndex(right));
  if (op == Op::kMul && repeats(right, left)) return Repeat(in, right, ToIndex(left));
  if (op == Op::kMod && left.is_text()) {
    CountFormatting(in, left.text(), '%', right);
    if (IsUncertain(right)) return in.UnknownOf(std::array{right});
    return in.Keep(FormatPercent(left.text(), right));
  }
  if (op == Op::kBitOr && left.As<Dict>() != nullptr && right.As<Dict>() != nullptr) {
    Value result = Value::New<Dict>();
    for (const Value* source : {&left, &right}) Update(in, *result.As<Dict>(), *source);
    return result;
  }
  if (left.As<Set>() != nullptr) Fail(codes::kUnsupported, "operators on sets are not computed");
  if (op == Op::kBitOr && (left.tag() == Tag::kBuiltin || right.tag() == Tag::kBuiltin))
    Fail(codes::kUnsupported, "unions of types are not computed");
  return {};
}

}  // namespace

bool Equal(const Value& left, const Value& right) { return Comparison(false).Equal(left, right); }

bool Equal(Interpreter& in, const Value& left, const Value& right) {
  return CountedEqual(in, left, right, /*exact=*/false);
}

bool Less(Interpreter& in, const Value& left, const Value& right) {
  return std::is_lt(Order(in, left, right));
}

Value Merge(Interpreter& in, const Value& one, const Value& other, FunctionRef<Value()> unknown) {
  return CountedEqual(in, one, other, /*exact=*/true) ? one : unknown();
}

Value PythonBinary(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (Value live = ForeignOperator(op, left, right); live.is_bound()) return live;
  if (op == Op::kIs || op == Op::kIsNot)
    return Value::Bool(Identical(left, right) == (op == Op::kIs));
  if (op >= Op::kEq) {
    if (const auto* dict = right.As<Dict>(); dict != nullptr && op >= Op::kIn) {
      // Only the keys of a dict decide what is in it.
      Value doubt = UncertaintyOfKeys(in, *dict, left);
      return doubt.is_bound() ? doubt
                              : Value::Bool((dict->Find(left) != nullptr) == (op == Op::kIn));
    }
    const std::array operands{left, right};
    for (const Value& operand : operands) CountScan(in, operand);
    if (std::ranges::any_of(operands, IsUncertain)) return in.UnknownOf(operands);
    return Value::Bool(Decide(in, op, left, right));
  }
  const std::optional<Number> one = AsNumber(left);
  const std::optional<Number> other = AsNumber(right);
  Value result = one && other ? Arithmetic(op, *one, *other) : ContainerBinary(in, op, left, right);
  if (!result.is_bound()) {
    Fail(codes::kTypeMismatch, "`{}` cannot take {} and {}", Spelling(op), left.Describe(),
         right.Describe());
  }
  if (left.is_bool() && right.is_bool() && op >= Op::kBitAnd)
    return Value::Bool(result.integer() != 0);
  return result;
}

Value PythonUnary(Interpreter& /*in*/, Op op, const Value& operand) {
  if (Value live = ForeignOperator(op, operand, {}); live.is_bound()) return live;
  if (op == Op::kNot) return Value::Bool(!IsTruthy(operand));
  const Number number = ToNumber(operand);
  if (op == Op::kInvert) {
    if (number.is_float) Fail(codes::kTypeMismatch, "`~` cannot take a float");
    return FromWide(~number.integer);
  }
  if (number.is_float) return Value::Float(op == Op::kMinus ? -number.real : number.real);
  return FromWide(op == Op::kMinus ? -number.integer : number.integer);
}

bool IsTruthy(const Value& value) {
  if (const std::optional<Number> number = AsNumber(value)) return number->real != 0;
  if (value.is_text()) return !value.text().empty();
  if (const auto* sequence = value.As<Sequence>()) return !sequence->items.empty();
  if (const auto* dict = value.As<Dict>()) return !dict->entries.empty();
  if (const auto* set = value.As<Set>()) return !set->items.empty();
  const auto* expr = value.As<ir::Expr>();
  if (value.is_unknown() || (expr != nullptr && (expr->is_prim() || expr->dtype().is_unknown()))) {
    RequireKnown(value);
    // TVM's `a == b` remembers its operands, to say whether they are one object.
    if (expr->kind() == ir::Kind::kEQ || expr->kind() == ir::Kind::kNE) {
      const auto& comparison = expr->To<ir::Binary>();
      return (comparison.a == comparison.b) == (expr->kind() == ir::Kind::kEQ);
    }
    Fail(codes::kTypeMismatch, "Python cannot tell whether {} is true", value.Describe());
  }
  return ForeignTruth(value).value_or(value.is_bound() && !value.is_none());
}

std::optional<bool> Truth(const Value& value) {
  if (value.cell() == nullptr && IsUncertain(value)) return std::nullopt;
  return IsTruthy(value);
}

Value MakeSet(Interpreter& in, std::vector<Value> items) {
  for (const Value& item : items) CountScan(in, item);
  if (std::ranges::any_of(items, IsUncertain)) return in.UnknownOf(items);
  Value set = Value::New<Set>();
  Dict distinct;
  for (Value& item : items) {
    CountEntry(in, distinct, item);
    distinct.Set(std::move(item), Value::None());
  }
  for (const auto& entry : distinct.entries) set.As<Set>()->items.push_back(entry.first);
  return set;
}

Value Set::Attribute(Interpreter& /*in*/, std::string_view name) {
  Fail(codes::kUnsupported, "`{}` of a set is not computed", name);
}

}  // namespace tvmscript::eval

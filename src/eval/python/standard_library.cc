// The modules of Python's standard library that scripts use.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "../operators.h"
#include "data.h"
#include "numbers.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Op;

/// Python raises where C gives an infinity or a NaN for finite arguments.
Value Checked(const Call& call, double argument, double result) {
  if (std::isfinite(argument) && !std::isfinite(result))
    Fail(codes::kInvalidCall, "`{}` has no value at {}", call.builtin.name, argument);
  return Value::Float(result);
}

template <double (*kFunction)(double)>
Value Real(Call& call) {
  const double argument = ToNumber(call[0]).real;
  return Checked(call, argument, kFunction(argument));
}

template <double (*kFunction)(double)>
Value Whole(Call& call) {
  const Number number = ToNumber(call[0]);
  return number.is_float ? Truncate(kFunction(number.real)) : FromWide(number.integer);
}

Value Log(Call& call) {
  Value natural = Real<std::log>(call);
  if (call[1].is_none()) return natural;
  call[0] = call[1];
  return PythonBinary(call.in, Op::kDiv, natural, Real<std::log>(call));
}

uint64_t Magnitude(const Value& value) {
  const WideInt integer = ToIndex(value);
  return static_cast<uint64_t>(std::max(integer, -integer));
}

Value Gcd(Call& call) {
  uint64_t result = 0;
  for (const Value& value : call.Rest(0)) result = std::gcd(result, Magnitude(value));
  return Value::Unsigned(result);
}

Value Lcm(Call& call) {
  Value result = Value::Int(1);
  for (const Value& value : call.Rest(0)) {
    const uint64_t factor = Magnitude(value);
    if (factor == 0) return Value::Int(0);
    const uint64_t so_far = Magnitude(result);
    result = FromWide(WideInt{so_far / std::gcd(so_far, factor)} * factor);
  }
  return result;
}

Value Reduce(Call& call) {
  Value result = call.slots[2].span.empty() ? Value() : call[2];
  for (const Value& item : Iterate(call.in, call[1])) {
    call.in.Step();
    result = result.is_bound() ? Invoke(call.in, call[0], {result, item}, call.span) : item;
  }
  if (!result.is_bound()) Fail(codes::kInvalidCall, "`reduce` needs an item or an initial value");
  return result;
}

/// `functools.partial(function, ...)`
class Partial final : public Cell {
 public:
  explicit Partial(eval::Call& call)
      : function_(call[0]), positional_(call[1]), keywords_(call[2]) {}
  [[nodiscard]] std::string Describe() const override { return "a partial function"; }
  Value Call(Interpreter& in, Arguments& arguments) override {
    const Interpreter::Nested nested(in);
    std::vector<Arguments::Argument>& items = arguments.items;
    const std::vector<Value>& positional = positional_.As<Sequence>()->items;
    for (size_t i = positional.size() + keywords_.As<Dict>()->entries.size(); i > 0; --i)
      CountSearch(in, items.size() + keywords_.As<Dict>()->entries.size());
    for (ptrdiff_t index = 0; const Value& value : positional)
      items.insert(items.begin() + index++, {"", value, arguments.span});
    for (const auto& [key, value] : keywords_.As<Dict>()->entries) {
      if (std::ranges::find(items, key.text(), &Arguments::Argument::keyword) == items.end())
        items.push_back({key.text(), value, arguments.span});
    }
    return Invoke(in, function_, arguments);
  }

 private:
  Value function_;
  Value positional_;
  Value keywords_;
};

/// A decorator that only remembers results, with or without arguments of its own.
Value Cache(Call& call) { return call[0].cell() != nullptr ? call[0] : Value::Of(call.builtin); }

Value Product(Call& call) {
  std::vector<Value> rows{Value::Tuple({})};
  for (int64_t round = 0; round < call[1].integer(); ++round) {
    call.in.Step();
    for (const Value& iterable : call.Rest(0)) {
      const std::vector<Value> items = Iterate(call.in, iterable);
      CountItems(call.in, rows.size() * items.size());
      for (const Value& row : std::exchange(rows, {})) {
        for (const Value& item : items)
          rows.push_back(PythonBinary(call.in, Op::kAdd, row, Value::Tuple({item})));
      }
    }
  }
  return Value::List(std::move(rows));
}

Value Chain(Call& call) {
  std::vector<Value> items;
  for (const Value& iterable : call.Rest(0)) {
    for (Value& item : Iterate(call.in, iterable)) items.push_back(std::move(item));
    CountItems(call.in, items.size());
  }
  return Value::List(std::move(items));
}

template <Op kOp>
Value Operator(Call& call) {
  return ApplyBinary(call.in, kOp, call[0], call[1]);
}

template <bool (*kTest)(double)>
Value Classify(Call& call) {
  return Value::Bool(kTest(ToNumber(call[0]).real));
}

using Limits = std::numeric_limits<double>;

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"enum.IntEnum", "*args: any, **kwargs: any",
     [](Call& c) { return c.in.Unknown(c.span, "this enum is not modelled"); }},
    {"functools.cache", "function", Cache},
    {"functools.lru_cache", "maxsize = None, typed = False", Cache},
    {"functools.partial", "function, *args: any, **kwargs: any",
     [](Call& c) { return Value::New<Partial>(c); }},
    {"functools.reduce", "function, items, initial: any = None", Reduce},
    {"itertools.chain", "*iterables", Chain},
    {"itertools.product", "*iterables, repeat: int = 1", Product},
    {"math.ceil", "x", Whole<std::ceil>},
    {"math.cos", "x", Real<std::cos>},
    {"math.e", "=", [](Call& /*c*/) { return Value::Float(std::numbers::e); }},
    {"math.erf", "x", Real<std::erf>},
    {"math.exp", "x", Real<std::exp>},
    {"math.fabs", "x", Real<std::fabs>},
    {"math.floor", "x", Whole<std::floor>},
    {"math.gcd", "*integers", Gcd},
    {"math.inf", "=", [](Call& /*c*/) { return Value::Float(Limits::infinity()); }},
    {"math.isfinite", "x", Classify<std::isfinite>},
    {"math.isinf", "x", Classify<std::isinf>},
    {"math.isnan", "x", Classify<std::isnan>},
    {"math.lcm", "*integers", Lcm},
    {"math.log", "x, base = None", Log},
    {"math.log10", "x", Real<std::log10>},
    {"math.log2", "x", Real<std::log2>},
    {"math.nan", "=", [](Call& /*c*/) { return Value::Float(Limits::quiet_NaN()); }},
    {"math.pi", "=", [](Call& /*c*/) { return Value::Float(std::numbers::pi); }},
    {"math.pow", "x, y",
     [](Call& c) { return PythonBinary(c.in, Op::kPow, Value::Float(ToNumber(c[0]).real), c[1]); }},
    {"math.prod", "items, *, start = 1",
     [](Call& c) { return Accumulate(c.in, Op::kMul, c[1], c[0]); }},
    {"math.sin", "x", Real<std::sin>},
    {"math.sqrt", "x", Real<std::sqrt>},
    {"math.tan", "x", Real<std::tan>},
    {"math.tanh", "x", Real<std::tanh>},
    {"math.trunc", "x", Whole<std::trunc>},
    {"operator.add", "a, b", Operator<Op::kAdd>},
    {"operator.and_", "a, b", Operator<Op::kBitAnd>},
    {"operator.floordiv", "a, b", Operator<Op::kFloorDiv>},
    {"operator.mod", "a, b", Operator<Op::kMod>},
    {"operator.mul", "a, b", Operator<Op::kMul>},
    {"operator.or_", "a, b", Operator<Op::kBitOr>},
    {"operator.sub", "a, b", Operator<Op::kSub>},
    {"operator.truediv", "a, b", Operator<Op::kDiv>},
    {"operator.xor", "a, b", Operator<Op::kBitXor>},
    {"typing.TypeVar", "name: str, *constraints: any, **options: any",
     [](Call& /*c*/) { return Value::New<TypeVar>(); }},
    {"typing.cast", "type: any, value: any", [](Call& c) { return c[1]; }},
});

}  // namespace

std::span<const BuiltinRow> StandardLibraryBuiltins() { return kRows; }

}  // namespace tvmscript::eval

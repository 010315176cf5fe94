// The names that Python itself defines.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "../operators.h"
#include "../unmodelled.h"
#include "data.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"

namespace tvmscript::eval {
namespace {

using syntax::Op;

Value Len(Call& call) {
  const Value& value = call[0];
  if (const auto* sequence = value.As<Sequence>()) return Value::Unsigned(sequence->items.size());
  return Value::Unsigned(Members(call.in, value).size());
}

Value Range(Call& call) {
  const bool has_start = !call[1].is_none();
  const WideInt start = has_start ? ToIndex(call[0]) : 0;
  const WideInt stop = ToIndex(call[has_start ? 1 : 0]);
  const WideInt step = ToIndex(call[2]);
  if (step == 0) Fail(codes::kInvalidCall, "the step of a `range` cannot be zero");
  const WideInt count = std::max<WideInt>(0, (stop - start + step - (step > 0 ? 1 : -1)) / step);
  CountItems(call.in, static_cast<uint64_t>(count));
  std::vector<Value> items;
  items.reserve(count);
  for (WideInt i = 0; i < count; ++i) items.push_back(FromWide(start + i * step));
  return Value::List(std::move(items));
}

/// The items of an optional iterable.
std::vector<Value> ItemsOf(Call& call) {
  return call[0].is_none() ? std::vector<Value>() : Iterate(call.in, call[0]);
}

/// A tuple for each place, as long as the shortest of `iterables`.
std::vector<Value> Zipped(Interpreter& in, std::span<const Value> iterables) {
  std::vector<std::vector<Value>> columns;
  for (const Value& iterable : iterables) columns.push_back(Iterate(in, iterable));
  std::vector<Value> rows;
  while (!columns.empty()) {
    std::vector<Value> row;
    for (const std::vector<Value>& column : columns) {
      if (rows.size() == column.size()) return rows;
      row.push_back(column[rows.size()]);
    }
    in.Step(row.size());
    rows.push_back(Value::Tuple(std::move(row)));
  }
  return rows;
}

Value Zip(Call& call) {
  std::vector<Value> rows = Zipped(call.in, call.Rest(0));
  const auto is_longer = [&](const Value& one) {
    return Iterate(call.in, one).size() > rows.size();
  };
  if (IsTruthy(call[1]) && std::ranges::any_of(call.Rest(0), is_longer))
    Fail(codes::kInvalidCall, "the arguments of this `zip` differ in length");
  return Value::List(std::move(rows));
}

Value Enumerate(Call& call) {
  std::vector<Value> items = Iterate(call.in, call[0]);
  call.in.Step(items.size());
  for (WideInt index = ToIndex(call[1]); Value & item : items)
    item = Value::Tuple({FromWide(index++), item});
  return Value::List(std::move(items));
}

Value Map(Call& call) {
  std::vector<Value> rows = Zipped(call.in, call.Rest(1));
  for (Value& row : rows) row = Invoke(call.in, call[0], row.As<Sequence>()->items, call.span);
  return Value::List(std::move(rows));
}

Value Filter(Call& call) {
  std::vector<Value> kept;
  for (const Value& item : Iterate(call.in, call[1])) {
    call.in.Step();
    const Value verdict = call[0].is_none() ? item : Invoke(call.in, call[0], {item}, call.span);
    const std::optional<bool> truth = Truth(verdict);
    if (!truth) return call.in.UnknownOf(std::array{verdict});
    if (*truth) kept.push_back(item);
  }
  return Value::List(std::move(kept));
}

template <bool kIsMax>
Value Extreme(Call& call) {
  const std::vector<Value>& given = call.Rest(0);
  const std::vector<Value> items = given.size() == 1 ? Members(call.in, given[0]) : given;
  if (!items.empty()) return Sorted(call.in, items, call["key"], kIsMax, call.span).front();
  if (call.slots.back().span.empty())
    Fail(codes::kInvalidCall, "`{}` needs an item", call.builtin.name);
  return call["default"];
}

/// `any` looks for a true item, and `all` for a false one.
template <bool kWanted>
Value Seek(Call& call) {
  std::vector<Value> unknown;
  for (const Value& item : Members(call.in, call[0])) {
    const std::optional<bool> truth = Truth(item);
    if (truth == kWanted) return Value::Bool(kWanted);
    if (!truth) unknown.push_back(item);
  }
  return unknown.empty() ? Value::Bool(!kWanted) : call.in.UnknownOf(unknown);
}

Value Abs(Call& call) {
  const Number number = ToNumber(call[0]);
  if (number.is_float) return Value::Float(std::abs(number.real));
  return FromWide(std::max(number.integer, -number.integer));
}

/// Reads all of a string but the space around it; `read` is a `from_chars`.
void ReadNumber(Call& call, FunctionRef<std::from_chars_result(const char*, const char*)> read) {
  std::string_view text = call[0].text();
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n+"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  const auto [end, error] = read(text.begin(), text.end());
  if (error != std::errc() || end != text.end())
    Fail(codes::kUnsupported, "`{}` cannot read `{}` here", call.builtin.name, text);
}

Value Int(Call& call) {
  if (!call[0].is_text()) {
    const Number number = ToNumber(call[0]);
    return number.is_float ? Truncate(number.real) : FromWide(number.integer);
  }
  constexpr int64_t kLargestBase = 36;
  const int64_t base = call[1].integer();
  if (base < 2 || base > kLargestBase) Fail(codes::kUnsupported, "base {} is not modelled", base);
  int64_t integer = 0;
  ReadNumber(call, [&](const char* begin, const char* end) {
    return std::from_chars(begin, end, integer, static_cast<int>(base));
  });
  return Value::Int(integer);
}

Value Float(Call& call) {
  if (!call[0].is_text()) return Value::Float(ToNumber(call[0]).real);
  double real = 0;
  ReadNumber(call,
             [&](const char* begin, const char* end) { return std::from_chars(begin, end, real); });
  return Value::Float(real);
}

Value Round(Call& call) {
  const Number number = ToNumber(call[0]);
  if (call[1].is_none())
    return number.is_float ? Truncate(std::nearbyint(number.real)) : FromWide(number.integer);
  if (call[1].integer() < 0) Fail(codes::kUnsupported, "rounding to tens is not modelled");
  if (!number.is_float) return FromWide(number.integer);
  // Through decimal digits, as Python rounds.
  call[0] = call.in.Keep(Format(Value::Float(number.real), fmt::format(".{}f", call[1].integer())));
  return Float(call);
}

Value MakeDict(Call& call) {
  Value result = Value::New<Dict>();
  if (!call[0].is_none()) Update(call.in, *result.As<Dict>(), call[0]);
  Update(call.in, *result.As<Dict>(), call[1]);
  return result;
}

/// Nothing if the class is not one that is modelled.
std::optional<bool> IsInstance(const Value& value, std::string_view path) {
  const std::string_view type = path.substr(path.rfind('.') + 1);
  const auto* sequence = value.As<Sequence>();
  const auto* expr = value.As<ir::Expr>();
  if (path == "bool") return value.is_bool();
  if (path == "int") return value.is_number() && !value.is_float();
  if (path == "float") return value.is_float();
  if (path == "str" && !AsDType(value)) return value.is_text();
  if (path == "dict") return value.As<Dict>() != nullptr;
  if (path == "slice") return value.As<Slice>() != nullptr;
  if (path == "list" || path == "tuple")
    return sequence != nullptr && sequence->is_list == (path == "list");
  if (type == "IntImm") return value.As<ir::IntImm>() != nullptr;
  if (type == "FloatImm") return value.As<ir::FloatImm>() != nullptr;
  if (type == "Target") return value.As<ir::Target>() != nullptr;
  if (type == "PrimExpr") return expr != nullptr && expr->is_prim();
  if (type == "Var" && (expr == nullptr || expr->is_prim())) return value.As<ir::Var>() != nullptr;
  return std::nullopt;
}

Value IsInstanceOfAny(Call& call) {
  if (call[0].cell() == nullptr) RequireKnown(call[0]);
  bool is_open = false;
  const auto* tuple = call[1].As<Sequence>();
  CountScan(call.in, call[1]);
  for (const Value& type : tuple != nullptr ? std::span(tuple->items) : std::span(&call[1], 1)) {
    const std::optional<bool> is = type.tag() == Value::Tag::kBuiltin
                                       ? IsInstance(call[0], type.builtin().name)
                                       : std::nullopt;
    if (is == true) return Value::Bool(true);
    is_open = is_open || !is;
  }
  return is_open ? call.in.Unknown(call.span, "this class is not modelled") : Value::Bool(false);
}

Value GetAttr(Call& call) {
  if (call[0].tag() == Value::Tag::kNamespace) {
    Value member = call.in.library().Find(call[0].space(), call[1].text());
    if (member.is_bound()) return member;
  }
  return call.in.Unknown(call.span, "this `getattr` is not run");
}

/// Code asks a dialect what it has to serve several versions of TVM.
Value HasAttr(Call& call) {
  if (call[0].tag() == Value::Tag::kNamespace) {
    const Namespace& space = call[0].space();
    if (call.in.library().Find(space, call[1].text()).is_bound()) return Value::Bool(true);
    const std::string path = fmt::format("{}.{}", space.path, call[1].text());
    if (space.path.size() == 1 && !IsUnmodelled(path, call.in.version)) return Value::Bool(false);
  }
  return call.in.Unknown(call.span, "this `hasattr` is not run");
}

Value MakeSlice(Call& call) {
  if (call.slots[1].span.empty()) return Value::New<Slice>(Value::None(), call[0], Value::None());
  return Value::New<Slice>(call[0], call[1], call[2]);
}

Value Reversed(Call& call) {
  std::vector<Value> items = Iterate(call.in, call[0]);
  std::ranges::reverse(items);
  return Value::List(std::move(items));
}

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"abs", "x", Abs},
    {"all", "items", Seek<false>},
    {"any", "items", Seek<true>},
    {"bool", "x = False", [](Call& c) { return Value::Bool(IsTruthy(c[0])); }},
    {"dict", "items = None, **more: any", MakeDict},
    {"divmod", "a, b",
     [](Call& c) {
       return Value::Tuple({PythonBinary(c.in, Op::kFloorDiv, c[0], c[1]),
                            PythonBinary(c.in, Op::kMod, c[0], c[1])});
     }},
    {"enumerate", "iterable, start = 0", Enumerate},
    {"filter", "function, items", Filter},
    {"float", "x = 0", Float},
    {"format", "value: known, spec: str = ''",
     [](Call& c) { return c.in.Keep(Format(c[0], c[1].text())); }},
    {"frozenset", "items = None", [](Call& c) { return MakeSet(c.in, ItemsOf(c)); }},
    {"getattr", "object, name: str, default: any = None", GetAttr},
    {"hasattr", "object, name: str", HasAttr},
    {"int", "x = 0, base: int = 10", Int},
    {"isinstance", "object, classes", IsInstanceOfAny},
    {"len", "items", Len},
    {"list", "items = None", [](Call& c) { return Value::List(ItemsOf(c)); }},
    {"map", "function, *iterables", Map},
    {"max", "*items: known, key = None, default: any = None", Extreme<true>},
    {"min", "*items: known, key = None, default: any = None", Extreme<false>},
    {"pow", "base, exp, mod = None",
     [](Call& c) {
       Value power = PythonBinary(c.in, Op::kPow, c[0], c[1]);
       if (c[2].is_none()) return power;
       if (power.is_float()) Fail(codes::kUnsupported, "modular inverses are not computed");
       return PythonBinary(c.in, Op::kMod, power, c[2]);
     }},
    {"print", "*values: any, **options: any", [](Call& /*c*/) { return Value::None(); }},
    {"range", "start, stop = None, step = 1", Range},
    {"repr", "object: known", [](Call& c) { return c.in.Keep(Repr(c[0])); }},
    {"reversed", "items", Reversed},
    {"round", "number, ndigits: int = None", Round},
    {"set", "items = None", [](Call& c) { return MakeSet(c.in, ItemsOf(c)); }},
    {"slice", "start: any, stop: any = None, step: any = None", MakeSlice},
    {"sorted", "items: known, *, key = None, reverse = False",
     [](Call& c) {
       return Value::List(Sorted(c.in, Members(c.in, c[0]), c[1], IsTruthy(c[2]), c.span));
     }},
    {"staticmethod", "function", [](Call& c) { return c[0]; }},
    {"str", "object: known = ''", [](Call& c) { return c.in.Keep(Str(c[0])); }},
    {"sum", "items, start = 0", [](Call& c) { return Accumulate(c.in, Op::kAdd, c[1], c[0]); }},
    {"tuple", "items = None", [](Call& c) { return Value::Tuple(ItemsOf(c)); }},
    {"zip", "*iterables, strict = False", Zip},
});

}  // namespace

std::span<const BuiltinRow> PythonBuiltins() { return kRows; }

}  // namespace tvmscript::eval

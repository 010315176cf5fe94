#include "data.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "../convert.h"
#include "../live/foreign.h"
#include "../operators.h"
#include "../tirx/tirx.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::eval {
namespace {

bool IsPartial(const Value& value) {
  const auto* node = value.As<ir::Object>();
  const std::optional<ir::DataType> dtype = AsDType(value);
  return (node != nullptr && node->partial()) || (dtype && dtype->is_unknown());
}

int64_t SliceEnd(const Value& end, int64_t fallback, int64_t size, bool backwards) {
  if (end.is_none()) return fallback;
  const int64_t index = ToIndex(end);
  const int64_t first = backwards ? -1 : 0;
  return std::clamp(index < 0 ? index + size : index, first, first + size);
}

}  // namespace

std::optional<ir::DataType> AsDType(const Value& value) {
  if (value.tag() == Value::Tag::kDType) return value.dtype();
  if (const auto* type = value.As<ir::PrimType>()) return type->dtype;
  return std::nullopt;
}

std::optional<std::string> AsText(const Value& value) {
  if (value.is_text()) return std::string(value.text());
  if (const std::optional<ir::DataType> dtype = AsDType(value)) return dtype->Name();
  if (const auto* text = value.As<ir::StringImm>()) return text->value;
  return std::nullopt;
}

bool AnyPart(const Value& value, FunctionRef<bool(const Value&)> test) {
  if (value.cell() == nullptr) return test(value);
  std::unordered_set<const Cell*> seen;
  for (std::vector<const Value*> pending{&value}; !pending.empty();) {
    const Value& next = *pending.back();
    pending.pop_back();
    if (test(next)) return true;
    if (next.cell() == nullptr || !seen.insert(next.cell()).second) continue;
    if (const auto* sequence = next.As<Sequence>()) {
      for (const Value& item : sequence->items) pending.push_back(&item);
    } else if (const auto* dict = next.As<Dict>()) {
      for (const auto& [key, item] : dict->entries) pending.insert(pending.end(), {&key, &item});
    } else if (const auto* slice = next.As<Slice>()) {
      pending.insert(pending.end(), {&slice->lower, &slice->upper, &slice->step});
    }
  }
  return false;
}

bool IsUncertain(const Value& value) {
  // A variable is itself, whatever is unknown about its type.
  return AnyPart(value, [](const Value& part) {
    return part.is_unknown() || (IsPartial(part) && part.As<ir::Var>() == nullptr);
  });
}

void RequireKnown(const Value& value) {
  if (IsUncertain(value)) Fail(codes::kUnsupported, "this depends on a value that is not known");
}

bool IsMutable(const Value& value) {
  return AnyPart(value, [](const Value& part) {
    if (const auto* sequence = part.As<Sequence>()) return sequence->is_list;
    return part.cell() != nullptr && part.As<Closure>() == nullptr &&
           part.As<TypeVar>() == nullptr && !IsLayoutTerm(part);
  });
}

std::vector<Value> Iterate(Interpreter& in, const Value& iterable) {
  std::vector<Value> items;
  if (const auto* sequence = iterable.As<Sequence>()) {
    // Reading is cheaper than computing, and dumps spell out many sequences.
    constexpr size_t kFreeItems = 16;
    constexpr size_t kItemsPerStep = 4;
    if (sequence->items.size() > kFreeItems) in.Step(sequence->items.size() / kItemsPerStep);
    return sequence->items;
  }
  if (const auto* dict = iterable.As<Dict>()) {
    for (const auto& entry : dict->entries) items.push_back(entry.first);
  } else if (iterable.is_text()) {
    for (const std::string_view part : Characters(iterable.text()))
      items.push_back(Value::Text(part));
  } else if (const auto* set = iterable.As<Set>()) {
    if (set->items.size() > 1) Fail(codes::kUnsupported, "the order of a set is not known");
    items = set->items;
  } else if (const auto* meta = iterable.As<MetaVar>()) {
    const Interpreter::Nested nested(in);
    for (Value& item : Iterate(in, meta->value))
      items.push_back(Value::New<MetaVar>(std::move(item)));
  } else if (const auto* tuple = iterable.As<ir::Tuple>()) {
    items.assign(tuple->fields.begin(), tuple->fields.end());
  } else if (const auto* shape = iterable.As<ir::ShapeExpr>()) {
    items.assign(shape->values().begin(), shape->values().end());
  } else if (const auto* array = iterable.As<ir::Array>()) {
    for (const auto& item : array->items) items.push_back(Unbox(in, item.get()));
  } else if (const auto* expr = iterable.As<ir::Expr>();
             expr != nullptr && expr->ty.As<ir::TupleType>() != nullptr) {
    for (size_t i = 0; i < expr->ty->To<ir::TupleType>().fields.size(); ++i)
      items.push_back(GetItem(in, iterable, Value::Unsigned(i)));
  } else if (std::optional<std::vector<Value>> live = ForeignItems(iterable)) {
    items = *std::move(live);
  } else {
    RequireKnown(iterable);
    Fail(codes::kTypeMismatch, "{} cannot be iterated over", iterable.Describe());
  }
  in.Step(items.size());
  return items;
}

std::vector<Value> Members(Interpreter& in, const Value& iterable) {
  const auto* set = iterable.As<Set>();
  return Iterate(in, set != nullptr ? Value::List(set->items) : iterable);
}

Value Accumulate(Interpreter& in, syntax::Op op, Value start, const Value& iterable) {
  for (Value& item : Iterate(in, iterable)) {
    in.Step();
    start = ApplyBinary(in, op, std::move(start), std::move(item));
  }
  return start;
}

std::vector<Value> Sorted(Interpreter& in, std::vector<Value> items, const Value& key, bool reverse,
                          Span span) {
  // One for each item, and one for every four comparisons.
  in.Step(items.size() * (1 + std::bit_width(items.size()) / 4));
  std::vector<std::pair<Value, Value>> keyed;
  keyed.reserve(items.size());
  for (const Value& item : items) {
    keyed.emplace_back(key.is_none() ? item : Invoke(in, key, {item}, span), item);
    CountScan(in, keyed.back().first);
    RequireKnown(keyed.back().first);
  }
  std::ranges::stable_sort(keyed, [&](const auto& one, const auto& other) {
    return reverse ? Less(in, other.first, one.first) : Less(in, one.first, other.first);
  });
  std::ranges::transform(keyed, items.begin(), [](const auto& pair) { return pair.second; });
  return items;
}

size_t Position(const Value& index, size_t size) {
  const int64_t given = ToIndex(index);
  const auto count = static_cast<int64_t>(size);
  if (given < -count || given >= count)
    Fail(codes::kInvalidCall, "index {} is out of range for a length of {}", given, size);
  return given < 0 ? given + count : given;
}

std::vector<size_t> Positions(const Slice& slice, size_t size) {
  const int64_t step = slice.step.is_none() ? 1 : ToIndex(slice.step);
  if (step == 0) Fail(codes::kInvalidCall, "the step of a slice cannot be zero");
  const auto count = static_cast<int64_t>(size);
  const bool backwards = step < 0;
  const int64_t stop = SliceEnd(slice.upper, backwards ? -1 : count, count, backwards);
  std::vector<size_t> positions;
  for (WideInt at = SliceEnd(slice.lower, backwards ? count - 1 : 0, count, backwards);
       backwards ? at > stop : at < stop; at += step)
    positions.push_back(static_cast<size_t>(at));
  return positions;
}

}  // namespace tvmscript::eval

#include <algorithm>
#include <array>

#include "data.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

std::vector<Value>& ItemsOf(Call& call) { return call[0].As<Sequence>()->items; }
Dict& DictOf(Call& call) { return *call[0].As<Dict>(); }

template <class Items>
auto At(Items& items, size_t position) {
  return items.begin() + static_cast<ptrdiff_t>(position);
}

size_t IndexOf(Call& call) {
  const std::vector<Value>& items = ItemsOf(call);
  const auto found =
      std::ranges::find_if(items, [&](const Value& item) { return Equal(call.in, item, call[1]); });
  if (found == items.end())
    Fail(codes::kInvalidCall, "{} does not hold this item", call[0].Describe());
  return found - items.begin();
}

Value Count(Call& call) {
  return Value::Int(std::ranges::count_if(
      ItemsOf(call), [&](const Value& item) { return Equal(call.in, item, call[1]); }));
}

Value Insert(Call& call, size_t position, const std::vector<Value>& added) {
  std::vector<Value>& items = ItemsOf(call);
  CountSearch(call.in, items.size() - position);
  CountItems(call.in,
             items.size() + added.size() > limits::kComputedSize ? SIZE_MAX : added.size());
  items.insert(At(items, position), added.begin(), added.end());
  return Value::None();
}

Value Pop(Call& call, size_t position) {
  std::vector<Value>& items = ItemsOf(call);
  CountSearch(call.in, items.size() - position);
  Value item = std::move(items[position]);
  items.erase(At(items, position));
  return item;
}

constexpr auto kSequenceMethods = std::to_array<BuiltinRow>({
    {"index", "self: known, item: known", [](Call& c) { return Value::Unsigned(IndexOf(c)); }},
    {"count", "self: known, item: known", Count},
});

constexpr auto kListMethods = std::to_array<BuiltinRow>({
    {"append", "self, item: any", [](Call& c) { return Insert(c, ItemsOf(c).size(), {c[1]}); }},
    {"extend", "self, items",
     [](Call& c) { return Insert(c, ItemsOf(c).size(), Iterate(c.in, c[1])); }},
    {"insert", "self, index, item: any",
     [](Call& c) {
       const int64_t size = std::ssize(ItemsOf(c));
       const int64_t index = ToIndex(c[1]);
       return Insert(c, std::clamp<int64_t>(index < 0 ? index + size : index, 0, size), {c[2]});
     }},
    {"pop", "self, index = -1", [](Call& c) { return Pop(c, Position(c[1], ItemsOf(c).size())); }},
    {"remove", "self: known, item: known",
     [](Call& c) {
       Pop(c, IndexOf(c));
       return Value::None();
     }},
    {"clear", "self",
     [](Call& c) {
       ItemsOf(c).clear();
       return Value::None();
     }},
    {"reverse", "self",
     [](Call& c) {
       CountSearch(c.in, ItemsOf(c).size());
       std::ranges::reverse(ItemsOf(c));
       return Value::None();
     }},
    {"sort", "self: known, *, key = None, reverse = False",
     [](Call& c) {
       ItemsOf(c) = Sorted(c.in, ItemsOf(c), c[1], IsTruthy(c[2]), c.span);
       return Value::None();
     }},
    {"copy", "self", [](Call& c) { return Value::List(Iterate(c.in, c[0])); }},
});

/// The value for `key`, unknown if an unknown key may be it, or else unbound.
Value Search(Interpreter& in, const Dict& dict, const Value& key) {
  if (Value doubt = UncertaintyOfKeys(in, dict, key); doubt.is_bound()) return doubt;
  const Value* found = dict.Find(key);
  return found != nullptr ? *found : Value();
}

[[noreturn]] void FailNoKey(const Value& key) {
  Fail(codes::kInvalidCall, "this dict has no key `{}`",
       key.As<ir::Object>() != nullptr ? key.Describe() : Repr(key));
}

Value Get(Call& call) {
  const Value found = Search(call.in, DictOf(call), call[1]);
  return found.is_bound() ? found : call[2];
}

template <class Part>
Value View(Call& call, Part part) {
  call.in.Step(DictOf(call).entries.size());
  std::vector<Value> items;
  for (const auto& [key, value] : DictOf(call).entries) items.push_back(part(key, value));
  return Value::List(std::move(items));
}

constexpr auto kDictMethods = std::to_array<BuiltinRow>({
    {"get", "self, key, default: any = None", Get},
    {"keys", "self", [](Call& c) { return Value::List(Iterate(c.in, c[0])); }},
    {"values", "self",
     [](Call& c) {
       return View(c, [](const Value& /*key*/, const Value& value) { return value; });
     }},
    {"items", "self",
     [](Call& c) {
       return View(c, [](const Value& key, const Value& value) {
         return Value::Tuple({key, value});
       });
     }},
    {"copy", "self",
     [](Call& c) { return PythonBinary(c.in, syntax::Op::kBitOr, c[0], Value::New<Dict>()); }},
    {"update", "self, other = None, **more: any",
     [](Call& c) {
       if (!c[1].is_none()) Update(c.in, DictOf(c), c[1]);
       Update(c.in, DictOf(c), c[2]);
       return Value::None();
     }},
    {"setdefault", "self, key, default: any = None",
     [](Call& c) {
       Value value = Get(c);
       SetItem(c.in, c[0], c[1], value);
       return value;
     }},
    {"pop", "self, key: known, default: any = None",
     [](Call& c) {
       Value value = Get(c);
       if (DictOf(c).Find(c[1]) != nullptr || c.slots[2].span.empty()) DeleteItem(c.in, c[0], c[1]);
       return value;
     }},
    {"clear", "self",
     [](Call& c) {
       DictOf(c).entries.clear();
       DictOf(c).Reindex();
       return Value::None();
     }},
});

std::vector<Value>& MutableItems(const Value& container) {
  auto* sequence = container.As<Sequence>();
  if (sequence == nullptr || !sequence->is_list)
    Fail(codes::kTypeMismatch, "Python cannot change an item of {}", container.Describe());
  return sequence->items;
}

}  // namespace

Value Sequence::Attribute(Interpreter& interpreter, std::string_view name) {
  const Value self = Value::Share(*this);
  Value method = FindMethod(interpreter, kSequenceMethods, self, name);
  if (!method.is_bound() && is_list) method = FindMethod(interpreter, kListMethods, self, name);
  return method.is_bound() ? method : Cell::Attribute(interpreter, name);
}

Value Sequence::Subscript(Interpreter& interpreter, const Value& index) {
  CountScan(interpreter, index);
  if (FindUnknown(index) != nullptr) return interpreter.UnknownOf(std::array{index});
  const auto* slice = index.As<Slice>();
  if (slice == nullptr) return items[Position(index, items.size())];
  std::vector<Value> selected;
  for (const size_t position : Positions(*slice, items.size())) selected.push_back(items[position]);
  interpreter.Step(selected.size());
  return Value::New<Sequence>(std::move(selected), is_list);
}

Value Dict::Attribute(Interpreter& interpreter, std::string_view name) {
  const Value method = FindMethod(interpreter, kDictMethods, Value::Share(*this), name);
  return method.is_bound() ? method : Cell::Attribute(interpreter, name);
}

Value Dict::Subscript(Interpreter& interpreter, const Value& index) {
  Value found = Search(interpreter, *this, index);
  if (!found.is_bound()) FailNoKey(index);
  return found;
}

Value UncertaintyOfKeys(Interpreter& in, const Dict& dict, const Value& key) {
  CountLookup(in, dict, key);
  if (IsUncertain(key)) return in.UnknownOf(std::array{key});
  // A small dict has no index, so all its keys are read again.
  if (dict.Rivals(key) == dict.entries.size()) {
    for (const auto& entry : dict.entries) {
      if (!entry.first.is_text()) CountScan(in, entry.first);
    }
  }
  const Value* uncertain = dict.UncertainKey();
  return uncertain != nullptr ? in.UnknownOf(std::array{*uncertain}) : Value();
}

void SetItem(Interpreter& in, const Value& container, const Value& index, Value value) {
  if (auto* dict = container.As<Dict>()) {
    CountEntry(in, *dict, index);
    return dict->Set(index, std::move(value));
  }
  std::vector<Value>& items = MutableItems(container);
  if (index.As<Slice>() != nullptr) Fail(codes::kUnsupported, "assigning to a slice is not run");
  items[Position(index, items.size())] = std::move(value);
}

void DeleteItem(Interpreter& in, const Value& container, const Value& index) {
  RequireKnown(index);
  if (auto* dict = container.As<Dict>()) {
    in.Step(dict->entries.size());
    const auto matches = [&](const auto& entry) { return Equal(in, entry.first, index); };
    if (std::erase_if(dict->entries, matches) == 0) FailNoKey(index);
    return dict->Reindex();
  }
  std::vector<Value>& items = MutableItems(container);
  if (index.As<Slice>() != nullptr) Fail(codes::kUnsupported, "deleting a slice is not run");
  const size_t position = Position(index, items.size());
  CountSearch(in, items.size() - position);
  items.erase(At(items, position));
}

void Update(Interpreter& in, Dict& dict, const Value& source) {
  const Value target = Value::Share(dict);
  if (const auto* other = source.As<Dict>()) {
    for (const auto& [key, value] : other->entries) SetItem(in, target, key, value);
    return;
  }
  for (const Value& item : Iterate(in, source)) {
    const std::vector<Value> pair = Iterate(in, item);
    if (pair.size() != 2) Fail(codes::kInvalidCall, "an entry of a dict must be a key and a value");
    SetItem(in, target, pair[0], pair[1]);
  }
}

}  // namespace tvmscript::eval

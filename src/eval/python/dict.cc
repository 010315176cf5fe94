// Finding a dict's keys.

#include <algorithm>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "data.h"
#include "numbers.h"

namespace tvmscript::eval {
namespace {

/// The same for values that are `Equal`. It reads at most `parts` of a tuple's parts.
size_t Hash(const Value& key, int& parts) {
  constexpr size_t kFactor = 1'000'003;
  if (key.is_text()) return std::hash<std::string_view>()(key.text());
  if (const std::optional<Number> number = AsNumber(key)) return std::hash<double>()(number->real);
  if (const std::optional<std::string> text = AsText(key))
    return std::hash<std::string_view>()(*text);
  const auto* tuple = key.As<Sequence>();
  if (tuple == nullptr || tuple->is_list) return std::hash<const void*>()(key.As<ir::Object>());
  size_t hash = 1;
  for (const Value& item : tuple->items) {
    if (--parts < 0) break;
    hash = hash * kFactor + Hash(item, parts);
  }
  return hash;
}

size_t Hash(const Value& key) {
  int parts = 64;
  return Hash(key, parts);
}

}  // namespace

/// Of the first `size` entries.
struct Dict::Index {
  size_t size = 0;
  /// By the hashes of their keys.
  std::unordered_map<size_t, std::vector<size_t>> positions;
  std::optional<size_t> first_uncertain;
};

Dict::Dict() = default;
Dict::~Dict() = default;

void Dict::Reindex() { index_.reset(); }

const Dict::Index* Dict::Indexed() const {
  constexpr size_t kFew = 16;
  if (entries.size() <= kFew) return nullptr;
  if (!index_) index_ = std::make_unique<Index>();
  for (size_t& next = index_->size; next < entries.size(); ++next) {
    const Value& key = entries[next].first;
    index_->positions[Hash(key)].push_back(next);
    if (!index_->first_uncertain && IsUncertain(key)) index_->first_uncertain = next;
  }
  return index_.get();
}

size_t Dict::Rivals(const Value& key) const {
  const Index* index = Indexed();
  if (index == nullptr) return entries.size();
  const auto found = index->positions.find(Hash(key));
  return found != index->positions.end() ? found->second.size() : 0;
}

const Value* Dict::UncertainKey() const {
  if (const Index* index = Indexed())
    return index->first_uncertain ? &entries[*index->first_uncertain].first : nullptr;
  const auto found = std::ranges::find_if(entries, IsUncertain, &std::pair<Value, Value>::first);
  return found != entries.end() ? &found->first : nullptr;
}

const Value* Dict::Find(const Value& key) const {
  const Index* index = Indexed();
  if (index == nullptr) {
    const auto found =
        std::ranges::find_if(entries, [&](const auto& entry) { return Equal(entry.first, key); });
    return found != entries.end() ? &found->second : nullptr;
  }
  const auto rivals = index->positions.find(Hash(key));
  if (rivals == index->positions.end()) return nullptr;
  for (const size_t position : rivals->second) {
    if (Equal(entries[position].first, key)) return &entries[position].second;
  }
  return nullptr;
}

void Dict::Set(Value key, Value value) {
  if (const Value* found = Find(key)) {
    *const_cast<Value*>(found) = std::move(value);
  } else {
    entries.emplace_back(std::move(key), std::move(value));
  }
}

}  // namespace tvmscript::eval

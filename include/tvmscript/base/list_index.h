#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <unordered_map>

namespace tvmscript {

/// Finds the items of one list by key, in constant time however long the list grows. A short list
/// is only searched, so the usual one costs no table.
template <class Key>
class ListIndex {
 public:
  /// The position of the first item for which `key_of` gives `key`, or else `items.size()`.
  template <class Items, class KeyOf = std::identity>
  size_t Find(const Items& items, Key key, KeyOf key_of = {}) const {
    const auto key_at = [&](size_t position) -> Key {
      return std::invoke(key_of, items[position]);
    };
    if (items.size() <= kFew) {
      size_t position = 0;
      while (position < items.size() && key_at(position) != key) ++position;
      return position;
    }
    if (!positions_) positions_ = std::make_unique<std::unordered_map<Key, size_t>>();
    for (; indexed_ < items.size(); ++indexed_) {
      const auto [entry, is_new] = positions_->try_emplace(key_at(indexed_), indexed_);
      if (!is_new && (entry->second > indexed_ || key_at(entry->second) != entry->first))
        entry->second = indexed_;
    }
    const auto found = positions_->find(key);
    const bool holds =
        found != positions_->end() && found->second < items.size() && key_at(found->second) == key;
    return holds ? found->second : items.size();
  }

  template <class Items, class KeyOf = std::identity>
  bool Contains(const Items& items, Key key, KeyOf key_of = {}) const {
    return Find(items, key, key_of) != items.size();
  }

  /// Tells it that the items from `position` on are gone or have moved. New ones at the end need no
  /// telling. A key that borrows from its item must stay valid all the same.
  void ChangedFrom(size_t position) { indexed_ = std::min(indexed_, position); }

 private:
  static constexpr size_t kFew = 32;

  /// It may hold outdated positions, so each is checked against the list.
  mutable std::unique_ptr<std::unordered_map<Key, size_t>> positions_;
  mutable size_t indexed_ = 0;
};

}  // namespace tvmscript

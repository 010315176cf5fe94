#include "scope.h"

#include <algorithm>

namespace tvmscript::eval {

Scope::Slot& Scope::Place(NameId name) {
  constexpr size_t kFirstSize = 16;
  if (2 * (used_ + 1) > slots_.size()) {
    std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::max(kFirstSize, 4 * slots_.size())));
    for (Slot& slot : old) {
      if (slot.name != kFree) slots_[SlotOf(slot.name)] = std::move(slot);
    }
  }
  Slot& slot = slots_[SlotOf(name)];
  if (std::exchange(slot.name, name) == kFree) ++used_;
  return slot;
}

void Scope::Bind(NameId name, Value value, Site site) {
  if (!block_start_) return BindOutermost(name, std::move(value), site);
  Count(value, 1);
  const auto undo_end = static_cast<uint32_t>(undo_.size() + 1);
  undo_.push_back(std::exchange(Place(name), {name, site, undo_end, std::move(value)}));
}

void Scope::BindOutermost(NameId name, Value value, Site site) {
  Count(value, 1);
  Slot& slot = Place(name);
  Count(slot.value, -1);
  slot.site = site;
  slot.value = std::move(value);
}

bool Scope::BoundInBlock(NameId name) const {
  if (!block_start_) return Find(name) != nullptr;
  return !slots_.empty() && slots_[SlotOf(name)].undo_end > *block_start_;
}

bool Scope::Holds(const ir::Object& node) const {
  constexpr size_t kFewSlots = 512;
  if (!held_ && slots_.size() + undo_.size() <= kFewSlots) {
    const auto holds = [&](const Slot& slot) { return slot.value.As<ir::Object>() == &node; };
    return std::ranges::any_of(slots_, holds) || std::ranges::any_of(undo_, holds);
  }
  if (!held_) {
    held_ = std::make_unique<std::unordered_map<const ir::Object*, int>>();
    for (const auto* slots : {&slots_, &undo_}) {
      for (const Slot& slot : *slots) Count(slot.value, 1);
    }
  }
  const auto found = held_->find(&node);
  return found != held_->end() && found->second > 0;
}

void Scope::List(std::vector<NameId>& names) const {
  for (const Slot& slot : slots_) {
    if (slot.value.is_bound()) names.push_back(slot.name);
  }
  if (lazy) lazy->List(names);
}

void Scope::Clear() {
  // Dropping a value may drop this scope, so the members go first.
  used_ = 0;
  held_.reset();
  const std::vector<Slot> slots = std::exchange(slots_, {});
  const std::unique_ptr<LazyNames> names = std::move(lazy);
}

void Scope::Block::List(std::vector<NameId>& names) const {
  for (const Slot& slot : std::span(scope_.undo_).subspan(*scope_.block_start_))
    names.push_back(slot.name);
}

Scope::Block::~Block() {
  while (scope_.undo_.size() > *scope_.block_start_) {
    Slot& slot = scope_.slots_[scope_.SlotOf(scope_.undo_.back().name)];
    scope_.Count(slot.value, -1);
    slot = std::move(scope_.undo_.back());
    scope_.undo_.pop_back();
  }
  scope_.block_start_ = outer_;
}

}  // namespace tvmscript::eval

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
  Slot previous = std::exchange(Place(name), {name, site, std::move(value)});
  if (block_start_) undo_.push_back(std::move(previous));
}

void Scope::BindOutermost(NameId name, Value value, Site site) {
  Place(name) = {name, site, std::move(value)};
}

bool Scope::BoundInBlock(NameId name) const {
  if (!block_start_) return Find(name) != nullptr;
  return std::ranges::any_of(std::span(undo_).subspan(*block_start_),
                             [&](const Slot& slot) { return slot.name == name; });
}

bool Scope::Holds(const ir::Object& node) const {
  const auto holds = [&](const Slot& slot) { return slot.value.As<ir::Object>() == &node; };
  return std::ranges::any_of(slots_, holds) || std::ranges::any_of(undo_, holds);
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
  const std::vector<Slot> slots = std::exchange(slots_, {});
  const std::unique_ptr<LazyNames> names = std::move(lazy);
}

void Scope::Block::List(std::vector<NameId>& names) const {
  for (const Slot& slot : std::span(scope_.undo_).subspan(*scope_.block_start_))
    names.push_back(slot.name);
}

Scope::Block::~Block() {
  while (scope_.undo_.size() > *scope_.block_start_) {
    Slot& undone = scope_.undo_.back();
    Slot& slot = scope_.slots_[scope_.SlotOf(undone.name)];
    slot = std::move(undone);
    scope_.undo_.pop_back();
  }
  scope_.block_start_ = outer_;
}

}  // namespace tvmscript::eval

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tvmscript/ir/object.h"

namespace tvmscript::json {

/// A number for each node that a writer may meet again. It is asked at every use of a variable, a
/// type or a constant, so it probes one flat array where `std::unordered_map` would chase pointers.
class NodeNumbers {
 public:
  /// 0 if `node` has none.
  [[nodiscard]] uint32_t Find(const ir::Object& node) const { return slots_[Probe(&node)].number; }

  void Add(const ir::Object& node, uint32_t number) {
    if (++size_ * 2 > slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 4))) {
        if (slot.node != nullptr) slots_[Probe(slot.node)] = slot;
      }
    }
    slots_[Probe(&node)] = {&node, number};
  }

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(size_); }

 private:
  struct Slot {
    const ir::Object* node = nullptr;
    uint32_t number = 0;
  };

  [[nodiscard]] size_t Probe(const ir::Object* node) const {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const size_t mask = slots_.size() - 1;
    size_t index = (reinterpret_cast<uintptr_t>(node) * kGoldenRatio >> 32) & mask;
    while (slots_[index].node != node && slots_[index].node != nullptr) index = (index + 1) & mask;
    return index;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  size_t size_ = 0;
};

}  // namespace tvmscript::json

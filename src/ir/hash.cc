#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "sharing.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::ir {
namespace {

/// A node's hash follows from its children's, so it is the same whether or not they are shared.
class Hasher {
 public:
  uint64_t Of(const Object* node) {
    if (node == nullptr) return 0;
    const uint64_t first_step = ++steps_;
    if (node->Is<Var>()) {
      // A variable is known by the order of its first appearance.
      const auto [entry, is_new] = vars_.try_emplace(node, vars_.size());
      uint64_t& hash = entry->second;
      if (is_new) hash = OfContents(*node, hash);
      return hash;
    }
    if (!MayRecur(*node)) return OfContents(*node, 0);
    if (const auto found = shared_.find(node); found != shared_.end()) return found->second;
    const uint64_t hash = OfContents(*node, 0);
    if (steps_ - first_step > kStepsWorthSaving) shared_.emplace(node, hash);
    return hash;
  }

 private:
  uint64_t OfContents(const Object& node, uint64_t number) {
    const uint64_t outer = std::exchange(hash_, number);
    Mix(static_cast<uint64_t>(node.kind()) + 1);
    if (const auto* map = node.As<Map>()) {
      AddMap(*map);
    } else {
      for (const FieldInfo& field : FieldsOf(node.kind())) {
        if (field.essential()) AddField(field, node);
      }
    }
    return std::exchange(hash_, outer);
  }

  void Mix(uint64_t word) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    hash_ = (std::rotl(hash_, 23) ^ word) * kGoldenRatio;
  }
  void MixText(std::string_view text) { Mix(std::hash<std::string_view>()(text)); }

  void AddMap(const Map& map) {
    std::vector<size_t> order(map.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order,
                      [&](size_t a, size_t b) { return map.keys[a]->value < map.keys[b]->value; });
    for (const size_t i : order) {
      MixText(map.keys[i]->value);
      Mix(Of(map.values[i].get()));
    }
  }

  void AddField(const FieldInfo& field, const Object& node) {
    switch (field.type) {
      case FieldType::kBool:
      case FieldType::kEnum:
        return Mix(field.Read<uint8_t>(node));
      case FieldType::kInt:
        return Mix(static_cast<uint64_t>(field.Read<int64_t>(node)));
      case FieldType::kInts:
        for (const int64_t item : field.Read<std::vector<int64_t>>(node))
          Mix(static_cast<uint64_t>(item));
        return;
      case FieldType::kFloat: {
        const double value = field.Read<double>(node);
        return Mix(std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value));
      }
      case FieldType::kString:
        return MixText(field.Read<std::string>(node));
      case FieldType::kName:
        return MixText(field.Read<std::string_view>(node));
      case FieldType::kDataType:
        return Mix(std::bit_cast<uint32_t>(field.Read<DataType>(node)));
      case FieldType::kNode:
      case FieldType::kNodes:
        Mix(field.ChildCount(node));
        for (size_t i = 0, count = field.ChildCount(node); i < count; ++i)
          Mix(Of(field.Child(node, i)));
    }
  }

  uint64_t hash_ = 0;
  uint64_t steps_ = 0;
  std::unordered_map<const Object*, uint64_t> vars_;
  std::unordered_map<const Object*, uint64_t> shared_;
};

}  // namespace

uint64_t StructuralHash(const Object& node) { return Hasher().Of(&node); }

}  // namespace tvmscript::ir

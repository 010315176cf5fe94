#include "fingerprint.h"

#include <array>
#include <bit>

#include "fields.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/plain_field.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::compare {
namespace {

using ir::Object;

/// Lower nodes are quicker to read again than to look up.
constexpr uint16_t kLowestRemembered = 5;

uint64_t Mix(uint64_t hash, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return (std::rotl(hash, 23) ^ (word + 1)) * kGoldenRatio;
}

uint64_t Hash(std::string_view text) { return std::hash<std::string_view>()(text); }

std::bitset<128> Feature(uint64_t hash) { return std::bitset<128>().set(Mix(0, hash) >> 57); }

/// A pass that dissolves a dataflow block changes the kind of its variables, and of nothing else.
uint64_t KindOf(const Object& node) {
  return static_cast<uint64_t>(node.Is<ir::Var>() ? ir::Kind::kVar : node.kind());
}

std::string_view NameOf(const Line& line) {
  if (const ir::Var* var = DefinedBy(line)) return var->name;
  if (line.node == nullptr) return {};
  if (const auto* store = line.node->As<ir::BufferStore>()) return store->buffer->name;
  if (const auto* region = line.node->As<ir::TensorRegion>()) return region->source->name;
  if (const auto* realize = line.node->As<ir::SBlockRealize>()) return realize->block->name_hint;
  return {};
}

uint64_t FamilyOf(const Line& line) {
  if (line.role != Role::kStatement) return Mix(Hash(line.field->name), Hash(line.key));
  const Object* inner = InnerOf(*line.node);
  return Mix(KindOf(*line.node), inner != nullptr ? KindOf(*inner) : 0);
}

/// What a line is known by wherever it stands, or 0. Passes renumber bindings, so those have none.
uint64_t IdentityOf(const Line& line, const Fingerprint& print) {
  if (line.node == nullptr) return 0;
  const bool is_known = line.role == Role::kItem
                            ? line.holder->Is<ir::BaseFunc>()
                            : line.role == Role::kStatement &&
                                  (line.node->Is<ir::For>() || line.node->Is<ir::BufferStore>());
  return is_known ? Mix(Mix(print.content, print.name), print.usage) : 0;
}

}  // namespace

void Fingerprints::FindTwins(Fingerprints& before, Fingerprints& after) {
  const std::array sides{&before, &after};
  std::unordered_map<uint64_t, std::array<size_t, 2>> counts;
  for (size_t side = 0; side < sides.size(); ++side) {
    for (auto& [line, print] : sides[side]->lines_) {
      print.twin = IdentityOf(*line, sides[side]->Of(*line));
      ++counts[print.twin][side];
    }
  }
  for (Fingerprints* side : sides) {
    for (auto& [line, print] : side->lines_) {
      if (counts[print.twin][0] != counts[print.twin][1]) print.twin = 0;
    }
  }
}

void Fingerprints::Digest::Add(const Digest& part, bool is_inferred) {
  origins = Mix(origins, part.origins);
  features |= part.features;
  if (is_inferred) return;
  shape = Mix(shape, part.shape);
  content = Mix(content, part.content);
}

Fingerprints::Fingerprints(const Outline& outline) {
  for (const Unit& unit : outline) {
    Add(unit);
    for (const Line& member : unit.members) Add(member);
  }
  if (outline[0].end == outline.size()) lines_[outline.data()].is_unique = true;
}

Fingerprint Fingerprints::Of(const Line& line) const {
  Fingerprint print = lines_.at(&line);
  if (const auto found = variables_.find(DefinedBy(line)); found != variables_.end())
    print.usage = found->second.usage;
  return print;
}

bool Fingerprints::IsBound(const Object& var) const {
  const auto found = variables_.find(&var);
  return found != variables_.end() && found->second.is_bound;
}

void Fingerprints::Add(const Line& line) {
  const uint64_t family = FamilyOf(line);
  const bool defines = line.role == Role::kItem && line.field->role == ir::FieldRole::kBinder;
  Digest digest{family, family, family, {}};
  digest.Add(OfNode(line.value, {family}));
  digest.Add(OfNode(line.node, {family, defines, line.role == Role::kStatement}));
  for (Variable* variable : defined_) variable->origin = digest.content;
  for (Variable* variable : first_used_) variable->usage = Mix(variable->usage, family);
  defined_.clear();
  first_used_.clear();

  const std::string_view name = NameOf(line);
  lines_[&line] = {.family = family,
                   .is_unique = line.role != Role::kStatement && line.role != Role::kItem,
                   .shape = digest.shape,
                   .content = digest.content,
                   .origins = digest.origins,
                   .name = name.empty() ? 0 : Hash(name),
                   .features = digest.features};
}

Fingerprints::Digest Fingerprints::OfNode(const Object* node, Slot slot) {
  if (node == nullptr) return {};
  if (node->Is<ir::Var>()) return OfVar(*node, slot);
  if (IsAtom(*node)) {
    const uint64_t hash = ir::StructuralHash(*node);
    const bool is_callee = node->Is<ir::Op>() || node->Is<ir::GlobalVar>();
    return {is_callee ? hash : KindOf(*node), hash, hash, Feature(hash)};
  }
  if (slot.skips_bodies || node->height() < kLowestRemembered || node->unique())
    return OfFields(*node, slot);
  if (const auto found = shared_.find(node); found != shared_.end()) return found->second;
  const Digest digest = OfFields(*node, slot);
  return shared_[node] = digest;
}

Fingerprints::Digest Fingerprints::OfVar(const Object& var, Slot slot) {
  const auto [entry, is_new] = variables_.try_emplace(&var);
  Variable& variable = entry->second;
  if (is_new && slot.defines) {
    variable.is_bound = true;
    defined_.push_back(&variable);
    return OfFields(var, {slot.hash, true});
  }
  if (variable.usage == 0) {
    variable.usage = slot.hash;
    first_used_.push_back(&variable);
  }
  return {KindOf(var), KindOf(var), variable.origin, Feature(variable.origin)};
}

Fingerprints::Digest Fingerprints::OfFields(const Object& node, Slot slot) {
  const uint64_t kind = KindOf(node);
  Digest digest{kind, kind, kind, Feature(kind)};
  if (slot.skips_bodies && IsSpread(node)) return digest;
  const Object* inner = slot.skips_bodies ? InnerOf(node) : nullptr;
  for (const ir::FieldInfo& field : ir::FieldsOf(node.kind())) {
    if (!field.essential() || (slot.skips_bodies && IsBody(field))) continue;
    const bool is_inferred = Follows(node.kind(), field);
    if (field.access == nullptr) {
      const uint64_t hash = Hash(ir::DescribeField(field, node));
      digest.Add({0, hash, hash, {}}, is_inferred);
    }
    const bool defines = slot.defines || field.role == ir::FieldRole::kBinder;
    for (size_t i = 0, count = field.ChildCount(node); i < count; ++i) {
      const Object* child = field.Child(node, i);
      const Slot below{Mix(Mix(kind, field.offset), i), defines, child == inner};
      digest.Add(OfNode(child, below), is_inferred);
    }
  }
  return digest;
}

}  // namespace tvmscript::compare

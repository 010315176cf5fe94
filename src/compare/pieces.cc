#include "pieces.h"

#include <algorithm>

#include "fields.h"
#include "tvmscript/ir/plain_field.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::compare {
namespace {

using ir::FieldInfo;
using ir::Object;

constexpr uint64_t kStepsWorthSaving = 1024;

/// The span of a variable or a global is that of its definition.
Span Nearest(const Object* node, Span outer) {
  const bool is_placed = node != nullptr && node->Is<ir::Expr>() && !node->Is<ir::Var>() &&
                         !node->Is<ir::GlobalVar>() && !node->span().empty();
  return is_placed ? node->span() : outer;
}

}  // namespace

void PieceFinder::PairDefinitions(const Line& before, const Line& after) {
  const ir::Var* left = DefinedBy(before);
  const ir::Var* right = DefinedBy(after);
  if (left != nullptr && right != nullptr && !partners_.contains(left) &&
      taken_.insert(right).second)
    partners_[left].var = right;
}

std::vector<Clash> PieceFinder::Find(const Line& before, const Line& after) {
  Site site{before.span, after.span, before.key};
  Nodes(before.value, after.value, site);
  site.defines = before.role == Role::kItem && before.field->role == ir::FieldRole::kBinder;
  site.is_head = before.role == Role::kStatement;
  const bool is_inferred = before.is_inferred && after.is_inferred;
  if (before.role == Role::kField) {
    Field(*before.field, *before.holder, *after.holder, site);
  } else if (is_inferred && before.value != nullptr &&
             before.node->To<ir::IterVar>().iter_type == after.node->To<ir::IterVar>().iter_type) {
    // The domain of the axis is that of its loop, which has been compared.
    Quietly([&] { Nodes(before.node, after.node, site); });
  } else {
    Nodes(before.node, after.node, site);
  }
  return std::exchange(clashes_, {});
}

const ir::Var* PieceFinder::PartnerOf(const Object& var) const {
  const auto found = partners_.find(&var);
  return found != partners_.end() ? found->second.var : nullptr;
}

bool PieceFinder::Nodes(const Object* before, const Object* after, Site site) {
  if (before == nullptr && after == nullptr) return false;
  site.is_in_type = site.is_in_type || (before != nullptr && before->Is<ir::Type>());
  if (!site.is_in_type && !site.is_head) {
    site.before = Nearest(before, site.before);
    site.after = Nearest(after, site.after);
  }
  if (before == nullptr || after == nullptr) return Report(before, after, site);
  if (before->Is<ir::Var>() && after->Is<ir::Var>())
    return Vars(before->To<ir::Var>(), after->To<ir::Var>(), site);
  if (before->kind() != after->kind()) return Report(before, after, site);
  if (IsAtom(*before)) return !AreSameAtom(*before, *after) && Report(before, after, site);
  if (before->Is<ir::Map>()) {
    Maps(before->To<ir::Map>(), after->To<ir::Map>(), site);
    return false;
  }
  if (site.is_head && IsSpread(*before)) return false;
  ++steps_;
  return before->unique() && after->unique() ? Fields(*before, *after, site)
                                             : Shared(*before, *after, site);
}

bool PieceFinder::Shared(const Object& before, const Object& after, const Site& site) {
  if (const auto found = known_.find({&before, &after}); found != known_.end())
    return found->second && Report(&before, &after, site);
  const uint64_t first_step = steps_;
  const size_t first_clash = clashes_.size();
  const bool is_replaced = Fields(before, after, site);
  if (steps_ - first_step > kStepsWorthSaving)
    known_[{&before, &after}] = clashes_.size() != first_clash;
  return is_replaced;
}

bool PieceFinder::AreSameAtom(const Object& before, const Object& after) {
  const auto* global = before.As<ir::GlobalVar>();
  if (global == nullptr) return ir::StructuralEqual(before, after, ir::FreeVars::kByPosition);
  const std::string& name = after.To<ir::GlobalVar>().name_hint;
  const auto callee = rules_.callees.find(global->name_hint);
  const auto copy = rules_.copies.find(name);
  if (callee == rules_.callees.end() ||
      callee->second != (copy != rules_.copies.end() ? copy->second : std::string_view(name)))
    return global->name_hint == name;
  ++disturbances_;
  return has_met_callee_ = true;
}

bool PieceFinder::MayPair(const ir::Var& before, const ir::Var& after) const {
  if (taken_.contains(&after)) return false;
  return rules_.free == ir::FreeVars::kByPosition || &before == &after ||
         (before_.IsBound(before) && after_.IsBound(after));
}

bool PieceFinder::Vars(const ir::Var& before, const ir::Var& after, const Site& site) {
  auto found = partners_.find(&before);
  if (found == partners_.end() && MayPair(before, after)) {
    taken_.insert(&after);
    found = partners_.emplace(&before, Partner{&after}).first;
  }
  if (found == partners_.end() || found->second.var != &after) return Report(&before, &after, site);

  Partner& partner = found->second;
  if (std::exchange(partner.is_compared, true)) {
    disturbances_ += partner.has_other_type ? 1 : 0;
    return false;
  }
  names_[before.name] = after.name;
  const uint64_t earlier = disturbances_;
  const auto compare_types = [&] { Fields(before, after, {site.before, site.after, {}, true}); };
  // Outside a definition, the types have been shown with the lines that define them.
  if (site.defines || !before_.IsBound(before) || !after_.IsBound(after)) {
    compare_types();
  } else {
    Quietly(compare_types);
  }
  partner.has_other_type = disturbances_ != earlier;
  return false;
}

bool PieceFinder::Fields(const Object& before, const Object& after, const Site& site) {
  const std::span<const FieldInfo> fields = ir::FieldsOf(before.kind());
  const auto is_compared = [&](const FieldInfo& field) {
    return field.essential() && !(site.is_head && IsBody(field));
  };
  const size_t first_clash = clashes_.size();
  const uint64_t earlier = disturbances_;
  int replaced = 0;
  for (const FieldInfo& field : fields) {
    if (is_compared(field) && !Follows(before.kind(), field))
      replaced += Field(field, before, after, site) ? 1 : 0;
  }
  // The type of an `if` or a local function follows from lines that are still to come.
  const bool awaits_bodies = site.is_head && (before.Is<ir::Expr>() || InnerOf(before) != nullptr);
  for (const FieldInfo& field : fields) {
    if (!is_compared(field) || !Follows(before.kind(), field)) continue;
    const auto compare = [&] { Field(field, before, after, site); };
    const bool follows =
        (disturbances_ != earlier || awaits_bodies) && !IsStated(field, before, after);
    follows ? static_cast<void>(Quietly(compare)) : compare();
  }
  // Two operands that both changed are easier to read as one expression that did.
  if (replaced < 2 || !before.Is<ir::Expr>() || before.Is<ir::Var>()) return false;
  clashes_.resize(first_clash);
  return Report(&before, &after, site);
}

bool PieceFinder::Field(const FieldInfo& field, const Object& before, const Object& after,
                        Site site) {
  site.defines = site.defines || field.role == ir::FieldRole::kBinder;
  if (IsWorthNaming(before, field)) site.label = field.name;
  if (field.type == ir::FieldType::kNodes) {
    site.is_head = false;
    return Lists(field, before, after, site);
  }
  if (field.type != ir::FieldType::kNode) {
    return !ir::SamePlainField(field, before, after) &&
           Report({{&before, site.before, &field}, {&after, site.after, &field}, field.name});
  }
  const Object* left = field.Child(before);
  const Object* right = field.Child(after);
  if ((left == nullptr) != (right == nullptr)) {
    if (rules_.spans_releases && field.role == ir::FieldRole::kLegacy) return false;
    site.label = field.name;
  }
  site.is_head = site.is_head && left == InnerOf(before);
  return Nodes(left, right, site);
}

bool PieceFinder::Lists(const FieldInfo& field, const Object& before, const Object& after,
                        const Site& site) {
  Operand left{&before, site.before, &field, 0, field.ChildCount(before)};
  Operand right{&after, site.after, &field, 0, field.ChildCount(after)};
  const auto compare = [&](size_t i, size_t j) {
    return Nodes(field.Child(before, i), field.Child(after, j), site);
  };
  if (left.end == right.end) {
    bool is_replaced = false;
    for (size_t i = 0; i < left.end; ++i) is_replaced = compare(i, i) || is_replaced;
    return is_replaced;
  }
  const auto have_more = [&] { return left.begin < left.end && right.begin < right.end; };
  for (; have_more() && !Quietly([&] { compare(left.begin, right.begin); }); ++left.begin)
    ++right.begin;
  for (; have_more() && !Quietly([&] { compare(left.end - 1, right.end - 1); }); --left.end)
    --right.end;
  return Report(
      {left, right, before.Is<ir::Array>() || before.Is<ir::Type>() ? site.label : field.name});
}

void PieceFinder::Maps(const ir::Map& before, const ir::Map& after, Site site) {
  site.is_head = false;
  for (size_t i = 0; i < before.size(); ++i) {
    site.label = before.keys[i]->value;
    if (const ir::Ref<Object>* other = after.Find(site.label)) {
      Nodes(before.values[i].get(), other->get(), site);
    } else {
      Report({{before.values[i].get(), site.before},
              {.span = site.after, .is_absent = true},
              site.label});
    }
  }
  for (size_t i = 0; i < after.size(); ++i) {
    if (before.Find(after.keys[i]->value) != nullptr) continue;
    Report({{.span = site.before, .is_absent = true},
            {after.values[i].get(), site.after},
            after.keys[i]->value});
  }
}

bool PieceFinder::Report(const Clash& clash) {
  ++disturbances_;
  clashes_.push_back(clash);
  return true;
}

bool PieceFinder::Report(const Object* before, const Object* after, const Site& site) {
  return Report({{before, site.before}, {after, site.after}, site.label});
}

bool PieceFinder::Quietly(FunctionRef<void()> compare) {
  const size_t first_clash = clashes_.size();
  compare();
  const bool differs = clashes_.size() != first_clash;
  clashes_.resize(first_clash);
  return differs;
}

}  // namespace tvmscript::compare

// Pairs the functions of two modules, by name, else by content, else by likeness.

#include "tvmscript/compare/compare.h"

#include <algorithm>
#include <array>
#include <map>

#include "differences.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/update.h"

namespace tvmscript::compare {
namespace {

using ir::Object;
using ir::Ref;

constexpr std::string_view kSymbol = "global_symbol";

/// A root, or a function of a module.
struct Member {
  const Side* side = nullptr;
  const Object* node = nullptr;
  std::string_view name;
};

std::string_view SymbolOf(const Object* node) {
  const auto* function = node != nullptr ? node->As<ir::BaseFunc>() : nullptr;
  const auto* symbol =
      function != nullptr && function->attrs ? function->attrs->Get<ir::String>(kSymbol) : nullptr;
  return symbol != nullptr ? std::string_view(symbol->value) : std::string_view();
}

Member RootOf(const Side& side) {
  return {&side, side.root, side.name.empty() ? SymbolOf(side.root) : side.name};
}

std::vector<Member> FunctionsOf(const Side& side) {
  const auto& module = side.root->To<ir::IRModule>();
  std::vector<Member> functions;
  functions.reserve(module.functions.size());
  for (size_t i = 0; i < module.functions.size(); ++i)
    functions.push_back({&side, module.functions[i].get(), module.globals[i]->name_hint});
  return functions;
}

/// The function, with an empty `global_symbol` in place of one that only repeats its name.
Ref<Object> Nameless(const Member& function) {
  if (SymbolOf(function.node) != function.name) return function.node;
  return ir::Update(function.node, [](Object& copy) {
    Ref<ir::Map>& attrs = static_cast<ir::BaseFunc&>(copy).attrs;
    ir::Map changed = *attrs;
    changed.Set(kSymbol, ir::Make<ir::String>());
    attrs = ir::Finish(std::move(changed));
  });
}

/// For two versions of a function, of which either may be null.
bool HaveOtherTypes(const Object* before, const Object* after) {
  if (before == nullptr || after == nullptr) return false;
  const Ref<ir::Type>& left = before->To<ir::BaseFunc>().ty;
  const Ref<ir::Type>& right = after->To<ir::BaseFunc>().ty;
  return left && right && !ir::StructuralEqual(*left, *right, ir::FreeVars::kByPosition);
}

uint64_t SignatureOf(const Object& function) {
  const Outline outline = OutlineOf(function, nullptr);
  const Fingerprints prints(outline);
  std::string signature;
  for (const Line& line : outline[0].members) {
    if (line.role == Role::kItem) signature += std::to_string(prints.Of(line).content) + ' ';
  }
  return std::hash<std::string>()(signature);
}

/// Whether each function has at least half of its statements in the other, constants aside.
bool AreAlike(const Object& before, const Object& after) {
  if (before.kind() != after.kind()) return false;
  const auto shapes_of = [](const Object& function) {
    const Outline outline = OutlineOf(function, nullptr);
    const Fingerprints prints(outline);
    std::vector<uint64_t> shapes;
    for (const Unit& unit : std::span(outline).subspan(1)) shapes.push_back(prints.Of(unit).shape);
    std::ranges::sort(shapes);
    return shapes;
  };
  const std::vector<uint64_t> left = shapes_of(before);
  const std::vector<uint64_t> right = shapes_of(after);
  std::vector<uint64_t> shared;
  std::ranges::set_intersection(left, right, std::back_inserter(shared));
  return !shared.empty() && 2 * shared.size() >= std::max(left.size(), right.size());
}

Ref<Object> WithoutFunctions(const Object& module) {
  const auto& whole = module.To<ir::IRModule>();
  Ref<Object> rest = ir::Make<ir::IRModule>(ir::List<ir::GlobalVar>(), ir::List<ir::BaseFunc>(),
                                            whole.attrs, whole.global_infos);
  rest->Place(module.span());
  return rest;
}

Subject SubjectOf(const Member& member) {
  const Side& side = *member.side;
  return {member.node,
          side.source,
          {side.version, side.root->As<ir::IRModule>(), member.node->As<ir::BaseFunc>()}};
}

class Comparer {
 public:
  Comparer(const Side& before, const Side& after, const Options& options)
      : before_(before),
        after_(after),
        options_(options),
        rules_{options.free, before.version != after.version} {}

  Comparison Take() && {
    const Member before = RootOf(before_);
    const Member after = RootOf(after_);
    if (before.node == nullptr || after.node == nullptr) {
      Add(before.node == nullptr ? Change::kAdded : Change::kRemoved, before, after);
      return std::move(entries_);
    }
    if (before.node->Is<ir::IRModule>() && after.node->Is<ir::IRModule>()) CompareModules();
    // Equal functions can still share their variables in different ways.
    if (entries_.empty()) ComparePair(before, after);
    return std::move(entries_);
  }

 private:
  void CompareModules() {
    const Ref<Object> before_rest = WithoutFunctions(*before_.root);
    const Ref<Object> after_rest = WithoutFunctions(*after_.root);
    ComparePair({&before_, before_rest.get(), before_.name},
                {&after_, after_rest.get(), after_.name});

    std::map<std::string_view, std::pair<Member, Member>> by_name;
    const auto at = [&](std::string_view name) -> auto& {
      return by_name.try_emplace(name, Member{&before_}, Member{&after_}).first->second;
    };
    for (const Member& function : FunctionsOf(before_)) at(function.name).first = function;
    for (const Member& function : FunctionsOf(after_)) at(function.name).second = function;
    std::vector<Member> removed;
    std::vector<Member> added;
    for (const auto& [name, pair] : by_name) {
      if (pair.second.node == nullptr) removed.push_back(pair.first);
      if (pair.first.node == nullptr) added.push_back(pair.second);
      if (HaveOtherTypes(pair.first.node, pair.second.node)) rules_.callees[name] = name;
    }
    FindRenames(removed, added);
    const std::vector<std::pair<Member, Member>> revised = FindRevisions(removed, added);
    for (auto* list : {&removed, &added})
      std::erase_if(*list, [](const Member& function) { return function.node == nullptr; });
    for (const Member& function : removed) Add(Change::kRemoved, function, {&after_});
    for (const Member& function : added) Add(Change::kAdded, {&before_}, function);
    for (const auto& [before, after] : revised) {
      const Ref<Object> left = Nameless(before);
      const Ref<Object> right = Nameless(after);
      // Its only differences may be calls of other renamed functions.
      if (!ComparePair({&before_, left.get(), before.name}, {&after_, right.get(), after.name}))
        Add(Change::kRenamed, before, after);
    }
    for (const auto& [name, pair] : by_name) {
      if (pair.first.node != nullptr && pair.second.node != nullptr)
        ComparePair(pair.first, pair.second);
    }
  }

  /// Takes the functions that differ only in their names, and leaves nulls in the lists.
  void FindRenames(std::vector<Member>& removed, std::vector<Member>& added) {
    if (removed.empty()) return;
    std::multimap<uint64_t, Member*> candidates;
    for (Member& function : added)
      candidates.emplace(ir::StructuralHash(*Nameless(function)), &function);
    std::map<uint64_t, Member> firsts;
    for (Member& function : removed) {
      const Ref<Object> nameless = Nameless(function);
      const uint64_t hash = ir::StructuralHash(*nameless);
      const auto found = candidates.lower_bound(hash);
      if (found == candidates.end() || found->first != hash ||
          !ir::StructuralEqual(*nameless, *Nameless(*found->second), options_.free))
        continue;
      Add(Change::kRenamed, function, *found->second);
      const Member& first = firsts.try_emplace(hash, *found->second).first->second;
      const bool is_copy = ir::StructuralEqual(*nameless, *Nameless(first), options_.free);
      rules_.callees[function.name] = rules_.copies[found->second->name] =
          is_copy ? first.name : found->second->name;
      function.node = found->second->node = nullptr;
      candidates.erase(found);
    }
  }

  /// Likewise for those that have changed too. A candidate is the only one left on its side, or
  /// the only one with its signature.
  std::vector<std::pair<Member, Member>> FindRevisions(std::vector<Member>& removed,
                                                       std::vector<Member>& added) {
    std::map<uint64_t, std::array<std::vector<Member*>, 2>> groups;
    std::array<std::vector<Member*>, 2> all;
    const std::array lists{&removed, &added};
    for (size_t side = 0; side < lists.size(); ++side) {
      for (Member& function : *lists[side]) {
        if (function.node != nullptr) all[side].push_back(&function);
      }
    }
    if (all[0].empty() || all[1].empty()) return {};
    const bool are_alone = all[0].size() == 1 && all[1].size() == 1;
    for (size_t side = 0; side < all.size(); ++side) {
      for (Member* function : all[side])
        groups[are_alone ? 0 : SignatureOf(*function->node)][side].push_back(function);
    }
    std::vector<std::pair<Member, Member>> pairs;
    for (const auto& [signature, group] : groups) {
      if (group[0].size() != 1 || group[1].size() != 1) continue;
      Member& before = *group[0][0];
      Member& after = *group[1][0];
      if (!AreAlike(*before.node, *after.node)) continue;
      pairs.emplace_back(before, after);
      rules_.callees[before.name] = after.name;
      before.node = after.node = nullptr;
    }
    std::ranges::sort(pairs, {}, [](const auto& pair) { return pair.first.name; });
    return pairs;
  }

  /// Whether it has added an entry.
  bool ComparePair(const Member& before, const Member& after) {
    if (ir::StructuralEqual(*before.node, *after.node, options_.free)) return false;
    std::vector<Difference> differences =
        FindDifferences(SubjectOf(before), SubjectOf(after), rules_);
    if (differences.empty()) return false;
    Add(Change::kChanged, before, after).differences = std::move(differences);
    return true;
  }

  Entry& Add(Change change, const Member& before, const Member& after) {
    const Object& node = after.node != nullptr ? *after.node : *before.node;
    const std::string_view noun = node.Is<ir::BaseFunc>()   ? "function"
                                  : node.Is<ir::IRModule>() ? "module"
                                                            : "node";
    const bool quotes = change == Change::kAdded || change == Change::kRemoved;
    return entries_.emplace_back(
        Entry{change, noun, VersionOf(before, quotes), VersionOf(after, quotes)});
  }

  [[nodiscard]] Entry::Version VersionOf(const Member& member, bool quotes) const {
    const Side& side = *member.side;
    Entry::Version version{.file = side.source != nullptr ? side.source->name() : ""};
    if (member.node == nullptr) return version;
    const bool is_inside = member.node != side.root && member.node->Is<ir::BaseFunc>();
    version.name = (is_inside && options_.qualifies ? side.name + '.' : "").append(member.name);
    const std::string_view own_name = member.name.substr(member.name.rfind('.') + 1);
    const Quoter quoter(SubjectOf(member));
    version.quote =
        quoter.At(member.node->span(), quotes ? quoter.Whole(member.node, own_name) : "");
    return version;
  }

  const Side& before_;
  const Side& after_;
  const Options& options_;
  PieceFinder::Rules rules_;
  Comparison entries_;
};

}  // namespace

std::string_view Name(Change change) {
  constexpr std::array<std::string_view, 5> kNames{"added", "removed", "changed", "moved",
                                                   "renamed"};
  return kNames[static_cast<size_t>(change)];
}

Comparison Compare(const Side& before, const Side& after, const Options& options) {
  if (before.root == after.root) return {};
  if (before.root != nullptr && after.root != nullptr &&
      ir::StructuralEqual(*before.root, *after.root, options.free))
    return {};
  return Comparer(before, after, options).Take();
}

}  // namespace tvmscript::compare

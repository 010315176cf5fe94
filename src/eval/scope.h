#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tvmscript/syntax/tree.h"
#include "value.h"

namespace tvmscript::eval {

/// An identifier, numbered alike in every tree that one interpreter reads.
using NameId = uint32_t;

/// Where the main file spells a name that it binds. Kept only while names are recorded.
using Site = uint32_t;
inline constexpr Site kNoSite = UINT32_MAX;

/// A tree that is being read: a file, or an expression in quotes.
struct File {
  const syntax::Tree* tree = nullptr;
  /// By the tree's own symbols.
  std::vector<NameId> ids;
  // What messages about undefined names need, each found when it is first asked for.
  /// The words in the statements that did not parse.
  mutable std::optional<std::unordered_set<std::string_view>> broken_words;
  /// By a name, those that it is assigned to: `cls` for `Module`.
  mutable std::optional<std::unordered_map<NameId, std::set<NameId>>> aliases;
};

/// The names of a scope whose statements are not run, but consulted when a name is needed.
class LazyNames {
 public:
  virtual ~LazyNames() = default;
  /// Unbound if the scope does not bind `name`.
  virtual Value Find(NameId name) = 0;
  /// Adds every name that the scope binds, for suggestions.
  virtual void List(std::vector<NameId>& names) const = 0;
  /// Of a name that `Find` has been asked for.
  [[nodiscard]] virtual Site SiteOf(NameId /*name*/) const { return kNoSite; }
};

/// The names of one module, class, function call or definition. Blocks inside a definition bind
/// and unbind names in their definition's scope; see `Block`.
class Scope {
 public:
  explicit Scope(std::shared_ptr<Scope> parent) : parent(std::move(parent)) {}

  /// This scope's own value, or null. It stays valid until the next `Bind`.
  [[nodiscard]] const Value* Find(NameId name) const {
    if (slots_.empty()) return nullptr;
    const Value& value = slots_[SlotOf(name)].value;
    return value.is_bound() ? &value : nullptr;
  }
  /// Of a name that this scope binds.
  [[nodiscard]] Site SiteOf(NameId name) const {
    return slots_.empty() ? kNoSite : slots_[SlotOf(name)].site;
  }
  void Bind(NameId name, Value value, Site site = kNoSite);
  /// The same, to last beyond the open blocks. The name must not be bound in any of them.
  void BindOutermost(NameId name, Value value, Site site = kNoSite);
  /// Whether the innermost open block has bound `name`.
  [[nodiscard]] bool BoundInBlock(NameId name) const;
  /// Whether a block that has ended bound `name`.
  [[nodiscard]] bool WasBound(NameId name) const {
    return !slots_.empty() && slots_[SlotOf(name)].name == name;
  }
  /// Whether some name stands for `node`.
  [[nodiscard]] bool Holds(const ir::Object& node) const;
  void List(std::vector<NameId>& names) const;
  /// Drops every value, which frees the closures that hold this scope.
  void Clear();

  /// While it lives, what is bound is undone at its end.
  class Block {
   public:
    explicit Block(Scope& scope)
        : scope_(scope), outer_(std::exchange(scope.block_start_, scope.undo_.size())) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();
    /// Adds the names that it has bound.
    void List(std::vector<NameId>& names) const;

   private:
    Scope& scope_;
    std::optional<size_t> outer_;
  };

  std::shared_ptr<Scope> parent;
  /// Asked after this scope's own values; null for a scope whose statements are run.
  std::unique_ptr<LazyNames> lazy;

 private:
  static constexpr NameId kFree = UINT32_MAX;
  struct Slot {
    NameId name = kFree;
    Site site = kNoSite;
    /// The size of `undo_` just after a block last bound it, or 0.
    uint32_t undo_end = 0;
    Value value;
  };

  /// The name's slot, or the free one that it would take. Dense ids are their own hashes.
  /// They fill long runs of slots, which a wide stride leaves at once.
  [[nodiscard]] size_t SlotOf(NameId name) const {
    constexpr size_t kStride = 0x9E3779B9;
    const size_t mask = slots_.size() - 1;
    size_t index = name & mask;
    while (slots_[index].name != name && slots_[index].name != kFree)
      index = (index + kStride) & mask;
    return index;
  }
  Slot& Place(NameId name);
  /// Keeps `held_` up to date, as a value comes (1) or goes (-1).
  void Count(const Value& value, int change) const {
    if (held_ && value.As<ir::Object>() != nullptr) (*held_)[value.As<ir::Object>()] += change;
  }

  std::vector<Slot> slots_;
  size_t used_ = 0;
  std::vector<Slot> undo_;
  std::optional<size_t> block_start_;
  /// How often each node stands in `slots_` and `undo_`. Null until a large scope is asked that.
  mutable std::unique_ptr<std::unordered_map<const ir::Object*, int>> held_;
};

}  // namespace tvmscript::eval

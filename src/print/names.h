#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tvmscript/ir/object.h"

namespace tvmscript::print {

/// The names without a prefix that a text may need. `range` is none: loops take it for a keyword.
inline constexpr auto kBareNames =
    std::to_array<std::string_view>({"Axis", "TypeVar", "float", "metadata"});

/// Whether `text` is an ASCII identifier and no Python keyword.
bool IsIdentifier(std::string_view text);
/// The same, but it takes each character beyond ASCII for a letter.
bool MayBeName(std::string_view text);

/// What each variable in scope is called. No two share a name.
class Names {
 public:
  /// Keeps `name` from every variable.
  void Reserve(std::string_view name) { Lookup(name).taken = true; }

  /// From now on a variable gets its own name, even if that is taken.
  void AllowClashes() { allows_clashes_ = true; }

  /// Names `node` after `hint`, repaired and with the first suffix (`_1`, `_2`) that is free.
  std::string_view Define(const ir::Object& node, std::string_view hint);
  /// Lets an expression such as `A.data` stand for `node`.
  void DefineAs(const ir::Object& node, std::string_view expression);
  /// Frees the node's name for others.
  void Release(const ir::Object& node);

  /// Empty if the node is not in scope.
  [[nodiscard]] std::string_view Find(const ir::Object& node) const {
    const auto found = definitions_.find(&node);
    return found != definitions_.end() ? found->second->text : std::string_view();
  }
  /// Whether any variable has had this name so far.
  [[nodiscard]] bool WasGiven(std::string_view name) const {
    const auto found = names_.find(name);
    return found != names_.end() && found->second.was_given;
  }
  [[nodiscard]] bool IsDefined(const ir::Object& node) const {
    return definitions_.contains(&node);
  }

 private:
  struct Name {
    std::string_view text;
    bool taken = false;
    bool was_given = false;
    /// For a hint: itself or its repaired form, once that has been checked.
    Name* repaired = nullptr;
    /// For a stem: no suffix below this one is free.
    uint32_t first_free_suffix = 1;
    /// For `stem_suffix`, once a search for a free suffix has passed it.
    Name* stem = nullptr;
    uint32_t suffix = 0;
  };

  Name& Lookup(std::string_view text);
  Name& Repaired(std::string_view hint);

  std::pmr::unsynchronized_pool_resource memory_;
  std::pmr::unordered_map<std::string_view, Name> names_{&memory_};
  std::pmr::unordered_map<const ir::Object*, Name*> definitions_{&memory_};
  bool allows_clashes_ = false;
};

}  // namespace tvmscript::print

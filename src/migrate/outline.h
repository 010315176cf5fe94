#pragma once

#include <bitset>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "tvmscript/eval/edit_facts.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::migrate {

/// What reads a statement.
enum class Reader : uint8_t {
  kHost,    ///< Python, in code that no definition is seen to call.
  kHelper,  ///< Python, for a definition.
  kPrimFunc,
  kTirMacro,
  kRelax,
};

/// Where something stands.
struct Place {
  const syntax::Node* statement = nullptr;
  /// The `kBlock` or `kModule` that holds the statement.
  const syntax::Node* block = nullptr;
  /// The innermost `def`, or null.
  const syntax::Node* function = nullptr;
  Reader reader = Reader::kHost;
  /// That `def` stands inside another.
  bool is_nested = false;

  [[nodiscard]] bool is_tir() const {
    return reader == Reader::kPrimFunc || reader == Reader::kTirMacro;
  }
  /// The statements after this one.
  [[nodiscard]] std::span<const syntax::Node> rest() const {
    return {statement + 1, &block->back() + 1};
  }
};

/// One mention of something that TVM provides.
struct Use {
  /// The whole dotted name.
  const syntax::Node* name;
  /// Null unless it is called there.
  const syntax::Node* call;
  Place place;
};

/// Where a file mentions TVM's names, whatever it calls them, and whether or not that code runs.
class Outline {
 public:
  Outline(const syntax::Tree& tree, const eval::EditFacts& facts);

  struct Name {
    /// The usual one: `T.axis.remap`.
    std::string path;
    std::vector<Use> uses;
  };
  [[nodiscard]] const std::deque<Name>& names() const { return names_; }
  [[nodiscard]] std::span<const Use> Uses(std::string_view path) const;
  /// The usual name of what an expression names, or of what it calls; else empty.
  [[nodiscard]] std::string_view PathOf(const syntax::Node& expression);
  /// What the file calls `T`, `R` or `I` at an offset; else empty.
  [[nodiscard]] std::string_view AliasOf(std::string_view dialect, uint32_t offset) const;

  /// The places within `span` that spell the variable `name`, in order.
  std::span<const syntax::Node* const> Mentions(syntax::Symbol name, Span span);
  /// Takes the first of `statements` that spells it, and drops those before. Null if none does.
  const syntax::Node* TakeNextWith(syntax::Symbol name, std::span<const syntax::Node>& statements);

  /// Assignments of all three kinds, in definitions and macros, by place.
  std::vector<Place> assignments;
  std::vector<const syntax::Node*> imports;

 private:
  /// As `eval::EditFacts::Meaning`. `name` is null where the symbol is hidden.
  struct Meaning {
    Span scope;
    Name* name = nullptr;
    /// The index of the symbol's meaning before this one, or 0.
    uint32_t earlier = 0;
  };

  struct Word {
    /// The index of its last meaning, or 0.
    uint32_t meaning = 0;
    /// What it was last looked up in as an attribute, and what it is there.
    const Name* owner = nullptr;
    Name* member = nullptr;
  };

  void Mean(syntax::Symbol symbol, Span scope, Name* name);
  void Visit(const syntax::Node& node, const Place& place, const syntax::Node* call = nullptr);
  void VisitFunction(const syntax::Node& function, const Place& place);
  void Hide(const syntax::Node& target, Span scope);
  void HideComprehension(const syntax::Node& comprehension);
  [[nodiscard]] Name* MeaningOf(syntax::Symbol symbol, uint32_t offset) const;
  Name* Resolve(const syntax::Node& expression);
  Name& Member(const Name& owner, std::string_view member);
  Name& Intern(std::string_view path);

  const syntax::Tree& tree_;
  const eval::EditFacts& facts_;
  std::vector<Meaning> meanings_ = {{}};
  /// By symbol.
  std::vector<Word> words_;
  std::vector<const syntax::Node*> helpers_;
  /// By symbol, from the first call of `Mentions` on.
  std::vector<std::vector<const syntax::Node*>> mentions_;
  std::deque<Name> names_;
  std::unordered_map<std::string_view, Name*> by_path_;
  /// By the `Sketch` of each path. The steps ask for far more names than a file has.
  std::bitset<256> sketches_;
};

}  // namespace tvmscript::migrate

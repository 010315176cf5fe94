#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sources.h"

namespace tvmscript::eval {

class Bindings;

/// Whether it is a `def` that gives the same object for the same arguments.
bool IsCached(const syntax::Tree& tree, const syntax::Node& function);

/// The names whose objects statements may change in place, as `xs.append(1)` and `d[k] = 1` do.
class Changes {
 public:
  /// The attributes of `self`, a method's first parameter, may be set without that counting.
  Changes(const syntax::Tree& tree, std::span<const syntax::Node> statements,
          std::optional<syntax::Symbol> self = std::nullopt);

  /// What the syntax of a call leaves open.
  enum class Question : uint8_t { kChangesArgument, kReturnsArgument, kChangesReceiver };
  /// Whether the callee may do so.
  using Judge = FunctionRef<bool(const syntax::Node& callee, Question question)>;

  /// Whether the object may change, under this or another name, between the offsets of `period`.
  [[nodiscard]] bool Touch(syntax::Symbol name, Span period, Judge judge) const;
  /// Those whose objects may change at any time.
  [[nodiscard]] std::vector<syntax::Symbol> Names(Judge judge) const;
  /// Those whose objects, or parts of them, the statements may return or yield.
  [[nodiscard]] std::vector<syntax::Symbol> Returned(Judge judge) const;

 private:
  using Node = syntax::Node;
  using Symbol = syntax::Symbol;

  /// A period in which an object changes if the answer about the callee is yes.
  struct Loan {
    const Node* callee = nullptr;
    Question question = Question::kChangesArgument;
    Span period;
  };
  /// A name that gets a copy, an item or a call's result. It only counts as another name of its
  /// source if one of them is changed in a way that the other could feel.
  struct Derivation {
    Symbol name;
    ObjectSource source;
    uint32_t offset;
  };

  void Scan(const Node& node);
  void ScanAssignment(const Node& statement);
  void ScanDropped(const Node& expression);
  void ScanCall(const Node& call, bool is_dropped);
  void ScanFunction(const Node& function);
  void ScanClass(const Node& statement);
  void AddReturn(Symbol function, const ObjectSource& source, const Bindings& locals);
  void AddStore(const Node& target);
  /// `is_edit`: the code shows that the object is a container that changes.
  void Add(const Node& expression, bool is_edit);
  void Lend(const Node& expression, const Node& callee, Question question);
  void Alias(const Node& target, const Node& value, bool of_items = false);
  void Link(Symbol one, Symbol other);
  void LinkResults();
  /// Those whose results the `names` may have.
  [[nodiscard]] std::vector<Symbol> CalleesOf(std::span<const Symbol> names) const;
  void LinkDerivations();
  [[nodiscard]] std::vector<Symbol> WithAliases(std::vector<Symbol> names,
                                                bool with_bases = false) const;

  const syntax::Tree& tree_;
  std::optional<Symbol> self_;
  /// Of the outermost statement that is being scanned.
  Span period_;
  std::unordered_map<Symbol, std::vector<Span>> periods_;
  std::unordered_map<Symbol, std::vector<Loan>> loans_;
  std::unordered_map<Symbol, std::vector<Symbol>> aliases_;
  std::vector<Derivation> derivations_;
  /// The names with an edit, and whether one of those is to a part of the object.
  std::unordered_map<Symbol, bool> edits_;
  /// For a name: those of which it was given a part.
  std::unordered_map<Symbol, std::vector<Symbol>> wholes_;
  /// For a class: the bases, whose changes it feels.
  std::unordered_map<Symbol, std::vector<Symbol>> bases_;
  std::vector<ObjectSource> returned_;
  /// The functions seen so far, and whether each may change an argument.
  std::unordered_map<Symbol, bool> functions_;
  /// Each name that gets or returns what a call gives, with the callee.
  std::vector<std::pair<Symbol, Symbol>> results_;
  /// Each function or lambda with an outer name whose object it may return. Its own name stands for
  /// any other object that outlives the call.
  std::vector<std::pair<Symbol, Symbol>> returns_;
  /// Each callee whose result may change. A loan without a callee is a sure change.
  std::vector<std::pair<Symbol, Loan>> changed_results_;
};

}  // namespace tvmscript::eval

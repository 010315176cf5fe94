#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/tree.h"

/// What the syntax alone tells about statements that are not run.
namespace tvmscript::eval {

using syntax::Node;

/// Calls `visit` with each `kBlock` that belongs to the statement itself.
void ForEachBlock(const Node& statement, FunctionRef<void(const Node&)> visit);
/// Whether `code` is or holds a node of one of the kinds, outside the functions that it defines.
bool HasOwn(const Node& code, std::initializer_list<syntax::Kind> kinds);

/// Whether a `def` or `class` is decorated as TVMScript is, so that Python does not run its body.
bool LooksLikeScript(const syntax::Tree& tree, const Node& statement);

/// A block that may run once, often or never.
struct Guard {
  const Guard* outer;
  const Node* statement;
  const Node* block;
};

struct Binding {
  /// The `kName`; null for `from module import *`.
  const Node* name;
  /// What binds it: a statement, a `kParameter`, a `kNamed`, or an inner function's `kGlobal`.
  const Node* binder;
  /// The target or the `kAlias` that holds the name.
  const Node* part;
  const Guard* guard;
  /// The offset from which it is in force.
  uint32_t position;
};

/// The names that statements bind in their own scope.
class Bindings {
 public:
  /// `parameters` is a `kParameters` or null. `outer_kind` is the statement by which an inner
  /// function rebinds names of this scope: `kGlobal` or `kNonlocal`.
  Bindings(const syntax::Tree& tree, const Node* parameters, std::span<const Node> statements,
           syntax::Kind outer_kind = syntax::Kind::kNonlocal);

  /// The earliest binding of the name, or null.
  [[nodiscard]] const Binding* First(syntax::Symbol name) const;

  /// In the order in which they come into force.
  std::vector<Binding> named;
  std::vector<Binding> stars;

 private:
  void AddStatement(const Node& statement);
  void AddOwnNames(const Node& statement);
  void AddTarget(const Node& target, const Node& binder, const Node& part, uint32_t position);
  void AddNamedExpressions(const Node& expression);
  void AddRebound(const Node& statement);

  const syntax::Tree& tree_;
  syntax::Kind outer_kind_;
  std::deque<Guard> guards_;
  const Guard* guard_ = nullptr;
};

/// The names whose objects statements may change in place, as `xs.append(1)` and `d[k] = 1` do.
class Changes {
 public:
  Changes(const syntax::Tree& tree, std::span<const Node> statements);

  /// Whether the callee of a call that the syntax leaves open may change its arguments.
  using Judge = FunctionRef<bool(const Node& callee)>;

  /// Whether the object may change, under this or another name, between the offsets of `period`.
  [[nodiscard]] bool Touch(syntax::Symbol name, Span period, Judge changes_arguments) const;
  /// Those whose objects may change at any time.
  [[nodiscard]] std::vector<syntax::Symbol> Names(Judge changes_arguments) const;

 private:
  /// A call that is handed an object, and whose result is kept.
  struct Loan {
    const Node* callee;
    Span period;
  };

  void Scan(const Node& node);
  void ScanCall(const Node& call, bool is_statement);
  void ScanFunction(const Node& function);
  void AddStore(const Node& target);
  void Add(const Node& expression);
  void Alias(const Node& target, const Node& value);
  [[nodiscard]] std::vector<syntax::Symbol> WithAliases(std::vector<syntax::Symbol> names) const;

  const syntax::Tree& tree_;
  /// Of the outermost statement that is being scanned.
  Span period_;
  std::unordered_map<syntax::Symbol, std::vector<Span>> periods_;
  std::unordered_map<syntax::Symbol, std::vector<Loan>> loans_;
  std::unordered_map<syntax::Symbol, std::vector<syntax::Symbol>> aliases_;
  /// The functions seen so far, and whether each may change an argument.
  std::unordered_map<syntax::Symbol, bool> functions_;
};

}  // namespace tvmscript::eval

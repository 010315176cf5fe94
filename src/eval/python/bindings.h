#pragma once

#include <deque>
#include <span>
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

}  // namespace tvmscript::eval

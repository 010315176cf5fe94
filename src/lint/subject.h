#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/storage.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/lint/rule.h"

namespace tvmscript::lint {

/// A prim_func, or a TIR macro that nothing calls, with what several rules need to know of it.
struct Kernel {
  Kernel(const ir::PrimFunc& function, const syntax::Node& statement,
         const std::unordered_set<const ir::Var*>& lent);

  /// Whether it says so, or binds threads, and so will meet no schedule.
  [[nodiscard]] bool IsScheduled() const;
  /// Calls `visit` with each statement that is a `T`.
  template <class T>
  void ForEach(const auto& visit) const {
    for (const ir::Stmt* node : statements) {
      if (const T* typed = node->As<T>()) visit(*typed);
    }
  }

  const ir::PrimFunc& function;
  const syntax::Node& statement;
  Storages storages;
  /// All of them, also those inside unknown ones, each before those that it holds.
  std::vector<const ir::Stmt*> statements;
};

/// One evaluated file, as a rule sees it.
class Subject {
 public:
  Subject(const syntax::Tree& tree, dialect::Version version, const eval::Facts& facts)
      : tree(tree), version(version), facts(facts) {}

  const syntax::Tree& tree;
  const dialect::Version version;
  const eval::Facts& facts;

  [[nodiscard]] const std::deque<Kernel>& kernels();
  /// Whether what stands at `span` is a compiler's output or a test's, where dead code is the
  /// point.
  [[nodiscard]] bool IsSample(Span span) const;
  /// The string literal `text` in `within`, or else `within`.
  [[nodiscard]] Span FindLiteral(Span within, std::string_view text) const;

  /// The places in the body of `function` that spell the variable `name`, in order.
  [[nodiscard]] std::span<const syntax::Node* const> MentionsIn(const syntax::Node& function,
                                                                syntax::Symbol name);

  /// Runs the rule's check, and adds what it finds, once for each place.
  void Apply(const Rule& rule, Diagnostics& diagnostics);
  /// For the rule that is being applied. A label with no place is left out.
  void Report(Span span, std::string message, Span related = {}, std::string label = {});

 private:
  std::optional<std::deque<Kernel>> kernels_;
  std::map<const syntax::Node*,
           std::unordered_map<syntax::Symbol, std::vector<const syntax::Node*>>>
      mentions_;
  Diagnostics found_;
};

}  // namespace tvmscript::lint

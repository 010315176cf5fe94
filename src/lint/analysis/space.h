#pragma once

#include <string_view>
#include <unordered_map>

#include "atoms.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/eval/facts.h"

namespace tvmscript::lint {

/// The values that the variables of a function can have at one place in it: the counters of the
/// loops around the place, and the conditions that lead there.
class Space {
 public:
  /// A symbol or a counter, as the user knows it.
  struct Variable {
    std::string_view name;
    Form value;
    /// A symbol that stands in a shape or in a loop's extent, and so is not negative.
    bool is_size = false;
  };

  /// Undoes at its end what is added while it lives. A form that was made meanwhile dies with it.
  class Scope {
   public:
    explicit Scope(Space& space);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Space& space_;
    size_t atoms_;
    size_t variables_;
    size_t guards_;
    size_t bound_;
    bool had_unknown_guard_;
  };

  explicit Space(const eval::Facts& facts) : facts_(facts) {}

  /// The value of a scalar integer expression.
  Form Value(const ir::Expr& expr);
  /// The same, for an extent.
  Form Size(const ir::Expr& expr);
  Form Apply(Atom::Op op, Form a, Form b);

  /// `var`, a scalar or a buffer of one element, has this value from here on.
  void Bind(const ir::Var& var, Form value);
  /// `var` takes `count` values, from `first` on.
  void Run(const ir::Var& var, const Form& first, const Form& count, int64_t step = 1);
  void Assume(const ir::Expr& condition, bool holds);
  void Assume(Form guard);
  /// A condition that we cannot tell leads here.
  void AssumeUnknown() { has_unknown_guard_ = true; }

  [[nodiscard]] std::span<const Atom> atoms() const { return atoms_; }
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] std::span<const Form> guards() const { return guards_; }
  [[nodiscard]] bool has_unknown_guard() const { return has_unknown_guard_; }

  /// A large round number, which differs from one variable to the next.
  static int64_t TypicalSize(uint32_t variable);
  /// Over all values of the counters, with the symbols at their typical sizes and no guards.
  [[nodiscard]] Bounds TypicalBounds(const Form& form) const { return BoundsOf(form, typical_); }

 private:
  Form Add(Atom atom);
  Form NewVariable(Atom::Op op, const ir::Var& var, Form count);
  Form Lookup(const ir::Var& var);
  Form Condition(const ir::Expr& condition);
  Form Arithmetic(const ir::Binary& node);
  Form Choose(const ir::Expr& condition, const ir::Expr& yes, const ir::Expr& no);
  /// `value`, unless `dtype` may wrap it around.
  [[nodiscard]] Form Fitting(Form value, ir::DataType dtype) const;

  const eval::Facts& facts_;
  std::vector<Atom> atoms_;
  std::vector<Bounds> typical_;
  std::vector<Variable> variables_;
  std::vector<Form> guards_;
  bool has_unknown_guard_ = false;
  std::unordered_map<const ir::Var*, Form> values_;
  /// The keys of `values_`, oldest first.
  std::vector<const ir::Var*> bound_;
};

}  // namespace tvmscript::lint

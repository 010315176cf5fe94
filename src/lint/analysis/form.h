#pragma once

#include <cstdint>
#include <vector>

namespace tvmscript::lint {

/// An integer as a constant plus multiples of atoms, which a `Space` numbers. Equal parts cancel.
/// As a condition, a form holds where it is not negative.
struct Form {
  struct Term {
    uint32_t atom;
    int64_t factor;
    friend bool operator==(Term, Term) = default;
  };

  int64_t constant = 0;
  /// In the order of the atoms.
  std::vector<Term> terms;
  /// False if it depends on data or on something else that we cannot tell, or overflows.
  bool is_known = true;

  static Form Unknown() { return {0, {}, false}; }
  [[nodiscard]] bool is_constant() const { return is_known && terms.empty(); }
  friend bool operator==(const Form&, const Form&) = default;
};

/// `a + factor * b`
Form AddScaled(const Form& a, int64_t factor, const Form& b);

inline Form operator+(const Form& a, const Form& b) { return AddScaled(a, 1, b); }
inline Form operator-(const Form& a, const Form& b) { return AddScaled(a, -1, b); }
inline Form operator-(const Form& a, int64_t b) { return a - Form{b}; }
/// The condition that holds where `condition` does not.
inline Form operator!(const Form& condition) { return Form{-1} - condition; }

}  // namespace tvmscript::lint

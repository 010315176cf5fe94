#include "atoms.h"

#include <algorithm>

namespace tvmscript::lint {
namespace {

__extension__ using Wide = __int128;

/// Anything larger counts as unbounded, so that no sum of products overflows a `Wide`.
constexpr int64_t kLargest = int64_t{1} << 48;

bool IsBounded(Bounds bounds) { return bounds.min >= -kLargest; }

Bounds Between(Wide min, Wide max) {
  if (min < -kLargest || max > kLargest) return {};
  return {static_cast<int64_t>(min), static_cast<int64_t>(max)};
}

/// For a positive divisor.
Wide FloorDiv(Wide a, Wide b) {
  const auto x = static_cast<int64_t>(a);
  const auto y = static_cast<int64_t>(b);
  return x / y - (x % y < 0 ? 1 : 0);
}

/// For an operation that is monotonic in each operand.
Bounds AtCorners(Bounds a, Bounds b, Wide (*apply)(Wide, Wide)) {
  const std::initializer_list<Wide> corners{apply(a.min, b.min), apply(a.min, b.max),
                                            apply(a.max, b.min), apply(a.max, b.max)};
  return Between(std::min(corners), std::max(corners));
}

Bounds FloorMod(Bounds a, Bounds b) {
  const Bounds quotient = AtCorners(a, b, FloorDiv);
  if (quotient.min != quotient.max) return {0, b.max - 1};
  const Bounds whole = AtCorners(quotient, b, [](Wide x, Wide y) { return x * y; });
  return IsBounded(whole) ? Bounds{a.min - whole.max, a.max - whole.min} : whole;
}

}  // namespace

Bounds BoundsOf(const Form& form, std::span<const Bounds> atoms) {
  if (!form.is_known) return {};
  Wide min = form.constant;
  Wide max = form.constant;
  for (const auto [atom, factor] : form.terms) {
    const Bounds bounds = atoms[atom];
    if (!IsBounded(bounds)) return {};
    min += Wide{factor} * (factor > 0 ? bounds.min : bounds.max);
    max += Wide{factor} * (factor > 0 ? bounds.max : bounds.min);
  }
  return Between(min, max);
}

Bounds BoundsOf(const Atom& atom, std::span<const Bounds> earlier) {
  const Bounds a = BoundsOf(atom.a, earlier);
  const Bounds b = BoundsOf(atom.b, earlier);
  if (!IsBounded(a) || !IsBounded(b)) return {};
  switch (atom.op) {
    case Atom::Op::kSymbol:
      break;
    case Atom::Op::kCounter:
      return {0, std::max<int64_t>(a.max - 1, 0)};
    case Atom::Op::kMul:
      return AtCorners(a, b, [](Wide x, Wide y) { return x * y; });
    case Atom::Op::kFloorDiv:
      return b.min > 0 ? AtCorners(a, b, FloorDiv) : Bounds();
    case Atom::Op::kFloorMod:
      return b.min > 0 ? FloorMod(a, b) : Bounds();
    case Atom::Op::kMin:
      return {std::min(a.min, b.min), std::min(a.max, b.max)};
    case Atom::Op::kMax:
      return {std::max(a.min, b.min), std::max(a.max, b.max)};
    case Atom::Op::kHolds:
      return {a.min >= 0 ? 1 : 0, a.max >= 0 ? 1 : 0};
  }
  return {};
}

uint64_t VariablesOf(const Form& form, std::span<const Atom> atoms) {
  uint64_t variables = 0;
  for (const Form::Term term : form.terms) variables |= atoms[term.atom].depends_on;
  return variables;
}

}  // namespace tvmscript::lint

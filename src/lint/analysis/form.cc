#include "form.h"

namespace tvmscript::lint {

Form AddScaled(const Form& a, int64_t factor, const Form& b) {
  if (!a.is_known || !b.is_known) return Form::Unknown();
  bool overflows = false;
  const auto combine = [&](int64_t left, int64_t right) {
    overflows |= __builtin_mul_overflow(right, factor, &right);
    overflows |= __builtin_add_overflow(left, right, &left);
    return left;
  };
  Form sum{combine(a.constant, b.constant)};
  sum.terms.reserve(a.terms.size() + b.terms.size());
  auto left = a.terms.begin();
  for (const Form::Term right : b.terms) {
    while (left != a.terms.end() && left->atom < right.atom) sum.terms.push_back(*left++);
    const bool is_shared = left != a.terms.end() && left->atom == right.atom;
    const int64_t total = combine(is_shared ? (left++)->factor : 0, right.factor);
    if (total != 0) sum.terms.push_back({right.atom, total});
  }
  sum.terms.insert(sum.terms.end(), left, a.terms.end());
  if (overflows) return Form::Unknown();
  return sum;
}

}  // namespace tvmscript::lint

#pragma once

#include <gtest/gtest.h>

#include "arith/notation.h"
#include "tvmscript/base/error.h"
#include "tvmscript/print/print.h"
#include "tvmscript/te/primitives.h"
#include "tvmscript/te/schedule.h"
#include "tvmscript/verify/well_formed.h"

namespace tvmscript::te {

using arith::notation::Formula;
using arith::notation::Variable;

inline List<Expr> Exprs(std::initializer_list<Formula> formulas) {
  return {formulas.begin(), formulas.end()};
}

inline Formula At(const Tensor& tensor, std::initializer_list<Formula> indices) {
  return tensor(Exprs(indices));
}

inline Tensor Input(const char* name, std::initializer_list<Formula> shape) {
  return Placeholder(Exprs(shape), ir::kFloat32, name);
}

inline Ref<IterVar> Over(const char* name, const Formula& begin, const Formula& end) {
  return ReduceAxis(Interval(begin, end), name);
}

inline Body AsBody(const Formula& value) { return Exprs({value}); }
inline Body AsBody(Reduction reduction) { return reduction; }

/// A tensor of one or two dimensions, with the axes `i` and `j`.
template <class Element>
Tensor Define(const char* name, std::initializer_list<Formula> shape, Element element) {
  const std::vector<std::string> names{"i", "j"};
  const auto body = [&](const List<Expr>& at) {
    if constexpr (std::is_invocable_v<Element, Formula>) {
      return AsBody(element(at[0]));
    } else {
      return AsBody(element(at[0], at[1]));
    }
  };
  return Compute(Exprs(shape), std::span(names).first(shape.size()), body, name).output(0);
}

inline Tensor ScanOne(const Tensor& init, const Tensor& update, const Tensor& state) {
  return Scan({&init, 1}, {&update, 1}, {&state, 1}).output(0);
}

inline Schedule ScheduleOf(const Tensor& output) { return Schedule(std::vector{output.op()}); }

/// The text of a well-formed function, from its `def` on and after an empty line.
inline std::string Text(const Ref<ir::PrimFunc>& function) {
  EXPECT_TRUE(verify::Verify(*function, dialect::kNewest).empty());
  const std::string text = print::Print(*function);
  return text.substr(text.find("\ndef "));
}

inline std::string Lowered(const std::vector<Argument>& args) { return Text(CreatePrimFunc(args)); }

template <class Action>
std::string Refusal(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace tvmscript::te

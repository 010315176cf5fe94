#pragma once

#include <fmt/core.h>

#include <array>
#include <string>

#include "tvmscript/arith/construct.h"

/// Lets tests write and read expressions as formulas. `/` and `%` round down.
namespace tvmscript::arith::notation {

class Formula {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Formula(int value) : expr_(Literal(int64_t{value})) {}
  template <class T>
  Formula(Ref<T> expr) : expr_(std::move(expr)) {}
  operator Ref<Expr>() const { return expr_; }
  operator const Expr&() const { return *expr_; }
  // NOLINTEND(google-explicit-constructor)

  const Expr* operator->() const { return expr_.get(); }
  [[nodiscard]] const ir::Var& var() const { return expr_->To<ir::Var>(); }

 private:
  Ref<Expr> expr_;
};

inline Formula Variable(const char* name, DataType dtype = ir::kInt32) {
  return ir::Make<ir::Var>(ir::PrimType::Get(dtype), name);
}

inline Formula operator+(const Formula& a, const Formula& b) { return Add(a, b); }
inline Formula operator-(const Formula& a, const Formula& b) { return Sub(a, b); }
inline Formula operator*(const Formula& a, const Formula& b) { return Mul(a, b); }
inline Formula operator/(const Formula& a, const Formula& b) { return FloorDiv(a, b); }
inline Formula operator%(const Formula& a, const Formula& b) {
  return Apply(Kind::kFloorMod, a, b);
}
inline Formula operator<(const Formula& a, const Formula& b) { return Apply(Kind::kLT, a, b); }
inline Formula operator<=(const Formula& a, const Formula& b) { return Apply(Kind::kLE, a, b); }
inline Formula operator&&(const Formula& a, const Formula& b) { return Apply(Kind::kAnd, a, b); }
inline Formula Equal(const Formula& a, const Formula& b) { return Apply(Kind::kEQ, a, b); }
inline Formula Min(const Formula& a, const Formula& b) { return Apply(Kind::kMin, a, b); }
inline Formula Max(const Formula& a, const Formula& b) { return Apply(Kind::kMax, a, b); }

/// Operands that are operations stand in brackets. Constants show a dtype other than `int32`.
inline std::string Text(const Expr& expr, bool is_operand = false) {
  static constexpr std::array kOperators{
      "+", "-", "*", "/",  "rem", "//", "%",  "min", "max", "<<",  ">>",
      "&", "|", "^", "==", "!=",  "<",  "<=", ">",   ">=",  "and", "or"};
  const std::string dtype = expr.dtype().Name();
  if (const auto* var = expr.As<ir::Var>()) return var->name;
  if (const auto* integer = expr.As<ir::IntImm>()) {
    return dtype == "int32" ? std::to_string(integer->value)
                            : fmt::format("{}({})", dtype, integer->value);
  }
  if (const auto* real = expr.As<ir::FloatImm>()) return fmt::format("{}({})", dtype, real->value);
  if (const auto* cast = expr.As<ir::Cast>())
    return fmt::format("{}({})", dtype, Text(*cast->value));
  if (const auto* unary = expr.As<ir::Unary>()) return "not " + Text(*unary->a, true);
  if (const auto* broadcast = expr.As<ir::Broadcast>()) return "all " + Text(*broadcast->value);
  if (const auto* select = expr.As<ir::Select>()) {
    return fmt::format("select({}, {}, {})", Text(*select->condition), Text(*select->true_value),
                       Text(*select->false_value));
  }
  const auto* node = expr.As<ir::Binary>();
  if (node == nullptr) return "?";
  const char* op =
      kOperators.at(static_cast<size_t>(expr.kind()) - static_cast<size_t>(Kind::kAdd));
  if (expr.kind() == Kind::kMin || expr.kind() == Kind::kMax) {
    return fmt::format("{}({}, {})", op, Text(*node->a), Text(*node->b));
  }
  const std::string text = fmt::format("{} {} {}", Text(*node->a, true), op, Text(*node->b, true));
  return is_operand ? "(" + text + ")" : text;
}

}  // namespace tvmscript::arith::notation

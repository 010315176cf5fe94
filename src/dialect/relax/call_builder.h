#pragma once

#include <fmt/core.h>

#include "dialect/relax/table.h"

namespace tvmscript::dialect::relax {

/// A call between its Python arguments and its node. A row's `adjust` gets it with every parameter
/// coerced except the `custom` ones.
class CallBuilder {
 public:
  CallBuilder(const RelaxOperator& op, std::span<const RelaxArgument> arguments,
              const RelaxCallContext& context);
  Ref<Expr> Build() &&;

  [[nodiscard]] Version version() const { return context_.version; }
  [[nodiscard]] const RelaxCallContext& context() const { return context_; }

  /// What the script gave for a parameter, or else its default.
  [[nodiscard]] const Ref<Object>& Argument(std::string_view name) const;
  /// `value`, which must not be `None`, as an operand for the parameter `name`.
  [[nodiscard]] Ref<Expr> Operand(std::string_view name, const Ref<Object>& value,
                                  Coercion coercion) const;
  [[nodiscard]] Ref<Expr> Operand(std::string_view name, Coercion coercion) const {
    return Operand(name, Argument(name), coercion);
  }

  List<Expr>& operands() { return call_.args; }
  List<Type>& type_arguments() { return call_.ty_args; }
  Ref<Object>& Attribute(std::string_view name) { return fields_.at(plan_.FieldNamed(name)); }

  /// Makes it a call of the operator `name`, which has the same attributes, or of a function.
  void Redirect(std::string_view name) { call_.op = FindRelaxOperator(name, version()); }
  void Redirect(Ref<Expr> callee, Ref<ir::Attrs> attrs) {
    call_.op = std::move(callee);
    call_.attrs = std::move(attrs);
  }
  /// Gives `result` in place of the call.
  void Replace(Ref<Expr> result) { replacement_ = std::move(result); }
  /// A call of another operator with these positional arguments.
  [[nodiscard]] Ref<Expr> Call(std::string_view name, const List<Object>& values) const;

  /// Throws an `Error` whose message starts with the operator's name.
  template <class... Args>
  [[noreturn]] void Reject(fmt::format_string<const Args&...> message, const Args&... args) const {
    RejectWith(message, fmt::make_format_args(args...));
  }
  [[noreturn]] void RejectArgument(std::string_view name, std::string_view expected,
                                   const Object* value) const;

 private:
  [[noreturn]] void RejectWith(fmt::string_view message, fmt::format_args arguments) const;
  [[nodiscard]] const Ref<Object>& Argument(size_t index) const;
  [[nodiscard]] bool HasUnknownSetting() const;
  void Coerce(size_t index);
  void AddTypes(const Parameter& parameter, Format format, const Ref<Object>& value);
  void AddAttribute(const Parameter& parameter, const Plan::Slot& slot, const Ref<Object>& value);
  Ref<ir::Attrs> FinishAttributes();

  const RelaxOperator& op_;
  const Plan& plan_;
  std::span<const RelaxArgument> arguments_;
  const RelaxCallContext& context_;
  ir::Call call_{};
  List<Object> fields_;
  Ref<Expr> replacement_;
};

}  // namespace tvmscript::dialect::relax

#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "tvmscript/base/error.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"

/// Short ways to write Relax values and calls in tests.
namespace tvmscript::dialect::testing {

using ir::Make;
using ir::Ref;

/// A boxed Python value.
struct Py {
  // NOLINTBEGIN(google-explicit-constructor)
  Py(std::nullptr_t) {}
  Py(bool flag) : boxed(Make<ir::Bool>(flag)) {}
  Py(int number) : boxed(Make<ir::Int>(number)) {}
  Py(double number) : boxed(Make<ir::Float>(number)) {}
  Py(const char* text) : boxed(Make<ir::String>(text)) {}
  template <class Node>
  Py(Ref<Node> node) : boxed(std::move(node)) {}
  // NOLINTEND(google-explicit-constructor)
  Ref<ir::Object> boxed;
};

inline Ref<ir::Array> Items(const std::vector<Py>& values) {
  ir::List<ir::Object> items;
  for (const Py& value : values) items.push_back(value.boxed);
  return Make<ir::Array>(std::move(items));
}

inline Ref<ir::Var> Of(Ref<ir::Type> type, const char* name = "x") {
  return Make<ir::Var>(std::move(type), name);
}

inline Ref<ir::Var> Symbol(const char* name) { return Of(ir::PrimType::Get(ir::kInt64), name); }

inline const ir::PrimType* Dtype(std::string_view name) {
  return name.empty() ? nullptr : ir::PrimType::Get(ir::DataType::Parse(name).value());
}

inline Ref<ir::TensorType> Sized(const std::vector<Py>& sizes, std::string_view dtype = "float32",
                                 Ref<ir::VDevice> device = nullptr) {
  return Make<ir::TensorType>(ToRelaxShape(*Items(sizes)), Dtype(dtype), std::move(device),
                              std::ssize(sizes));
}

inline Ref<ir::TensorType> Ranked(int64_t rank, std::string_view dtype = "float32") {
  return Make<ir::TensorType>(nullptr, Dtype(dtype), nullptr, rank);
}

inline Ref<ir::Var> Tensor(const std::vector<Py>& sizes, std::string_view dtype = "float32") {
  return Of(Sized(sizes, dtype));
}

using Keywords = std::vector<std::pair<std::string_view, Py>>;

/// Binds the arguments as Python would, except that `*rest` and `**more` are given by name.
inline Ref<ir::Expr> Call(std::string_view name, const std::vector<Py>& positional,
                          const Keywords& keywords = {}, const RelaxCallContext& context = {}) {
  const RelaxOperator* op = FindRelaxOperator(name, context.version);
  if (op == nullptr) throw std::invalid_argument("no operator " + std::string(name));
  const std::span<const Parameter> parameters = ParametersOf(*op);
  std::vector<RelaxArgument> slots(parameters.size());
  for (size_t i = 0; i < positional.size(); ++i) slots.at(i) = {true, positional[i].boxed};
  for (const auto& [keyword, value] : keywords) {
    const auto found = std::ranges::find(parameters, keyword, &Parameter::name);
    slots.at(static_cast<size_t>(found - parameters.begin())) = {true, value.boxed};
  }
  return MakeRelaxCall(*op, slots, context);
}

/// Gives types to the calls and tuples in `expr`, from the inside out.
inline const ir::Type& Typed(const ir::Expr& expr, const RelaxTypeContext& context) {
  if (const auto* tuple = expr.As<ir::Tuple>()) {
    ir::List<ir::Type> fields;
    for (const auto& field : tuple->fields) fields.emplace_back(&Typed(*field, context));
    ir::Unfinished(expr).ty = Make<ir::TupleType>(std::move(fields));
  } else if (const auto* call = expr.As<ir::Call>()) {
    for (const auto& operand : call->args) Typed(*operand, context);
    ir::Unfinished(expr).ty = InferCallType(*call, context);
  }
  return *expr.ty;
}

/// The type of a call, or the message of its error.
inline std::string Infer(std::string_view name, const std::vector<Py>& positional,
                         const Keywords& keywords = {}, Version version = kNewest) {
  try {
    return Describe(Typed(*Call(name, positional, keywords, {version}), RelaxTypeContext(version)));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace tvmscript::dialect::testing

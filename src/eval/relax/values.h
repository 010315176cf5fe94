#pragma once

#include "eval/builtin.h"
#include "tvmscript/ir/relax.h"

/// What the files of the evaluator's Relax part share: from Python values to Relax's.
namespace tvmscript::eval {

/// The function that is being built. Throws if `what` stands outside one.
build::RelaxBuilder& RelaxBuilderFor(const Interpreter& in, std::string_view what);
/// Of the module that is being built, or null.
const ir::Map* GlobalInfos(const Interpreter& in);

/// From an expression, a number, a string, or a tuple of those. An unknown value stays one.
ir::Ref<ir::Expr> ToRelaxExpr(Interpreter& in, Value value);
/// A bool as a `bool` scalar, where TVM would make an integer of it. Anything else stays as it is.
Value KeepBoolean(Value value);
/// From an annotation such as `R.Tensor`, `R.Tensor((4,))` or `T.int64`; None is the empty tuple.
ir::Ref<ir::Type> ToRelaxType(Interpreter& in, Value value);
/// One `int64` size. A string is read as an expression over the function's symbols.
ir::Ref<ir::Expr> ToSize(Interpreter& in, const Value& size, Span span);
/// If the argument at `span` is one size in brackets, reports the missing comma and returns the
/// tuple that was meant. Else unbound.
Value WithMissingComma(Interpreter& in, const Value& size, Span span);
/// `R.shape(sizes)`
ir::Ref<ir::ShapeExpr> ToShape(Interpreter& in, const Value& sizes, Span span);

/// `R.name(*arguments)`
Value CallOperator(Interpreter& in, std::string_view name, std::vector<Value> arguments);

/// `R.match_cast(value, type)`, until an assignment binds it.
class PendingCast final : public Cell {
 public:
  PendingCast(ir::Ref<ir::Expr> value, ir::Ref<ir::Type> type)
      : value(std::move(value)), type(std::move(type)) {}
  [[nodiscard]] std::string Describe() const override {
    return "an `R.match_cast` that is not assigned";
  }

  ir::Ref<ir::Expr> value;
  ir::Ref<ir::Type> type;
};

/// `R.dataflow()`
class DataflowFrame final : public Cell {
 public:
  [[nodiscard]] std::string Describe() const override { return "a dataflow block"; }
};

// The parts of `RelaxBuiltins`.
std::span<const BuiltinRow> RelaxTypeBuiltins();
std::span<const BuiltinRow> RelaxConstantBuiltins();
std::span<const BuiltinRow> RelaxDeviceBuiltins();

}  // namespace tvmscript::eval

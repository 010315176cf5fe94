#pragma once

#include "tir.h"

/// The statements of a prim_func or a macro, as TVM's parser reads them.
namespace tvmscript::eval {

/// `T.let` and `T.let[T.int32]`.
class LetAnnotation final : public Cell {
 public:
  explicit LetAnnotation(ir::Ref<ir::Type> type) : type(std::move(type)) {}
  [[nodiscard]] std::string Describe() const override { return "the annotation `T.let`"; }
  Value Subscript(Interpreter& in, const Value& index) override;

  /// Null to take the value's.
  ir::Ref<ir::Type> type;
};

/// `T.float32[4]`: the annotation of a local buffer.
class ArrayAnnotation final : public Cell {
 public:
  ArrayAnnotation(ir::DataType dtype, ir::List<ir::Expr> shape)
      : dtype(dtype), shape(std::move(shape)) {}
  [[nodiscard]] std::string Describe() const override { return "the annotation of a local buffer"; }

  ir::DataType dtype;
  ir::List<ir::Expr> shape;
};

/// Reads statements in the current scope. A mistake costs only its own statement.
void RunTirStatements(Interpreter& in, std::span<const Node> statements);
inline void RunTirBlock(Interpreter& in, const Node& block) {
  RunTirStatements(in, block.children());
}

/// The type of a variable that is bound to `value` with no annotation.
ir::Ref<ir::Type> TypeOfValue(const Interpreter& in, const ir::Expr& value);

/// `a = b`, `a += b` and `a: T = b`.
void RunTirAssignment(Interpreter& in, const Node& statement);
/// Binds the target of a `for` or a `with`, and names its variables.
void BindFrameResult(Interpreter& in, const Node& target, Value result);

}  // namespace tvmscript::eval

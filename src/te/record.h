#pragma once

#include "tvmscript/te/operation.h"

/// An expression must keep the operations that it reads alive, so the buffer of a tensor points to
/// a node that owns the operation's record. That node is a leaf: no walk or rewrite gets inside,
/// and a chain of operations adds nothing to the height of a tree.
namespace tvmscript::te {

/// The parts of an operation, as `Operation` describes them.
struct Record {
  Operation::Kind kind;
  std::string name;
  /// A buffer of the shape and dtype of each.
  List<ir::Var> outputs;
  std::vector<Tensor> input_tensors;
  List<IterVar> axis;
  Body body;
  Ref<ir::Map> attrs;
  std::vector<Tensor> init;
  std::vector<Tensor> update;
  std::vector<Tensor> state_placeholder;

  void AddOutput(List<Expr> shape, ir::DataType dtype);
};

Operation Store(Record record);

}  // namespace tvmscript::te

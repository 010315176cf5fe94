#pragma once

#include "tvmscript/te/operation.h"

/// An expression must keep the operations that it reads alive, so an operation is stored as IR: a
/// map of its parts, which the buffers of its tensors point to. The IR needs no node for either.
namespace tvmscript::te {

/// The parts of an operation, as `Operation` describes them.
struct Record {
  struct Output {
    List<Expr> shape;
    ir::DataType dtype;
  };

  Operation::Kind kind;
  std::string_view name;
  std::vector<Output> outputs;
  std::vector<Tensor> input_tensors;
  List<IterVar> axis;
  Body body;
  Ref<ir::Map> attrs;
  std::span<const Tensor> init;
  std::span<const Tensor> update;
  std::span<const Tensor> state_placeholder;
};

Operation Store(const Record& record);

}  // namespace tvmscript::te

#include <algorithm>
#include <unordered_set>

#include "te/checks.h"
#include "te/record.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/te/primitives.h"

namespace tvmscript::te {
namespace {

/// Adds the tensors that `node` reads. Those in an index come before the one that is indexed.
void AddInputs(const ir::Object& node, std::vector<Tensor>& inputs) {
  ir::Walk(node, [&](const ir::Object& part) {
    const auto* load = part.As<ir::TensorLoad>();
    const ir::Var* var = load != nullptr ? load->source.get() : part.As<ir::Var>();
    if (var == nullptr) return true;
    if (load != nullptr) {
      for (const Ref<Expr>& index : load->indices) AddInputs(*index, inputs);
    }
    const std::optional<Tensor> tensor = Tensor::Of(*var);
    if (tensor && std::find(inputs.begin(), inputs.end(), *tensor) == inputs.end())
      inputs.push_back(*tensor);
    return false;
  });
}

std::vector<Tensor> InputsOf(const Reduction& reduction) {
  std::vector<Tensor> inputs;
  for (const Ref<IterVar>& axis : reduction.axis) AddInputs(*axis->dom, inputs);
  for (const Ref<Expr>& value : reduction.source) AddInputs(*value, inputs);
  for (const Ref<Expr>& value : reduction.init) AddInputs(*value, inputs);
  if (reduction.where) AddInputs(*reduction.where, inputs);
  AddInputs(*reduction.combiner, inputs);
  return inputs;
}

void Visit(const Operation& op, std::unordered_set<const ir::Map*>& seen,
           std::vector<Operation>& order) {
  if (!seen.insert(op.record()).second) return;
  for (const Tensor& input : op.input_tensors()) Visit(input.op(), seen, order);
  order.push_back(op);
}

}  // namespace

Ref<Expr> Tensor::operator()(List<Expr> indices) const {
  if (indices.size() != shape().size()) {
    Refuse("`{}` has {}, but `indices` has {}", name(), Count(shape().size(), "dimension"),
           indices.size());
  }
  for (size_t i = 0; i < indices.size(); ++i) CheckInteger(indices[i], Item("indices", i));
  return build::Load(source_, std::move(indices));
}

Tensor Placeholder(List<Expr> shape, ir::DataType dtype, std::string_view name) {
  CheckShape(shape);
  if (dtype.is_void()) Refuse("`dtype` must not be `void`");
  return Store({Operation::Kind::kPlaceholder, name, {{std::move(shape), dtype}}}).output(0);
}

Operation Compute(const List<Expr>& shape, std::span<const std::string> axis_names,
                  FunctionRef<Body(const List<Expr>&)> fcompute, std::string_view name,
                  Ref<ir::Map> attrs) {
  CheckShape(shape);
  if (axis_names.size() > shape.size()) {
    Refuse("`axis_names` has {}, but `shape` has {}", Count(axis_names.size(), "name"),
           Count(shape.size(), "dimension"));
  }
  Record record{.kind = Operation::Kind::kCompute, .name = name, .attrs = std::move(attrs)};
  List<Expr> indices;
  for (size_t i = 0; i < shape.size(); ++i) {
    record.axis.push_back(
        Axis(Interval(ir::IntImm::Get(ir::kInt32, 0), shape[i]),
             i < axis_names.size() ? axis_names[i] : fmt::format("i{}", i - axis_names.size()),
             IterVar::IterType::kDataPar));
    indices.emplace_back(record.axis.back()->var);
  }
  record.body = fcompute(indices);

  const auto* reduction = std::get_if<Reduction>(&record.body);
  const List<Expr>& values = reduction ? reduction->source : std::get<List<Expr>>(record.body);
  if (values.empty()) Refuse("`fcompute` must give at least one value");
  if (reduction != nullptr) {
    CheckReduction(*reduction);
    record.input_tensors = InputsOf(*reduction);
  }
  for (const Ref<Expr>& value : values) {
    CheckElement(value, "fcompute");
    AddInputs(*value, record.input_tensors);
    record.outputs.push_back({shape, value->dtype()});
  }
  return Store(record);
}

std::vector<Operation> DependencyOrder(std::span<const Operation> roots) {
  std::unordered_set<const ir::Map*> seen;
  std::vector<Operation> order;
  for (const Operation& root : roots) Visit(root, seen, order);
  return order;
}

}  // namespace tvmscript::te

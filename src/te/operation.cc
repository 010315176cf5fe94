#include <algorithm>
#include <unordered_set>

#include "te/checks.h"
#include "te/record.h"
#include "tvmscript/base/stack.h"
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

void CheckAttrs(const ir::Map& attrs) {
  ir::Walk(attrs, [](const ir::Object& node) {
    const auto* var = node.As<ir::Var>();
    if (Operation::Of(node) || (var != nullptr && Tensor::Of(*var)))
      Refuse("`attrs` must not hold a tensor or an operation");
    return true;
  });
}

/// Checks the body of a compute, and adds its inputs and outputs.
void Complete(Record& record, const List<Expr>& shape) {
  const auto* reduction = std::get_if<Reduction>(&record.body);
  const List<Expr>& values = reduction ? reduction->source : std::get<List<Expr>>(record.body);
  if (values.empty()) Refuse("`fcompute` must give at least one value");
  if (record.attrs) CheckAttrs(*record.attrs);
  if (reduction != nullptr) {
    CheckReduction(*reduction);
    record.input_tensors = InputsOf(*reduction);
  }
  for (const Ref<Expr>& value : values) {
    CheckElement(value, "fcompute");
    AddInputs(*value, record.input_tensors);
    record.AddOutput(shape, value->dtype());
  }
}

}  // namespace

Ref<Expr> Tensor::operator()(List<Expr> indices) const {
  if (indices.empty() && !shape().empty())
    Refuse("`{}` is a whole tensor; index it to get an element", name());
  if (indices.size() != shape().size()) {
    Refuse("`{}` has {}, but `indices` has {}", name(), Counted(shape().size(), "dimension"),
           indices.size());
  }
  for (size_t i = 0; i < indices.size(); ++i) CheckInteger(indices[i], Item("indices", i));
  return build::Load(source_, std::move(indices));
}

Tensor Placeholder(List<Expr> shape, ir::DataType dtype, std::string_view name) {
  CheckShape(shape);
  if (dtype.is_void()) Refuse("`dtype` must not be `void`");
  Record record{.kind = Operation::Kind::kPlaceholder, .name = std::string(name)};
  record.AddOutput(std::move(shape), dtype);
  return Store(std::move(record)).output(0);
}

Operation Compute(const List<Expr>& shape, std::span<const std::string> axis_names,
                  FunctionRef<Body(const List<Expr>&)> fcompute, std::string_view name,
                  Ref<ir::Map> attrs) {
  CheckShape(shape);
  if (axis_names.size() > shape.size()) {
    Refuse("`axis_names` has {}, but `shape` has {}", Counted(axis_names.size(), "name"),
           Counted(shape.size(), "dimension"));
  }
  Record record{
      .kind = Operation::Kind::kCompute, .name = std::string(name), .attrs = std::move(attrs)};
  List<Expr> indices;
  for (size_t i = 0; i < shape.size(); ++i) {
    record.axis.push_back(
        Axis(Interval(ir::IntImm::Get(ir::kInt32, 0), shape[i]),
             i < axis_names.size() ? axis_names[i] : fmt::format("i{}", i - axis_names.size()),
             IterVar::IterType::kDataPar));
    indices.emplace_back(record.axis.back()->var);
  }
  record.body = fcompute(indices);
  std::optional<Operation> op;
  RunOnLargeStack([&] {
    Record moved = std::move(record);  // So that a refused body is freed on this stack.
    Complete(moved, shape);
    op = Store(std::move(moved));
  });
  return *std::move(op);
}

std::vector<Operation> DependencyOrder(std::span<const Operation> roots) {
  std::unordered_set<const ir::Object*> seen;
  std::vector<Operation> order;
  // Each with whether its inputs are in the order already.
  std::vector<std::pair<Operation, bool>> pending;
  for (auto root = roots.rbegin(); root != roots.rend(); ++root) pending.emplace_back(*root, false);
  while (!pending.empty()) {
    const auto [op, is_ready] = std::move(pending.back());
    pending.pop_back();
    if (is_ready) order.push_back(op);
    if (!seen.insert(op.node()).second) continue;
    pending.emplace_back(op, true);
    const std::vector<Tensor> inputs = op.input_tensors();
    for (auto input = inputs.rbegin(); input != inputs.rend(); ++input)
      pending.emplace_back(input->op(), false);
  }
  return order;
}

}  // namespace tvmscript::te

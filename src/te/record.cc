#include "te/record.h"

#include <memory>
#include <system_error>

#include "te/checks.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/ir/runtime.h"

namespace tvmscript::te {
namespace {

/// The only node that can own something outside the IR is a function. That of an operation has a
/// null body, whose deleter this is. Its type tells an operation from any other node.
struct Owner {
  std::unique_ptr<Record> record;

  static Owner* Of(const ir::Object& node) {
    const auto* function = node.As<ir::PackedFunc>();
    return function != nullptr ? std::get_deleter<Owner>(function->body) : nullptr;
  }

  /// Frees the record, and keeps the operations that it reads in `inputs`.
  void Release(std::vector<Ref<ir::Object>>& inputs) {
    for (const Tensor& input : record->input_tensors) inputs.emplace_back(input.op().node());
    record = nullptr;
  }

  /// Frees the record and those that only it holds. A loop does so, as the chain has no limit.
  void ReleaseChain() {
    std::vector<Ref<ir::Object>> pending;
    Release(pending);
    while (!pending.empty()) {
      const Ref<ir::Object> node = std::move(pending.back());
      pending.pop_back();
      if (node->unique()) Of(*node)->Release(pending);
    }
  }

  void operator()(const ir::PackedFunc::Body* /*null*/) {
    if (!record) return;
    try {
      RunOnLargeStack([&] { ReleaseChain(); });
    } catch (const std::system_error&) {
      ReleaseChain();  // A stack of the usual size is enough.
    }
  }
};

/// The handle of a tensor's buffer: a scalar whose value is known to be `op[index]`.
Ref<ir::Var> HandleTo(const Ref<ir::Object>& op, int64_t index) {
  Ref<Expr> output = ir::Make<ir::TupleGetItem>(
      ir::AnyType::Get(), ir::Make<ir::GenericConst>(ir::AnyType::Get(), op), index);
  return ir::Make<ir::Var>(
      ir::Make<ir::ScalarType>(ir::PrimType::Get(ir::DataType::Handle()), std::move(output)));
}

/// The way back from `HandleTo`; null for a variable without such a handle.
const ir::TupleGetItem* OutputBehind(const ir::Var& source) {
  if (!source.is_buffer() || !source.buffer().handle) return nullptr;
  const auto* type = source.buffer().handle->ty.As<ir::ScalarType>();
  return type != nullptr ? type->value.As<ir::TupleGetItem>() : nullptr;
}

std::optional<Operation> OperationOf(const ir::TupleGetItem& output) {
  const auto* constant = output.tuple_value.As<ir::GenericConst>();
  return constant != nullptr && constant->value ? Operation::Of(*constant->value) : std::nullopt;
}

}  // namespace

Operation Store(Record record) {
  std::shared_ptr<const ir::PackedFunc::Body> body(
      nullptr, Owner{std::make_unique<Record>(std::move(record))});
  return *Operation::Of(*ir::Make<ir::PackedFunc>(std::move(body)));
}

std::optional<Operation> Operation::Of(const ir::Object& node) {
  const Owner* owner = Owner::Of(node);
  if (owner == nullptr) return std::nullopt;
  return Operation(&node, *owner->record);
}

std::string_view Operation::type_key() const {
  switch (kind()) {
    case Kind::kPlaceholder:
      return "te.PlaceholderOp";
    case Kind::kCompute:
      return "te.ComputeOp";
    case Kind::kScan:
      break;
  }
  return "te.ScanOp";
}

Operation::Kind Operation::kind() const { return record_->kind; }
const std::string& Operation::name() const { return record_->name; }
size_t Operation::num_outputs() const { return record_->outputs.size(); }
List<IterVar> Operation::axis() const { return record_->axis; }
const ir::Map* Operation::attrs() const { return record_->attrs.get(); }
std::vector<Tensor> Operation::input_tensors() const { return record_->input_tensors; }
std::vector<Tensor> Operation::init() const { return record_->init; }
std::vector<Tensor> Operation::update() const { return record_->update; }
std::vector<Tensor> Operation::state_placeholder() const { return record_->state_placeholder; }

List<IterVar> Operation::reduce_axis() const {
  const auto* reduction = std::get_if<Reduction>(&record_->body);
  return reduction != nullptr ? reduction->axis : List<IterVar>();
}

List<Expr> Operation::body() const {
  const auto* reduction = std::get_if<Reduction>(&record_->body);
  return reduction != nullptr ? reduction->source : std::get<List<Expr>>(record_->body);
}

std::optional<Reduction> Operation::reduction() const {
  const auto* reduction = std::get_if<Reduction>(&record_->body);
  return reduction != nullptr ? std::optional(*reduction) : std::nullopt;
}

Tensor Operation::output(int64_t index) const {
  if (static_cast<size_t>(index) >= num_outputs())
    Refuse("`index` is {}, but `{}` has {}", index, name(), Counted(num_outputs(), "output"));
  ir::BufferType type = record_->outputs[index]->buffer();
  type.handle = HandleTo(node_, index);
  return Tensor(
      ir::Make<ir::Var>(ir::Finish(std::move(type)),
                        num_outputs() > 1 ? fmt::format("{}.v{}", name(), index) : name()));
}

std::vector<Tensor> Operation::outputs() const {
  std::vector<Tensor> tensors;
  tensors.reserve(num_outputs());
  for (size_t i = 0; i < num_outputs(); ++i) tensors.push_back(output(static_cast<int64_t>(i)));
  return tensors;
}

std::optional<Tensor> Tensor::Of(const ir::Var& source) {
  const ir::TupleGetItem* output = OutputBehind(source);
  const std::optional<Operation> op = output != nullptr ? OperationOf(*output) : std::nullopt;
  if (!op || static_cast<size_t>(output->index) >= op->num_outputs()) return std::nullopt;
  // A rewrite of an element may have changed the buffer's type, but not the operation.
  const ir::BufferType& declared = op->record_->outputs[output->index]->buffer();
  const ir::BufferType& type = source.buffer();
  if (type.dtype != declared.dtype || type.shape.size() != declared.shape.size())
    return std::nullopt;
  return type.shape == declared.shape ? Tensor(&source) : op->output(output->index);
}

Operation Tensor::op() const { return *OperationOf(*OutputBehind(*source_)); }
size_t Tensor::value_index() const { return OutputBehind(*source_)->index; }

void Record::AddOutput(List<Expr> shape, ir::DataType dtype) {
  outputs.push_back(
      build::MakeBuffer({.shape = std::move(shape), .dtype = dtype}, dialect::kNewest));
}

}  // namespace tvmscript::te

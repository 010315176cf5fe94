#include "te/record.h"

#include "te/checks.h"
#include "tvmscript/build/buffers.h"

namespace tvmscript::te {
namespace {

template <class T>
Ref<ir::Array> Pack(const List<T>& items) {
  return ir::Make<ir::Array>(List<ir::Object>(items.begin(), items.end()));
}

Ref<ir::Array> Pack(std::span<const Tensor> tensors) {
  List<ir::Object> sources;
  for (const Tensor& tensor : tensors) sources.emplace_back(tensor.source());
  return ir::Make<ir::Array>(std::move(sources));
}

template <class T>
List<T> Unpack(const ir::Map& record, std::string_view key) {
  List<T> items;
  if (const auto* array = record.Get<ir::Array>(key)) {
    for (const Ref<ir::Object>& item : array->items) items.emplace_back(&item->To<T>());
  }
  return items;
}

std::vector<Tensor> UnpackTensors(const ir::Map& record, std::string_view key) {
  std::vector<Tensor> tensors;
  for (const Ref<ir::Var>& source : Unpack<ir::Var>(record, key))
    tensors.push_back(*Tensor::Of(*source));
  return tensors;
}

/// The type of the constants that hold a record. Its address tells them from any copy.
constexpr ir::AnyType kRecordType{{ir::Object::Immortal(ir::Kind::kAnyType)}};

/// The handle of a tensor's buffer: a scalar whose value is known to be `record[index]`.
Ref<ir::Var> HandleTo(const Ref<ir::Map>& record, int64_t index) {
  Ref<Expr> output = ir::Make<ir::TupleGetItem>(
      ir::AnyType::Get(), ir::Make<ir::GenericConst>(&kRecordType, record), index);
  return ir::Make<ir::Var>(
      ir::Make<ir::ScalarType>(ir::PrimType::Get(ir::DataType::Handle()), std::move(output)));
}

/// The way back from `HandleTo`; null for any variable but a tensor's buffer.
const ir::TupleGetItem* OutputBehind(const ir::Var& source) {
  if (!source.is_buffer() || !source.buffer().handle) return nullptr;
  const auto* type = source.buffer().handle->ty.As<ir::ScalarType>();
  const auto* output = type != nullptr ? type->value.As<ir::TupleGetItem>() : nullptr;
  return output != nullptr && output->tuple_value->ty.get() == &kRecordType ? output : nullptr;
}

}  // namespace

Operation Store(const Record& record) {
  List<ir::Var> outputs;
  for (const Record::Output& output : record.outputs) {
    outputs.push_back(
        build::MakeBuffer({.shape = output.shape, .dtype = output.dtype}, dialect::kNewest));
    const std::string suffix = fmt::format(".v{}", outputs.size() - 1);
    build::SetName(*outputs.back(),
                   std::string(record.name) + (record.outputs.size() > 1 ? suffix : ""));
  }
  ir::Map map;
  map.Set("kind", ir::Make<ir::Int>(static_cast<int64_t>(record.kind)));
  map.Set("name", ir::Make<ir::String>(std::string(record.name)));
  map.Set("outputs", Pack(outputs));
  map.Set("input_tensors", Pack(record.input_tensors));
  map.Set("axis", Pack(record.axis));
  map.Set("attrs", record.attrs);
  if (const auto* reduction = std::get_if<Reduction>(&record.body)) {
    map.Set("combiner", reduction->combiner);
    map.Set("body", Pack(reduction->source));
    map.Set("reduce_axis", Pack(reduction->axis));
    map.Set("where", reduction->where);
    map.Set("start", Pack(reduction->init));
  } else {
    map.Set("body", Pack(std::get<List<Expr>>(record.body)));
  }
  if (record.kind == Operation::Kind::kScan) {
    map.Set("init", Pack(record.init));
    map.Set("update", Pack(record.update));
    map.Set("state_placeholder", Pack(record.state_placeholder));
  }
  return Operation(ir::Finish(std::move(map)));
}

Operation::Kind Operation::kind() const {
  return static_cast<Kind>(record_->Get<ir::Int>("kind")->value);
}
const std::string& Operation::name() const { return record_->Get<ir::String>("name")->value; }
size_t Operation::num_outputs() const { return record_->Get<ir::Array>("outputs")->items.size(); }
List<IterVar> Operation::axis() const { return Unpack<IterVar>(*record_, "axis"); }
List<IterVar> Operation::reduce_axis() const { return Unpack<IterVar>(*record_, "reduce_axis"); }
List<Expr> Operation::body() const { return Unpack<Expr>(*record_, "body"); }
const ir::Map* Operation::attrs() const { return record_->Get<ir::Map>("attrs"); }
std::vector<Tensor> Operation::init() const { return UnpackTensors(*record_, "init"); }
std::vector<Tensor> Operation::update() const { return UnpackTensors(*record_, "update"); }

std::vector<Tensor> Operation::state_placeholder() const {
  return UnpackTensors(*record_, "state_placeholder");
}

std::vector<Tensor> Operation::input_tensors() const {
  return UnpackTensors(*record_, "input_tensors");
}

std::optional<Reduction> Operation::reduction() const {
  const auto* combiner = record_->Get<ir::CommReducer>("combiner");
  if (combiner == nullptr) return std::nullopt;
  return Reduction{combiner, body(), reduce_axis(), record_->Get<Expr>("where"),
                   Unpack<Expr>(*record_, "start")};
}

Tensor Operation::output(int64_t index) const {
  const List<ir::Object>& outputs = record_->Get<ir::Array>("outputs")->items;
  if (static_cast<size_t>(index) >= outputs.size())
    Refuse("`index` is {}, but `{}` has {}", index, name(), Count(outputs.size(), "output"));
  const auto& plain = outputs[index]->To<ir::Var>();
  ir::BufferType type = plain.buffer();
  type.handle = HandleTo(record_, index);
  return Tensor(ir::Make<ir::Var>(ir::Finish(std::move(type)), plain.name));
}

std::vector<Tensor> Operation::outputs() const {
  std::vector<Tensor> tensors;
  for (size_t i = 0; i < num_outputs(); ++i) tensors.push_back(output(static_cast<int64_t>(i)));
  return tensors;
}

std::optional<Tensor> Tensor::Of(const ir::Var& source) {
  if (OutputBehind(source) == nullptr) return std::nullopt;
  return Tensor(&source);
}

Operation Tensor::op() const {
  const auto& holder = OutputBehind(*source_)->tuple_value->To<ir::GenericConst>();
  return Operation(&holder.value->To<ir::Map>());
}

size_t Tensor::value_index() const { return OutputBehind(*source_)->index; }

}  // namespace tvmscript::te

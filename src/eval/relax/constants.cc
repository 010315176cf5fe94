// `R.const`, and the `metadata` table that holds what a dump does not spell out.

#include <array>

#include "../convert.h"
#include "../live/foreign.h"
#include "eval/admission.h"
#include "eval/convert.h"
#include "relax.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/json/graph.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using ir::Ref;

constexpr size_t kMaxRank = 64;

void Flatten(const Value& value, std::span<const int64_t> shape,
             std::vector<const Value*>& elements) {
  const auto* row = value.As<Sequence>();
  if (shape.empty() && row == nullptr) return elements.push_back(&value);
  if (shape.empty() || row == nullptr || std::ssize(row->items) != shape[0]) {
    Fail(codes::kTypeMismatch, "the rows of a constant must all have one length");
  }
  for (const Value& item : row->items) Flatten(item, shape.subspan(1), elements);
}

/// NumPy's choice, narrowed to 32 bits.
ir::DataType DefaultDType(std::span<const Value* const> elements) {
  ir::DataType dtype = elements.empty() ? ir::kFloat32 : ir::kBool;
  for (const Value* element : elements) {
    if (element->is_float() || element->is_text()) return ir::kFloat32;
    if (!element->is_bool()) dtype = ir::kInt32;
  }
  return dtype;
}

/// A NumPy array's elements, which are narrowed to 32 bits unless a dtype is given.
Ref<ir::Tensor> FromArray(const ir::Tensor& array, std::optional<ir::DataType> dtype) {
  if (!dtype && array.dtype == ir::kInt64) dtype = ir::kInt32;
  if (!dtype && array.dtype == ir::kFloat64) dtype = ir::kFloat32;
  if (!dtype || dtype == array.dtype) return &array;
  ir::Tensor tensor{{}, *dtype, array.shape};
  for (size_t i = 0, count = dialect::ElementCount(array); i < count; ++i)
    dialect::AppendElement(tensor, dialect::ReadElement(array, i));
  return ir::Finish(std::move(tensor));
}

/// From a number, nested lists of them, or an array.
Ref<ir::Tensor> MakeTensor(const Value& value, std::optional<ir::DataType> dtype) {
  if (const auto* given = value.As<ir::Tensor>()) return given;
  if (const Ref<ir::Object> live = ForeignNode(value); live.As<ir::Tensor>() != nullptr)
    return FromArray(live->To<ir::Tensor>(), dtype);
  ir::Tensor tensor;
  for (const auto* row = value.As<Sequence>(); row != nullptr;) {
    if (tensor.shape.size() == kMaxRank)
      Fail(codes::kTypeMismatch, "a constant has at most {} dimensions", kMaxRank);
    tensor.shape.push_back(std::ssize(row->items));
    row = row->items.empty() ? nullptr : row->items[0].As<Sequence>();
  }
  std::vector<const Value*> elements;
  Flatten(value, tensor.shape, elements);
  tensor.dtype = dtype ? *dtype : DefaultDType(elements);
  if (!tensor.dtype.is_unknown()) {
    for (const Value* element : elements) dialect::AppendElement(tensor, ToElement(*element));
  }
  return ir::Finish(std::move(tensor));
}

Value Constant(Call& call) {
  const auto dtype = call[1].is_none() ? std::nullopt : std::optional(call[1].dtype());
  Ref<ir::Tensor> tensor = MakeTensor(call[0], dtype);
  ir::List<ir::Expr> sizes;
  for (const int64_t size : tensor->shape) sizes.emplace_back(ir::IntImm::Get(ir::kInt64, size));
  auto type = ir::Make<ir::TensorType>(ir::ShapeExpr::Of(std::move(sizes)),
                                       ir::PrimType::Get(tensor->dtype), nullptr,
                                       std::ssize(tensor->shape));
  if (type->partial()) return ir::Make<ir::UnknownExpr>(std::move(type));
  return ir::Make<ir::GenericConst>(std::move(type), std::move(tensor));
}

Value DistributedConstant(Call& call) {
  Ref<ir::Type> type = ToRelaxType(call.in, call[1]);
  if (type->partial()) return ir::Make<ir::UnknownExpr>(std::move(type));
  const auto* distributed = type.As<ir::DTensorType>();
  if (distributed == nullptr || !distributed->tensor_ty->dtype) {
    Fail(codes::kTypeMismatch, "`R.dist.const` needs an `R.DTensor` with a dtype");
  }
  Ref<ir::Tensor> tensor = MakeTensor(call[0], distributed->tensor_ty->dtype->dtype);
  return ir::Make<ir::GenericConst>(std::move(type), std::move(tensor));
}

Value LoadJson(Call& call) {
  const json::Graph graph = json::LoadGraph(call[0].text());
  return Unbox(call.in, graph.root.get());
}

/// `metadata` or `metadata[type_key]`, where the table was left out.
class OmittedTable final : public Cell {
 public:
  explicit OmittedTable(std::string_view type_key = {}) : type_key_(type_key) {}
  [[nodiscard]] std::string Describe() const override { return "a table of metadata"; }

  Value Subscript(Interpreter& /*in*/, const Value& index) override {
    if (type_key_.empty() && index.is_text()) {
      CheckEncodable(index.text());
      return Value::New<OmittedTable>(index.text());
    }
    if (type_key_.empty() || !index.is_int() || index.integer() < 0) {
      Fail(codes::kTypeMismatch, "an entry of the metadata is written `metadata[\"type\"][index]`");
    }
    Ref<ir::Type> type = ir::UnknownType::Get();
    if (type_key_.find("String") != std::string_view::npos) type = ir::StringType::Get();
    return ir::Make<ir::OmittedMetadata>(std::move(type), std::string(type_key_), index.integer());
  }

 private:
  std::string_view type_key_;
};

constexpr std::string_view kConstant = "value: known, dtype: dtype = None";

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"R.const", kConstant, Constant},
    {"tvm.relax.const", kConstant, Constant},
    {"R.dist.const", "value: known, struct_info", DistributedConstant,
     Until(dialect::Version::k25)},
    {"R.dist.const", "value: known, ty", DistributedConstant, Since(dialect::Version::k26)},
    {"tvm.ir.load_json", "json_str: str", LoadJson},
});

}  // namespace

std::span<const BuiltinRow> RelaxConstantBuiltins() { return kRows; }

Value OmittedMetadataTable(Interpreter& in, Span span) {
  in.Report(codes::kMissingMetadata, span,
            "the `metadata` table was left out, so the data of its entries is missing");
  Value table = Value::New<OmittedTable>();
  // One note serves the whole file.
  Scope* outermost = in.context.scope.get();
  while (outermost->parent != nullptr) outermost = outermost->parent.get();
  outermost->BindOutermost(in.Id("metadata"), table);
  return table;
}

}  // namespace tvmscript::eval

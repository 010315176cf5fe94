#include "dialect/relax/table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>
#include <stdexcept>
#include <unordered_map>

namespace tvmscript::dialect {
namespace relax {
namespace {

constexpr auto kSpellings = std::to_array<std::pair<std::string_view, Coercion>>({
    {"expr", Coercion::kExpr},
    {"value", Coercion::kValue},
    {"shape", Coercion::kShape},
    {"tuple", Coercion::kTuple},
    {"arguments", Coercion::kArguments},
    {"scalar", Coercion::kScalar},
    {"extern", Coercion::kExtern},
    {"dtype_expr", Coercion::kDataTypeExpr},
    {"types", Coercion::kTypes},
    {"outputs", Coercion::kOutputs},
    {"custom", Coercion::kCustom},
    {"bool", Coercion::kBool},
    {"int", Coercion::kInt},
    {"float", Coercion::kFloat},
    {"str", Coercion::kString},
    {"dtype", Coercion::kDataType},
    {"ints", Coercion::kInts},
    {"floats", Coercion::kFloats},
    {"axes", Coercion::kAxes},
    {"each", Coercion::kPerAxis},
    {"pad", Coercion::kPadding},
    {"int_imm", Coercion::kIntImm},
    {"float_imm", Coercion::kFloatImm},
    {"dict", Coercion::kDict},
    {"index_map", Coercion::kIndexMap},
    {"vdevice", Coercion::kVDevice},
    {"mesh", Coercion::kMesh},
    {"placement", Coercion::kPlacement},
});

Format ParseFormat(std::string_view type) {
  Format format;
  format.nullable = type.ends_with('?');
  if (format.nullable) type.remove_suffix(1);
  if (type.back() >= '1' && type.back() <= '9') {
    format.spatial_rank = static_cast<uint8_t>(type.back() - '0');
    type.remove_suffix(1);
  }
  for (const auto& [spelling, coercion] : kSpellings) {
    if (spelling != type) continue;
    format.coercion = coercion;
    return format;
  }
  throw std::logic_error("a Relax signature has the unknown type " + std::string(type));
}

template <class Number>
Number ParseNumber(std::string_view text) {
  Number number{};
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// `None`, a boolean, a number, a string in single quotes, a tuple of numbers, or `{}`.
Ref<Object> ParseDefault(std::string_view text) {
  if (text.empty() || text == "None") return nullptr;
  if (text == "True" || text == "False") return Make<ir::Bool>(text == "True");
  if (text == "{}") return Make<ir::Map>();
  const std::string_view inside = text.substr(1, text.size() - 2);
  if (text.starts_with('\'')) return Make<ir::String>(std::string(inside));
  if (text.starts_with('(')) {
    List<Object> items;
    for (const Parameter& item : ParseSignature(inside)) items.push_back(ParseDefault(item.name));
    return Make<ir::Array>(std::move(items));
  }
  if (text.find_first_of(".e") == std::string_view::npos) {
    return Make<ir::Int>(ParseNumber<int64_t>(text));
  }
  return Make<ir::Float>(ParseNumber<double>(text));
}

/// Adds what a printed call may have although TVM's Python function does not take it.
void AddPrintedKeywords(std::span<const Parameter> fields, std::vector<Parameter>& parameters) {
  if (!parameters.empty() && parameters.back().passing == Parameter::Passing::kKeywords) return;
  const bool has_types = std::ranges::any_of(
      parameters, [](const Parameter& parameter) { return parameter.type == "types"; });
  const auto add = [&](std::string_view name, std::string_view type) {
    if (std::ranges::find(parameters, name, &Parameter::name) != parameters.end()) return;
    parameters.push_back({name, type, "None", Parameter::Passing::kKeywordOnly});
  };
  for (const Parameter& field : fields) {
    if (field.type != "custom") add(field.name, field.type);
  }
  if (has_types) return;
  add(TypeArgumentsKeyword(kOldest), "types");
  add(TypeArgumentsKeyword(kNewest), "types");
}

Plan MakePlan(const RelaxOperator& op) {
  Plan plan;
  const std::vector<Parameter> fields = ParseSignature(op.attrs != nullptr ? op.attrs->fields : "");
  for (const Parameter& field : fields) {
    const size_t copied = plan.FieldNamed(field.fallback);
    plan.fields.push_back(
        {copied == Plan::kNoField ? ParseDefault(field.fallback) : nullptr, copied});
    plan.keys.push_back(Make<ir::String>(std::string(field.name)));
  }
  plan.parameters = ParseSignature(op.signature);
  AddPrintedKeywords(fields, plan.parameters);
  for (Parameter& parameter : plan.parameters) {
    const size_t field = plan.FieldNamed(parameter.name);
    const bool stored = field != Plan::kNoField;
    if (parameter.type.empty()) parameter.type = stored ? fields[field].type : "expr";
    Format format = ParseFormat(parameter.type);
    if (stored && !fields[field].fallback.empty()) format.nullable = true;
    plan.slots.push_back({format, field, ParseDefault(parameter.fallback)});
  }
  return plan;
}

/// A row, whose plan is made when a script first calls it.
struct Entry {
  explicit Entry(const RelaxOperator* row) : op(row) {}
  const RelaxOperator* op;
  mutable std::once_flag planned;
  mutable Plan plan;
};

using Index = std::unordered_multimap<std::string_view, Entry>;

Index MakeIndex() {
  Index index;
  for (const Rows rows :
       {CallRows(), CreationRows(), DistributedRows(), ElementwiseRows(), IndexingRows(),
        JoiningRows(), LinearAlgebraRows(), NetworkRows(), ReductionRows(), ReshapingRows(),
        RuntimeRows(), VisionRows(), WindowRows()}) {
    for (const RelaxOperator& op : rows) index.emplace(op.name, &op);
  }
  return index;
}

const Index& ByName() {
  // Never destroyed, so that exit does not wait for it.
  static const auto* const kIndex = new Index(MakeIndex());
  return *kIndex;
}

}  // namespace

size_t Plan::FieldNamed(std::string_view name) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i]->value == name) return i;
  }
  return kNoField;
}

const Plan& PlanOf(const RelaxOperator& op) {
  auto found = ByName().equal_range(op.name).first;
  while (found->second.op != &op) ++found;
  const Entry& entry = found->second;
  std::call_once(entry.planned, [&] { entry.plan = MakePlan(op); });
  return entry.plan;
}

}  // namespace relax

const RelaxOperator* FindRelaxOperator(std::string_view name, Version version) {
  for (auto [row, end] = relax::ByName().equal_range(name); row != end; ++row) {
    if (row->second.op->versions.Contains(version)) return row->second.op;
  }
  return nullptr;
}

bool IsRelaxNamespace(std::string_view name) {
  static constexpr auto kNamespaces = std::to_array<std::string_view>(
      {"nn", "builtin", "memory", "vm", "ccl", "dist", "grad", "image", "inspect", "vision"});
  return std::ranges::find(kNamespaces, name) != kNamespaces.end();
}

std::vector<std::string_view> RelaxOperatorNames(Version version) {
  std::vector<std::string_view> names;
  for (const auto& [name, entry] : relax::ByName()) {
    if (entry.op->versions.Contains(version)) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::span<const Parameter> ParametersOf(const RelaxOperator& op) {
  return relax::PlanOf(op).parameters;
}

}  // namespace tvmscript::dialect

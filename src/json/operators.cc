#include "json/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/dialect/device_intrinsics.h"
#include "tvmscript/dialect/relax_attrs.h"
#include "tvmscript/dialect/tile_primitives.h"

namespace tvmscript::json {
namespace {

using dialect::Version;

/// The types in a schema that TVM stores as plain members. With a `?` they are nodes.
constexpr auto kInlineTypes = std::to_array<std::pair<std::string_view, ir::Kind>>({
    {"bool", ir::Kind::kBool},
    {"int", ir::Kind::kInt},
    {"float", ir::Kind::kFloat},
    {"dtype", ir::Kind::kDataTypeValue},
});

/// The schemas whose `custom` fields are integers.
constexpr auto kCustomIntegers =
    std::to_array<std::string_view>({"relax.attrs.HintOnDeviceAttrs", "relax.attrs.TopKAttrs"});

constexpr dialect::AttrsSchema kKernelLaunch{"tirx.CallFFIKernelAttr", "launch_params"};
constexpr dialect::AttrsSchema kTensorMap{
    dialect::kTensorMapAttrs,
    "descriptor_dtype: dtype, rank: int, interleave: int, swizzle: int, l2_promotion: int, "
    "oob_fill: int, force_cu_dtype: int"};

}  // namespace

std::string RegisteredName(const ir::Op& op, Version version) {
  if (op.family == ir::Op::Family::kRelax) return fmt::format("relax.{}", op.name);
  if (op.family == ir::Op::Family::kTile) return fmt::format("{}{}", dialect::kTilePrefix, op.name);
  return dialect::RegisteredName(dialect::IntrinsicOf(op), version);
}

const ir::Op* FindRegistered(std::string_view name, Version version) {
  if (constexpr std::string_view kRelax = "relax."; name.starts_with(kRelax)) {
    return dialect::FindRelaxOperator(name.substr(kRelax.size()), version);
  }
  if (name.starts_with(dialect::kTilePrefix))
    return dialect::FindTilePrimitive(name.substr(dialect::kTilePrefix.size()));
  return dialect::FindRegisteredIntrinsic(name, version);
}

const dialect::AttrsSchema* SchemaOfAttrs(const ir::Call& call) {
  if (const dialect::RelaxOperator* op = dialect::RelaxOperatorOf(call)) return op->attrs;
  if (call.Calls(ir::Op::Family::kTir, "tensormap_encode_tiled")) return &kTensorMap;
  return call.Calls(ir::Op::Family::kTir, "call_ffi_kernel") ? &kKernelLaunch : nullptr;
}

const dialect::AttrsSchema* SchemaNamed(std::string_view type_key, Version version) {
  for (const dialect::AttrsSchema* schema : {&kKernelLaunch, &kTensorMap}) {
    if (schema->type_key == type_key) return schema;
  }
  const dialect::RelaxOperator* op = dialect::FindOperatorByAttrs(type_key, version);
  return op != nullptr ? op->attrs : nullptr;
}

std::vector<AttrField> FieldsOfAttrs(const dialect::AttrsSchema& schema) {
  std::vector<AttrField> fields;
  for (const dialect::Parameter& parameter : dialect::ParseSignature(schema.fields)) {
    fields.push_back({parameter.name});
    if (parameter.type == "custom" && std::ranges::count(kCustomIntegers, schema.type_key) > 0) {
      fields.back().inline_kind = ir::Kind::kInt;
    }
    for (const auto& [type, kind] : kInlineTypes) {
      if (parameter.type == type) fields.back().inline_kind = kind;
    }
  }
  return fields;
}

}  // namespace tvmscript::json

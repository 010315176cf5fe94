// Where TVM's nodes differ from ours. A node that is not named here is written as its field list
// says, and none of its fields may be null.

#include "json/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/tirx.h"

namespace tvmscript::json {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using dialect::Versions;
using ir::FieldInfo;
using ir::FieldType;
using ir::Kind;
using ir::KindRange;

struct OldTypeKey {
  Kind kind;
  std::string_view type_key;
  Versions versions;
};

constexpr auto kOldTypeKeys = std::to_array<OldTypeKey>({
    {Kind::kGenericConst, "relax.expr.Constant", Until(Version::k26)},
    {Kind::kStringImm, "tir.StringImm", Until(Version::k23)},
    {Kind::kStringImm, "tirx.StringImm", {Version::k24, Version::k26}},
    {Kind::kTensorMapType, "ir.TensorMapType", Until(Version::k25)},
    {Kind::kShapeType, "relax.ShapeStructInfo", Until(Version::k25)},
    {Kind::kTensorType, "relax.TensorStructInfo", Until(Version::k25)},
    {Kind::kDTensorType, "relax.DTensorStructInfo", Until(Version::k25)},
    {Kind::kVDevice, "ir.VDevice", Until(Version::k25)},
});

/// One of our fields that is not encoded as its C++ type suggests. The last row that fits counts.
struct Amendment {
  KindRange kinds;
  std::string_view field;
  Encoding encoding;
  Versions versions = {};
  /// TVM's name for the field, if it differs.
  std::string_view name = {};
  std::string_view type_key = {};
};

constexpr Versions kUntyped = Until(Version::k25);

constexpr auto kAmendments = std::to_array<Amendment>({
    {ir::Expr::kKinds, "ty", Encoding::kType},
    {ir::BaseFunc::kKinds, "attrs", Encoding::kDictAttrs},
    {{Kind::kIRModule}, "attrs", Encoding::kDictAttrs},
    {{Kind::kIRModule}, "globals", Encoding::kFunctions, {}, "functions"},
    {{Kind::kIRModule}, "functions", Encoding::kGlobalsByName, {}, "global_var_map_"},
    {{Kind::kCall}, "attrs", Encoding::kCallAttrs},
    {{Kind::kIntImm}, "value", Encoding::kInteger, Since(Version::k27)},
    {{Kind::kIter}, "axis", Encoding::kName, {}, {}, "tirx.Axis"},
    {{Kind::kTileLayout}, "offset", Encoding::kAxisMap, {}, {}, "tirx.Axis"},
    {{Kind::kScopeIdDef}, "extents", Encoding::kNodesOrNone},
    {{Kind::kScopeIdDef}, "preferred_extents", Encoding::kNodesOrNone},
    {{Kind::kFuncType}, "derive_func", Encoding::kName, {}, {}, "ir.EnvFunc"},
    {{Kind::kDeviceMesh}, "shape", Encoding::kShape},
    {{Kind::kPlacement}, "dim_specs", Encoding::kPlacementSpecs},

    {{Kind::kGenericConst}, "value", Encoding::kNode, Until(Version::k26), "data"},
    {{Kind::kGenericConst}, "ty", Encoding::kType, kUntyped, "struct_info_"},
    {{Kind::kShapeExpr}, "ty", Encoding::kType, kUntyped, "struct_info_"},
    {{Kind::kIntImm, Kind::kFloatImm}, "ty", Encoding::kInlineDataType, kUntyped, "dtype"},
    {{Kind::kStringImm}, "ty", Encoding::kInlineHandle, kUntyped, "dtype"},
    {{Kind::kTensorType}, "dtype", Encoding::kInlineDataType, kUntyped},
    {{Kind::kDTensorType}, "tensor_ty", Encoding::kNode, kUntyped, "tensor_sinfo"},
});

/// The fields that TVM requires and we lack. It has a default for the `span` of the other nodes.
constexpr auto kExtraFields = std::to_array<Amendment>({
    {ir::Stmt::kKinds, "span", Encoding::kNone, Since(Version::k27)},
    {ir::Binding::kKinds, "span", Encoding::kNone, Since(Version::k27)},
    {{Kind::kRange}, "span", Encoding::kNone, Since(Version::k27)},
    {{Kind::kCommReducer}, "span", Encoding::kNone, Since(Version::k27)},
    {ir::Object::kKinds, "span", Encoding::kNone, Until(Version::k26)},
    {{Kind::kShapeExpr}, "values", Encoding::kShapeValues},
    {{Kind::kTensorRegion}, "ty", Encoding::kUnit, {}, {}, "tirx.BufferRegionType"},
    {{Kind::kIRModule}, "source_map", Encoding::kSourceMap},
});

/// TVM's optional lists, each of which we hold as a list and a bool.
struct OptionalList {
  Kind kind;
  std::string_view list;
  std::string_view presence;
  bool present;
};

constexpr auto kOptionalLists = std::to_array<OptionalList>({
    {Kind::kShapeType, "values", "has_values", true},
    {Kind::kFuncType, "params", "opaque", false},
});

struct FieldName {
  KindRange kinds;
  std::string_view field;
};

/// For a list, its items may be null. Maps and `Legacy` fields may be null too.
constexpr auto kNullable = std::to_array<FieldName>({
    {{Kind::kBufferType}, "layout"},
    {{Kind::kScalarType}, "value"},
    {{Kind::kTensorType}, "shape"},
    {{Kind::kTensorType}, "dtype"},
    {{Kind::kTensorType}, "vdevice"},
    {{Kind::kGlobalVar}, "ty"},
    {ir::BaseFunc::kKinds, "ty"},
    {{Kind::kAttrStmt}, "node"},
    {{Kind::kIfThenElse}, "else_case"},
    {{Kind::kFor}, "thread_binding"},
    {{Kind::kFor}, "step"},
    {{Kind::kSBlock}, "init"},
    {{Kind::kTilePrimitiveCall}, "args"},
    {{Kind::kTilePrimitiveCall}, "dispatch"},
    {{Kind::kIterVar}, "dom"},
    {{Kind::kIndexMap}, "inverse_index_map"},
    {{Kind::kVDevice}, "target"},
    {{Kind::kDeviceMesh}, "device_range"},
});

constexpr auto kOpFamilies = std::to_array<std::string_view>({"tir", "relax", "tile"});
constexpr auto kLoopKinds = std::to_array<std::string_view>(
    {"serial", "parallel", "vectorized", "unrolled", "thread_binding"});

struct Enumeration {
  Kind kind;
  std::string_view field;
  std::span<const std::string_view> names;
};

constexpr auto kEnumerations = std::to_array<Enumeration>({
    {Kind::kOp, "family", kOpFamilies},
    {Kind::kFor, "kind", kLoopKinds},
    {Kind::kIterVar, "iter_type", ir::IterVar::kTypeNames},
    {Kind::kExecScope, "kind", ir::ExecScope::kNames},
    {Kind::kScopeIdDef, "scope", ir::ScopeIdDef::kFunctions},
});

Encoding PlainEncoding(const FieldInfo& field) {
  switch (field.type) {
    case FieldType::kNode: {
      const KindRange kinds = field.access->kinds;
      return kinds.first == Kind::kMap && kinds.last == Kind::kMap ? Encoding::kMap
                                                                   : Encoding::kNode;
    }
    case FieldType::kNodes:
      return Encoding::kNodes;
    case FieldType::kInts:
      return Encoding::kInts;
    case FieldType::kString:
    case FieldType::kName:
      return Encoding::kString;
    case FieldType::kBool:
    case FieldType::kEnum:
    case FieldType::kInt:
    case FieldType::kFloat:
    case FieldType::kDataType:
      break;
  }
  return Encoding::kInline;
}

void Amend(FieldSchema& field, const Amendment& row) {
  field.name = row.name.empty() ? row.field : row.name;
  field.encoding = row.encoding;
  field.type_key = row.type_key;
}

FieldSchema Describe(Kind kind, const FieldInfo& info, Version spelling) {
  FieldSchema field;
  field.name = info.name;
  field.encoding = PlainEncoding(info);
  field.info = &info;
  field.nullable = info.role == ir::FieldRole::kLegacy ||
                   std::ranges::any_of(kNullable, [&](const FieldName& row) {
                     return row.kinds.Contains(kind) && row.field == info.name;
                   });
  for (const Amendment& row : kAmendments) {
    if (row.kinds.Contains(kind) && row.field == info.name && row.versions.Contains(spelling)) {
      Amend(field, row);
    }
  }
  return field;
}

NodeSchema Describe(Kind kind, Version spelling) {
  NodeSchema node{ir::TypeKey(kind), {}, {}};
  for (const OldTypeKey& row : kOldTypeKeys) {
    if (row.kind == kind && row.versions.Contains(spelling)) node.type_key = row.type_key;
  }
  for (const FieldInfo& info : ir::FieldsOf(kind)) {
    node.fields.push_back(Describe(kind, info, spelling));
  }
  const auto find = [&](std::string_view name) {
    return std::ranges::find(node.fields, name, &FieldSchema::name);
  };
  for (const OptionalList& row : kOptionalLists) {
    if (row.kind != kind) continue;
    find(row.list)->presence = find(row.presence)->info;
    find(row.list)->present = row.present;
    node.fields.erase(find(row.presence));
  }
  for (const Amendment& row : kExtraFields) {
    if (row.kinds.Contains(kind) && row.versions.Contains(spelling) &&
        find(row.field) == node.fields.end()) {
      Amend(node.fields.emplace_back(), row);
    }
  }
  node.opening = fmt::format(R"({{"type":"{}","data":{{)", node.type_key);
  for (FieldSchema& field : node.fields) field.label = fmt::format(R"("{}":)", field.name);
  return node;
}

}  // namespace

Schema::Schema(Version spelling) {
  for (size_t kind = 0; kind <= static_cast<size_t>(ir::Object::kKinds.last); ++kind) {
    nodes_.push_back(Describe(static_cast<Kind>(kind), spelling));
  }
}

const Schema& Schema::For(Version spelling) {
  constexpr auto kOldest = static_cast<size_t>(dialect::kOldest);
  constexpr size_t kCount = static_cast<size_t>(dialect::kNewest) - kOldest + 1;
  static std::array<std::once_flag, kCount> made;
  static std::array<const Schema*, kCount> schemas;
  const size_t index = static_cast<size_t>(spelling) - kOldest;
  std::call_once(made[index], [&] { schemas[index] = new Schema(spelling); });
  return *schemas[index];
}

bool IsUnusedLegacy(const FieldInfo& field, const ir::Object& node) {
  if (field.role != ir::FieldRole::kLegacy) return false;
  if (field.type == FieldType::kNode) return field.Child(node) == nullptr;
  if (field.type == FieldType::kNodes) return field.ChildCount(node) == 0;
  return field.type == FieldType::kBool && !field.Read<bool>(node);
}

std::span<const std::string_view> EnumNames(Kind kind, std::string_view field) {
  for (const Enumeration& row : kEnumerations) {
    if (row.kind == kind && row.field == field) return row.names;
  }
  return {};
}

}  // namespace tvmscript::json

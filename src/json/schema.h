#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/reflection.h"

/// How each of our nodes looks in TVM's graphs: its field list, amended by the tables in schema.cc.
/// The writer and the reader both follow it.
namespace tvmscript::json {

/// The type keys of the nodes that TVM has and we do not.
namespace key {
inline constexpr std::string_view kNone = "None";
inline constexpr std::string_view kBigInt = "ffi.BigInt";
inline constexpr std::string_view kBytes = "ffi.Bytes";
inline constexpr std::string_view kShape = "ffi.Shape";
inline constexpr std::string_view kMissingType = "ir.Type";
inline constexpr std::string_view kPlacementSpec = "relax.distributed.PlacementSpec";
inline constexpr std::string_view kTargetKind = "target.TargetKind";
}  // namespace key

/// What stands for a field in its node's `data`. It is the index of a node, unless it says
/// "inline".
enum class Encoding : uint8_t {
  kNode,
  kNodes,           ///< An array; `None` if the field has a `presence` that says so.
  kNodesOrNone,     ///< An array; `None` if it is empty.
  kInline,          ///< A bool, number or dtype.
  kInlineDataType,  ///< The dtype of a `PrimType`, inline; void if that is null.
  kString,
  kInts,            ///< An array of `int` nodes.
  kShape,           ///< The same in one `ffi.Shape`.
  kInteger,         ///< The value of an `IntImm`: an `int` or `ffi.BigInt`.
  kType,            ///< Null is a node of its own, the missing type.
  kMap,             ///< Null is an empty map.
  kAxisMap,         ///< The same, with a node of `type_key` for each key.
  kDictAttrs,       ///< The same, inside an `ir.DictAttrs`.
  kCallAttrs,       ///< A node of the schema that the call's operator has.
  kName,            ///< A string as the data of a node of `type_key`; `None` if it is empty.
  kPlacementSpecs,  ///< An array of nodes, one for each integer.
  kFunctions,       ///< A module's two lists as one map.
  // The rest are for fields that only TVM has. They are written, and never read.
  kNone,
  kUnit,          ///< A node of `type_key` without fields.
  kInlineHandle,  ///< The dtype `handle`, inline.
  kShapeValues,   ///< The values in a `ShapeExpr`'s type.
  kGlobalsByName,
  kSourceMap,
};

struct FieldSchema {
  std::string_view name;
  Encoding encoding = Encoding::kNode;
  /// Null for a field that only TVM has.
  const ir::FieldInfo* info = nullptr;
  bool nullable = false;
  std::string_view type_key;
  /// A bool that has the value `present` if the list is there at all. TVM has no field for it.
  const ir::FieldInfo* presence = nullptr;
  bool present = true;
  /// `"name":`
  std::string label;
};

struct NodeSchema {
  std::string_view type_key;
  std::vector<FieldSchema> fields;
  /// `{"type":"...","data":{`
  std::string opening;
};

class Schema {
 public:
  /// With the names and layouts of `spelling`. Those of older releases are known only as far as
  /// metadata tables need them.
  static const Schema& For(dialect::Version spelling);

  [[nodiscard]] const NodeSchema& Of(ir::Kind kind) const {
    return nodes_[static_cast<size_t>(kind)];
  }
  [[nodiscard]] size_t size() const { return nodes_.size(); }

 private:
  explicit Schema(dialect::Version spelling);

  std::vector<NodeSchema> nodes_;
};

/// The release whose names a graph of `version` uses. Only a metadata table, whose root is a map,
/// is ever read by an older one.
constexpr dialect::Version SpellingOf(ir::Kind root, dialect::Version version) {
  return root == ir::Kind::kMap ? version : dialect::kNewest;
}

/// Whether a `Legacy` field says nothing, and so is left out.
bool IsUnusedLegacy(const ir::FieldInfo& field, const ir::Object& node);

/// The names of the values of an enumeration.
std::span<const std::string_view> EnumNames(ir::Kind kind, std::string_view field);

}  // namespace tvmscript::json

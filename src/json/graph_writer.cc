// Writes each node after its children, straight into the output.

#include <unordered_map>

#include "json/binary.h"
#include "json/node_list.h"
#include "json/node_numbers.h"
#include "json/operators.h"
#include "json/output.h"
#include "json/schema.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::json {
namespace {

using dialect::Version;
using ir::FieldInfo;
using ir::FieldType;
using ir::Kind;
using ir::Object;

constexpr Index kNone = NodeList::kNone;

class GraphWriter {
 public:
  GraphWriter(Version version, Version spelling, Sink sink)
      : version_(version),
        spelling_(spelling),
        schema_(Schema::For(spelling)),
        out_(sink),
        nodes_(out_, version) {}

  void Write(const Object& root) { nodes_.Finish(Node(&root)); }

 private:
  Index Node(const Object* node) {
    if (node == nullptr) return kNone;
    if (const auto* boxed = node->As<ir::GenericConst>();
        boxed != nullptr && boxed->value->kind() == Kind::kTensorRegion)
      return Node(boxed->value.get());
    // A node with one holder is met only once.
    if (node->unique()) return NewNode(*node);
    return SharedNode(*node);
  }

  Index SharedNode(const Object& node) {
    Index index = numbers_.Find(node);
    if (index == kNone) {
      index = NewNode(node);
      numbers_.Add(node, index);
    }
    return index;
  }

  Index NewNode(const Object& node) {
    if (node.Is<ir::Expr>() && !node.Is<ir::Op>()) return Record(node);
    if (const auto* text = node.As<ir::String>()) return nodes_.String(text->value);
    if (const auto* number = node.As<ir::Int>()) return nodes_.Int(number->value);
    if (node.Is<ir::Bool>() || node.Is<ir::Float>() || node.Is<ir::DataTypeValue>()) {
      nodes_.Open(ir::TypeKey(node.kind()));
      Inline(ir::FieldsOf(node.kind())[0], node);
      return nodes_.Close();
    }
    if (const auto* array = node.As<ir::Array>()) return Array(array->items);
    if (const auto* map = node.As<ir::Map>()) return Map(map);
    if (const auto* map = node.As<ir::ObjectMap>()) return ObjectMap(*map);
    if (node.Is<ir::PackedFunc>())
      Fail(codes::kUnsupported, "a function of the program, or a tensor of `te`, cannot be saved");
    if (const auto* tensor = node.As<ir::Tensor>()) {
      return nodes_.Named(ir::TypeKey(Kind::kTensor), EncodeTensor(*tensor));
    }
    if (const auto* attrs = node.As<ir::Attrs>())
      return Attrs(*attrs, attrs->type_key == ir::Attrs::kFreeForm
                               ? nullptr
                               : SchemaNamed(attrs->type_key, version_));
    if (const auto* op = node.As<ir::Op>()) {
      return nodes_.Named(ir::TypeKey(Kind::kOp), RegisteredName(*op, version_));
    }
    if (const auto* target = node.As<ir::Target>()) return Target(*target->config);
    return Record(node);
  }

  /// A node whose data is its fields.
  Index Record(const Object& node) {
    const NodeSchema& schema = schema_.Of(node.kind());
    const size_t base = pending_.size();
    for (const FieldSchema& field : schema.fields) {
      const Index index = IsLeftOut(field, node) ? kNone : Field(field, node);
      pending_.push_back(index);
    }
    out_ << ",\n" << schema.opening;
    size_t next = base;
    bool first = true;
    for (const FieldSchema& field : schema.fields) {
      const Index index = pending_[next++];
      if (IsLeftOut(field, node)) continue;
      if (!std::exchange(first, false)) out_ << ',';
      out_ << field.label;
      FieldValue(field, node, index);
    }
    pending_.resize(base);
    out_ << '}';
    return nodes_.Close();
  }

  static bool IsLeftOut(const FieldSchema& field, const Object& node) {
    return field.nullable && IsUnusedLegacy(*field.info, node);
  }

  /// Writes the nodes that stand for a field, if any do.
  Index Field(const FieldSchema& field, const Object& node) {
    const FieldInfo* info = field.info;
    switch (field.encoding) {
      case Encoding::kNode:
        return Node(info->Child(node));
      case Encoding::kType:
        return info->Child(node) != nullptr ? Node(info->Child(node))
                                            : nodes_.Unit(key::kMissingType);
      case Encoding::kNodes:
        if (field.presence != nullptr && field.presence->Read<bool>(node) != field.present) break;
        return List(*info, node);
      case Encoding::kNodesOrNone:
        return info->ChildCount(node) != 0 ? List(*info, node) : kNone;
      case Encoding::kString:
        return nodes_.String(info->Read<std::string>(node));
      case Encoding::kInts:
        return ArrayOf(info->Read<std::vector<int64_t>>(node),
                       [&](int64_t n) { return nodes_.Int(n); });
      case Encoding::kShape:
        return nodes_.Shape(info->Read<std::vector<int64_t>>(node));
      case Encoding::kInteger:
        return Integer(node.To<ir::IntImm>());
      case Encoding::kMap:
        return info->Child(node) != nullptr ? Node(info->Child(node)) : Map(nullptr);
      case Encoding::kAxisMap:
        return Map(static_cast<const ir::Map*>(info->Child(node)), field.type_key);
      case Encoding::kDictAttrs:
        return DictAttrs(static_cast<const ir::Map*>(info->Child(node)));
      case Encoding::kCallAttrs:
        if (info->Child(node) == nullptr) break;
        if (!node.To<ir::Call>().op->Is<ir::Op>()) return Node(info->Child(node));
        return Attrs(info->Child(node)->To<ir::Attrs>(), SchemaOfAttrs(node.To<ir::Call>()));
      case Encoding::kName:
        if (info->Read<std::string>(node).empty()) break;
        return nodes_.Named(field.type_key, info->Read<std::string>(node));
      case Encoding::kPlacementSpecs:
        return ArrayOf(info->Read<std::vector<int64_t>>(node), [&](int64_t n) { return Spec(n); });
      case Encoding::kFunctions:
      case Encoding::kGlobalsByName:
        return Globals(node.To<ir::IRModule>(), field.encoding);
      case Encoding::kUnit:
        return nodes_.Unit(field.type_key);
      case Encoding::kShapeValues:
        // The type's list reaches these nodes too, so even one with a single holder is met twice.
        return ArrayOf(node.To<ir::ShapeExpr>().values(),
                       [&](const auto& value) { return SharedNode(*value); });
      case Encoding::kSourceMap:
        return nodes_.Struct("ir.SourceMap", {{"source_map", Map(nullptr)}});
      case Encoding::kInline:
      case Encoding::kInlineDataType:
      case Encoding::kInlineHandle:
      case Encoding::kNone:
        break;
    }
    return kNone;
  }

  void FieldValue(const FieldSchema& field, const Object& node, Index index) {
    if (field.encoding == Encoding::kInline) {
      Inline(*field.info, node);
    } else if (field.encoding == Encoding::kInlineDataType) {
      const Object* type = field.info->Child(node);
      const auto* scalar = type != nullptr ? type->As<ir::PrimType>() : nullptr;
      DataType(scalar != nullptr ? scalar->dtype : ir::DataType::Void());
    } else if (field.encoding == Encoding::kInlineHandle) {
      DataType(ir::DataType::Handle());
    } else {
      out_ << index;
    }
  }

  void Inline(const FieldInfo& field, const Object& node) {
    if (field.type == FieldType::kBool) {
      out_.Bool(field.Read<bool>(node));
    } else if (field.type == FieldType::kEnum) {
      out_ << uint32_t{field.Read<uint8_t>(node)};
    } else if (field.type == FieldType::kInt) {
      out_ << field.Read<int64_t>(node);
    } else if (field.type == FieldType::kFloat) {
      out_.Float(field.Read<double>(node));
    } else {
      DataType(field.Read<ir::DataType>(node));
    }
  }

  void DataType(ir::DataType dtype) { out_.Quoted(dtype.is_void() ? "" : dtype.Name()); }

  Index List(const FieldInfo& field, const Object& node) {
    const size_t base = pending_.size();
    const bool met_twice = node.Is<ir::ShapeType>();
    for (size_t i = 0, count = field.ChildCount(node); i < count; ++i) {
      const Object* child = field.Child(node, i);
      const Index index = met_twice ? SharedNode(*child) : Node(child);
      pending_.push_back(index);
    }
    return Sequence(Kind::kArray, base);
  }

  Index ArrayOf(const auto& items, const auto& write) {
    const size_t base = pending_.size();
    for (const auto& item : items) {
      const Index index = write(item);
      pending_.push_back(index);
    }
    return Sequence(Kind::kArray, base);
  }

  Index Array(const ir::List<Object>& items) {
    return ArrayOf(items, [&](const auto& item) { return Node(item.get()); });
  }

  /// The keys are strings, or else the names of nodes of `key_type`.
  Index Map(const ir::Map* map, std::string_view key_type = {}) {
    const size_t base = pending_.size();
    for (size_t i = 0; map != nullptr && i < map->size(); ++i) {
      const std::string& name = map->keys[i]->value;
      const Index key = key_type.empty() ? nodes_.String(name) : nodes_.Named(key_type, name);
      const Index value = Node(map->values[i].get());
      pending_.insert(pending_.end(), {key, value});
    }
    return Sequence(Kind::kMap, base);
  }

  Index ObjectMap(const ir::ObjectMap& map) {
    const size_t base = pending_.size();
    for (size_t i = 0; i < map.keys.size(); ++i) {
      const Index key = Node(map.keys[i].get());
      const Index value = Node(map.values[i].get());
      pending_.insert(pending_.end(), {key, value});
    }
    return Sequence(Kind::kMap, base);
  }

  Index Globals(const ir::IRModule& module, Encoding encoding) {
    const size_t base = pending_.size();
    for (size_t i = 0; i < module.globals.size(); ++i) {
      const ir::GlobalVar& global = *module.globals[i];
      const bool by_name = encoding == Encoding::kGlobalsByName;
      const Index first = by_name ? nodes_.String(global.name_hint) : SharedNode(global);
      const Index second = by_name ? SharedNode(global) : Node(module.functions[i].get());
      pending_.insert(pending_.end(), {first, second});
    }
    return Sequence(Kind::kMap, base);
  }

  /// An array or a map of the indices that are pending from `base` on.
  Index Sequence(Kind kind, size_t base) {
    const Index index = nodes_.Sequence(kind, std::span(pending_).subspan(base));
    pending_.resize(base);
    return index;
  }

  Index DictAttrs(const ir::Map* map) {
    return nodes_.Struct(ir::Attrs::kFreeForm,
                         {{"__dict__", map != nullptr ? Node(map) : Map(nullptr)}});
  }

  Index Attrs(const ir::Attrs& attrs, const dialect::AttrsSchema* schema) {
    if (attrs.type_key == ir::Attrs::kFreeForm) return DictAttrs(attrs.fields.get());
    auto [known, is_new] = attr_fields_.try_emplace(schema);
    if (is_new && schema != nullptr) known->second = FieldsOfAttrs(*schema);
    const std::vector<AttrField>& fields = known->second;
    const ir::Map& values = *attrs.fields;
    const auto is_inline = [&](size_t i) {
      return i < fields.size() && values.values[i] &&
             values.values[i]->kind() == fields[i].inline_kind;
    };
    std::vector<Index> indices;
    indices.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      indices.push_back(is_inline(i) ? kNone : Node(values.values[i].get()));
    }
    nodes_.OpenEscaped(attrs.type_key);
    out_ << '{';
    for (size_t i = 0; i < values.size(); ++i) {
      if (i > 0) out_ << ',';
      out_.Quoted(values.keys[i]->value);
      out_ << ':';
      if (is_inline(i)) {
        Inline(ir::FieldsOf(values.values[i]->kind())[0], *values.values[i]);
      } else {
        out_ << indices[i];
      }
    }
    out_ << '}';
    return nodes_.Close();
  }

  Index Target(const ir::Map& config) {
    const size_t base = pending_.size();
    for (size_t i = 0; i < config.size(); ++i) {
      const std::string& name = config.keys[i]->value;
      if (name == "kind" || name == "tag" || name == "keys" || name == "host") continue;
      const Index key = nodes_.String(name);
      const Index value = TargetOption(config.values[i].get());
      pending_.insert(pending_.end(), {key, value});
    }
    const Index attrs = Sequence(Kind::kMap, base);
    const Index kind = nodes_.Named(key::kTargetKind, config.Get<ir::String>("kind")->value);
    const Index tag = nodes_.String(config.Get<ir::String>("tag")->value);
    const Index keys = Array(config.Get<ir::Array>("keys")->items);
    const Index host = TargetOption(config.Get<ir::Map>("host"));
    std::vector<std::pair<std::string_view, Index>> fields{
        {"kind", kind}, {"tag", tag}, {"keys", keys}, {"attrs", attrs}, {"host", host}};
    if (!HasFeatureEntries(spelling_)) fields.emplace_back("features", Map(nullptr));
    return nodes_.Struct(ir::TypeKey(Kind::kTarget), fields);
  }

  /// Inside a configuration, a map is another target.
  Index TargetOption(const Object* value) {
    if (value == nullptr) return kNone;
    if (const auto* array = value->As<ir::Array>()) {
      return ArrayOf(array->items, [&](const auto& item) { return TargetOption(item.get()); });
    }
    const auto* map = value->As<ir::Map>();
    const bool is_target = map != nullptr && map->Get<ir::String>("kind") != nullptr &&
                           map->Get<ir::String>("tag") != nullptr &&
                           map->Get<ir::Array>("keys") != nullptr;
    return is_target ? Target(*map) : Node(value);
  }

  Index Spec(int64_t axis) {
    nodes_.Open(key::kPlacementSpec);
    out_ << R"({"axis":)" << axis << R"(,"kind":)"
         << (axis == ir::Placement::kReplica ? "1}" : "0}");
    return nodes_.Close();
  }

  Index Integer(const ir::IntImm& constant) {
    if (constant.value >= 0 || !constant.dtype().is_uint()) return nodes_.Int(constant.value);
    return nodes_.Named(key::kBigInt, std::to_string(static_cast<uint64_t>(constant.value)));
  }

  Version version_;
  Version spelling_;
  const Schema& schema_;
  Output out_;
  NodeList nodes_;
  /// The children of the nodes that are still waiting for others, innermost last.
  std::vector<Index> pending_;
  NodeNumbers numbers_;
  std::unordered_map<const dialect::AttrsSchema*, std::vector<AttrField>> attr_fields_;
};

}  // namespace

void WriteGraph(const Object& root, Version version, Sink sink) {
  GraphWriter(version, SpellingOf(root.kind(), version), sink).Write(root);
}

std::string SaveGraph(const Object& root, Version version) {
  std::string text;
  WriteGraph(root, version, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace tvmscript::json

// Builds the nodes that the root reaches, and trusts nothing that the graph says about them.

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>

#include "json/binary.h"
#include "json/operators.h"
#include "json/raw_graph.h"
#include "json/scalars.h"
#include "json/schema.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/json/admit.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::json {
namespace {

using dialect::Version;
using ir::FieldInfo;
using ir::Kind;
using ir::Make;
using ir::Object;
using ir::Ref;
using Shape = RawNode::Shape;

class GraphReader {
 public:
  GraphReader(const Document& document, Version version, size_t bytes)
      : graph_(document, bytes),
        version_(version),
        schema_(
            Schema::For(SpellingOf(graph_.RootIsMap() ? Kind::kMap : Kind::kIRModule, version))),
        decoded_(document.nodes.size()) {
    for (size_t i = 0; i < schema_.size(); ++i) {
      kinds_.emplace(schema_.Of(static_cast<Kind>(i)).type_key, static_cast<Kind>(i));
    }
    kinds_.emplace(key::kBytes, Kind::kString);
  }

  Ref<Object> Read() {
    try {
      Ref<Object> root = Node(graph_.root());
      if (!root) Fail(codes::kInvalidGraph, "the root is `None`");
      return root;
    } catch (const Error& error) {
      if (frame_.raw == nullptr) throw;
      const bool keeps_code =
          error.code() == codes::kUnsupported || error.code() == codes::kLimitExceeded;
      Fail(keeps_code ? error.code() : codes::kInvalidGraph, "node {} (`{:.80}`){}: {}",
           graph_.IndexOf(*frame_.raw), frame_.raw->type,
           frame_.field.empty() ? "" : fmt::format(", field `{:.80}`", frame_.field), error.what());
    }
  }

 private:
  /// The extent of the tree that a node stands for.
  struct Extent {
    uint64_t size = 1;
    uint32_t height = 0;
  };
  struct Decoded {
    Ref<Object> node;
    Extent extent;
    bool started = false;
  };
  /// The node that is being read. An exception leaves it as it was, for the message.
  struct Frame {
    const RawNode* raw = nullptr;
    std::string_view field;
    uint32_t depth = 0;
    Extent extent;
  };

  static void CheckHeight(uint32_t height) {
    if (height <= limits::kTreeHeight) return;
    Fail(codes::kLimitExceeded, "this is nested more than {} levels deep", limits::kTreeHeight);
  }

  /// Null for `None`.
  Ref<Object> Node(const Scalar& index) {
    const RawNode& raw = graph_.At(index);
    if (raw.type == key::kNone) return nullptr;
    Decoded& decoded = decoded_[graph_.IndexOf(raw)];
    if (!decoded.node) {
      if (std::exchange(decoded.started, true)) {
        Fail(codes::kInvalidGraph, "node {} contains itself", AsInt(index));
      }
      const Frame outer = std::exchange(frame_, {&raw, {}, frame_.depth + 1, {}});
      CheckHeight(frame_.depth);
      decoded.node = Decode(raw);
      decoded.extent = std::exchange(frame_, outer).extent;
      // The type of a variable belongs to its definition, not to each use.
      if (decoded.node->Is<ir::Var>() || decoded.node->Is<ir::GlobalVar>()) decoded.extent.size = 1;
    }
    graph_.CheckSize(frame_.extent.size += decoded.extent.size);
    CheckHeight(frame_.extent.height = std::max(frame_.extent.height, decoded.extent.height + 1));
    return decoded.node;
  }

  Ref<Object> Node(const Scalar& index, ir::KindRange kinds, bool nullable = false) {
    Ref<Object> node = Node(index);
    if (node ? kinds.Contains(node->kind()) : nullable) return node;
    if (node.As<ir::ObjectMap>() != nullptr && kinds.Contains(Kind::kMap))
      Fail(codes::kUnsupported, "only maps whose keys are strings can be read here");
    Fail(codes::kInvalidGraph, "`{:.80}` cannot stand here", graph_.At(index).type);
  }

  template <class T>
  Ref<T> NodeOf(const Scalar& index) {
    return Node(index, T::kKinds).template To<T>();
  }

  Ref<Object> Decode(const RawNode& raw) {
    const auto known = kinds_.find(raw.type);
    if (known == kinds_.end()) return DecodeForeign(raw);
    const Kind kind = known->second;
    if (kind == Kind::kBool || kind == Kind::kInt || kind == Kind::kFloat ||
        kind == Kind::kDataTypeValue) {
      return Box(kind, graph_.Value(raw));
    }
    if (kind == Kind::kString || kind == Kind::kTensor) return Bytes(raw, kind);
    if (kind == Kind::kArray) return Array(raw);
    if (kind == Kind::kMap) return Map(raw);
    if (kind == Kind::kAttrs) return DecodeForeign(raw);
    if (kind == Kind::kOp) return Op(AsText(graph_.Value(raw)));
    if (kind == Kind::kTarget) return Target(raw);
    return Record(raw, kind);
  }

  Ref<Object> DecodeForeign(const RawNode& raw) {
    if (raw.type == ir::Attrs::kFreeForm) return FreeAttrs(raw);
    if (raw.type == key::kShape) {
      ir::List<Object> items;
      for (const int64_t extent : Extents(raw)) items.emplace_back(Make<ir::Int>(extent));
      return Make<ir::Array>(std::move(items));
    }
    if (const auto* schema = SchemaNamed(raw.type, version_)) return Attrs(raw, *schema);
    if (raw.type.empty()) Fail(codes::kInvalidGraph, "it has no `type`");
    Fail(codes::kUnsupported, "a node of this type cannot be read here");
  }

  Ref<Object> Bytes(const RawNode& raw, Kind kind) {
    const std::string_view text = AsText(graph_.Value(raw));
    frame_.extent.size += text.size() / sizeof(uint64_t);
    if (kind == Kind::kTensor) return DecodeTensor(text);
    return Make<ir::String>(raw.type == key::kBytes ? DecodeBase64(text) : std::string(text));
  }

  Ref<Object> Array(const RawNode& raw) {
    ir::List<Object> items;
    for (const Entry& item : graph_.Data(raw, Shape::kArray)) items.push_back(Node(item.value));
    return Make<ir::Array>(std::move(items));
  }

  /// The keys are strings, or else the names of nodes of `key_type`.
  Ref<Object> Map(const RawNode& raw, std::string_view key_type = {}) {
    const auto entries = graph_.Pairs(raw);
    ir::Map map;
    std::unordered_set<std::string_view> seen;
    for (size_t i = 0; i < entries.size(); i += 2) {
      const Scalar& index = entries[i].value;
      Ref<Object> key =
          key_type.empty() ? Node(index) : Bytes(graph_.At(index, key_type), Kind::kString);
      if (key.As<ir::String>() == nullptr) return ObjectMap(entries);
      map.keys.push_back(std::move(key).To<ir::String>());
      if (!seen.insert(map.keys.back()->value).second) {
        Fail(codes::kInvalidGraph, "the key `{:.80}` is there twice", map.keys.back()->value);
      }
      map.values.push_back(Node(entries[i + 1].value));
    }
    return ir::Finish(std::move(map));
  }

  Ref<Object> ObjectMap(std::span<const Entry> entries) {
    ir::ObjectMap map;
    for (size_t i = 0; i < entries.size(); i += 2) {
      map.keys.push_back(NodeOf<Object>(entries[i].value));
      map.values.push_back(Node(entries[i + 1].value));
    }
    return ir::Finish(std::move(map));
  }

  [[nodiscard]] const ir::Op* Op(std::string_view name) const {
    if (const ir::Op* op = FindRegistered(name, version_)) return op;
    Fail(codes::kUnsupported, "the operator `{:.80}` of TVM {} is not known here", name,
         dialect::Name(version_));
  }

  Ref<Object> Target(const RawNode& raw) {
    ir::Map config = *NodeOf<ir::Map>(graph_.Member(raw, "attrs"));
    const std::string_view kind =
        AsText(graph_.Value(graph_.At(graph_.Member(raw, "kind"), key::kTargetKind)));
    config.Set("kind", Make<ir::String>(std::string(kind)));
    for (const char* name : {"tag", "keys", "host"})
      config.Set(name, Node(graph_.Member(raw, name)));
    return dialect::MakeTarget(*ir::Finish(std::move(config)), nullptr, version_);
  }

  Ref<ir::Attrs> FreeAttrs(const RawNode& raw) {
    return Make<ir::Attrs>(std::string(raw.type), NodeOf<ir::Map>(graph_.Member(raw, "__dict__")));
  }

  Ref<ir::Attrs> CallAttrs(const Scalar& index, const ir::Call& call) {
    if (graph_.IsNone(index)) return nullptr;
    // A function takes attributes of any type.
    if (graph_.At(index).type == ir::Attrs::kFreeForm || call.op.As<ir::Op>() == nullptr)
      return NodeOf<ir::Attrs>(index);
    const dialect::AttrsSchema* schema = SchemaOfAttrs(call);
    if (schema == nullptr) {
      Fail(codes::kUnsupported, "this callee is not known to take `{:.80}`", graph_.At(index).type);
    }
    return Attrs(graph_.At(index, schema->type_key), *schema);
  }

  Ref<ir::Attrs> Attrs(const RawNode& raw, const dialect::AttrsSchema& schema) {
    ir::Map fields;
    for (const AttrField& field : FieldsOfAttrs(schema)) {
      const Scalar& value = graph_.Member(raw, field.name);
      fields.Set(field.name, field.inline_kind ? Box(*field.inline_kind, value) : Node(value));
    }
    return Make<ir::Attrs>(std::string(raw.type), ir::Finish(std::move(fields)));
  }

  /// A node whose data is its fields.
  Ref<Object> Record(const RawNode& raw, Kind kind) {
    const auto members = graph_.Data(raw, Shape::kObject);
    Ref<Object> node = ir::Construct(kind, [&](Object& unfinished) {
      for (const FieldSchema& field : schema_.Of(kind).fields) {
        frame_.field = field.name;
        if (const Scalar* value = FindMember(members, field.name)) {
          Field(kind, field, *value, unfinished);
        } else if (field.info != nullptr && field.info->role != ir::FieldRole::kLegacy) {
          Fail(codes::kInvalidGraph, "it is missing");
        }
      }
    });
    frame_.field = {};
    return Admit(std::move(node));
  }

  void Field(Kind kind, const FieldSchema& field, const Scalar& value, Object& node) {
    const FieldInfo* info = field.info;
    switch (field.encoding) {
      case Encoding::kType:
        if (graph_.At(value).type == key::kMissingType) return MissingType(field);
        [[fallthrough]];
      case Encoding::kNode:
        return info->SetChild(node, 0, Node(value, info->access->kinds, field.nullable));
      case Encoding::kNodesOrNone:
        if (graph_.IsNone(value)) return;
        [[fallthrough]];
      case Encoding::kNodes:
        return List(field, value, node);
      case Encoding::kInline:
        return ReadInline(kind, *info, value, node);
      case Encoding::kInlineDataType:
        if (AsDataType(value).is_void() && field.nullable) return;
        return info->SetChild(node, 0, ir::PrimType::Get(AsDataType(value)));
      case Encoding::kInlineHandle:
        return info->SetChild(node, 0, ir::StringType::Get());
      case Encoding::kString:
        info->Write<std::string>(node) = NodeOf<ir::String>(value)->value;
        return;
      case Encoding::kName:
        if (!graph_.IsNone(value))
          info->Write<std::string>(node) = AsText(graph_.Value(graph_.At(value, field.type_key)));
        return;
      case Encoding::kInts:
      case Encoding::kShape:
      case Encoding::kPlacementSpecs:
        info->Write<std::vector<int64_t>>(node) = Integers(field.encoding, value);
        return;
      case Encoding::kInteger:
        info->Write<int64_t>(node) = Integer(value, node.To<ir::IntImm>().dtype());
        return;
      case Encoding::kMap:
      case Encoding::kDictAttrs:
        return info->SetChild(node, 0, OptionalMap(field.encoding, value));
      case Encoding::kAxisMap: {
        const Ref<Object> map = Map(graph_.At(value, ir::TypeKey(Kind::kMap)), field.type_key);
        return info->SetChild(node, 0, map->To<ir::Map>().size() > 0 ? map : nullptr);
      }
      case Encoding::kCallAttrs:
        return info->SetChild(node, 0, CallAttrs(value, node.To<ir::Call>()));
      case Encoding::kFunctions:
        return Functions(value, static_cast<ir::IRModule&>(node));
      case Encoding::kNone:
      case Encoding::kUnit:
      case Encoding::kShapeValues:
      case Encoding::kGlobalsByName:
      case Encoding::kSourceMap:
        return;
    }
  }

  static void MissingType(const FieldSchema& field) {
    if (field.nullable) return;
    Fail(codes::kUnsupported, "the expression has no type; normalize the IR before it is saved");
  }

  void List(const FieldSchema& field, const Scalar& value, Object& node) {
    if (field.presence != nullptr) {
      field.presence->Write<bool>(node) = graph_.IsNone(value) != field.present;
      if (graph_.IsNone(value)) return;
    }
    const bool nullable = field.nullable && field.info->role != ir::FieldRole::kLegacy;
    size_t count = 0;
    for (const Entry& item : graph_.Items(value)) {
      const ir::KindRange kinds = field.info->access->kinds;
      // A region is an expression to TVM 0.27. As a call's argument, a `GenericConst` holds it.
      const bool is_boxed = field.info->name == "args" && !kinds.Contains(Kind::kTensorRegion) &&
                            HasRegionExpressions(version_) &&
                            graph_.At(item.value).type == ir::TypeKey(Kind::kTensorRegion);
      Ref<Object> child = is_boxed ? Node(item.value) : Node(item.value, kinds, nullable);
      if (is_boxed) child = ir::Make<ir::GenericConst>(ir::AnyType::Get(), std::move(child));
      field.info->SetChild(node, count++, std::move(child));
    }
  }

  std::vector<int64_t> Extents(const RawNode& shape) {
    std::vector<int64_t> extents;
    for (const Entry& item : graph_.Data(shape, Shape::kArray))
      extents.push_back(AsInt(item.value));
    frame_.extent.size += extents.size();
    return extents;
  }

  std::vector<int64_t> Integers(Encoding encoding, const Scalar& index) {
    if (encoding == Encoding::kShape) return Extents(graph_.At(index, key::kShape));
    std::vector<int64_t> integers;
    for (const Entry& item : graph_.Items(index)) {
      if (encoding == Encoding::kInts) {
        integers.push_back(NodeOf<ir::Int>(item.value)->value);
        continue;
      }
      const RawNode& spec = graph_.At(item.value, key::kPlacementSpec);
      const bool shards = AsInt(graph_.Member(spec, "kind")) == 0;
      integers.push_back(shards ? AsInt(graph_.Member(spec, "axis")) : ir::Placement::kReplica);
    }
    return integers;
  }

  int64_t Integer(const Scalar& index, ir::DataType dtype) {
    if (graph_.At(index).type != key::kBigInt) return NodeOf<ir::Int>(index)->value;
    const std::string_view digits = AsText(graph_.Value(graph_.At(index)));
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end() || dtype != ir::DataType::UInt(64)) {
      Fail(codes::kUnsupported, "the integer `{:.80}` does not fit 64 bits", digits);
    }
    return static_cast<int64_t>(value);
  }

  Ref<ir::Map> OptionalMap(Encoding encoding, const Scalar& index) {
    if (graph_.IsNone(index)) return nullptr;
    Ref<ir::Map> map =
        NodeOf<ir::Map>(encoding == Encoding::kMap
                            ? index
                            : graph_.Member(graph_.At(index, ir::Attrs::kFreeForm), "__dict__"));
    return map->size() > 0 ? map : nullptr;
  }

  void Functions(const Scalar& index, ir::IRModule& module) {
    const auto entries = graph_.Pairs(graph_.At(index, ir::TypeKey(Kind::kMap)));
    std::vector<std::pair<Ref<ir::GlobalVar>, Ref<ir::BaseFunc>>> functions;
    for (size_t i = 0; i < entries.size(); i += 2) {
      Ref<ir::GlobalVar> global = NodeOf<ir::GlobalVar>(entries[i].value);
      functions.emplace_back(std::move(global), NodeOf<ir::BaseFunc>(entries[i + 1].value));
    }
    std::ranges::sort(functions, {}, [](const auto& entry) -> const std::string& {
      return entry.first->name_hint;
    });
    for (auto& [global, function] : functions) {
      module.globals.push_back(std::move(global));
      module.functions.push_back(std::move(function));
    }
  }

  RawGraph graph_;
  Version version_;
  const Schema& schema_;
  std::vector<Decoded> decoded_;
  std::unordered_map<std::string_view, Kind> kinds_;
  Frame frame_;
};

/// `0.27.0.post1` and `0.27.dev0` are 0.27. A graph that does not say is the newest.
Version VersionOf(const Document& document) {
  const auto* name = std::get_if<std::string_view>(&document.tvm_version);
  if (name == nullptr) return dialect::kNewest;
  if (const auto version = dialect::ParseVersion(*name)) return *version;
  Fail(codes::kUnsupported, "the graph is from TVM `{:.80}`; only {} to {} can be read", *name,
       dialect::Name(dialect::kOldest), dialect::Name(dialect::kNewest));
}

}  // namespace

Graph LoadGraph(std::string_view text) {
  const Document document = Document::Parse(text);
  if (!std::holds_alternative<int64_t>(document.root_index) || document.nodes.empty()) {
    Fail(codes::kInvalidGraph,
         "a graph is a JSON object with `nodes` and a `root_index`, as `dump --format tvm` writes");
  }
  if (document.format != Scalar() && document.format != Scalar(int64_t{kGraphFormat})) {
    Fail(codes::kUnsupported, "only graphs whose `tvmscript_format` is {} can be read",
         kGraphFormat);
  }
  const Version version = VersionOf(document);
  return {GraphReader(document, version, text.size()).Read(), version};
}

}  // namespace tvmscript::json

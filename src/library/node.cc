#include "tvmscript/library/node.h"

#include <system_error>
#include <tuple>

#include "library/entries.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/ir/module.h"

namespace tvmscript {
namespace {

using ir::FieldType;

Node ListField(const Node& owner, const ir::FieldInfo& field) {
  const ir::Object& node = *owner.get();
  ir::List<ir::Object> items;
  items.reserve(field.ChildCount(node));
  for (size_t i = 0, count = field.ChildCount(node); i < count; ++i)
    items.emplace_back(field.Child(node, i));
  if (field.type == FieldType::kInts) {
    for (const int64_t item : field.Read<std::vector<int64_t>>(node))
      items.emplace_back(ir::Make<ir::Int>(item));
  }
  return owner.Part(ir::Make<ir::Array>(std::move(items)));
}

/// The lists of a container's keys, which an array lacks, and of its values.
std::pair<const ir::FieldInfo*, const ir::FieldInfo*> ListsOf(const Node& container) {
  const ir::Object& node = container.To();
  const std::span<const ir::FieldInfo> fields = ir::FieldsOf(node.kind());
  if (node.Is<ir::Array>()) return {nullptr, fields.data()};
  if (IsMap(node) || node.Is<ir::IRModule>()) return {fields.data(), &fields[1]};
  Fail(codes::kTypeMismatch, "{} has no items", Describe(&node));
}

const ir::FieldInfo& KeysOf(const Node& container) {
  if (const ir::FieldInfo* keys = ListsOf(container).first) return *keys;
  Fail(codes::kTypeMismatch, "an array has no keys");
}

Node ItemOf(const Node& container, const ir::FieldInfo& list, size_t index) {
  const size_t count = list.ChildCount(*container.get());
  if (index >= count) Fail(codes::kUndefinedMember, "there is no item {} among {}", index, count);
  return container.Part(list.Child(*container.get(), index));
}

}  // namespace

Location Location::At(std::string filename, Position begin, Position end) {
  const auto order = [](Position place) { return std::tuple(place.cell, place.row, place.column); };
  if (order(end) < order(begin) || std::min({begin.row, begin.column, end.row, end.column}) < 1)
    Fail(codes::kInvalidCall, "a span ends after it begins, and counts from 1");
  // An excerpt of two empty rows, which stand at the two positions.
  const std::vector<RowOrigin> origins{{1, begin}, {2, end}};
  return {std::make_shared<Source>(std::move(filename), "\n", origins), {0, 1}};
}

void Provenance::Merge(const Provenance& other) {
  if (version && other.version && version != other.version) {
    Fail(codes::kMixedVersions, "IR of TVM {} cannot be combined with IR of TVM {}", Name(*version),
         Name(*other.version));
  }
  if (!version) version = other.version;
  is_mixed = is_mixed || other.is_mixed || (source && other.source && source != other.source);
  if (is_mixed) {
    source = nullptr;
  } else if (!source) {
    source = other.source;
  }
}

ir::Ref<ir::Object> Node::Unsigned(uint64_t number) {
  const auto bits = static_cast<int64_t>(number);
  if (bits >= 0) return ir::Make<ir::Int>(bits);
  return ir::IntImm::Get(ir::DataType::UInt(64), bits);
}

void Node::FailToBe(ir::KindRange kinds) const {
  Fail(codes::kTypeMismatch, "expected `{}`, not {}", ClassOf(kinds).name, Describe(get()));
}

void Node::FreeHigh() noexcept {
  if (!node_->unique()) return;
  try {
    RunOnLargeStack([&] { node_ = nullptr; });
  } catch (const std::system_error&) {
    node_ = nullptr;  // A stack of the usual size is enough.
  }
}

std::optional<Location> Node::location() const {
  const Span span = To().span();
  const std::shared_ptr<const Source>& source = provenance_.source;
  if (span.empty() || !source || span.end > source->text().size()) return std::nullopt;
  return Location{source, span};
}

std::vector<std::string_view> Node::FieldNames() const {
  std::vector<std::string_view> names;
  for (const ir::FieldInfo& field : ir::FieldsOf(To().kind())) names.push_back(field.name);
  return names;
}

Node Node::Field(std::string_view name) const { return Field(FieldNamed(To().kind(), name)); }

Node Node::Field(const ir::FieldInfo& field) const {
  const ir::Object& node = To();
  switch (field.type) {
    case FieldType::kNode:
      if (field.Child(node) == nullptr && HoldsMap(field)) return ir::Make<ir::Map>();
      return Part(field.Child(node));
    case FieldType::kBool:
      return field.Read<bool>(node);
    case FieldType::kEnum:
      return field.Read<uint8_t>(node);
    case FieldType::kInt:
      return field.Read<int64_t>(node);
    case FieldType::kFloat:
      return field.Read<double>(node);
    case FieldType::kString:
      return field.Read<std::string>(node);
    case FieldType::kName:
      return std::string(field.Read<std::string_view>(node));
    case FieldType::kDataType:
      return ir::Make<ir::DataTypeValue>(field.Read<ir::DataType>(node));
    case FieldType::kNodes:
    case FieldType::kInts:
      break;
  }
  return ListField(*this, field);
}

size_t Node::size() const { return ListsOf(*this).second->ChildCount(*node_); }
Node Node::At(size_t index) const { return ItemOf(*this, *ListsOf(*this).second, index); }
Node Node::KeyAt(size_t index) const { return ItemOf(*this, KeysOf(*this), index); }

std::optional<size_t> Node::Find(const Node& key) const {
  const ir::FieldInfo& keys = KeysOf(*this);
  if (!key) return std::nullopt;
  const auto* global = key.As<ir::GlobalVar>();
  const auto* text = key.As<ir::String>();
  for (size_t i = 0, count = keys.ChildCount(*node_); i < count; ++i) {
    const ir::Object& held = *keys.Child(*node_, i);
    if (node_->Is<ir::IRModule>() && (text != nullptr || global != nullptr)) {
      if (held.To<ir::GlobalVar>().name_hint == (text != nullptr ? text->value : global->name_hint))
        return i;
    } else if (KeyOf(held) == KeyOf(*key.get())) {
      return i;
    }
  }
  return std::nullopt;
}

Node Node::operator[](const Node& key) const {
  if (const std::optional<size_t> index = Find(key)) return At(*index);
  const auto* text = key.As<ir::String>();
  if (text == nullptr) Fail(codes::kUndefinedMember, "{} lacks this key", Describe(get()));
  std::vector<std::string_view> names;
  for (size_t i = 0; i < size(); ++i) {
    const ir::Object* held = KeysOf(*this).Child(*node_, i);
    if (const auto* global = held->As<ir::GlobalVar>()) names.push_back(global->name_hint);
    if (const auto* name = held->As<ir::String>()) names.push_back(name->value);
  }
  Fail(codes::kUndefinedMember, "the {} `{}`{}",
       node_->Is<ir::IRModule>() ? "module has no function" : "map has no key", text->value,
       DidYouMean(text->value, names));
}

std::vector<std::pair<Node, Node>> Node::items() const {
  std::vector<std::pair<Node, Node>> entries;
  for (size_t i = 0, count = size(); i < count; ++i) entries.emplace_back(KeyAt(i), At(i));
  return entries;
}

const ir::FieldInfo& FieldNamed(ir::Kind kind, std::string_view name) {
  if (const ir::FieldInfo* field = ir::FindField(kind, name)) return *field;
  std::vector<std::string_view> names;
  std::string listed;
  for (const ir::FieldInfo& field : ir::FieldsOf(kind)) {
    names.push_back(field.name);
    listed += fmt::format("{}`{}`", listed.empty() ? "; it has " : ", ", field.name);
  }
  const std::string cure = DidYouMean(name, names);
  Fail(codes::kUndefinedMember, "`{}` has no field `{}`{}", ir::KindName(kind), name,
       cure.empty() ? listed : cure);
}

}  // namespace tvmscript

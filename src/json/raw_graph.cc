#include "json/raw_graph.h"

#include <algorithm>
#include <array>

#include "json/schema.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::json {
namespace {

using Shape = RawNode::Shape;

/// Sharing lets a short graph stand for a tree that is too large to print or compare. The tree may
/// have this many nodes, and `kNodesPerByte` more for each byte of the graph.
constexpr uint64_t kFreeNodes = uint64_t{1} << 22;
constexpr uint64_t kNodesPerByte = 16;

}  // namespace

RawGraph::RawGraph(const Document& document, size_t bytes)
    : document_(document), size_limit_(kFreeNodes + kNodesPerByte * bytes) {}

bool RawGraph::RootIsMap() const { return At(root()).type == ir::TypeKey(ir::Kind::kMap); }

const RawNode& RawGraph::At(const Scalar& index) const {
  const auto* position = std::get_if<int64_t>(&index);
  if (position == nullptr) Fail(codes::kInvalidGraph, "expected the index of a node");
  if (static_cast<uint64_t>(*position) >= document_.nodes.size())
    Fail(codes::kInvalidGraph, "there is no node {}", *position);
  return document_.nodes[static_cast<size_t>(*position)];
}

const RawNode& RawGraph::At(const Scalar& index, std::string_view type) const {
  const RawNode& raw = At(index);
  if (raw.type == type) return raw;
  Fail(codes::kInvalidGraph, "expected `{}`, found `{:.80}`", type, raw.type);
}

bool RawGraph::IsNone(const Scalar& index) const { return At(index).type == key::kNone; }

std::span<const Entry> RawGraph::Data(const RawNode& raw, Shape shape) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"", "one value", "an array", "an object"});
  if (raw.shape != shape) {
    Fail(codes::kInvalidGraph, "the `data` of `{:.80}` must be {}", raw.type,
         kNames[static_cast<size_t>(shape)]);
  }
  // Lists and attributes are read again for each node that refers to them.
  entries_read_ += raw.size;
  CheckSize(entries_read_);
  return document_.DataOf(raw);
}

const Scalar& RawGraph::Value(const RawNode& raw) { return Data(raw, Shape::kScalar)[0].value; }

std::span<const Entry> RawGraph::Items(const Scalar& index) {
  return Data(At(index, ir::TypeKey(ir::Kind::kArray)), Shape::kArray);
}

std::span<const Entry> RawGraph::Pairs(const RawNode& map) {
  const auto entries = Data(map, Shape::kArray);
  if (entries.size() % 2 != 0) Fail(codes::kInvalidGraph, "the map's last key has no value");
  return entries;
}

const Scalar& RawGraph::Member(const RawNode& raw, std::string_view name) {
  if (const Scalar* value = FindMember(Data(raw, Shape::kObject), name)) return *value;
  Fail(codes::kInvalidGraph, "`{:.80}` lacks its field `{}`", raw.type, name);
}

void RawGraph::CheckSize(uint64_t size) const {
  if (size <= size_limit_) return;
  Fail(codes::kLimitExceeded, "shared nodes make this a tree of more than {} nodes", size_limit_);
}

const Scalar* FindMember(std::span<const Entry> members, std::string_view name) {
  const auto found = std::ranges::find(members, name, &Entry::name);
  return found != members.end() ? &found->value : nullptr;
}

}  // namespace tvmscript::json

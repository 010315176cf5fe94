#pragma once

#include <span>
#include <unordered_map>
#include <utility>

#include "json/output.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/kind.h"

namespace tvmscript::json {

/// A position in a graph's list of nodes.
using Index = uint32_t;

/// The text of a graph, node by node. It numbers them, and writes equal plain values only once.
class NodeList {
 public:
  /// The first node is `None`.
  static constexpr Index kNone = 0;

  /// Writes all that stands before the second node.
  NodeList(Output& out, dialect::Version version);
  void Finish(Index root);

  /// The caller writes a node's `data` between these two. The key must need no escapes.
  void Open(std::string_view type_key) { out_ << ",\n{\"type\":\"" << type_key << R"(","data":)"; }
  Index Close() {
    out_ << '}';
    return ++last_;
  }
  /// `Open` for a key that a script chose.
  void OpenEscaped(std::string_view type_key);

  /// `text` must outlive the list.
  Index String(std::string_view text);
  Index Int(int64_t value);
  Index Shape(std::span<const int64_t> extents);
  /// An array, or a map of keys and values in turn.
  Index Sequence(ir::Kind kind, std::span<const Index> items);
  /// A node whose data is one string.
  Index Named(std::string_view type_key, std::string_view name);
  /// A node whose fields are other nodes.
  Index Struct(std::string_view type_key,
               const std::vector<std::pair<std::string_view, Index>>& fields);
  /// A node without fields.
  Index Unit(std::string_view type_key);

 private:
  Output& out_;
  Index last_ = kNone;
  Index empty_array_ = kNone;
  Index empty_map_ = kNone;
  std::unordered_map<std::string_view, Index> strings_;
  std::unordered_map<std::string_view, Index> units_;
  std::unordered_map<int64_t, Index> ints_;
};

}  // namespace tvmscript::json

#pragma once

#include "json/document.h"

namespace tvmscript::json {

/// Checked access to the nodes of a document: a dangling index, a wrong type or a missing member
/// throws `Error`. It also bounds the work that a graph can cause.
class RawGraph {
 public:
  /// `bytes` is the length of the document's text.
  RawGraph(const Document& document, size_t bytes);

  [[nodiscard]] const Scalar& root() const { return document_.root_index; }
  [[nodiscard]] bool RootIsMap() const;
  [[nodiscard]] size_t IndexOf(const RawNode& raw) const { return &raw - document_.nodes.data(); }

  [[nodiscard]] const RawNode& At(const Scalar& index) const;
  [[nodiscard]] const RawNode& At(const Scalar& index, std::string_view type) const;
  [[nodiscard]] bool IsNone(const Scalar& index) const;

  /// The `data` of a node, which must have that shape.
  std::span<const Entry> Data(const RawNode& raw, RawNode::Shape shape);
  const Scalar& Value(const RawNode& raw);
  /// Those of an array.
  std::span<const Entry> Items(const Scalar& index);
  /// Keys and values in turn.
  std::span<const Entry> Pairs(const RawNode& map);
  const Scalar& Member(const RawNode& raw, std::string_view name);

  /// Throws if a graph of this length may not stand for a tree of `size` nodes.
  void CheckSize(uint64_t size) const;

 private:
  const Document& document_;
  uint64_t size_limit_;
  uint64_t entries_read_ = 0;
};

/// Null if there is none.
const Scalar* FindMember(std::span<const Entry> members, std::string_view name);

}  // namespace tvmscript::json

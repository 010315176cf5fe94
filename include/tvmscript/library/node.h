#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tvmscript/base/source.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/value.h"

/// The IR as self-contained values. Everything in this folder throws `Error` when it is misused,
/// and finds its own stack for deep input.
namespace tvmscript {

/// A range of a file, which it keeps alive.
struct Location {
  std::shared_ptr<const Source> source;
  Span span;

  /// A place in a file whose text is not at hand.
  static Location At(std::string filename, Position begin, Position end);
  [[nodiscard]] Position begin() const { return source->Place(span.begin); }
  [[nodiscard]] Position end() const { return source->Place(span.end); }
  [[nodiscard]] std::string_view text() const { return source->Text(span); }
};

/// What the IR does not record about itself. A node's children have the same.
struct Provenance {
  /// Nothing for a node that is the same in every release, such as a constant.
  std::optional<dialect::Version> version;
  /// The file that the spans refer to.
  std::shared_ptr<const Source> source;
  /// The spans refer to several files, so none can be told.
  bool is_mixed = false;

  /// For a node that is made from nodes of both. Throws if they are of different releases.
  void Merge(const Provenance& other);
};

/// A shared reference to an IR node or to plain data, or None. `==` is identity.
class Node {
 public:
  Node() = default;
  // Implicit, so that a call can pass a typed reference, a number or a string.
  // NOLINTBEGIN(google-explicit-constructor)
  template <class T>
  Node(ir::Ref<T> node, Provenance provenance = {})
      : node_(std::move(node)), provenance_(std::move(provenance)) {}
  template <class T>
  requires std::is_arithmetic_v<T> Node(T number) {
    if constexpr (std::same_as<T, bool>) {
      node_ = ir::Make<ir::Bool>(number);
    } else if constexpr (std::floating_point<T>) {
      node_ = ir::Make<ir::Float>(static_cast<double>(number));
    } else if constexpr (std::unsigned_integral<T>) {
      node_ = Unsigned(number);
    } else {
      node_ = ir::Make<ir::Int>(static_cast<int64_t>(number));
    }
  }
  Node(std::string text) : node_(ir::Make<ir::String>(std::move(text))) {}
  Node(const char* text) : Node(std::string(text)) {}
  // NOLINTEND(google-explicit-constructor)
  Node(const Node&) = default;
  Node(Node&&) noexcept = default;
  Node& operator=(Node other) noexcept {
    std::swap(node_, other.node_);
    std::swap(provenance_, other.provenance_);
    return *this;
  }
  ~Node() {
    if (node_ && node_->height() > kHighestToFree) FreeHigh();
  }

  explicit operator bool() const { return static_cast<bool>(node_); }
  friend bool operator==(const Node& a, const Node& b) { return a.node_ == b.node_; }
  [[nodiscard]] bool same_as(const Node& other) const { return *this == other; }

  /// Null for None.
  [[nodiscard]] const ir::Object* get() const { return node_.get(); }
  /// Null if this is None or of another kind.
  template <class T>
  [[nodiscard]] const T* As() const {
    return node_.As<T>();
  }
  /// Throws if this is None or of another kind.
  template <class T = ir::Object>
  [[nodiscard]] const T& To() const {
    if (As<T>() == nullptr) FailToBe(T::kKinds);
    return node_->To<T>();
  }
  /// Hands the reference over.
  [[nodiscard]] ir::Ref<ir::Object> Take() && { return std::move(node_); }

  [[nodiscard]] const Provenance& provenance() const { return provenance_; }
  [[nodiscard]] dialect::Version version() const {
    return provenance_.version.value_or(dialect::kNewest);
  }
  /// Something that lies in this node, or was computed from it alone.
  [[nodiscard]] Node Part(ir::Ref<ir::Object> part) const { return {std::move(part), provenance_}; }
  /// Where the script built it, if that is known.
  [[nodiscard]] std::optional<Location> location() const;

  /// TVM's name for the node's type, such as `tirx.For`.
  [[nodiscard]] std::string_view type_key() const { return ir::TypeKey(To().kind()); }
  [[nodiscard]] std::vector<std::string_view> FieldNames() const;
  /// A list comes as an `ir::Array`, a number or a string in its box, and absent attributes as an
  /// empty `ir::Map`.
  [[nodiscard]] Node Field(std::string_view name) const;
  [[nodiscard]] Node Field(const ir::FieldInfo& field) const;

  /// The items of an array, the entries of a map, or the functions of a module.
  [[nodiscard]] size_t size() const;
  /// The item, value or function at a position.
  [[nodiscard]] Node At(size_t index) const;
  /// The key of a map's entry, or the `GlobalVar` of a module's function.
  [[nodiscard]] Node KeyAt(size_t index) const;
  /// The position of a map's key or a module's function. A string is found by its text, a constant
  /// by its value, and any other node by identity.
  [[nodiscard]] std::optional<size_t> Find(const Node& key) const;
  /// `module["main"]`, `attrs["global_symbol"]`
  [[nodiscard]] Node operator[](const Node& key) const;
  /// Each `KeyAt` with its `At`.
  [[nodiscard]] std::vector<std::pair<Node, Node>> items() const;

 private:
  /// Freeing recurses, in small frames.
  static constexpr uint16_t kHighestToFree = 128;

  static ir::Ref<ir::Object> Unsigned(uint64_t number);
  [[noreturn]] void FailToBe(ir::KindRange kinds) const;
  void FreeHigh() noexcept;

  ir::Ref<ir::Object> node_;
  Provenance provenance_;
};

/// A class of nodes: one kind, or a base that several share.
struct NodeClass {
  std::string_view name;
  ir::KindRange kinds;
  /// Whether `kinds.first` is the class's own kind.
  bool is_concrete = true;
};

/// Every class, each after its bases.
std::span<const NodeClass> NodeClasses();
/// The narrowest class that has all of `kinds`.
const NodeClass& ClassOf(ir::KindRange kinds);
/// Whether the node is a bool, a number, a string or a dtype in its box.
inline bool IsPlain(const ir::Object& node) { return node.kind() < ir::Kind::kArray; }
/// For messages: "`For`", "a string", "`None`".
std::string Describe(const ir::Object* node);

}  // namespace tvmscript

template <>
struct std::hash<tvmscript::Node> {
  size_t operator()(const tvmscript::Node& node) const { return hash<const void*>()(node.get()); }
};

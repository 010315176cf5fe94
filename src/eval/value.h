#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::eval {

class Arguments;
class Interpreter;
class Value;
struct Builtin;
struct Namespace;

/// Why a value is unknown. The interpreter owns it.
struct Origin {
  Label label;
  /// The name that `-D` can set, or empty.
  std::string name;
  /// It stands for a mistake that has its diagnostic, so nothing more is said about it.
  bool reported = false;
  /// For a value computed from two unknown ones, their origins; the fields above are then empty.
  const Origin* left = nullptr;
  const Origin* right = nullptr;
};

/// A Python object on the heap. The defaults of its operations throw Python's complaint.
class Cell {
 public:
  Cell() = default;
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  virtual ~Cell() = default;

  /// For messages: "a list".
  [[nodiscard]] virtual std::string Describe() const = 0;
  virtual Value Attribute(Interpreter& interpreter, std::string_view name);
  virtual Value Subscript(Interpreter& interpreter, const Value& index);
  virtual Value Call(Interpreter& interpreter, Arguments& arguments);

 private:
  friend class Value;
  uint32_t references_ = 0;
};

/// What a Python expression evaluates to. Values belong to one interpreter, and so to one thread.
class Value {
 public:
  enum class Tag : uint8_t {
    kUnbound,  ///< No value: a name that is not bound, or an argument that is not given.
    kNone,
    kBool,
    kInt,
    kBigInt,  ///< 2^63 to 2^64-1. Nothing larger is computed.
    kFloat,
    kText,       ///< Borrowed from a syntax tree or from `Interpreter::Keep`.
    kDType,      ///< `T.int32`
    kNamespace,  ///< `T`, `R.nn`, `tvm.ir`
    kBuiltin,
    kUnknown,
    kNode,
    kCell,
  };

  Value() = default;
  static Value None() { return {Tag::kNone, {}}; }
  static Value Bool(bool value) { return {Tag::kBool, {.integer = value ? 1 : 0}}; }
  static Value Int(int64_t value) { return {Tag::kInt, {.integer = value}}; }
  static Value Unsigned(uint64_t value) {
    return {value > INT64_MAX ? Tag::kBigInt : Tag::kInt, {.integer = static_cast<int64_t>(value)}};
  }
  static Value Float(double value) { return {Tag::kFloat, {.real = value}}; }
  static Value Text(std::string_view text) {
    return {Tag::kText, {.bytes = text.data()}, static_cast<uint32_t>(text.size())};
  }
  static Value DType(ir::DataType dtype) {
    return {Tag::kDType, {.dtype = ir::PrimType::Get(dtype)}};
  }
  static Value Of(const Namespace& space) { return {Tag::kNamespace, {.space = &space}}; }
  static Value Of(const Builtin& builtin) { return {Tag::kBuiltin, {.builtin = &builtin}}; }
  static Value Unknown(const Origin& origin, uint32_t formula = 0) {
    return {Tag::kUnknown, {.origin = &origin}, formula};
  }
  /// None for null.
  template <class T>
  Value(ir::Ref<T> node)  // NOLINT(google-explicit-constructor)
      : tag_(node ? Tag::kNode : Tag::kNone), payload_{.node = std::move(node).Detach()} {}
  template <class T, class... Args>
  static Value New(Args&&... args) {
    return Share(*new T(std::forward<Args>(args)...));
  }
  static Value Share(Cell& cell) {
    ++cell.references_;
    return {Tag::kCell, {.cell = &cell}};
  }
  static Value Tuple(std::vector<Value> items);
  static Value List(std::vector<Value> items);

  Value(const Value& other) : tag_(other.tag_), size_(other.size_), payload_(other.payload_) {
    if (tag_ >= Tag::kNode) Retain();
  }
  Value(Value&& other) noexcept
      : tag_(std::exchange(other.tag_, Tag::kUnbound)),
        size_(other.size_),
        payload_(other.payload_) {}
  Value& operator=(Value other) noexcept {
    std::swap(tag_, other.tag_);
    std::swap(size_, other.size_);
    std::swap(payload_, other.payload_);
    return *this;
  }
  ~Value() {
    if (tag_ >= Tag::kNode) Release();
  }

  [[nodiscard]] Tag tag() const { return tag_; }
  [[nodiscard]] bool is_bound() const { return tag_ != Tag::kUnbound; }
  [[nodiscard]] bool is_none() const { return tag_ == Tag::kNone; }
  [[nodiscard]] bool is_bool() const { return tag_ == Tag::kBool; }
  [[nodiscard]] bool is_int() const { return tag_ == Tag::kInt; }
  [[nodiscard]] bool is_float() const { return tag_ == Tag::kFloat; }
  [[nodiscard]] bool is_number() const { return tag_ >= Tag::kBool && tag_ <= Tag::kFloat; }
  [[nodiscard]] bool is_text() const { return tag_ == Tag::kText; }
  [[nodiscard]] bool is_unknown() const { return tag_ == Tag::kUnknown; }

  /// Of a bool or an int; a big int's bit pattern.
  [[nodiscard]] int64_t integer() const { return payload_.integer; }
  [[nodiscard]] double real() const { return payload_.real; }
  [[nodiscard]] std::string_view text() const { return {payload_.bytes, size_}; }
  [[nodiscard]] ir::DataType dtype() const { return payload_.dtype->dtype; }
  [[nodiscard]] const Namespace& space() const { return *payload_.space; }
  [[nodiscard]] const Builtin& builtin() const { return *payload_.builtin; }
  [[nodiscard]] const Origin& origin() const { return *payload_.origin; }
  /// Of an unknown value: its position in `Interpreter::formulas`, counted from 1, or else 0.
  [[nodiscard]] uint32_t formula() const { return size_; }
  /// Null if the value is no cell.
  [[nodiscard]] Cell* cell() const { return tag_ == Tag::kCell ? payload_.cell : nullptr; }

  /// The IR node or the cell of a final class, or null if the value is anything else.
  template <class T>
  [[nodiscard]] auto* As() const {
    if constexpr (std::is_base_of_v<Cell, T>) {
      static_assert(std::is_final_v<T>);
      Cell* held = cell();
      return held != nullptr && &typeid(*held) == &typeid(T) ? static_cast<T*>(held) : nullptr;
    } else {
      return tag_ == Tag::kNode ? payload_.node->template As<T>() : nullptr;
    }
  }
  /// Hands over the IR node, which is known to be a `T`.
  template <class T>
  [[nodiscard]] ir::Ref<T> Take() && {
    tag_ = Tag::kUnbound;
    return ir::Ref<T>::Adopt(static_cast<const T*>(payload_.node));
  }

  /// For messages: "a list", "an `int32` expression".
  [[nodiscard]] std::string Describe() const;

 private:
  union Payload {
    int64_t integer;
    double real;
    const char* bytes;
    const ir::PrimType* dtype;
    const Namespace* space;
    const Builtin* builtin;
    const Origin* origin;
    const ir::Object* node;
    Cell* cell;
  };

  Value(Tag tag, Payload payload, uint32_t size = 0) : tag_(tag), size_(size), payload_(payload) {}
  void Retain() const;
  void Release() const;

  Tag tag_ = Tag::kUnbound;
  uint32_t size_ = 0;
  Payload payload_{};
};

/// A tuple or a list. Ranges and other iterables are lists too.
class Sequence final : public Cell {
 public:
  Sequence(std::vector<Value> items, bool is_list) : items(std::move(items)), is_list(is_list) {}
  [[nodiscard]] std::string Describe() const override { return is_list ? "a list" : "a tuple"; }
  Value Attribute(Interpreter& interpreter, std::string_view name) override;
  Value Subscript(Interpreter& interpreter, const Value& index) override;

  std::vector<Value> items;
  bool is_list;
};

class Dict final : public Cell {
 public:
  Dict();
  ~Dict() override;
  [[nodiscard]] std::string Describe() const override { return "a dict"; }
  Value Attribute(Interpreter& interpreter, std::string_view name) override;
  Value Subscript(Interpreter& interpreter, const Value& index) override;

  /// Keys compare as in Python, and IR nodes by identity. Null if absent.
  [[nodiscard]] const Value* Find(const Value& key) const;
  void Set(Value key, Value value);
  /// How many keys `Find` may have to compare with `key`.
  [[nodiscard]] size_t Rivals(const Value& key) const;
  /// The first key that is or holds an unknown value, or null.
  [[nodiscard]] const Value* UncertainKey() const;
  /// To be called after any change to the keys of `entries` but an addition at the end.
  void Reindex();

  /// In insertion order.
  std::vector<std::pair<Value, Value>> entries;

 private:
  struct Index;

  /// Null for a small dict.
  [[nodiscard]] const Index* Indexed() const;

  mutable std::unique_ptr<Index> index_;
};

/// `lower:upper:step`; a part that is left out is None.
class Slice final : public Cell {
 public:
  Slice(Value lower, Value upper, Value step)
      : lower(std::move(lower)), upper(std::move(upper)), step(std::move(step)) {}
  [[nodiscard]] std::string Describe() const override { return "a slice"; }

  Value lower;
  Value upper;
  Value step;
};

/// `T.meta_var(value)`: assigning it names the value, and builds nothing.
class MetaVar final : public Cell {
 public:
  explicit MetaVar(Value value) : value(std::move(value)) {}
  [[nodiscard]] std::string Describe() const override { return "a `meta_var`"; }

  Value value;
};

/// `TypeVar("n")`: an `int64` symbol in each signature that mentions it.
class TypeVar final : public Cell {
 public:
  [[nodiscard]] std::string Describe() const override { return "a `TypeVar` outside a signature"; }
};

/// The origin of the first unknown value in `value` or in the containers below it, or null.
const Origin* FindUnknown(const Value& value);

}  // namespace tvmscript::eval

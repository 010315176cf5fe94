#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "tvmscript/base/limits.h"
#include "tvmscript/base/span.h"
#include "tvmscript/ir/kind.h"

namespace tvmscript::ir {

/// The head of every node. A node is an aggregate that derives from it, names its kinds in `kKinds`
/// and lists its fields once in `Fields`; `Make` puts it on the heap, and `Ref` shares it.
class Object {
 public:
  static constexpr KindRange kKinds{Kind::kBool, Kind::kIRModule};

  constexpr Object() = default;
  /// The head of a node in static storage, which no `Ref` ever writes to or frees.
  static constexpr Object Immortal(Kind kind, bool partial = false) {
    Object head;
    head.kind_ = kind;
    head.flags_ = partial ? kImmortal | kPartial : kImmortal;
    return head;
  }

  [[nodiscard]] constexpr Kind kind() const { return kind_; }
  /// Whether an unknown expression, type, dtype or statement lies anywhere below.
  [[nodiscard]] bool partial() const { return (flags_ & kPartial) != 0; }
  [[nodiscard]] uint16_t height() const { return height_; }
  /// Where the script built it. Shared constants have no place.
  [[nodiscard]] Span span() const { return span_; }
  [[nodiscard]] bool unique() const {
    return !immortal() && __atomic_load_n(&references_, __ATOMIC_ACQUIRE) == 1;
  }

  /// Gives a node its place, unless it has one or is a shared constant.
  void Place(Span span) const {
    if (span_.empty() && !immortal()) const_cast<Object*>(this)->span_ = span;
  }

  template <class T>
  [[nodiscard]] bool Is() const {
    return T::kKinds.Contains(kind_);
  }
  /// Null if the node is of another kind.
  template <class T>
  [[nodiscard]] const T* As() const {
    return Is<T>() ? static_cast<const T*>(this) : nullptr;
  }
  /// For a node that is known to be a `T`.
  template <class T>
  [[nodiscard]] const T& To() const {
    return static_cast<const T&>(*this);
  }

  static void Fields(auto& /*list*/) {}

 private:
  template <class T>
  friend class Ref;
  friend class Factory;

  static constexpr uint8_t kPartial = 1;
  static constexpr uint8_t kImmortal = 2;

  [[nodiscard]] constexpr bool immortal() const { return (flags_ & kImmortal) != 0; }
  constexpr void Retain() const {
    if (!immortal())
      __atomic_fetch_add(&const_cast<Object*>(this)->references_, 1, __ATOMIC_RELAXED);
  }
  constexpr void Release() const {
    if (!immortal()) ReleaseMortal();
  }
  void ReleaseMortal() const;

  uint32_t references_ = 0;
  Kind kind_ = Kind::kBool;
  uint8_t flags_ = 0;
  uint16_t height_ = 0;
  Span span_;
};

/// Shared ownership of an immutable node, or null. Equality is identity. Copies are atomic, so
/// borrow (`const T&`) or move where you can. `T` may be incomplete until it is dereferenced.
template <class T>
class Ref {
 public:
  constexpr Ref() = default;
  // Implicit, as the conversions between raw pointers are.
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Ref(std::nullptr_t) {}
  constexpr Ref(const T* node) : node_(node) { Retain(); }
  template <std::derived_from<T> U>
  constexpr Ref(const Ref<U>& other) : node_(other.node_) {
    Retain();
  }
  template <std::derived_from<T> U>
  constexpr Ref(Ref<U>&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  // NOLINTEND(google-explicit-constructor)
  constexpr Ref(const Ref& other) : node_(other.node_) { Retain(); }
  constexpr Ref(Ref&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  constexpr Ref& operator=(Ref other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  constexpr ~Ref() {
    if (node_ != nullptr) node_->Release();
  }

  [[nodiscard]] constexpr const T* get() const { return static_cast<const T*>(node_); }
  constexpr const T* operator->() const { return get(); }
  constexpr const T& operator*() const { return *get(); }
  constexpr explicit operator bool() const { return node_ != nullptr; }
  template <class U>
  bool operator==(const Ref<U>& other) const {
    return node_ == other.node_;
  }

  /// Null if this is null or of another kind.
  template <class U>
  [[nodiscard]] const U* As() const {
    return node_ != nullptr ? node_->As<U>() : nullptr;
  }
  /// Hands the reference over as one to the `U` that the node is known to be.
  template <class U>
  [[nodiscard]] Ref<U> To() && {
    return Ref<U>::Adopt(static_cast<const U*>(std::exchange(node_, nullptr)));
  }

  /// Takes over a count that `Detach` or the factory gave out.
  static Ref Adopt(const T* node) {
    Ref result;
    result.node_ = node;
    return result;
  }
  [[nodiscard]] const T* Detach() && {
    return static_cast<const T*>(std::exchange(node_, nullptr));
  }

 private:
  template <class U>
  friend class Ref;
  friend class Factory;

  constexpr void Retain() const {
    if (node_ != nullptr) node_->Retain();
  }

  const Object* node_ = nullptr;
};

template <class T>
using List = std::vector<Ref<T>>;

/// Finishes new nodes: it reads their field lists to carry height and `partial` upwards.
class Factory {
 public:
  /// Owns `node`. Throws if it would be higher than `limits::kTreeHeight`.
  template <class T>
  static Ref<T> Finish(Kind kind, T* node) {
    Object& head = *node;
    head.references_ = 1;
    head.kind_ = kind;
    head.flags_ = 0;
    head.height_ = 0;
    Gather<T> gather{*node};
    T::Fields(gather);
    auto result = Ref<T>::Adopt(node);
    if (++head.height_ > limits::kTreeHeight) FailTooHigh();
    return result;
  }

  /// Gives a node of a definition that is still being built another kind of the same struct.
  static void ChangeKind(const Object& node, Kind kind) { const_cast<Object&>(node).kind_ = kind; }

 private:
  template <class T>
  struct Gather {
    T& node;
    Gather& Field(const char* /*name*/, auto member) { return Add(node.*member); }
    Gather& Binder(const char* /*name*/, auto member) { return Add(node.*member); }
    Gather& Legacy(const char* /*name*/, auto member) { return Add(node.*member); }
    Gather& Derived(const char* /*name*/, auto member) { return Add(node.*member); }
    Gather& Hint(const char* /*name*/, auto /*member*/) { return *this; }
    Gather& Unknown() {
      node.flags_ |= Object::kPartial;
      return *this;
    }

    Gather& Add(const auto& /*plain*/) { return *this; }
    template <class U>
    Gather& Add(const Ref<U>& child) {
      if (const Object* head = Head(child)) {
        node.flags_ |= head->flags_ & Object::kPartial;
        if (head->height_ > node.height_) node.height_ = head->height_;
      }
      return *this;
    }
    template <class U>
    Gather& Add(const List<U>& children) {
      for (const auto& child : children) Add(child);
      return *this;
    }
  };

  template <class U>
  static const Object* Head(const Ref<U>& child) {
    return child.node_;
  }
  [[noreturn]] static void FailTooHigh();
};

/// A node of the given kind, for structs that hold several. The fields come in declaration order,
/// a base's first; those left out keep their defaults.
template <class T, class... Fields>
Ref<T> MakeKind(Kind kind, Fields&&... fields) {
  return Factory::Finish(kind, new T{Object(), std::forward<Fields>(fields)...});
}

template <class T, class... Fields>
Ref<T> Make(Fields&&... fields) {
  return MakeKind<T>(T::kKinds.first, std::forward<Fields>(fields)...);
}

/// A node from a struct that was filled in field by field.
template <class T>
Ref<T> Finish(T node, Kind kind = T::kKinds.first) {
  return Factory::Finish(kind, new T(std::move(node)));
}

/// Lets a builder change a node while the definition that holds it is still being built.
template <class T>
T& Unfinished(const T& node) {
  return const_cast<T&>(node);
}

}  // namespace tvmscript::ir

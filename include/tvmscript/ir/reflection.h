#pragma once

#include <span>
#include <string_view>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/object.h"

/// Each node's field list as run-time data, for code that treats all nodes alike.
namespace tvmscript::ir {

/// The word that introduces a field in a node's `Fields`.
enum class FieldRole : uint8_t {
  kField,
  kBinder,   ///< Variables that first appear in it are defined there.
  kLegacy,   ///< An ordinary field that the newest TVM lacks.
  kDerived,  ///< Follows from the other fields, so equality and walks skip it.
  kHint,     ///< No part of the meaning, such as a variable's name.
};

enum class FieldType : uint8_t {
  kNode,      ///< `Ref<T>`
  kNodes,     ///< `List<T>`
  kBool,      ///< `bool`
  kEnum,      ///< an enumeration over `uint8_t`
  kInt,       ///< `int64_t`
  kInts,      ///< `std::vector<int64_t>`
  kFloat,     ///< `double`
  kString,    ///< `std::string`
  kName,      ///< `std::string_view` of static text
  kDataType,  ///< `DataType`
};

struct FieldInfo {
  /// Reads and writes a `kNode` field, as a list of one, or a `kNodes` field.
  struct Access {
    size_t (*size)(const void* field);
    const Object* (*get)(const void* field, size_t index);
    /// An index just past the end of a list appends to it.
    void (*set)(void* field, size_t index, Ref<Object> child);
    /// The kinds of node that the field can hold.
    KindRange kinds;
  };

  std::string_view name;
  FieldRole role;
  FieldType type;
  size_t offset;
  const Access* access;  ///< Null for plain data.

  /// Whether the field is part of what the node means.
  [[nodiscard]] bool essential() const { return role < FieldRole::kDerived; }

  /// `T` must be what `type` says.
  template <class T>
  [[nodiscard]] const T& Read(const Object& node) const {
    return *static_cast<const T*>(Address(node));
  }
  [[nodiscard]] size_t ChildCount(const Object& node) const {
    return access != nullptr ? access->size(Address(node)) : 0;
  }
  /// May be null.
  [[nodiscard]] const Object* Child(const Object& node, size_t index = 0) const {
    return access->get(Address(node), index);
  }
  /// These two are for a node that is not finished yet.
  template <class T>
  [[nodiscard]] T& Write(Object& node) const {
    return const_cast<T&>(Read<T>(node));
  }
  void SetChild(Object& node, size_t index, Ref<Object> child) const {
    access->set(reinterpret_cast<char*>(&node) + offset, index, std::move(child));
  }

 private:
  [[nodiscard]] const void* Address(const Object& node) const {
    return reinterpret_cast<const char*>(&node) + offset;
  }
};

std::string_view TypeKey(Kind kind);
/// The kind's own name, such as `FloorDiv`.
std::string_view KindName(Kind kind);
std::span<const FieldInfo> FieldsOf(Kind kind);
/// Null if the kind has no such field.
const FieldInfo* FindField(Kind kind, std::string_view name);
/// A new node whose fields have their defaults, except for those that `fill` writes.
Ref<Object> Construct(Kind kind, FunctionRef<void(Object&)> fill);

}  // namespace tvmscript::ir

#pragma once

#include <string>
#include <string_view>

#include "tvmscript/ir/data_type.h"
#include "tvmscript/ir/object.h"

/// Plain data as nodes, for attributes and annotations. A null `Ref` is `None`. These differ from
/// the constants of expr.h as `True` differs from `T.bool(True)`.
namespace tvmscript::ir {

template <Kind kKind, class Content>
struct Box : Object {
  static constexpr KindRange kKinds{kKind};
  Content value{};
  static void Fields(auto& list) { list.Field("value", &Box::value); }
};

using Bool = Box<Kind::kBool, bool>;
using Int = Box<Kind::kInt, int64_t>;
using Float = Box<Kind::kFloat, double>;
using String = Box<Kind::kString, std::string>;
using DataTypeValue = Box<Kind::kDataTypeValue, DataType>;

struct Array : Object {
  static constexpr KindRange kKinds{Kind::kArray};
  List<Object> items;
  static void Fields(auto& list) { list.Field("items", &Array::items); }
};

/// A small dictionary with string keys, in insertion order. The order does not affect equality.
struct Map : Object {
  static constexpr KindRange kKinds{Kind::kMap};
  List<String> keys;
  List<Object> values;
  static void Fields(auto& list) { list.Field("keys", &Map::keys).Field("values", &Map::values); }

  [[nodiscard]] size_t size() const { return keys.size(); }
  /// The value's slot, or null if the key is absent.
  [[nodiscard]] const Ref<Object>* Find(std::string_view key) const;
  /// Null if the key is absent or holds another kind.
  template <class T>
  [[nodiscard]] const T* Get(std::string_view key) const {
    const Ref<Object>* slot = Find(key);
    return slot != nullptr ? slot->As<T>() : nullptr;
  }
  /// For a map that is not finished yet.
  void Set(std::string_view key, Ref<Object> value);
};

/// Constant data, little-endian and row-major.
struct Tensor : Object {
  static constexpr KindRange kKinds{Kind::kTensor};
  DataType dtype;
  std::vector<int64_t> shape;
  std::string bytes;
  static void Fields(auto& list) {
    list.Field("dtype", &Tensor::dtype)
        .Field("shape", &Tensor::shape)
        .Field("bytes", &Tensor::bytes);
  }
};

/// A call's attributes: every field of the schema `type_key`, in the schema's order.
struct Attrs : Object {
  static constexpr KindRange kKinds{Kind::kAttrs};
  static constexpr std::string_view kFreeForm = "ir.DictAttrs";
  std::string type_key;
  Ref<Map> fields;
  static void Fields(auto& list) {
    list.Field("type_key", &Attrs::type_key).Field("fields", &Attrs::fields);
  }
};

}  // namespace tvmscript::ir

#pragma once

#include <memory>

#include "tvmscript/ir/object.h"

/// Values that a program hands to the library, and that no script builds.
namespace tvmscript::ir {

/// A dictionary of which some key is no string, in insertion order.
struct ObjectMap : Object {
  static constexpr KindRange kKinds{Kind::kObjectMap};
  List<Object> keys;
  List<Object> values;
  static void Fields(auto& list) {
    list.Field("keys", &ObjectMap::keys).Field("values", &ObjectMap::values);
  }
};

/// A function of the program; see library/function.h. It equals only itself, and has no JSON.
struct PackedFunc : Object {
  static constexpr KindRange kKinds{Kind::kPackedFunc};
  struct Body;
  std::shared_ptr<const Body> body;
};

}  // namespace tvmscript::ir

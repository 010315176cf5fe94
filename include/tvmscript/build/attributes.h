#pragma once

#include <string_view>

#include "tvmscript/base/list_index.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::build {

/// The attributes of a function that is being built, of which none is set twice.
class Attributes {
 public:
  [[nodiscard]] bool Has(std::string_view key) const;
  /// Throws if it has the key.
  void Add(std::string_view key, ir::Ref<ir::Object> value);
  /// Null if there are none.
  ir::Ref<ir::Map> Finish() &&;

 private:
  ir::Map map_;
  ListIndex<std::string_view> index_;
};

}  // namespace tvmscript::build

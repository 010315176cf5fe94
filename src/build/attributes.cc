#include "tvmscript/build/attributes.h"

#include <string>
#include <utility>

#include "tvmscript/base/fail.h"

namespace tvmscript::build {

bool Attributes::Has(std::string_view key) const {
  return index_.Contains(map_.keys, key,
                         [](const auto& known) -> std::string_view { return known->value; });
}

void Attributes::Add(std::string_view key, ir::Ref<ir::Object> value) {
  if (Has(key)) Fail(codes::kInvalidCall, "the function already has the attribute `{}`", key);
  map_.keys.push_back(ir::Make<ir::String>(std::string(key)));
  map_.values.push_back(std::move(value));
}

ir::Ref<ir::Map> Attributes::Finish() && {
  return map_.size() == 0 ? nullptr : ir::Finish(std::move(map_));
}

}  // namespace tvmscript::build

#pragma once

#include "tvmscript/dialect/relax_operators.h"

namespace tvmscript::dialect {

/// An operator whose attributes have this type, or null.
inline const RelaxOperator* FindOperatorByAttrs(std::string_view type_key, Version version) {
  for (const std::string_view name : RelaxOperatorNames(version)) {
    const RelaxOperator* op = FindRelaxOperator(name, version);
    if (op->attrs != nullptr && op->attrs->type_key == type_key) return op;
  }
  return nullptr;
}

}  // namespace tvmscript::dialect

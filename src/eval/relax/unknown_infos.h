#pragma once

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

/// The global infos of a module whose `I.module_global_infos` could not be followed. They may
/// declare any device or mesh, so naming one is no mistake.
namespace tvmscript::eval {

inline ir::Map UnknownInfos() {
  ir::Map infos;
  infos.Set("", ir::UnknownType::Get());
  return infos;
}

/// Every known info is an array. `infos` may be null.
inline bool AreUnknown(const ir::Map* infos) {
  return infos != nullptr && infos->size() != 0 && infos->values[0]->Is<ir::UnknownType>();
}

}  // namespace tvmscript::eval

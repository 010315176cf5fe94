#pragma once

#include "tvmscript/ir/object.h"

/// What the builders guarantee about a node beyond the types of its fields, and what the rest of
/// the library therefore relies on. These throw `Error` for a node that breaks it.
namespace tvmscript::json {

/// The children must have passed already.
void CheckInvariants(const ir::Object& node);

}  // namespace tvmscript::json

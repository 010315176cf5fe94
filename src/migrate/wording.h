#pragma once

#include <string>

#include "tvmscript/ir/object.h"

namespace tvmscript::migrate {

/// A node as the author of its script would call it: "a store to `B`", "the number 4".
std::string Describe(const ir::Object& node);
/// What a difference between two IRs comes to. Either node may be null.
std::string DescribeChange(const ir::Object* before, const ir::Object* after);

}  // namespace tvmscript::migrate

#pragma once

#include <string>

#include "tvmscript/ir/reflection.h"

/// A field without the nodes in it: its plain data, or the length of its list.
namespace tvmscript::ir {

bool SamePlainField(const FieldInfo& field, const Object& left, const Object& right);
/// `128`, `"shared"`, `3 items`. A long string is cut short.
std::string DescribeField(const FieldInfo& field, const Object& node);

}  // namespace tvmscript::ir

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tvmscript/library/convert.h"

/// New and changed nodes. Each is checked, and the type of a scalar expression follows its
/// operands. A node that is moved in and has no other holder is updated in place.
namespace tvmscript {

/// Values by name. A number fits a field for an expression, a dtype's name one for a type, and an
/// array one for a list or a statement.
using NamedValues = std::vector<std::pair<std::string, Node>>;

Node Construct(ir::Kind kind, NamedValues fields);
Node Replace(Node node, NamedValues fields);

/// Of a function or a module.
Node WithAttr(Node node, std::string_view key, Node value);
Node WithoutAttr(Node node, std::string_view key);

/// `module`, which may be None, with functions added or replaced. A call by the name of one of the
/// module's functions becomes a call of that function.
Node WithFunctions(Node module, const NamedValues& functions);

}  // namespace tvmscript

#pragma once

#include <string>
#include <vector>

#include "builtin.h"

/// What an editor asks of values whose classes and tables are private to their files. Each function
/// is defined there.
namespace tvmscript::eval {

class Closure;

/// `buffer.view`: the row, whose first parameter is taken. Null for another value, and for the
/// methods of Python's own types.
const Builtin* BuiltinOfMethod(const Value& method);
/// `pipe.put`: the function, likewise.
const Closure* ClosureOfMethod(const Value& method);

// Each adds the names that may follow a dot, if it knows the owner. Some may be of other versions.
void ListTirAttributes(const Interpreter& in, const Value& owner, std::vector<std::string>& names);
void ListViewAttributes(std::vector<std::string>& names);
void ListPtxMembers(const Value& owner, std::vector<std::string>& names);

}  // namespace tvmscript::eval

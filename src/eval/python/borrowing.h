#pragma once

#include "python.h"

namespace tvmscript::eval {

/// Whether `callee`, in the current scope, names a function that may change an argument in place,
/// itself or through the functions that it hands the argument to. A function that we cannot read is
/// taken to follow Python's convention: one that has a result changes nothing.
bool MayChangeArguments(Interpreter& in, const Node& callee);

/// A list, dict or other object, under the name that it has in `scope`.
struct NamedObject {
  std::shared_ptr<Scope> scope;
  NameId name;
  Value object;
};

/// The objects that `code`, in the current scope, may change in place: itself, by handing them to a
/// function, or through a local function that captures them.
std::vector<NamedObject> ObjectsChangedBy(Interpreter& in, const Node& code);

}  // namespace tvmscript::eval

#pragma once

#include "changes.h"
#include "python.h"

namespace tvmscript::eval {

/// Whether what `callee` names in the current scope may do what is asked, itself or through the
/// functions that it calls. One that we cannot read is taken to follow Python's convention: a
/// function that has a result neither changes nor returns its arguments.
bool CalleeMay(Interpreter& in, const Node& callee, Changes::Question question);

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

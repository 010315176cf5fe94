#pragma once

#include "tvmscript/ir/reflection.h"

/// What a comparison needs to know of nodes, beyond their field lists.
namespace tvmscript::compare {

/// Whether the field holds statements or bindings.
bool IsBody(const ir::FieldInfo& field);

/// Whether a script leaves the field to inference as a rule, so that it changes with the others.
bool Follows(ir::Kind kind, const ir::FieldInfo& field);

/// Whether such a field differs between two nodes of one kind in a way that only a script can have
/// written, as the dtype of `T.call_extern` does.
bool IsStated(const ir::FieldInfo& field, const ir::Object& before, const ir::Object& after);

/// Whether a message should name the field, since its value alone could be any of several.
bool IsWorthNaming(const ir::Object& node, const ir::FieldInfo& field);

/// Whether the node is one word to a reader, as a constant or an operator's name is.
bool IsAtom(const ir::Object& node);

/// Whether the node's fields stand on lines of their own, as those of a function or block do.
bool IsSpread(const ir::Object& node);

/// The node whose bodies and lines are those of `statement`: the block of a realization, the `if`
/// or function that a binding names, or else null.
const ir::Object* InnerOf(const ir::Object& statement);

}  // namespace tvmscript::compare

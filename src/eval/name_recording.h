#pragma once

#include "interpreter.h"

/// Fills the `NameFacts` of an evaluation that asks for them. Call these only while
/// `Interpreter::names` is set.
namespace tvmscript::eval {

struct NameFacts;

/// Sets `Interpreter::names` while `work` builds `definitions`. In the scope of the main file.
void RecordNames(Interpreter& in, NameFacts& facts, const std::vector<Definition>& definitions,
                 FunctionRef<void()> work);

/// After a name has been looked up.
void RecordUse(const Interpreter& in, const Node& name, const Value& value);
/// After `expression`, which is parsed from `text`, has been evaluated as a size.
void RecordQuoted(const Interpreter& in, std::string_view text, const Node& expression);
/// For the name after a dot, and for that of a module's function.
void RecordMember(const Interpreter& in, const Node& name, const Value& value);
void RecordKeywords(const Interpreter& in, const Node& call, const Value& callee);
/// Before a name is bound.
Site RecordBinding(const Interpreter& in, const Node& name, const Value& value);
/// Before a statement of a definition or macro is read.
void RecordReached(const Interpreter& in, const Node& statement);

/// Binds a name that outlives the blocks of `statement`, and makes their bindings of it one
/// variable. It may be called at any time.
void BindAfter(const Interpreter& in, const Node& statement, NameId name, Value value);

}  // namespace tvmscript::eval

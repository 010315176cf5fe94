#pragma once

#include "interpreter.h"
#include "tvmscript/eval/name_facts.h"

/// The parts of `NameFacts` that need no record of the bindings.
namespace tvmscript::eval {

NameFacts::Meaning MeaningOf(const Value& value);

/// Answers the question in the current scope. It reports nothing.
void Answer(Interpreter& in, NameFacts& facts);
/// Likewise in the host code around the question. In the scope of the main file.
void AnswerInHost(Interpreter& in, NameFacts& facts);

/// In the scope of the main file.
std::vector<const Node*> FindScripts(Interpreter& in, const std::vector<Definition>& definitions);

}  // namespace tvmscript::eval

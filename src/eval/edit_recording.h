#pragma once

#include "recording.h"
#include "tvmscript/eval/edit_facts.h"

/// Fills the `EditFacts` of an evaluation that asks for them.
namespace tvmscript::eval {

using Effect = EditFacts::Assignment::Effect;

/// Null where `Sink` is, or if nobody asks.
inline EditFacts* EditSink(const Interpreter& in) {
  return in.options.facts != nullptr && Sink(in) != nullptr ? in.options.facts->for_edits : nullptr;
}

/// In the scope of the main file.
void RecordMeanings(Interpreter& in, EditFacts& facts);

void RecordAssignment(const Interpreter& in, const Node& name, Effect effect, const Value& given,
                      const Value& bound = {});
/// For a subscript's value.
void RecordSteppedLoad(const Interpreter& in, const Node& subscript, const Value& value);
void RecordOwner(const Interpreter& in, const Node& attribute, const Value& owner);
/// Once the call is among `Interpreter::call_sites`.
void RecordExpansion(const Interpreter& in, const File& file, const Node& definition);

}  // namespace tvmscript::eval

#pragma once

#include <algorithm>

#include "builtin.h"
#include "name_recording.h"
#include "tvmscript/eval/facts.h"

/// Fills the `Facts` of an evaluation that asks for them.
namespace tvmscript::eval {

/// Where facts about the code being read go. Null if nobody asks, and outside the main file's
/// definitions.
inline Facts* Sink(const Interpreter& in) {
  const bool is_script_of_file = in.context.file == &in.main_file() && !in.context.is_host;
  return is_script_of_file ? in.options.facts : nullptr;
}

inline void RecordStatement(const Interpreter& in, const Node& statement) {
  if (Facts* facts = Sink(in)) facts->statements.push_back(statement.span.begin);
  if (in.names != nullptr) RecordReached(in, statement);
}

void RecordCall(const Interpreter& in, const Node& call, const Value& callee);
void RecordTexts(const Interpreter& in, const Builtin& callee, const Builtin::Parameter& parameter,
                 const Arguments::Argument& argument);
/// For a call whose callee is unknown.
void RecordLoans(const Interpreter& in, const Arguments& arguments);
/// Before an assignment binds `name` to `inner`, a new variable.
void RecordShadowing(const Interpreter& in, const Node& name, const Value& inner);
inline void RecordRead(const Interpreter& in, const Node& name, const ir::Object& value) {
  Facts* facts = in.options.facts;
  if (facts == nullptr || facts->last_reads.empty() || Sink(in) == nullptr) return;
  const auto watched = facts->last_reads.find(&value);
  if (watched != facts->last_reads.end())
    watched->second = std::max(watched->second, name.span.begin);
}

// An unknown size of a factory is the same wherever it is used, which proves much about indices.

/// `unknown` as a variable of the formulas, unless it has a formula already.
Value AsVariable(Interpreter& in, const Value& unknown, std::string_view name);
/// `unknown`, the result of `left op right`, with a formula if both operands have one.
Value WithFormula(Interpreter& in, const Value& unknown, syntax::Op op, const Value& left,
                  const Value& right);
/// `unknown`, the member `name` of `object`, as a variable if `object` has a formula.
Value AsMember(Interpreter& in, const Value& unknown, const Value& object, const Node& name);
/// Notes that `expr` stands for `unknown`.
void RecordFormula(const Interpreter& in, const ir::Expr& expr, const Value& unknown);

}  // namespace tvmscript::eval

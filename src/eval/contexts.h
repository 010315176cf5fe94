#pragma once

#include "python/python.h"

/// The contexts that several parts of the evaluator enter.
namespace tvmscript::eval {

/// The current names, for asking what an expression means without reporting or building anything.
inline Context Quiet(const Interpreter& in) {
  return {.file = in.context.file, .scope = in.context.scope, .is_host = true};
}

/// The current context, for an expression that was parsed from the string at `place`.
inline Context Quoted(const Interpreter& in, const File& expression, const Label& place) {
  Context context = in.context;
  context.file = &expression;
  context.quoted_at = &place;
  return context;
}

/// The current context, with the names that stand around the closure's definition.
inline Context Around(const Interpreter& in, const Closure& closure) {
  Context context = in.context;
  context.file = closure.file;
  context.scope = closure.scope;
  return context;
}

}  // namespace tvmscript::eval

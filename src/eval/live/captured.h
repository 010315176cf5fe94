#pragma once

#include <string_view>

#include "../interpreter.h"
#include "tvmscript/ir/stmt.h"

/// A running program can bring finished IR into a definition. Other IR and other threads share
/// those nodes, so they get neither a name nor a place.
namespace tvmscript::eval {

bool IsCaptured(const Interpreter& in, const ir::Object& node);

/// `build::SetName`, for what is not captured.
void NameOwn(const Interpreter& in, const ir::Var& var, std::string_view name);

/// The place for a statement that is given as a value: `in.Own(span)`, or none if it is captured.
Span PlaceFor(const Interpreter& in, const ir::Stmt& statement, Span span);

/// `in.Place`, for what is not captured.
inline void PlaceOwn(const Interpreter& in, const ir::Object& node, Span span) {
  if (node.span().empty() && (node.unique() || !IsCaptured(in, node))) in.Place(node, span);
}

}  // namespace tvmscript::eval

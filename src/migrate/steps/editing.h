#pragma once

#include <optional>
#include <string>

#include "migrate/subject.h"

/// What several steps ask of the syntax, and do to it.
namespace tvmscript::migrate {

using syntax::Node;

/// A call's `kKeyword`, or null.
const Node* Keyword(const Subject& subject, const Node& call, std::string_view name);
/// The argument that is given at `position`, counted from 0, or by `name`: a value or a `kKeyword`.
/// Null if it is left out.
const Node* Argument(const Subject& subject, const Node& call, size_t position,
                     std::string_view name);
inline const Node& ValueOf(const Node& argument) {
  return argument.kind == syntax::Kind::kKeyword ? argument[1] : argument;
}
inline bool IsText(const Node& node, std::string_view text) {
  return node.kind == syntax::Kind::kString && node.string() == text;
}
inline bool IsSequence(const Node& node) {
  return node.kind == syntax::Kind::kTuple || node.kind == syntax::Kind::kList;
}

/// Whether it is a subscript with a slice among its indices.
bool IsSliced(const Node& node);

/// The span of a child of a call or a sequence, with the parentheses around it.
Span Whole(const Subject& subject, const Node& parent, const Node& item);
/// The text of an expression, in parentheses unless it can be an operand as it stands.
Pieces AsOperand(const Node& expression);
/// `T`, `R` or `I`, as the code at `place` spells it.
Piece Dialect(const Subject& subject, std::string_view dialect, Span place);

/// Renames the last `parts` parts of a dotted name. False if it has no more than those.
bool RenameTail(Subject& subject, const Node& name, size_t parts, std::string_view tail);
/// Changes the content of a string literal, and keeps its quotes if it can.
void ReplaceString(Subject& subject, const Node& literal, std::string_view text);
/// In every call of `path`.
void RenameKeyword(Subject& subject, std::string_view path, std::string_view before,
                   std::string_view after);
void AppendArgument(Subject& subject, const Node& call, Pieces argument);
void RemoveArgument(Subject& subject, const Node& call, const Node& argument);
/// Its comment stays. It must not be its block's only statement.
void RemoveStatement(Subject& subject, const Node& statement);

}  // namespace tvmscript::migrate

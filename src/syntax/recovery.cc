#include "syntax/recovery.h"

#include <optional>

namespace tvmscript::syntax {
namespace {

using enum TokenKind;

bool AtBlockEnd(const Lexer& tokens) { return tokens.At(kDedent) || tokens.At(kEnd); }

bool AtClause(const Lexer& tokens) {
  return tokens.At(kElif) || tokens.At(kElse) || tokens.At(kExcept) || tokens.At(kFinally);
}

/// Skips the rest of the logical line, and returns the lexer's mistake in it, if there is one.
std::optional<Mistake> SkipLine(Lexer& tokens) {
  std::optional<Mistake> mistake;
  for (; !tokens.At(kNewline); tokens.Advance()) {
    if (tokens.At(kInvalid)) mistake = tokens.MistakeOf(tokens.current());
  }
  tokens.Advance();
  return mistake;
}

/// Parses the statements of an indented block, if one follows. The lines of `case` clauses, which
/// mean nothing without their `match`, are skipped.
void ParseBlockUnder(Lexer& tokens, const Rule& statements) {
  if (!tokens.At(kIndent)) return;
  tokens.Advance();
  while (tokens.At(kCase)) {
    SkipLine(tokens);
    ParseBlockUnder(tokens, statements);
  }
  statements();
  tokens.Advance();
}

/// `first` is the first token of the item.
void Recover(Builder& build, Mark start, const Token& first, const Mistake& mistake,
             const Rule& statements) {
  Lexer& tokens = build.tokens();
  const TokenKind before = tokens.previous().kind;
  const bool untouched = tokens.At(first.kind) && tokens.current().span == first.span;
  const bool line_done = untouched ? tokens.At(kIndent) : before == kNewline || before == kDedent;
  // The lexer's mistake explains the parser's: a bracket left open makes the next line look wrong.
  const bool skip = !line_done || tokens.At(kInvalid);
  build.Abandon(start, skip ? SkipLine(tokens).value_or(mistake) : mistake);

  std::optional<Mark> block;
  while (tokens.At(kIndent) || AtClause(tokens)) {
    if (AtClause(tokens)) SkipLine(tokens);
    if (!block && tokens.At(kIndent)) block = build.Start();
    ParseBlockUnder(tokens, statements);
  }
  if (block) build.Close(Kind::kBlock, *block);
  build.Close(Kind::kError, start);
}

}  // namespace

void ParseEach(Builder& build, const Rule& item, const Rule& statements) {
  while (!AtBlockEnd(build.tokens())) {
    const Mark start = build.Start();
    const Token first = build.tokens().current();
    try {
      item();
    } catch (const Mistake& mistake) {
      Recover(build, start, first, mistake, statements);
    }
  }
}

}  // namespace tvmscript::syntax

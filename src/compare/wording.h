#pragma once

#include <span>
#include <string>

#include "quoter.h"

/// The sentences that say what differs.
namespace tvmscript::compare {

/// `partner` is that of the first operand, if it is a variable and has one.
Piece Describe(const Clash& clash, const Quoter& before, const Quoter& after,
               const ir::Var* partner);

/// "a loop", "3 bindings"
std::string Count(std::span<const Line* const> lines);

/// The first line of `code` in backticks, cut short if it is long.
std::string Mention(std::string_view code);

/// What it means that `line` was added, removed or changed, if a reader may not know; or empty.
std::string_view Remark(const Line& line, Change change);

/// Marks the words in which two versions of a line differ, unless most do. A variable that
/// `names` has renamed counts as the same word. If they differ at one place only, words that agree
/// by chance do not break its mark into shreds.
void MarkWords(Quote& before, Quote& after, const Renames& names, bool is_one_place);

}  // namespace tvmscript::compare

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tvmscript/assist/analysis.h"

namespace tvmscript::assist {

/// Whether the string is the name of a block, and so of nothing else.
inline bool NamesBlock(const eval::Facts::Text& text) {
  return (text.callee == "T.sblock" || text.callee == "T.block") && text.parameter == "name";
}

struct Occurrences {
  /// The site of a script's variable, or of a module's function.
  uint32_t variable = 0;
  /// Every place that is sure to spell it, in order.
  std::vector<Span> spans;
  /// The first reason to think that there are others, or that one of them also means something
  /// else. It may follow "since".
  std::string doubt;
};

/// Of what the cursor is on, be it in a string or in a branch that is not taken. None for a name
/// that Python binds. With a `new_name`, it is a doubt too that something from outside has it.
std::optional<Occurrences> OccurrencesAt(const Analysis& analysis, uint32_t cursor,
                                         std::string_view new_name = {});

}  // namespace tvmscript::assist

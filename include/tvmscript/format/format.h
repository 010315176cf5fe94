#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"

/// Lays out the TVMScript definitions of a file. Both functions need a stack of
/// `limits::kStackBytes` for the deepest input, and trees without mistakes.
namespace tvmscript::format {

inline constexpr uint32_t kLongestLine = 65535;

struct Options {
  uint32_t line_length = 88;
  /// Format only what `fmt: off` hides from black and ruff, in place of all the rest.
  bool only_fmt_off = false;
};

/// In order and apart, for `ApplyFixes`. None reaches beyond the lines of a definition or macro.
std::vector<Edit> Format(const syntax::Tree& tree, const Options& options = {});

/// What formatting must not do and has done, as in "would change the comment on line 3"; or empty
/// if the trees and the comments are the same, but for white space in comments and docstrings.
std::string FindFault(const syntax::Tree& before, const syntax::Tree& after);

}  // namespace tvmscript::format

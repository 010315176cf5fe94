#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"

/// Lays out the TVMScript definitions of a file. All of it needs a stack of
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

/// What formatting must keep: the code and the comments, but for white space in comments and
/// docstrings. It is a hash of each statement, so that the tree can be freed before the next is
/// made.
class Fingerprint {
 public:
  /// Borrows only the tree's source.
  explicit Fingerprint(const syntax::Tree& tree);

  /// What `after` has lost of it, as in "would change the comment on line 3"; or empty.
  [[nodiscard]] std::string FindFault(const syntax::Tree& after) const;

 private:
  class Hasher;
  struct Part {
    uint64_t hash;
    uint32_t offset;
  };

  const Source* source_;
  std::vector<Part> statements_;
  std::vector<Part> comments_;
};

}  // namespace tvmscript::format

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::workspace {

/// The findings that a project has accepted for now.
struct Baseline {
  /// What tells a finding from the others of its file. It holds no line number and no message,
  /// since edits elsewhere change the one and new releases the other.
  struct Key {
    /// The functions and classes around it: `Module.main`.
    std::string scope;
    std::string code;
    /// The start of what it marks, without white space.
    std::string text;

    friend bool operator==(const Key&, const Key&) = default;
    friend bool operator<(const Key& a, const Key& b) {
      return std::tie(a.scope, a.code, a.text) < std::tie(b.scope, b.code, b.text);
    }
  };
  using Counts = std::map<Key, uint64_t>;

  /// By the path from the baseline's own folder.
  std::map<std::string, Counts> files;
};

/// The key of a finding that checking `tree` gave.
Baseline::Key KeyOf(const Diagnostic& finding, const syntax::Tree& tree);

/// Throws `Error` with `kInvalidSettings` for damaged text or an unknown version of the format.
Baseline ParseBaseline(std::string_view text);

/// Sorted, with a line for each key. Throws `Error` for a file's name that is not UTF-8.
std::string PrintBaseline(const Baseline& baseline);

}  // namespace tvmscript::workspace

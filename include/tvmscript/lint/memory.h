#pragma once

#include <string>
#include <vector>

#include "tvmscript/eval/dependencies.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::lint {

/// The last whole check of a file that is being edited. While the text differs from that one only
/// inside one definition that nothing uses, those that had no findings still have none.
class Memory {
 public:
  /// The definitions that need no check, at their places in `tree`.
  [[nodiscard]] eval::Dependencies Recall(const syntax::Tree& tree, const Options& options) const;
  /// `findings` are all that the evaluator and the rules have made. A check that tells too little
  /// leaves the memory as it is.
  void Learn(const syntax::Tree& tree, const Options& options, const eval::Dependencies& found,
             const eval::Result& result, const Diagnostics& findings);

 private:
  /// A definition that nothing uses.
  struct Leaf {
    Span span;
    uint32_t name_end = 0;
    /// How many children each node around it has.
    std::vector<uint32_t> surroundings;
  };

  /// Whether `tree` is the remembered one, but for `changed` in `leaf`.
  [[nodiscard]] bool IsConfined(const syntax::Tree& tree, Span changed, const Leaf& leaf) const;

  std::string text_;
  std::vector<const Rule*> rules_;
  std::vector<Leaf> leaves_;
  eval::Dependencies clean_;
};

}  // namespace tvmscript::lint

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/source.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/structural.h"

/// Every difference between two IRs, whatever their variables are called.
namespace tvmscript::compare {

struct Side {
  /// Null for a side that has nothing.
  const ir::Object* root = nullptr;
  dialect::Version version = dialect::kNewest;
  /// What the spans refer to, or null.
  const Source* source = nullptr;
  /// Empty for a function's `global_symbol`.
  std::string name;
};

struct Options {
  ir::FreeVars free = ir::FreeVars::kByIdentity;
  /// A module's functions are listed as `Module.f`.
  bool qualifies = false;
};

/// Text that is printed from the IR, and the nearest place in the file that is known for it. A side
/// that lacks something has no text, and the place before the gap.
struct Quote {
  std::string text;
  std::optional<Position> place;
  /// The words of `text` that the other side lacks.
  std::vector<Span> marks;
};

/// The smallest part of a statement that differs.
struct Piece {
  /// "`R.add` became `R.subtract`"
  std::string message;
  Quote before;
  Quote after;
};

enum class Change : uint8_t { kAdded, kRemoved, kChanged, kMoved, kRenamed };
std::string_view Name(Change change);

/// One statement, parameter or attribute, or a run of them that only one side has.
struct Difference {
  Change change = Change::kChanged;
  /// "added a loop around existing code"
  std::string message;
  /// The name of the innermost block around it, or empty.
  std::string block;
  Quote before;
  Quote after;
  /// Empty unless the two sides are versions of one statement.
  std::vector<Piece> pieces;
};

/// A function that is not the same on both sides, or a module's own attributes, or another root.
struct Entry {
  struct Version {
    std::string name;
    std::string file;
    /// It has text only if the other side lacks it.
    Quote quote;
  };

  Change change = Change::kChanged;
  /// `function`, `module` or `node`.
  std::string_view noun;
  Version before;
  Version after;
  std::vector<Difference> differences;
};

using Comparison = std::vector<Entry>;

/// Empty exactly if the roots are `ir::StructuralEqual`. What only follows from a difference, such
/// as an inferred type, is left out. Needs a stack of `limits::kStackBytes` for the deepest input.
Comparison Compare(const Side& before, const Side& after, const Options& options = {});

}  // namespace tvmscript::compare

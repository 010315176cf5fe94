#pragma once

#include <cstdint>
#include <vector>

#include "tvmscript/eval/evaluate.h"

namespace tvmscript::eval {

/// How the outermost definitions of a file bear on one another.
struct Dependencies {
  /// What any part of the file may decide for all of it.
  struct Reading {
    dialect::Version version = dialect::kNewest;
    bool is_dump = false;
    bool is_between_releases = false;

    bool operator==(const Reading&) const = default;
  };

  struct Part {
    Span span;
    /// Of `limits::kEvaluationSteps`.
    uint64_t steps = 0;
    /// Whether other code may depend on what stands after its name.
    bool is_used = false;
    /// Whether it expands no macro from outside itself, and shares no value that can change.
    bool stands_alone = false;
  };

  Reading reading;
  /// By place.
  std::vector<Part> parts;
};

/// `Evaluate`, with `options.facts`, that leaves the `spared` parts without IR if the file still
/// has their reading. They must stand alone.
///
/// `found` describes the first release that is tried. It has no parts if any was spared, or if
/// another file was read.
Result Evaluate(const syntax::Tree& tree, const Options& options, const Dependencies& spared,
                Dependencies& found);

}  // namespace tvmscript::eval

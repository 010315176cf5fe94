#pragma once

#include <string>
#include <utility>

#include "tvmscript/eval/evaluate.h"

namespace tvmscript::files {

/// A text, parsed and evaluated.
struct Script {
  Script(std::string name, std::string text, const eval::Options& options)
      : source(std::move(name), std::move(text)),
        tree(syntax::Parse(source)),
        result(eval::Evaluate(tree, options)) {}

  /// Whether `definition` is the one that TVM would build.
  [[nodiscard]] bool IsWhole(const eval::Definition& definition) const {
    return definition.ir && definition.gaps.empty() && !HasErrors(result.diagnostics);
  }

  Source source;
  syntax::Tree tree;
  eval::Result result;
};

}  // namespace tvmscript::files

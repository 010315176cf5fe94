#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tvmscript/compare/render.h"
#include "tvmscript/eval/whole.h"
#include "tvmscript/workspace/input.h"

/// Compares files, the dumps of a log, and what git hands to a diff driver. Each function needs a
/// stack of `limits::kStackBytes`. Two texts share no variable, so free ones pair by position.
namespace tvmscript::workspace {

/// A file, and how to read it.
struct Operand {
  /// Takes `file::name` apart, unless a file has that name.
  Operand(const std::string& argument, InputOptions given);

  std::string path;
  InputOptions options;
};

struct FileDiff {
  compare::Comparison comparison;
  /// An error means that something was not compared.
  Diagnostics diagnostics;
  /// What the diagnostics point into.
  std::vector<std::shared_ptr<const Input>> inputs;
};

/// Two lone definitions are compared whatever they are called, and others by name.
FileDiff DiffFiles(Operand before, Operand after, eval::SuggestDefines suggest);

/// A dump that differs from the one before.
struct PassStep {
  extract::DumpLabel label;
  std::string file;
  /// The pass that made the change, or empty if the log does not tell.
  std::string pass;
  /// False if the dump cannot be read whole. The next is then compared with the last that can.
  bool is_compared = true;
  /// If it brings back functions that were set aside: the earlier dump that it is compared with.
  std::optional<size_t> restores;
  compare::Comparison comparison;
  /// The errors of `check` that no earlier dump has.
  Diagnostics new_errors;
};

struct PassWalk {
  size_t dumps = 0;
  std::vector<PassStep> steps;
  /// How many errors the first dump has already.
  size_t first_errors = 0;
  /// As in `FileDiff`.
  Diagnostics diagnostics;
  std::vector<std::shared_ptr<const Input>> inputs;
};

/// Walks a log or a `DumpIR` folder; with `options.pass`, only to that dump from the one before.
PassWalk WalkPasses(const Operand& log, eval::SuggestDefines suggest);
std::string RenderText(const PassWalk& walk, const compare::Style& style);
std::string RenderJson(const PassWalk& walk);

/// What to show for git's `arguments`: the IR's differences for each definition that is whole on
/// both sides, and the changed lines of all else. Throws `Error` if they are not git's.
std::string DiffForGit(std::span<const std::string> arguments, const InputOptions& options,
                       const compare::Style& style);

}  // namespace tvmscript::workspace

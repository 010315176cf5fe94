#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tvmscript/base/source.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/extract/log.h"
#include "tvmscript/syntax/tree.h"
#include "tvmscript/workspace/project.h"
#include "tvmscript/workspace/settings.h"

/// From a path to definitions, for everything that needs the IR of one file.
namespace tvmscript::workspace {

struct InputOptions {
  /// What to call standard input; empty for `<stdin>`.
  std::string stdin_filename;
  /// What `-` stands for in place of standard input.
  std::optional<std::string> stdin_text;
  /// A dump of a log or a folder, as `extract::SelectDump` takes it. Empty for the last.
  std::string pass;
  /// Its version comes from `settings`, and its host is the file's project. Its threads also parse.
  eval::Options evaluation;
  SettingsOptions settings;
};

/// One script, graph or dump, with everything that its definitions and diagnostics point into.
struct Input {
  /// Empty, but named, unless `readable`. Its `Place` tells where a span stands in the file.
  std::shared_ptr<const Source> source;
  /// False if the file, its settings or the choice of a dump are at fault.
  bool readable = true;
  /// Nothing for a graph.
  std::optional<syntax::Tree> tree;
  /// Holds the settings and the imported files.
  std::shared_ptr<const void> storage;
  eval::Result result;

  /// Adds the error that `definition` cannot be written out, whatever the severity of `code`.
  void Refuse(const eval::Definition& definition, Code code, std::string message);
};

/// A script, a notebook, a Markdown page, a JSON graph, a log or a `DumpIR` folder. A log or a
/// folder has a part for each dump, and anything else has one. No part is parsed until it is asked
/// for. Threads may share it.
class InputFile {
 public:
  /// `-` is standard input.
  InputFile(const std::string& path, InputOptions options);

  /// Why it cannot be read, or has no part. If there is anything, `size()` is 0.
  [[nodiscard]] const Diagnostics& problems() const;
  [[nodiscard]] size_t size() const;
  /// A label for each part of a log or a folder; else empty.
  [[nodiscard]] std::span<const extract::DumpLabel> dumps() const;

  /// Whether a part has the same text as the one before. It parses nothing.
  [[nodiscard]] bool Repeats(size_t index) const;
  /// Parses and evaluates a part. Whatever goes wrong is among the result's diagnostics. Needs a
  /// stack of `limits::kStackBytes`. `presumed` is a script's release, unless a setting gives one.
  [[nodiscard]] std::unique_ptr<Input> Read(size_t index,
                                            std::optional<dialect::Version> presumed = {}) const;
  /// Likewise for the part that `pass` selects, or with the `problems()`. Where the last of several
  /// is taken for want of a choice, a note says so.
  [[nodiscard]] std::unique_ptr<Input> ReadSelected(
      std::optional<dialect::Version> presumed = {}) const;
  /// What `check` finds in a part that was read, by this file's settings. They point into `input`.
  [[nodiscard]] Diagnostics Check(const Input& input) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// `InputFile(path, options).ReadSelected()`.
std::unique_ptr<Input> ReadInput(const std::string& path, const InputOptions& options);

}  // namespace tvmscript::workspace

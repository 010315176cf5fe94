#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tvmscript/base/error.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/format/format.h"
#include "tvmscript/library/node.h"

/// From a script's text to nodes and findings. Nothing is run, and threads may do it side by side.
namespace tvmscript {

/// A diagnostic that needs nothing else to stay alive.
struct Finding {
  struct Note {
    Location location;
    std::string message;
  };
  Code code;
  Severity severity;
  std::string message;
  Location location;
  std::vector<Note> related;
  /// As the program prints it, with an excerpt.
  std::string text;
};

/// A script has errors. `what()` shows them all, and `code()` is that of the first.
class ScriptError : public Error {
 public:
  explicit ScriptError(std::vector<Finding> findings);
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

struct ReadOptions {
  /// Nothing for the newest version that the file's own markers allow.
  std::optional<dialect::Version> version;
  /// `f`, `factory.f`, `Module.f` or a line number; empty for no choice.
  std::string name;
  /// Values for a factory's parameters, or for other names outside the definitions.
  std::vector<eval::Define> defines;
  /// Where a text is taken to lie, which lets it import its project's other files; or empty.
  /// The name also tells a notebook, a Markdown page or a log.
  std::string filename;
  /// The dump of a log to parse: its index or its pass. Empty for the last.
  std::string pass;
};

/// The definition that `options.name` chooses, or else the last. Throws `ScriptError` unless it is
/// wholly known and the text has no error.
Node Parse(std::string text, const ReadOptions& options = {});

struct ParsedFile {
  struct Definition {
    /// With the functions and classes around it: `make.kernel`.
    std::string name;
    Location location;
    /// None if nothing could be built.
    Node ir;
    /// Whether `ir` is what TVM would build: nothing in it is wrong or unknown.
    bool is_whole = false;
    /// Those of the file that lie in it, or in the macros and helpers that it calls.
    std::vector<Finding> diagnostics;
    /// The values that it needs and the file does not tell.
    std::vector<Finding::Note> unknowns;
  };
  dialect::Version version = dialect::kNewest;
  std::vector<Definition> definitions;
  std::vector<Finding> diagnostics;
};

/// Every outermost definition, also those that are wrong or only partly known.
ParsedFile ParseFile(const std::string& path, const ReadOptions& options = {});

struct CheckOptions {
  ReadOptions read;
  /// The names of the rules to apply in place of the default ones, and of those to leave out.
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> ignore;
};

/// What `tvmscript check --isolated` finds.
std::vector<Finding> Check(std::string text, const CheckOptions& options = {});
std::vector<Finding> CheckFile(const std::string& path, const CheckOptions& options = {});

/// What `tvmscript format --isolated -` writes. Throws `ScriptError` for a syntax error. `filename`
/// tells a notebook or a Markdown page.
std::string Format(std::string text, const format::Options& options = {},
                   const std::string& filename = "");

struct MigrateOptions {
  /// Nothing to go by the text's own markers.
  std::optional<dialect::Version> from;
  dialect::Version to = dialect::kNewest;
  /// The names of the steps to take; empty for all.
  std::vector<std::string> select;
  /// As for `ReadOptions`.
  std::string filename;
};

struct Migrated {
  std::string text;
  /// What is left to a person, and notes. Places are those of the original.
  std::vector<Finding> findings;
};

/// What `tvmscript migrate --isolated` makes of a text.
Migrated Migrate(std::string text, const MigrateOptions& options = {});

/// The last definition of a result, or `ScriptError`. `storage` keeps the other sources alive.
Node WholeDefinition(eval::Result result, std::shared_ptr<const Source> source,
                     const std::shared_ptr<const void>& storage);

}  // namespace tvmscript

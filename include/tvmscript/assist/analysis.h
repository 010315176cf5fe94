#pragma once

#include <optional>
#include <span>

#include "tvmscript/eval/facts.h"
#include "tvmscript/eval/name_facts.h"

namespace tvmscript::assist {

using Meaning = eval::NameFacts::Meaning;
using Mention = eval::NameFacts::Mention;

/// One text as `check` reads it, with the facts about its names. It borrows the source and the
/// options' host. This layer needs a stack of `limits::kStackBytes` for the deepest input.
class Analysis {
 public:
  Analysis(const Source& source, eval::Options options,
           std::optional<eval::NameFacts::Question> question = {});
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  [[nodiscard]] const Source& source() const { return tree_.source(); }
  [[nodiscard]] const syntax::Tree& tree() const { return tree_; }
  [[nodiscard]] const eval::Options& options() const { return options_; }
  [[nodiscard]] const eval::Facts& facts() const { return facts_; }
  [[nodiscard]] const eval::NameFacts& names() const { return names_; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return result_.diagnostics; }

  /// The outermost definition or macro around `offset`. Null outside TVMScript.
  [[nodiscard]] const syntax::Node* ScriptAt(uint32_t offset) const;
  /// Those that start in `span`.
  [[nodiscard]] std::span<const Mention> MentionsIn(Span span) const;
  /// Those of the name that a cursor stands in or behind. None outside TVMScript.
  [[nodiscard]] std::span<const Mention> MentionsAt(uint32_t cursor) const;
  [[nodiscard]] const Meaning& MeaningOf(const Mention& mention) const {
    return names_.meanings[mention.meaning];
  }
  /// Whether a script binds a name there for its own use. The script's own name is Python's.
  [[nodiscard]] bool IsScriptSite(uint32_t site) const;

 private:
  syntax::Tree tree_;
  eval::Options options_;
  eval::Facts facts_;
  eval::NameFacts names_;
  eval::Result result_;
};

}  // namespace tvmscript::assist

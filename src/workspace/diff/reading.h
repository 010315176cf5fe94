#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tvmscript/workspace/diff.h"

/// What the three kinds of diff share.
namespace tvmscript::workspace {

struct Reading {
  /// The part at `index`, or else the one that the file's options select.
  Reading(const InputFile& from, std::optional<size_t> part,
          std::optional<dialect::Version> presumed = {})
      : file(&from),
        index(part),
        input(part ? from.Read(*part, presumed) : from.ReadSelected(presumed)) {}

  [[nodiscard]] const eval::Result& result() const { return input->result; }
  /// Whether it is the IR that TVM would build.
  [[nodiscard]] bool IsWhole(const eval::Definition& definition) const;
  /// Adds all that was found, with an error for whatever is not whole.
  void Report(eval::SuggestDefines suggest, Diagnostics& diagnostics) const;

  const InputFile* file;
  std::optional<size_t> index;
  std::shared_ptr<Input> input;
};

/// Lets the two agree on a release if they can, so that one marker does not make all else differ.
void AgreeOnVersion(Reading& before, Reading& after);

/// Either may be null.
struct DefinitionPair {
  const eval::Definition* before = nullptr;
  const eval::Definition* after = nullptr;
};

inline bool IsOneSided(const DefinitionPair& pair) {
  return pair.before == nullptr || pair.after == nullptr;
}

/// The definitions that belong together, without those of which a side is not whole.
std::vector<DefinitionPair> PairDefinitions(const Reading& before, const Reading& after);
compare::Comparison ComparePairs(const Reading& before, const Reading& after,
                                 std::span<const DefinitionPair> pairs);

}  // namespace tvmscript::workspace

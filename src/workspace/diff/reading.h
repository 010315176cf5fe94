#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "tvmscript/workspace/diff.h"

/// What the three kinds of diff share.
namespace tvmscript::workspace {

/// An operand's file, which can be read again as another release.
class Reader {
 public:
  explicit Reader(Operand operand);

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// The part at `index`, or else the one that the options select.
  [[nodiscard]] std::shared_ptr<Input> Read(std::optional<size_t> index) const;
  /// `input` as an `older` release. Null unless its own was only the newest that its markers allow,
  /// and it is right for that one too.
  std::shared_ptr<Input> ReadAs(dialect::Version older, const Input& input,
                                std::optional<size_t> index);

 private:
  Operand operand_;
  InputFile file_;
  std::map<dialect::Version, InputFile> older_;
};

struct Reading {
  Reading(Reader& from, std::optional<size_t> part)
      : reader(&from), index(part), input(from.Read(part)) {}

  [[nodiscard]] const eval::Result& result() const { return input->result; }
  /// Whether it is the IR that TVM would build.
  [[nodiscard]] bool IsWhole(const eval::Definition& definition) const;
  /// Adds all that was found, with an error for whatever is not whole.
  void Report(eval::SuggestDefines suggest, Diagnostics& diagnostics) const;

  Reader* reader;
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

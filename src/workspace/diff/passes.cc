// The dumps of one log or folder, each against the one before.

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "reading.h"
#include "tvmscript/base/error.h"
#include "tvmscript/lint/bugs.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::workspace {
namespace {

using Moment = extract::DumpLabel::Moment;

bool IsFault(const Diagnostic& found) {
  return found.severity == Severity::kError ? found.code != codes::kNoDefinition
                                            : lint::IsBug(found.code);
}

/// An error without the names and numbers in it, which passes change freely.
std::string KindOf(const Diagnostic& error) {
  std::string kind(error.code.name());
  if (error.severity != Severity::kError) return kind;
  bool is_quoted = false;
  for (const char c : error.message) {
    is_quoted = is_quoted != (c == '`');
    if (!is_quoted && std::isdigit(static_cast<unsigned char>(c)) == 0) kind += c;
  }
  return kind;
}

/// The errors of the dumps so far.
class ErrorLedger {
 public:
  /// The errors beyond the most that any earlier dump had of their kind, and the warnings of a kind
  /// that none had: healthy passes copy code, and its bugs with it.
  Diagnostics TakeNew(Diagnostics errors) {
    // Of several of a kind, the new ones are those with new messages.
    std::stable_partition(errors.begin(), errors.end(), [&](const Diagnostic& error) {
      return messages_.contains(error.message);
    });
    std::map<std::string, size_t> counts;
    std::erase_if(errors, [&](const Diagnostic& error) {
      messages_.insert(error.message);
      const std::string kind = KindOf(error);
      return ++counts[kind] <= most_[kind] ||
             (error.severity != Severity::kError && most_[kind] != 0);
    });
    for (const auto& [kind, count] : counts) most_[kind] = std::max(most_[kind], count);
    return errors;
  }

 private:
  std::map<std::string, size_t> most_;
  std::set<std::string> messages_;
};

/// A last dump that ends after a whole line and parses has errors of its own.
bool IsCutOff(const Reading& reading) {
  const Diagnostics& found = reading.result().diagnostics;
  const auto has = [&](Code code) {
    return std::ranges::count(found, code, &Diagnostic::code) != 0;
  };
  return has(lint::kCutOff) && (has(codes::kSyntaxError) || !HasErrors(found));
}

ptrdiff_t CountAdded(const compare::Comparison& comparison) {
  return std::ranges::count(comparison, compare::Change::kAdded, &compare::Entry::change);
}

class Walker {
 public:
  Walker(const Operand& log, eval::SuggestDefines suggest)
      : file_(log.path, log.options),
        has_name_(!log.options.evaluation.name.empty()),
        suggest_(suggest) {}

  PassWalk Take(std::string_view pass) && {
    if (file_.dumps().empty()) {
      return std::move(*this).Refuse(
          "this is no log or `DumpIR` folder, so it needs a second file to be compared with");
    }
    size_t first = 0;
    size_t last = file_.size() - 1;
    try {
      if (!pass.empty()) last = extract::SelectDump(file_.dumps(), pass);
    } catch (const Error& error) {
      return std::move(*this).Refuse(error.what());
    }
    const bool names_pass = pass.find_first_not_of("-0123456789") != std::string_view::npos &&
                            !pass.starts_with("before:");
    if (names_pass && file_.dumps()[last].moment == Moment::kBeforePass) ++last;
    if (last == file_.size())
      return std::move(*this).Refuse("the log ends before the result of this pass");
    if (last == 0) return std::move(*this).Refuse("there is no earlier dump to compare with");
    if (!pass.empty()) first = last - 1;

    walk_.dumps = last - first + 1;
    for (size_t index = first; index <= last; ++index) {
      if (index == first || !file_.Repeats(index)) Visit(Reading(file_, index), index == first);
    }
    if (!has_met_name_ && current_) Report(*current_);
    return std::move(walk_);
  }

 private:
  PassWalk Refuse(std::string message) && {
    const std::shared_ptr<Input> input = file_.size() == 0 ? file_.ReadSelected() : file_.Read(0);
    walk_.inputs.push_back(input);
    walk_.diagnostics = file_.problems();
    if (walk_.diagnostics.empty()) {
      walk_.diagnostics.push_back(
          Diagnostic::At(codes::kNoDefinition, *input->source, {}, std::move(message)));
    }
    return std::move(walk_);
  }

  void Report(const Reading& reading) {
    reading.Report(suggest_, walk_.diagnostics);
    walk_.inputs.push_back(reading.input);
  }

  /// A dump may lack the function that was asked for.
  [[nodiscard]] bool IsComparable(const Reading& reading) const {
    if (IsCutOff(reading)) return false;
    const eval::Result& result = reading.result();
    if (!result.definitions.empty()) {
      return std::ranges::all_of(result.definitions,
                                 [&](const auto& found) { return reading.IsWhole(found); });
    }
    return has_name_ && std::ranges::all_of(result.diagnostics, [](const Diagnostic& found) {
             return found.severity != Severity::kError || found.code == codes::kNoDefinition;
           });
  }

  [[nodiscard]] Diagnostics ErrorsOf(const Reading& reading) const {
    const std::vector<eval::Definition>& definitions = reading.result().definitions;
    Diagnostics found = file_.Check(*reading.input);
    std::erase_if(found, [&](const Diagnostic& error) {
      if (!IsFault(error)) return true;
      return has_name_ && !definitions.empty() && !definitions[0].span.Contains(error.span);
    });
    return found;
  }

  /// A dump before a pass shows the work of the pass that came before.
  [[nodiscard]] std::string PassBefore(size_t index) const {
    const std::span<const extract::DumpLabel> dumps = file_.dumps();
    if (dumps[index].moment == Moment::kAfterPass) return dumps[index].name;
    return index > 0 && dumps[index - 1].moment == Moment::kBeforePass ? dumps[index - 1].name : "";
  }

  static compare::Comparison Compare(Reading before, Reading after) {
    AgreeOnVersion(before, after);
    return ComparePairs(before, after, PairDefinitions(before, after));
  }

  void Visit(const Reading& reading, bool is_first) {
    const size_t index = reading.index.value_or(0);
    PassStep step{file_.dumps()[index], reading.input->source->name(), PassBefore(index),
                  IsComparable(reading)};
    // What the end of the log cut off is not the work of a pass.
    if (!IsCutOff(reading)) step.new_errors = errors_.TakeNew(ErrorsOf(reading));
    has_met_name_ = has_met_name_ || !reading.result().definitions.empty();
    if (step.is_compared) {
      Advance(reading, step);
    } else {
      Report(reading);
    }
    NoteMissingData(reading);
    if (is_first) {
      walk_.first_errors = step.new_errors.size();
      return;
    }
    if (!step.new_errors.empty()) walk_.inputs.push_back(reading.input);
    if (!step.is_compared || step.restores || !step.comparison.empty() || !step.new_errors.empty())
      walk_.steps.push_back(std::move(step));
  }

  void Advance(const Reading& reading, PassStep& step) {
    if (current_) {
      step.comparison = Compare(*current_, reading);
      if (step.comparison.empty()) {
        current_ = reading;  // The next pass is shown against the lines that it got.
        return;
      }
      if (earlier_ && CountAdded(step.comparison) != 0) PreferEarlier(reading, step);
    }
    earlier_ = std::exchange(current_, reading);
  }

  /// A pipeline may set functions aside and bring them back, perhaps changed.
  void PreferEarlier(const Reading& reading, PassStep& step) {
    compare::Comparison longer = Compare(*earlier_, reading);
    if (CountAdded(longer) >= CountAdded(step.comparison)) return;
    step.restores = file_.dumps()[earlier_->index.value_or(0)].index;
    step.comparison = std::move(longer);
  }

  /// Once: constants that a dump leaves out cannot be compared.
  void NoteMissingData(const Reading& reading) {
    const Diagnostics& found = reading.result().diagnostics;
    const auto note = std::ranges::find(found, codes::kMissingMetadata, &Diagnostic::code);
    if (note == found.end() ||
        std::ranges::count(walk_.diagnostics, codes::kMissingMetadata, &Diagnostic::code) != 0)
      return;
    walk_.diagnostics.push_back(*note);
    walk_.inputs.push_back(reading.input);
  }

  InputFile file_;
  bool has_name_;
  eval::SuggestDefines suggest_;
  bool has_met_name_ = false;
  ErrorLedger errors_;
  /// The last dump that could be compared, and the last before it with another IR.
  std::optional<Reading> current_;
  std::optional<Reading> earlier_;
  PassWalk walk_;
};

}  // namespace

PassWalk WalkPasses(const Operand& log, eval::SuggestDefines suggest) {
  return Walker(log, suggest).Take(log.options.pass);
}

}  // namespace tvmscript::workspace

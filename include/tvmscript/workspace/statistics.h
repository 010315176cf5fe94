#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::workspace {

/// What one run of `check` looked at, how thoroughly, and what it found.
struct Statistics {
  struct RuleCount {
    Severity severity = Severity::kError;
    size_t findings = 0;
    size_t fixable = 0;
  };

  /// Those that could be read.
  size_t files = 0;
  size_t unreadable_files = 0;
  size_t files_with_unsupported_code = 0;
  /// Whether a rule that is on by default was off for some file.
  bool has_rules_off = false;

  /// Indexed by `lint::Depth`.
  std::array<size_t, 3> definitions{};
  std::map<std::pair<lint::Depth, std::string>, size_t> reasons;
  size_t statements = 0;
  size_t evaluated_statements = 0;

  /// Of the findings that are reported.
  std::map<std::string, RuleCount> rules;
  /// Findings that the baseline accepts, and those that it expects in vain.
  size_t accepted = 0;
  size_t stale = 0;
  /// Fixes that were made, and those that a diff shows.
  size_t fixed = 0;
  size_t proposed = 0;

  void Add(const lint::Coverage& coverage);
  void Add(const Diagnostic& finding);
  [[nodiscard]] size_t Definitions(lint::Depth depth) const;
  [[nodiscard]] size_t Findings(Severity severity) const;
};

/// One line. It calls nothing clean if anything was skipped.
std::string Summary(const Statistics& statistics);
/// Tables for people.
std::string StatisticsText(const Statistics& statistics);
std::string StatisticsJson(const Statistics& statistics);

}  // namespace tvmscript::workspace

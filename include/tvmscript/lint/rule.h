#pragma once

#include <span>
#include <string_view>

#include "tvmscript/base/code.h"

namespace tvmscript::lint {

class Subject;

/// One kind of finding.
struct Rule {
  Code code;
  /// One line, which reads as a sentence.
  std::string_view summary;
  /// Markdown. Of its `python` blocks the first breaks the rule and the last does not.
  std::string_view explanation;
  /// Null for what reading the file finds.
  void (*check)(Subject& subject) = nullptr;
  /// A warning is on by default only if it is nearly always right on real code.
  bool is_default = true;
  bool has_fix = false;
};

/// Every rule: errors, then warnings, then notes.
std::span<const Rule* const> Rules();
/// Null if no rule has that name.
const Rule* FindRule(std::string_view name);

}  // namespace tvmscript::lint

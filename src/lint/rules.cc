#include <algorithm>
#include <array>
#include <vector>

#include "tvmscript/lint/rule.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::lint {
namespace {

constexpr std::array kReadingRules{
    Rule{codes::kSyntaxError, "Not Python. Reading goes on at the next statement."},
    Rule{codes::kUndefinedName, "Nothing binds the name."},
    Rule{codes::kUndefinedMember, "The module, dialect or object has no such member."},
    Rule{codes::kBareGlobal, "`f` for `cls.f`."},
    Rule{codes::kUnboundAlias, "`cls` without `cls = Module`."},
    Rule{codes::kDuplicateFunction, "A module defines a name twice."},
    Rule{codes::kInvalidCall,
         "A missing, extra or misnamed argument, or a call in the wrong place."},
    Rule{codes::kTypeMismatch, "A wrong dtype, rank, shape or kind of value."},
    Rule{codes::kInvalidStatement, "A statement that TVMScript lacks, or one in the wrong place."},
    Rule{codes::kIllFormed,
         "A rule that `check_well_formed=False` turns off. Only `check` reports it."},
    Rule{codes::kUnknownValue, "`print` or `dump` needs a value that the file does not give."},
    Rule{codes::kNoDefinition, "The file has no definition, or none that `--name` selects."},
    Rule{codes::kInvalidGraph, "A JSON graph or `metadata` table is damaged."},
    Rule{codes::kUnreadableFile, "The file cannot be opened."},
    Rule{codes::kLimitExceeded, "See [limits.md](limits.md)."},
    Rule{codes::kMixedVersions, "The file mixes the spellings of several TVM versions."},
    Rule{codes::kMissingMetadata, "A dump left its `metadata` table out."},
    Rule{codes::kUnsupported,
         "Valid, but not modelled. What depends on it is not checked; for `print` and `dump` it is "
         "an error."},
};

}  // namespace

std::span<const Rule* const> Rules() {
  static const std::vector<const Rule*> kRules = [] {
    std::vector<const Rule*> rules;
    for (const Rule& rule : kReadingRules) rules.push_back(&rule);
    rules.insert(rules.end(), {&kInvalidSuppression, &kUnusedSuppression});
    return rules;
  }();
  return kRules;
}

const Rule* FindRule(std::string_view name) {
  const auto found =
      std::ranges::find(Rules(), name, [](const Rule* rule) { return rule->code.name(); });
  return found == Rules().end() ? nullptr : *found;
}

}  // namespace tvmscript::lint

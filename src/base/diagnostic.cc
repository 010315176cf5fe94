#include "tvmscript/base/diagnostic.h"

#include <algorithm>

namespace tvmscript {
namespace {

struct Row {
  std::string_view name;
  Severity severity = Severity::kError;
};

Row RowOf(Code code) {
  switch (code) {
      // clang-format off
    case Code::kSyntaxError:       return {"syntax-error"};
    case Code::kUnreadableFile:    return {"unreadable-file"};
    case Code::kLimitExceeded:     return {"limit-exceeded"};
    case Code::kUndefinedName:     return {"undefined-name"};
    case Code::kUndefinedMember:   return {"undefined-member"};
    case Code::kBareGlobal:        return {"bare-global"};
    case Code::kUnboundAlias:      return {"unbound-alias"};
    case Code::kDuplicateFunction: return {"duplicate-function"};
    case Code::kInvalidCall:       return {"invalid-call"};
    case Code::kTypeMismatch:      return {"type-mismatch"};
    case Code::kInvalidStatement:  return {"invalid-statement"};
    case Code::kIllFormed:         return {"ill-formed"};
    case Code::kMixedVersions:     return {"mixed-versions", Severity::kWarning};
    case Code::kUnknownValue:      return {"unknown-value"};
    case Code::kNoDefinition:      return {"no-definition"};
    case Code::kUnsupported:       return {"unsupported", Severity::kNote};
    case Code::kMissingMetadata:   return {"missing-metadata", Severity::kNote};
    case Code::kInvalidGraph:      return {"invalid-graph"};
      // clang-format on
  }
  __builtin_unreachable();
}

}  // namespace

std::string_view Name(Code code) { return RowOf(code).name; }

std::string_view Name(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "note";
}

Severity DefaultSeverity(Code code) { return RowOf(code).severity; }

bool HasErrors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::kError;
  });
}

}  // namespace tvmscript

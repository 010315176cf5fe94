#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/span.h"

namespace tvmscript {

class Source;

enum class Severity : uint8_t {
  kError,    ///< The file's TVM version rejects it.
  kWarning,  ///< TVM accepts it, and it is probably wrong.
  kNote,     ///< Neither; no effect on the exit status.
};

/// What a diagnostic is about. Each has one row in diagnostic.cc, with its name and severity.
enum class Code : uint8_t {
  kSyntaxError,
  kUnreadableFile,
  kLimitExceeded,
  kUndefinedName,
  kUndefinedMember,
  kBareGlobal,
  kUnboundAlias,
  kDuplicateFunction,
  kInvalidCall,
  kTypeMismatch,
  kInvalidStatement,
  kIllFormed,
  kMixedVersions,
  kUnknownValue,
  kNoDefinition,
  kUnsupported,
  kMissingMetadata,
  kInvalidGraph,
};

/// The name that users see, such as `undefined-name`.
std::string_view Name(Code code);
std::string_view Name(Severity severity);
Severity DefaultSeverity(Code code);

/// A second place that explains a diagnostic.
struct Label {
  const Source* source = nullptr;
  Span span;
  std::string message;
};

/// One finding. Messages are lower case, put code in backticks and have no final period.
struct Diagnostic {
  Code code = Code::kSyntaxError;
  Severity severity = Severity::kError;
  const Source* source = nullptr;
  Span span;
  std::string message;
  std::vector<Label> related;

  static Diagnostic At(Code code, const Source& source, Span span, std::string message) {
    return {code, DefaultSeverity(code), &source, span, std::move(message), {}};
  }
};

using Diagnostics = std::vector<Diagnostic>;

bool HasErrors(const Diagnostics& diagnostics);

}  // namespace tvmscript

#pragma once

#include <cstdint>
#include <string_view>

namespace tvmscript {

enum class Severity : uint8_t {
  kError,    ///< The file's TVM version rejects it.
  kWarning,  ///< TVM accepts it, and it is probably wrong.
  kNote,     ///< Neither; no effect on the exit status.
};

/// What a diagnostic is about.
class Code {
 public:
  explicit constexpr Code(const char* name, Severity severity = Severity::kError)
      : name_(name), severity_(severity) {}

  /// As users see it: `undefined-name`.
  [[nodiscard]] constexpr std::string_view name() const { return name_; }
  /// That of its diagnostics, unless a command raises it.
  [[nodiscard]] constexpr Severity severity() const { return severity_; }
  friend constexpr bool operator==(Code a, Code b) { return a.name() == b.name(); }

 private:
  const char* name_;
  Severity severity_;
};

/// What reading a file can find. A lint rule declares its own code, beside its check.
namespace codes {
inline constexpr Code kSyntaxError("syntax-error");
inline constexpr Code kUnreadableFile("unreadable-file");
inline constexpr Code kLimitExceeded("limit-exceeded");
inline constexpr Code kUndefinedName("undefined-name");
inline constexpr Code kUndefinedMember("undefined-member");
inline constexpr Code kBareGlobal("bare-global");
inline constexpr Code kUnboundAlias("unbound-alias");
inline constexpr Code kDuplicateFunction("duplicate-function");
inline constexpr Code kInvalidCall("invalid-call");
inline constexpr Code kTypeMismatch("type-mismatch");
inline constexpr Code kMissingComma("missing-comma");
inline constexpr Code kCalleeMismatch("callee-mismatch");
inline constexpr Code kInvalidStatement("invalid-statement");
inline constexpr Code kScopeEscape("scope-escape");
inline constexpr Code kImpureCall("impure-call");
inline constexpr Code kScalarInRegion("scalar-in-region");
inline constexpr Code kIllFormed("ill-formed");
inline constexpr Code kUnknownValue("unknown-value");
inline constexpr Code kNoDefinition("no-definition");
inline constexpr Code kInvalidGraph("invalid-graph");
inline constexpr Code kInvalidSettings("invalid-settings");
inline constexpr Code kMixedVersions("mixed-versions", Severity::kWarning);
inline constexpr Code kUnsupported("unsupported", Severity::kNote);
inline constexpr Code kMissingMetadata("missing-metadata", Severity::kNote);
}  // namespace codes

}  // namespace tvmscript

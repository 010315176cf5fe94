#include "log_findings.h"

#include <fmt/core.h>

#include "tvmscript/base/encoding.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::workspace {

Diagnostic NoDump(const Source& log) {
  if (const auto mistake = IsWideText(log.text()) ? FindEncodingMistake(log.text()) : std::nullopt)
    return Diagnostic::At(codes::kSyntaxError, log, mistake->span, mistake->message);
  if (log.text().find('\0') != std::string::npos) {
    return Diagnostic::At(codes::kSyntaxError, log, {},
                          "the log is not UTF-8 text; it may be compressed");
  }
  return DescribeFragment(log).value_or(Diagnostic::At(
      codes::kNoDefinition, log, {}, "the log holds no module or function that TVM printed"));
}

std::optional<Diagnostic> DescribeFragment(const Source& source) {
  const std::optional<Span> use = extract::FindFragment(source.text());
  if (!use || lint::MayHoldScript(source.text())) return std::nullopt;
  return Diagnostic::At(codes::kNoDefinition, source, *use,
                        "this is a fragment, with no `@T.prim_func` or `@R.function` around it; "
                        "print the whole function");
}

Diagnostic NoteUnread(const Source& fragment) {
  return Diagnostic::At(
      codes::kUnsupported, fragment, extract::FindFragment(fragment.text()).value_or(Span()),
      "this is no part of a whole module or function that TVM printed, so it is not read");
}

void NoteCutOff(const Source& dump, extract::Log::Ending ending, Diagnostics& findings) {
  using enum extract::Log::Ending;
  if (ending == kBeforeMore || (ending == kWithLog && !HasErrors(findings))) return;
  const auto end = static_cast<uint32_t>(dump.text().size() - 1);
  findings.push_back(Diagnostic::At(lint::kCutOff, dump, {end, end},
                                    ending == kInterrupted
                                        ? "other output follows here, and then what may be the "
                                          "rest of this dump; delete one or the other"
                                        : "the log ends here, so this dump may be cut off"));
}

std::string DumpTitle(const extract::DumpLabel& label) {
  const std::string description = Describe(label);
  return fmt::format("dump {}{}{}", label.index, description.empty() ? "" : ", ", description);
}

}  // namespace tvmscript::workspace

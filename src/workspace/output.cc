#include "tvmscript/workspace/output.h"

#include <fmt/core.h>

#include "paths.h"
#include "sarif.h"
#include "tvmscript/base/render.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/base/source.h"
#include "tvmscript/base/strings.h"

namespace tvmscript::workspace {
namespace {

/// The runner undoes only these escapes.
constexpr std::string_view kEscapedInMessages = "%\r\n";
constexpr std::string_view kEscapedInProperties = "%\r\n:,";

std::string Escape(std::string_view text, std::string_view special) {
  return PercentEncoded(text, [&](char c) { return special.find(c) != std::string_view::npos; });
}

std::string GithubPlace(const Source& source, Span span, const std::string& working_folder) {
  std::string place =
      ",file=" + ShowLines(Escape(Absolute(working_folder, source.name()), kEscapedInProperties));
  if (span == Span{}) return place;
  const Position begin = source.Place(span.begin);
  const Position end = source.Place(span.end);
  // A cell's rows are not those of the file. The message tells them.
  if (begin.cell != 0) return place;
  place += fmt::format(",line={},endLine={}", begin.row, end.row);
  // An annotation of several lines may have no columns.
  if (begin.row == end.row) place += fmt::format(",col={},endColumn={}", begin.column, end.column);
  return place;
}

/// The log shows only the message, so that repeats the place.
std::string GithubMessage(const Diagnostic& finding) {
  std::string message = RenderConcise({finding}, /*colour=*/false);
  for (const Label& label : finding.related) {
    message +=
        RenderConcise({{finding.code, Severity::kNote, label.source, label.span, label.message}},
                      /*colour=*/false);
  }
  message.pop_back();
  if (!finding.fix.edits.empty()) message += "\nfix: " + Show(finding.fix.message).text;
  return Escape(message, kEscapedInMessages);
}

std::string RenderGithub(const Diagnostics& findings) {
  const std::string working_folder = Resolve("");
  std::string text;
  for (const Diagnostic& finding : findings) {
    const Source* source = finding.source;
    text += fmt::format("::{} title=tvmscript ({}){}::{}\n",
                        finding.severity == Severity::kNote ? "notice" : Name(finding.severity),
                        finding.code.name(),
                        source == nullptr ? "" : GithubPlace(*source, finding.span, working_folder),
                        GithubMessage(finding));
  }
  return text;
}

}  // namespace

std::string Render(const Diagnostics& findings, OutputFormat format, const OutputOptions& options) {
  switch (format) {
    case OutputFormat::kText:
      return RenderText(findings, options.colour);
    case OutputFormat::kConcise:
      return RenderConcise(findings, options.colour);
    case OutputFormat::kJson:
      return ShowJson(RenderJson(findings));
    case OutputFormat::kGithub:
      return RenderGithub(findings);
    case OutputFormat::kSarif:
      return ShowJson(RenderSarif(findings, options.version));
  }
  return "";
}

}  // namespace tvmscript::workspace

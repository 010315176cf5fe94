#include "commands.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tvmscript::cli {
namespace {

using workspace::OutputFormat;

Status StatusOf(const workspace::CheckResult& result, bool exits_zero) {
  const workspace::Statistics& counts = result.statistics;
  if (counts.unreadable_files > 0 || !result.failures.empty()) return Status::kFailure;
  const size_t findings =
      counts.Findings(Severity::kError) + counts.Findings(Severity::kWarning) + counts.proposed;
  return findings > 0 && !exits_zero ? Status::kFindings : Status::kClean;
}

void WriteFindings(const CheckCommand& command, const workspace::CheckResult& result,
                   const Console& console) {
  const Stream& out = result.output ? console.err : console.out;
  const OutputFormat format = command.format;
  const bool is_for_people = format == OutputFormat::kText || format == OutputFormat::kConcise;
  const Stream& remarks = is_for_people ? out : console.err;
  if (command.shows_statistics && format == OutputFormat::kJson) {
    out.Write(StatisticsJson(result.statistics));
  } else {
    if (!command.shows_statistics || !is_for_people)
      out.Write(Render(result.findings, format, {out.colour(), TVMSCRIPT_VERSION}));
    if (command.shows_statistics) remarks.Write(StatisticsText(result.statistics));
  }
  for (const std::string& failure : result.failures) console.err.Write(ErrorLine(failure));
  if (!command.is_quiet) remarks.Write(Summary(result.statistics));
}

}  // namespace

void KeepFreedMemory() {
#if defined(__GLIBC__) && !defined(TVMSCRIPT_SANITIZED)
  constexpr int kLargestBlock = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestBlock);
  mallopt(M_TOP_PAD, kLargestBlock / 4);
#endif
}

Status Run(const CheckCommand& command, const Console& console) {
  KeepFreedMemory();
  const workspace::CheckResult result = workspace::CheckFiles(command.check);
  if (!result.refusals.empty()) {
    console.err.Report(result.refusals);
    return Status::kFailure;
  }
  if (result.output) console.out.Write(*result.output);
  if (command.check.action != workspace::Action::kListFiles)
    WriteFindings(command, result, console);
  return StatusOf(result, command.exits_zero);
}

}  // namespace tvmscript::cli

#include "tvmscript/workspace/file_check.h"

#include <algorithm>

#include "documents.h"
#include "log_findings.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/lint/suppression.h"
#include "tvmscript/workspace/graph_input.h"

namespace tvmscript::workspace {
namespace {

FileReport CheckGraph(const Source& source, const lint::Options& options) {
  eval::Result result = ReadGraph(source, options.evaluation);
  FileReport report{.findings = std::move(result.diagnostics)};
  report.is_broken = !report.findings.empty();
  for (const eval::Definition& definition : result.definitions)
    report.coverage.push_back(
        {definition.name, {}, lint::Depth::kPartly, "a graph is only loaded"});
  if (report.is_broken && report.findings.front().code == codes::kUnsupported) {
    report.findings.front().severity =
        Severity::kNote;  // As in a script, it is not the user's fault.
    report.coverage.push_back(
        {"", {}, lint::Depth::kNotAtAll, "a graph that cannot be loaded here"});
  }
  return report;
}

/// Of equal findings, the first ones are taken for the old ones. Notes fail no run, so they stay.
void Accept(const syntax::Tree& tree, Acceptance& acceptance, FileReport& report) {
  if (!acceptance.takes_all && acceptance.expected.empty()) return;
  std::erase_if(report.findings, [&](const Diagnostic& finding) {
    if (finding.severity == Severity::kNote || lint::IsMandatory(finding.code)) return false;
    const Baseline::Key key = KeyOf(finding, tree);
    if (!acceptance.takes_all) {
      uint64_t& left = acceptance.expected[key];
      if (left == 0) return false;
      --left;
    }
    ++report.accepted[key];
    return true;
  });
}

void KeepAll(FileReport& /*report*/) {}

FileReport CheckScript(const Source& source, const lint::Options& options, Acceptance& acceptance,
                       FunctionRef<void(FileReport&)> adjust = &KeepAll) {
  const syntax::Tree tree = syntax::Parse(source);
  lint::Report checked = lint::Check(tree, options);
  FileReport report{std::move(checked.diagnostics), std::move(checked.coverage)};
  report.is_broken = std::ranges::any_of(report.findings, lint::IsMandatory, &Diagnostic::code);
  for (Diagnostic& finding : report.findings) {
    // Only a file's own check can tell that a fix suits it.
    if (finding.source != &source || report.is_broken) finding.fix = {};
  }
  std::erase_if(report.findings, [&](const Diagnostic& finding) {
    return finding.source != &source && finding.source != nullptr && acceptance.is_hidden_at_home &&
           acceptance.is_hidden_at_home(finding);
  });
  adjust(report);
  Accept(tree, acceptance, report);
  return report;
}

FileReport CheckDump(const extract::Log& log, size_t index, const lint::Options& options,
                     Acceptance& acceptance) {
  const std::shared_ptr<const Source> dump = log.Excerpt(index);
  FileReport report = CheckScript(*dump, options, acceptance);
  if (report.coverage.empty() && report.findings.empty()) {
    report.findings.push_back(Diagnostic::At(codes::kNoDefinition, *dump, dump->Line(1),
                                             "no module or function follows this header"));
  }
  for (Diagnostic& finding : report.findings) {
    finding.fix = {};  // A log is a record.
    if (log.labels().size() > 1)
      finding.related.push_back({dump.get(), {}, "in " + DumpTitle(log.labels()[index])});
  }
  NoteCutOff(*dump, log.EndingOf(index), report.findings);
  if (log.EndingOf(index) == extract::Log::Ending::kInterrupted && !report.coverage.empty()) {
    lint::Coverage& last = report.coverage.back();
    last.depth = std::max(last.depth, lint::Depth::kPartly);
    last.reason = "other output inside a dump";
  }
  if (!report.findings.empty()) report.excerpts.push_back(dump);
  return report;
}

/// A dump that repeats the one before has the same findings, which stand once.
FileReport CheckLog(const Source& source, const lint::Options& options, Acceptance& acceptance,
                    size_t threads) {
  const extract::Log log(source);
  if (log.labels().empty()) return {.findings = {NoDump(source)}, .is_broken = true};
  std::vector<std::optional<FileReport>> dumps(log.labels().size());
  // A baseline's counts are used up in order.
  ForEachInParallel(dumps.size(), acceptance.expected.empty() ? threads : 1, [&](size_t index) {
    if (index == 0 || log.EndingOf(index) == extract::Log::Ending::kInterrupted ||
        log.Excerpt(index)->text() != log.Excerpt(index - 1)->text())
      dumps[index] = CheckDump(log, index, options, acceptance);
  });
  FileReport whole;
  const FileReport* last = nullptr;
  for (const std::optional<FileReport>& dump : dumps) {
    if (dump) last = &*dump;
    whole.Append(dump ? *dump : FileReport{.coverage = last->coverage});
  }
  if (!ReportsUnsupported(options)) return whole;
  for (const std::shared_ptr<const Source>& fragment : log.Fragments())
    whole.Append({.findings = {NoteUnread(*fragment)}, .excerpts = {fragment}});
  return whole;
}

}  // namespace

void FileReport::Append(const FileReport& more) {
  const auto append = [](auto& all, const auto& added) {
    all.insert(all.end(), added.begin(), added.end());
  };
  append(findings, more.findings);
  append(coverage, more.coverage);
  append(excerpts, more.excerpts);
  append(file_fixes, more.file_fixes);
  is_broken |= more.is_broken;
  for (const auto& [key, count] : more.accepted) accepted[key] += count;
}

FileReport CheckText(const Source& source, const lint::Options& options, Acceptance acceptance,
                     size_t threads) {
  if (IsGraph(source)) return CheckGraph(source, options);
  if (extract::IsDocument(source)) {
    return CheckDocument(source, options,
                         [&](const Source& script, FunctionRef<void(FileReport&)> adjust) {
                           return CheckScript(script, options, acceptance, adjust);
                         });
  }
  if (extract::IsLog(source)) return CheckLog(source, options, acceptance, threads);
  if (lint::MayHoldScript(source.text())) return CheckScript(source, options, acceptance);
  if (source.name().ends_with(".py")) return {};
  const std::optional<Diagnostic> fragment = DescribeFragment(source);
  return fragment ? FileReport{.findings = {*fragment}} : FileReport();
}

}  // namespace tvmscript::workspace

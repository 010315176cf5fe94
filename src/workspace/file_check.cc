#include "file_check.h"

#include <algorithm>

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

}  // namespace

FileReport CheckText(const Source& source, const lint::Options& options, Acceptance acceptance) {
  if (IsGraph(source)) return CheckGraph(source, options);
  if (!lint::MayHoldScript(source.text())) return {};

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
  Accept(tree, acceptance, report);
  return report;
}

}  // namespace tvmscript::workspace

// `check` on a notebook or a page.

#include <algorithm>

#include "documents.h"
#include "tvmscript/extract/log.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::workspace {
namespace {

using extract::Document;
using Part = Document::Part;

bool IsReadable(const Part& part) {
  return part.kind == Part::Kind::kShared || part.kind == Part::Kind::kOwn;
}

/// What a sketch leaves out explains nearly any finding, but not a name that a dialect lacks.
bool HoldsInSketch(const Diagnostic& finding) {
  const std::string_view before = finding.source->Text({0, finding.span.begin});
  const std::string_view owner = before.substr(before.find_last_of(" \n([{@,=:") + 1);
  const bool is_of_dialect = owner == "T." || owner == "Tx." || owner == "R." || owner == "I.";
  return (finding.code == codes::kUndefinedMember && is_of_dialect) ||
         finding.code == codes::kMixedVersions || lint::IsMandatory(finding.code);
}

void ExcuseSketches(const Part& part, FileReport& report) {
  std::erase_if(report.findings, [&](const Diagnostic& finding) {
    return finding.source == part.source.get() && finding.span != Span() &&
           part.MemberAt(finding.span.begin).is_sketch && !HoldsInSketch(finding);
  });
  for (lint::Coverage& coverage : report.coverage) {
    if (!part.MemberAt(coverage.name_span.begin).is_sketch) continue;
    coverage.depth = std::max(coverage.depth, lint::Depth::kPartly);
    coverage.reason = "a fence that leaves code out";
  }
}

/// Counts the blocks that show TVMScript, but no definition that could be read.
void CountUnread(const Part& part, FileReport& report) {
  for (const Part::Member& member : part.members) {
    const std::string_view text = part.source->Text(member.span);
    const bool is_unread = lint::MayHoldScript(text)
                               ? !IsReadable(part)
                               : !member.block->is_run && extract::FindFragment(text);
    if (is_unread)
      report.coverage.push_back(
          {"", {}, lint::Depth::kNotAtAll, "a block that is skipped or not whole"});
  }
}

/// Keeps the fixes that can be made in the file, and words them for the margins that it has.
void PlaceFixes(const Source& file, const Part& part, FileReport& report) {
  for (Diagnostic& finding : report.findings) {
    if (finding.fix.edits.empty()) continue;
    std::optional<std::vector<Edit>> edits = Document::InFile(part, finding.fix.edits);
    if (!edits) {
      finding.fix = {};
      continue;
    }
    Diagnostic in_file{finding.code,
                       finding.severity,
                       &file,
                       {},
                       "",
                       {},
                       {finding.fix.message, std::move(*edits)}};
    // A page's places are the file's own, so there the finding itself can move.
    if (!part.members.front().block->is_json) {
      const auto in_page = [&](uint32_t offset) {
        const Position place = part.source->Place(offset);
        const uint32_t line = part.source->Line(part.source->Locate(offset).row).begin;
        const uint32_t margin = part.source->Place(line).column - 1;
        return std::min<uint32_t>(file.Line(place.row).begin + margin + offset - line,
                                  file.text().size());
      };
      finding.span = {in_page(finding.span.begin), in_page(finding.span.end)};
      finding.source = &file;
      finding.fix = in_file.fix;
    }
    report.file_fixes.push_back(std::move(in_file));
  }
}

}  // namespace

FileReport CheckDocument(const Source& file, const lint::Options& options, ScriptChecker check) {
  std::optional<Document> document;
  const Diagnostics problems = ReadInto(document, file);
  if (!document) return {.findings = problems, .is_broken = !problems.empty()};
  const auto holds_script = [](const Part& part) {
    return lint::MayHoldScript(part.source->text());
  };
  const bool has_script = std::ranges::any_of(document->parts(), holds_script);
  FileReport whole{.excerpts = {document->parts().front().source}};
  whole.findings = DeclareMissingNames(*document, options.evaluation);
  if (!ReportsUnsupported(options)) whole.findings.clear();
  for (const Part& part : document->parts()) {
    FileReport report;
    if (part.kind == Part::Kind::kBroken) {
      if (has_script) report.findings = MistakesIn(part);
      report.is_broken = !report.findings.empty();
    } else if (IsReadable(part) && holds_script(part)) {
      report = check(*part.source, [&](FileReport& found) { ExcuseSketches(part, found); });
      PlaceFixes(file, part, report);
    }
    CountUnread(part, report);
    report.excerpts.push_back(part.source);
    whole.Append(report);
  }
  if (whole.findings.empty()) whole.excerpts.clear();
  SortInFile(whole.findings, file);
  return whole;
}

}  // namespace tvmscript::workspace

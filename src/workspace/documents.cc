#include "documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "tvmscript/base/error.h"
#include "tvmscript/extract/log.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::workspace {
namespace {

using extract::Document;
using Part = Document::Part;

bool IsReadable(const Part& part) {
  return part.kind == Part::Kind::kShared || part.kind == Part::Kind::kPrinted;
}

/// False only if the file needs no reading: it is whole, and has no word of TVM's.
bool MayConcernTvm(const Source& file) {
  const std::string& text = file.text();
  const auto has = [&](std::string_view sign) { return text.find(sign) != std::string::npos; };
  const size_t last = text.find_last_not_of(" \t\r\n");
  if (extract::NamesNotebook(file.name()) &&
      (last == std::string::npos || text[last] != '}' || !has("\"cells\"")))
    return true;
  // A notebook is mostly base64, which has no dot.
  for (size_t dot = text.find('.', 1); dot != std::string::npos; dot = text.find('.', dot + 1)) {
    if (text[dot - 1] == 'T' || text[dot - 1] == 'R' || text[dot - 1] == 'I') return true;
  }
  return has("tvm") || text.starts_with('\xFF') || text.starts_with('\xFE');
}

/// Leaves `document` empty if the file is of no concern, or if it is damaged, as the result says.
Diagnostics ReadInto(std::optional<Document>& document, const Source& file) {
  try {
    if (MayConcernTvm(file)) document.emplace(file);
    return {};
  } catch (const Error& error) {
    return {Diagnostic::At(error.code(), file, error.span(), error.what())};
  }
}

/// Binds the undefined names that the rest of the document may define. Returns a note for each,
/// which points into the shared part as it was.
Diagnostics DeclareMissingNames(Document& document, const eval::Options& options) {
  const std::shared_ptr<const Source> source = document.parts().front().source;
  if (!document.MayDefine() || !lint::MayHoldScript(source->text())) return {};
  const syntax::Tree tree = syntax::Parse(*source);
  std::vector<std::string> names;
  Diagnostics notes;
  for (const Diagnostic& found :
       lint::Check(tree, {options, {lint::FindRule(codes::kUndefinedName.name())}}).diagnostics) {
    if (found.code != codes::kUndefinedName || found.source != source.get()) continue;
    const std::string name(source->Text(found.span));
    if (!tree.Find(name) || !document.MayDefine(name) || std::ranges::count(names, name) > 0)
      continue;
    names.push_back(name);
    notes.push_back(Diagnostic::At(
        codes::kUnsupported, *source, found.span,
        fmt::format(
            "`{}` is not defined in the code that can be read here, so it is taken as unknown",
            name)));
  }
  document.Declare(names);
  return notes;
}

/// What a sketch leaves out explains nearly any finding, but not a name that a dialect lacks.
bool HoldsInSketch(const Diagnostic& finding) {
  const std::string_view before = finding.source->Text({0, finding.span.begin});
  const bool is_of_dialect =
      before.ends_with("T.") || before.ends_with("R.") || before.ends_with("I.");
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

/// By their places in the file, and before those of other files.
void SortInFile(Diagnostics& diagnostics, const Source& file) {
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& found) {
    const bool is_own = found.source != nullptr && found.source->name() == file.name();
    const Position place = is_own ? found.source->Place(found.span.begin) : Position();
    return std::tuple(!is_own, place.cell, place.row, place.column);
  });
}

bool MayApply(const Transformation& transformation, const Part& part) {
  return !part.members.empty() && part.kind != Part::Kind::kSkipped &&
         (!transformation.may_apply || transformation.may_apply(part.source->text()));
}

/// Leaves the part's `edits`, if they have passed the transformation's own check.
Transformed TransformPart(const Part& part, Transformation transformation, const Settings& settings,
                          std::vector<Edit>& edits) {
  const Source& source = *part.source;
  const bool may_apply = MayApply(transformation, part);
  if (part.kind == Part::Kind::kBroken) {
    Diagnostics mistakes = MistakesIn(part);
    if (mistakes.empty() && may_apply) {
      mistakes.push_back(Diagnostic::At(codes::kUnsupported, source, source.Line(1),
                                        "this fence is not whole Python, so it is left as it is"));
    }
    return {.diagnostics = std::move(mistakes)};
  }
  if (!may_apply) return {};
  transformation.plan = [&edits, plan = transformation.plan](const syntax::Tree& tree,
                                                             const Settings& given) {
    Plan result = plan(tree, given);
    edits = result.edits;
    return result;
  };
  Transformed outcome = TransformSource(source, transformation, settings);
  if (!outcome.text) edits.clear();
  return outcome;
}

}  // namespace

Diagnostics MistakesIn(const Part& part) {
  const Part::Member& member = part.members.front();
  if (!member.block->is_run && (member.is_sketch || !lint::MayHoldScript(part.source->text())))
    return {};
  return syntax::Parse(*part.source).diagnostics();
}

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
  if (std::ranges::count(options.rules, lint::FindRule(codes::kUnsupported.name())) == 0)
    whole.findings.clear();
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

Transformed TransformDocument(const Source& file, const Transformation& transformation,
                              const Settings& settings) {
  std::optional<Document> document;
  const Diagnostics problems = ReadInto(document, file);
  if (!document) return {.diagnostics = problems, .is_broken = !problems.empty()};
  const auto may_apply = [&](const Part& part) { return MayApply(transformation, part); };
  if (std::ranges::none_of(document->parts(), may_apply)) return {};
  DeclareMissingNames(*document, {});

  Transformed whole;
  std::vector<std::vector<Edit>> edits;
  for (const Part& part : document->parts()) {
    const Transformed outcome = TransformPart(part, transformation, settings, edits.emplace_back());
    whole.diagnostics.insert(whole.diagnostics.end(), outcome.diagnostics.begin(),
                             outcome.diagnostics.end());
    whole.excerpts.push_back(part.source);
    whole.is_broken |= outcome.is_broken;
    if (whole.failure.empty()) whole.failure = outcome.failure;
  }
  SortInFile(whole.diagnostics, file);
  if (whole.is_broken || !whole.failure.empty() ||
      std::ranges::all_of(edits, &std::vector<Edit>::empty))
    return whole;
  whole.text = document->Rewritten(edits);
  if (!whole.text) {
    whole.failure = fmt::format(
        "`{}` was left alone, since our edits would change a magic or the "
        "bounds of a block",
        file.name());
  }
  return whole;
}

}  // namespace tvmscript::workspace

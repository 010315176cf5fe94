// `format` and `migrate` on a notebook or a page.

#include <fmt/core.h>

#include <algorithm>

#include "documents.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/base/words.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::workspace {
namespace {

using extract::Document;
using Part = Document::Part;

bool MayApply(const Transformation& transformation, const Part& part) {
  if (part.members.empty()) return false;
  const std::string& text = part.source->text();
  // A shell's `pip install apache-tvm` is nothing to speak of.
  if (part.kind == Part::Kind::kSkipped &&
      (part.members.front().block->is_off ||
       !(lint::MayHoldScript(text) || text.find("tvm.") != text.npos)))
    return false;
  return !transformation.may_apply || transformation.may_apply(text);
}

void NoteHiddenCode(const Part& part, Diagnostics& diagnostics) {
  const Source& source = *part.source;
  for (const Part::Member& member : part.members) {
    uint32_t row = source.Locate(member.span.begin).row;
    for (const extract::Block::Line& line : member.block->lines) {
      if (line.hides_code) {
        diagnostics.push_back(Diagnostic::At(
            codes::kUnsupported, source, source.Line(row),
            "the code after this magic is not one line of Python, so it is left as it is"));
      }
      ++row;
    }
  }
}

Transformed TransformPart(const Part& part, const Transformation& transformation,
                          const Settings& settings) {
  const Source& source = *part.source;
  const bool is_broken = part.kind == Part::Kind::kBroken;
  // That mistake is the whole file's.
  if (is_broken && utf8::FindInvalid(source.text()) != std::string::npos &&
      MayApply(transformation, part))
    return {.diagnostics = syntax::Parse(source).diagnostics(), .is_broken = true};
  Transformed outcome{.diagnostics = is_broken ? MistakesIn(part) : Diagnostics()};
  if (!outcome.diagnostics.empty() || !MayApply(transformation, part)) return outcome;
  if (is_broken || part.kind == Part::Kind::kSkipped) {
    outcome.diagnostics.push_back(Diagnostic::At(
        codes::kUnsupported, source, source.Line(1),
        is_broken ? "this fence is not whole Python, so it is left as it is"
                  : "this block is not Python as it stands, so it is left as it is"));
    return outcome;
  }
  outcome = TransformSource(source, transformation, settings);
  NoteHiddenCode(part, outcome.diagnostics);
  return outcome;
}

/// Whether a cell that must be mended first uses an import that the shared part is to lose. No
/// later run could tell what the name meant.
bool StrandsBrokenCell(const Document& document, const std::string& new_text) {
  std::string broken;
  for (const Part& part : document.parts()) {
    if (part.kind == Part::Kind::kBroken && part.members.front().block->is_run)
      broken += part.source->text();
  }
  if (broken.empty()) return false;
  const syntax::Tree tree = syntax::Parse(*document.parts().front().source);
  bool is_stranded = false;
  Walk(tree.root(), [&](const syntax::Node& node) {
    if (node.kind != syntax::Kind::kAlias) return true;
    const std::string_view name = tree.source().Text(node[node[1].present() ? 1 : 0].span);
    is_stranded |= HasWord(broken, name) && !HasWord(new_text, name);
    return false;
  });
  return is_stranded;
}

}  // namespace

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
    Transformed outcome = TransformPart(part, transformation, settings);
    edits.push_back(std::move(outcome.edits));
    if (part.kind == Part::Kind::kShared && outcome.text)
      outcome.is_broken = StrandsBrokenCell(*document, *outcome.text);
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

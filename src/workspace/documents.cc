#include "documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "tvmscript/base/encoding.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/words.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::workspace {
namespace {

using extract::Document;
using Part = Document::Part;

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
  return has("tvm") || IsWideText(text);
}

bool Defines(const Part& part, const std::string& name) {
  const std::string& text = part.source->text();
  const std::string last = name.substr(name.rfind('.') + 1);
  return name.empty() ? lint::MayHoldScript(text)
                      : HasWord(text, "def " + last) || HasWord(text, "class " + last);
}

}  // namespace

bool ReportsUnsupported(const lint::Options& options) {
  return std::ranges::count(options.rules, lint::FindRule(codes::kUnsupported.name())) > 0;
}

Diagnostics ReadInto(std::optional<Document>& document, const Source& file) {
  try {
    if (MayConcernTvm(file)) document.emplace(file);
    return {};
  } catch (const Error& error) {
    return {Diagnostic::At(error.code(), file, error.span(), error.what())};
  }
}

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

void SortInFile(Diagnostics& diagnostics, const Source& file) {
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& found) {
    const bool is_own = found.source != nullptr && found.source->name() == file.name();
    const Position place = is_own ? found.source->Place(found.span.begin) : Position();
    return std::tuple(!is_own, place.cell, place.row, place.column);
  });
}

Diagnostics MistakesIn(const Part& part) {
  const Part::Member& member = part.members.front();
  if (!member.block->is_run && (member.is_sketch || !lint::MayHoldScript(part.source->text())))
    return {};
  return syntax::Parse(*part.source).diagnostics();
}

const Part& ChoosePart(const Document& document, const std::string& name) {
  const Part* chosen = &document.parts().front();
  if (Defines(*chosen, name)) return *chosen;
  for (const Part& part : document.parts()) {
    if (part.kind == Part::Kind::kOwn && Defines(part, name)) chosen = &part;
  }
  return *chosen;
}

void ReportOtherParts(const Document& document, const Source& chosen, const std::string& name,
                      Diagnostics& diagnostics) {
  for (const Part& part : document.parts()) {
    const Source& source = *part.source;
    if (&source == &chosen || !lint::MayHoldScript(source.text())) continue;
    if (part.kind == Part::Kind::kBroken) {
      for (Diagnostic& mistake : MistakesIn(part)) diagnostics.push_back(std::move(mistake));
    } else if (!part.members.front().block->is_off && Defines(part, name)) {
      diagnostics.push_back(Diagnostic::At(
          codes::kUnsupported, source, source.Line(1),
          part.kind == Part::Kind::kOwn
              ? "this is a script by itself, which is read only for a name that no other block has"
              : "this block is not Python as it stands, so it is not read"));
    }
  }
}

}  // namespace tvmscript::workspace

#include "draft.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "tvmscript/base/order.h"

namespace tvmscript::migrate {

Draft::Draft(const syntax::Tree& tree, const Options& options)
    : tree(tree), source(tree.source()), options(options), origins(tree, options.from) {
  outside.from = origins.OfFile();
}

Part& Draft::PartAt(uint32_t offset) {
  const auto after =
      std::ranges::upper_bound(parts, offset, {}, [](const Part& part) { return part.span.begin; });
  // An insertion may stand at a part's very end.
  return after != parts.begin() && offset <= (after - 1)->span.end ? *(after - 1) : outside;
}

void Draft::Refuse(Span span, std::string message, const Step* step) {
  Part& part = PartAt(span.begin);
  part.is_refused = &part != &outside;
  findings.push_back({span, std::move(message), true, step});
}

std::vector<const Change*> Draft::Kept(Selection is_selected) {
  std::vector<const Change*> kept;
  for (const Change& change : changes) {
    if (!PartAt(change.owner).is_refused && is_selected(*change.step)) kept.push_back(&change);
  }
  return kept;
}

std::vector<Edit> Draft::Edits() {
  return Flatten(source.text(), Kept([](const Step&) { return true; }));
}

Diagnostics Draft::TakeDiagnostics(Selection is_selected) {
  Diagnostics diagnostics;
  std::set<std::tuple<uint32_t, uint32_t, std::string>> seen;

  for (Plan::Finding& finding : findings) {
    const Part& part = PartAt(finding.span.begin);
    const bool blocks = finding.is_refusal && &part != &outside;
    if (!blocks && (part.is_refused || (finding.step != nullptr && !is_selected(*finding.step))))
      continue;
    if (!seen.emplace(finding.span.begin, finding.span.end, finding.message).second) continue;
    diagnostics.push_back(
        Diagnostic::At(finding.code, source, finding.span, std::move(finding.message)));
    if (blocks && part.name != finding.span)
      diagnostics.back().related.push_back({&source, part.name, "left as it was"});
    if (const Mark* mark = blocks ? origins.MarkOf(part.span) : nullptr) {
      diagnostics.back().related.push_back(
          {&source, mark->comment, "remove this line once you have migrated all of it by hand"});
    }
  }
  SortByPlace(diagnostics, source);
  return diagnostics;
}

}  // namespace tvmscript::migrate

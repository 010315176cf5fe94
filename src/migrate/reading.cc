#include "reading.h"

#include <algorithm>

namespace tvmscript::migrate {

Reading::Reading(const syntax::Tree& tree, dialect::Version version, eval::Host* host,
                 eval::EditFacts* for_edits)
    : source(tree.source()),
      facts{.for_edits = for_edits},
      result(eval::Evaluate(tree,
                            {.version = version, .host = host, .verify = true, .facts = &facts})) {}

void Reading::ForEachBuilt(Draft& draft, FunctionRef<uint32_t(uint32_t)> origin,
                           FunctionRef<void(Part&, const ir::Ref<ir::Object>&)> visit) const {
  for (const eval::Facts::Built& built : facts.built) {
    const uint32_t name = origin((*built.statement)[syntax::kNamePart].span.begin);
    if (Part& part = draft.PartAt(name); part.name.begin == name) visit(part, built.ir);
  }
}

void Reading::ForEachError(FunctionRef<void(const Diagnostic&, Span)> visit) const {
  for (const Diagnostic& found : result.diagnostics) {
    if (found.severity != Severity::kError) continue;
    const auto label = std::ranges::find(found.related, &source, &Label::source);
    if (found.source == &source) {
      visit(found, found.span);
    } else if (label != found.related.end()) {
      visit(found, label->span);
    }
  }
}

}  // namespace tvmscript::migrate

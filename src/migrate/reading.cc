#include "reading.h"

#include <algorithm>

namespace tvmscript::migrate {

Reading::Reading(const syntax::Tree& tree, dialect::Version version, eval::Host* host,
                 eval::Facts* facts)
    : source(tree.source()),
      facts(facts),
      result(eval::Evaluate(tree,
                            {.version = version, .host = host, .verify = true, .facts = facts})) {}

void Reading::ForEachBuilt(Draft& draft, FunctionRef<uint32_t(uint32_t)> origin,
                           FunctionRef<void(Part&, const Built::value_type&)> visit) const {
  const auto offer = [&](Span name, const ir::Ref<ir::Object>& built) {
    const uint32_t begin = origin(name.begin);
    Part& part = draft.PartAt(begin);
    if (built && (part.name.begin == begin || std::ranges::binary_search(part.inner_names, begin)))
      visit(part, {begin, built});
  };
  if (facts == nullptr) {
    for (const eval::Definition& definition : result.definitions)
      offer(definition.name_span, definition.ir);
    return;
  }
  for (const eval::Facts::Built& built : facts->built)
    offer((*built.statement)[syntax::kNamePart].span, built.ir);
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

#include "tvmscript/lint/memory.h"

#include <algorithm>

#include "rules/unused_function.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {
namespace {

using syntax::Node;
using Part = eval::Dependencies::Part;

/// The bytes of `before` that `after` has replaced.
Span Difference(std::string_view before, std::string_view after) {
  const size_t shortest = std::min(before.size(), after.size());
  uint32_t head = 0;
  uint32_t tail = 0;
  for (const uint32_t step : {512, 1}) {
    while (head + step <= shortest && before.substr(head, step) == after.substr(head, step))
      head += step;
  }
  for (const uint32_t step : {512, 1}) {
    while (head + tail + step <= shortest && before.substr(before.size() - tail - step, step) ==
                                                 after.substr(after.size() - tail - step, step))
      tail += step;
  }
  return {head, static_cast<uint32_t>(before.size() - tail)};
}

/// The `def` or `class` that starts at `start`, or null, and the child counts of the nodes around.
std::pair<const Node*, std::vector<uint32_t>> DefinitionAt(const syntax::Tree& tree,
                                                           uint32_t start) {
  std::vector<uint32_t> surroundings;
  for (const Node* node : PathTo(tree.root(), {start, start + 1})) {
    if (node->span.begin == start && IsDefinition(*node)) return {node, std::move(surroundings)};
    surroundings.push_back(node->count);
  }
  return {};
}

/// The index of the part that holds `span`.
std::optional<size_t> PartHolding(const std::vector<Part>& parts, Span span) {
  const auto part = std::ranges::partition_point(
      parts, [&](const Part& before) { return before.span.end < span.end; });
  if (part == parts.end() || !part->span.Contains(span)) return std::nullopt;
  return part - parts.begin();
}

}  // namespace

bool Memory::IsConfined(const syntax::Tree& tree, Span changed, const Leaf& leaf) const {
  const std::string_view text = tree.source().text();
  const uint32_t next = syntax::TokenAfter(text_, leaf.span.end);
  // The indentation of what follows tells where that belongs.
  if (next != text_.size() && changed.end >= syntax::LineStart(text_, next)) return false;
  const auto [node, surroundings] = DefinitionAt(tree, leaf.span.begin);
  if (node == nullptr || surroundings != leaf.surroundings) return false;
  const uint32_t end = text.size() - (text_.size() - next);
  const auto is_inside = [&](const Diagnostic& error) {
    return leaf.name_end <= error.span.begin && error.span.begin < end;
  };
  // Nothing but a `;` and comments may have come between the two.
  uint32_t after = syntax::TokenAfter(text, node->span.end);
  if (text.substr(after).starts_with(';')) after = syntax::TokenAfter(text, after + 1);
  return after == end && std::ranges::all_of(tree.diagnostics(), is_inside);
}

eval::Dependencies Memory::Recall(const syntax::Tree& tree, const Options& options) const {
  if (options.rules != rules_ || !options.evaluation.defines.empty()) return {};
  const std::string& text = tree.source().text();
  const Span changed = Difference(text_, text);
  const auto after = std::ranges::partition_point(
      leaves_, [&](const Leaf& leaf) { return leaf.name_end < changed.begin; });
  if (after == leaves_.begin() || !IsConfined(tree, changed, after[-1])) return {};

  const Span edited = after[-1].span;
  const uint32_t growth = text.size() - text_.size();  // Modular.
  eval::Dependencies spared = clean_;
  std::erase_if(spared.parts, [&](const Part& part) { return part.span == edited; });
  for (Part& part : spared.parts) {
    if (part.span.begin > edited.begin)
      part.span = {part.span.begin + growth, part.span.end + growth};
  }
  return spared;
}

void Memory::Learn(const syntax::Tree& tree, const Options& options,
                   const eval::Dependencies& found, const eval::Result& result,
                   const Diagnostics& findings) {
  // A syntax error hides findings anywhere in the file.
  if (found.parts.size() < 2 || found.reading.version != result.version ||
      !tree.diagnostics().empty() || !options.evaluation.defines.empty())
    return;
  std::vector<bool> needs_check(found.parts.size());
  for (const Diagnostic& finding : findings) {
    // Any definition may have caused one in what they share.
    const std::optional<size_t> index = PartHolding(found.parts, finding.span);
    if (!index || found.parts[*index].is_used) return;
    needs_check[*index] = true;
  }
  Memory memory;
  memory.clean_.reading = found.reading;
  for (size_t i = 0; i < found.parts.size(); ++i) {
    const Part& part = found.parts[i];
    const eval::Definition& definition = result.definitions[i];
    if (!part.is_used) {
      memory.leaves_.push_back(
          {part.span, definition.name_span.end, DefinitionAt(tree, part.span.begin).second});
    }
    if (!needs_check[i] && part.stands_alone && definition.ir &&
        !HasPrivateFunction(*definition.ir))
      memory.clean_.parts.push_back(part);
  }
  memory.text_ = tree.source().text();
  memory.rules_ = options.rules;
  *this = std::move(memory);
}

}  // namespace tvmscript::lint

#include "sparing.h"

#include <algorithm>

#include "python/bindings.h"
#include "python/world.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/syntax/script_decorators.h"

namespace tvmscript::eval {
namespace {

using Part = Dependencies::Part;

Dependencies::Reading ReadingOf(const Interpreter& in) {
  return {in.version, in.is_dump, in.is_between_releases};
}

/// The first that starts at `offset` or later.
template <class Parts>
auto PartFrom(Parts& parts, uint32_t offset) {
  return std::ranges::lower_bound(parts, offset, {},
                                  [](const Part& part) { return part.span.begin; });
}

}  // namespace

bool Sparing::Spare(Interpreter& in, const Node& statement) {
  const auto part = PartFrom(spared_.parts, statement.span.begin);
  if (part == spared_.parts.end() || part->span != statement.span ||
      spared_.reading != ReadingOf(in) || in.steps() + part->steps > limits::kEvaluationSteps)
    return false;
  in.Step(part->steps);
  // The search for what was never read must pass these by.
  std::vector<Facts::Built>& built = in.options.facts->built;
  built.push_back({nullptr, &statement});
  for (const Node& member : statement.back().children()) {
    if (statement.kind == syntax::Kind::kClass && member.kind == syntax::Kind::kFunction)
      built.push_back({nullptr, &member});
  }
  return true;
}

std::optional<Definition> Sparing::Build(Interpreter& in, const Node& statement,
                                         std::string_view name,
                                         FunctionRef<std::optional<Definition>()> build) {
  if (Spare(in, statement)) {
    has_spared_ = true;
    return Definition{std::string(name), statement.span, statement[syntax::kNamePart].span};
  }
  const std::vector<uint32_t>& read = in.options.facts->statements;
  const size_t read_before = read.size();
  const uint64_t steps_before = in.steps();
  std::optional<Definition> definition = build();
  if (!definition) return definition;
  const auto is_own = [&](uint32_t start) { return statement.span.Contains({start, start + 1}); };
  // The scans of host code pass by a definition only if they know its decorator by sight.
  built_.push_back(
      {.span = statement.span,
       .steps = in.steps() - steps_before,
       .is_used = !LooksLikeScript(*in.main_file().tree, statement),
       .stands_alone = std::ranges::all_of(std::span(read).subspan(read_before), is_own)});
  return definition;
}

void Sparing::Finish(const Interpreter& in) {
  const World& world = World::Of(in);
  if (has_spared_ || world.has_read_files()) return;
  const auto set_within = [&](const auto& nodes, bool Part::*field, bool value) {
    for (const Node* node : nodes) {
      const Span span = node->span;
      for (auto part = PartFrom(built_, span.begin);
           part != built_.end() && span.Contains(part->span); ++part)
        (*part).*field = value;
    }
  };
  set_within(world.used_definitions, &Part::is_used, true);
  set_within(world.mutable_scopes, &Part::stands_alone, false);
  found_ = {ReadingOf(in), std::move(built_)};
}

}  // namespace tvmscript::eval

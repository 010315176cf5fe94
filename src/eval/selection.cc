#include "selection.h"

#include <fmt/core.h>

#include <charconv>

#include "definition.h"
#include "python/python.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::eval {

std::vector<Candidate> FindCandidates(const syntax::Tree& tree, const Options& options,
                                      dialect::Version version) {
  Interpreter in(tree, options, version);
  std::vector<Candidate> candidates;
  const auto add = [&](const Node& statement, std::string_view name) {
    if (!FindDecorator(in, statement).is_bound()) return false;
    candidates.push_back({&statement, &statement, std::string(name)});
    if (statement.kind != syntax::Kind::kClass) return true;
    for (const Node& member : statement.back().children()) {
      if (member.kind != syntax::Kind::kFunction) continue;
      candidates.push_back({&statement, &member,
                            fmt::format("{}.{}", name, in.Spelling(member[syntax::kNamePart]))});
    }
    return true;
  };
  InModule(in, [&] { ForEachDecorated(in, add); });
  return candidates;
}

const Candidate* Select(const std::vector<Candidate>& candidates, std::string_view wanted,
                        const Source& source) {
  uint32_t line = 0;
  const bool is_line = std::from_chars(wanted.begin(), wanted.end(), line).ptr == wanted.end();
  const Candidate* selected = nullptr;
  for (const Candidate& candidate : candidates) {
    const std::string& name = candidate.name;
    const Span span = candidate.statement->span;
    if (is_line) {
      if (source.Place(span.begin).row <= line && line <= source.Place(span.end - 1).row)
        selected = &candidate;
    } else if (name.ends_with(wanted) &&
               (name.size() == wanted.size() || name[name.size() - wanted.size() - 1] == '.')) {
      const bool yields = selected != nullptr && selected->statement == selected->outermost &&
                          candidate.statement != candidate.outermost;
      if (!yields) selected = &candidate;
    }
  }
  return selected;
}

Diagnostic NothingSelected(const std::vector<Candidate>& candidates, const std::string& wanted,
                           const Source& source) {
  std::vector<std::string_view> names;
  for (const Candidate& candidate : candidates) {
    const std::string_view name = candidate.name;
    names.insert(names.end(), {name, name.substr(name.rfind('.') + 1)});
  }
  return Diagnostic::At(codes::kNoDefinition, source, {},
                        fmt::format("no definition is named `{}` or stands on such a line{}",
                                    wanted, DidYouMean(wanted, names)));
}

void Narrow(Definition& definition, const Candidate& function) {
  const std::string_view name =
      std::string_view(function.name).substr(function.name.rfind('.') + 1);
  const auto* module = definition.ir.As<ir::IRModule>();
  definition.ir = module != nullptr ? module->Find(name) : nullptr;
  definition.name = function.name;
  definition.span = function.statement->span;
  definition.name_span = (*function.statement)[syntax::kNamePart].span;
}

}  // namespace tvmscript::eval

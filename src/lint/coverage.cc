#include "coverage.h"

#include <algorithm>

#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

class Measure {
 public:
  Measure(const syntax::Tree& tree, const eval::Result& result, const eval::Facts& facts)
      : tree_(tree), read_(facts.statements) {
    std::ranges::sort(read_);
    for (const Diagnostic& diagnostic : result.diagnostics) {
      if (diagnostic.code == codes::kUnsupported) {
        Note(unsupported_, diagnostic);
      } else if (diagnostic.severity == Severity::kError) {
        Note(errors_, diagnostic);
      }
    }
    std::ranges::sort(unsupported_);
    std::ranges::sort(errors_);
  }

  [[nodiscard]] Coverage Of(const eval::Definition& definition, bool is_macro) const {
    Coverage coverage{definition.name, definition.name_span};
    const std::vector<const Node*> path = PathTo(tree_.root(), definition.name_span);
    if (path.size() > 1) Count(path[path.size() - 2]->back(), coverage);
    coverage.reason = Reason(definition, is_macro);
    if (!coverage.reason.empty())
      coverage.depth = coverage.evaluated_statements > 0 ? Depth::kPartly : Depth::kNotAtAll;
    return coverage;
  }

 private:
  /// Adds the statements that lead to the finding, by their starts.
  void Note(std::vector<uint32_t>& statements, const Diagnostic& diagnostic) const {
    const auto add = [&](const Source* source, Span span) {
      if (source == &tree_.source())
        statements.push_back(StatementAt(tree_.root(), span).span.begin);
    };
    add(diagnostic.source, diagnostic.span);
    if (!diagnostic.related.empty())
      add(diagnostic.related.back().source, diagnostic.related.back().span);
  }

  void Count(const Node& node, Coverage& coverage) const {
    for (const Node& child : node.children()) {
      if (node.kind == Kind::kBlock) {
        ++coverage.statements;
        if (std::ranges::binary_search(read_, child.span.begin) && child.kind != Kind::kError &&
            !std::ranges::binary_search(unsupported_, child.span.begin)) {
          ++coverage.evaluated_statements;
        }
      }
      if (child.kind >= Kind::kBlock || child.kind == Kind::kError) Count(child, coverage);
    }
  }

  static bool HasAny(const std::vector<uint32_t>& statements, Span span) {
    const auto first = std::ranges::lower_bound(statements, span.begin);
    return first != statements.end() && *first < span.end;
  }

  [[nodiscard]] bool IsParameter(const eval::Gap& gap) const {
    if (gap.origin.source != &tree_.source()) return false;
    const std::vector<const Node*> path = PathTo(tree_.root(), gap.origin.span);
    return std::ranges::count(path, Kind::kParameter, &Node::kind) > 0;
  }

  /// Empty if nothing stood in the way.
  [[nodiscard]] std::string_view Reason(const eval::Definition& definition, bool is_macro) const {
    if (HasAny(unsupported_, definition.span)) return "code that is not supported";
    if (HasAny(errors_, definition.span)) return "errors";
    if (is_macro) return "a macro that nothing calls";
    if (std::ranges::any_of(definition.gaps, [&](const auto& gap) { return IsParameter(gap); }))
      return "a factory's parameters";
    return definition.gaps.empty() && definition.ir ? "" : "host code that is not run";
  }

  const syntax::Tree& tree_;
  /// Statements, by their starts.
  std::vector<uint32_t> read_;
  std::vector<uint32_t> unsupported_;
  std::vector<uint32_t> errors_;
};

}  // namespace

std::vector<Coverage> MeasureCoverage(const syntax::Tree& tree, const eval::Result& result,
                                      const eval::Facts& facts) {
  const Measure measure(tree, result, facts);
  std::vector<Coverage> coverage;
  coverage.reserve(result.definitions.size());
  for (const eval::Definition& definition : result.definitions)
    coverage.push_back(measure.Of(definition, /*is_macro=*/false));
  for (const eval::Definition& macro : facts.idle_macros)
    coverage.push_back(measure.Of(macro, /*is_macro=*/true));
  return coverage;
}

}  // namespace tvmscript::lint

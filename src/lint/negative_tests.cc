#include "negative_tests.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "tvmscript/lint/suppression.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr auto kExpectations =
    std::to_array<std::string_view>({"raises", "assertRaises", "assertRaisesRegex", "xfail"});

bool IsTestName(std::string_view name) { return name.starts_with("test_"); }

class Excuses {
 public:
  explicit Excuses(const syntax::Tree& tree) : tree_(tree), flag_(tree.Find("check_well_formed")) {
    const auto is_spelt = [&](std::string_view name) { return tree.Find(name).has_value(); };
    spells_expectation_ = std::ranges::any_of(kExpectations, is_spelt);
    if (flag_ || spells_expectation_ || std::ranges::any_of(tree.spellings(), IsTestName))
      Scan(tree.root());
  }

  [[nodiscard]] bool Cover(const Diagnostic& diagnostic) const {
    const auto is_within = [&](const std::vector<Span>& spans) {
      const auto holds = [&](const Source* source, Span place) {
        return source == &tree_.source() &&
               std::ranges::any_of(spans, [&](Span span) { return span.Contains(place); });
      };
      // A finding in a macro shows the call that leads to it last.
      return holds(diagnostic.source, diagnostic.span) ||
             (!diagnostic.related.empty() &&
              holds(diagnostic.related.back().source, diagnostic.related.back().span));
    };
    if (IsMandatory(diagnostic.code)) return false;
    return is_within(provoked_) ||
           (diagnostic.severity == Severity::kWarning && is_within(suspect_));
  }

 private:
  /// `pytest.raises(...)` and its relatives, with or without the call.
  [[nodiscard]] bool ExpectsFailure(const Node& expression) const {
    const Node* name = LastName(expression);
    return name != nullptr &&
           (std::ranges::count(kExpectations, tree_.Spelling(name->symbol())) > 0 ||
            (expression.kind == Kind::kName && expectations_.contains(name->symbol())));
  }

  [[nodiscard]] bool TurnsChecksOff(const Node& decorator) const {
    const Node* keyword = flag_ ? FindKeyword(decorator, *flag_) : nullptr;
    return keyword != nullptr && (*keyword)[1].kind == Kind::kFalse;
  }

  /// The code of one scope that is meant to fail.
  std::vector<const Node*> FindFailing(const Node& scope) {
    const bool is_test = scope.kind == Kind::kFunction &&
                         IsTestName(tree_.Spelling(scope[syntax::kNamePart].symbol()));
    const auto opens = [&](const Node& item) {
      return item.kind == Kind::kWithItem && ExpectsFailure(item[0]);
    };
    std::vector<const Node*> failing;
    Walk(scope.kind == Kind::kModule ? scope : scope.back(), [&](const Node& node) {
      if (IsDefinition(node)) scopes_.back().push_back(&node);
      if (node.kind == Kind::kAssign && node[0].kind == Kind::kName && ExpectsFailure(node.back()))
        expectations_.insert(node[0].symbol());
      if (node.kind == Kind::kWith && std::ranges::any_of(node.children(), opens))
        failing.push_back(&node.back());
      if (node.kind == Kind::kTry && is_test && node[1].kind == Kind::kHandler)
        failing.push_back(&node[0]);
      // `pytest.raises(Error, function)`
      if (node.kind == Kind::kCall && node.count > 2 && ExpectsFailure(node))
        failing.push_back(&node);
      return !IsDefinition(node) &&
             (spells_expectation_ || node.kind >= Kind::kBlock || node.kind == Kind::kError);
    });
    // What fails may be a parameter of the test.
    if (is_test && !failing.empty()) failing.push_back(&scope[syntax::kDecoratorsPart]);
    return failing;
  }

  /// `scope` is a module, class or function.
  void Scan(const Node& scope) {
    scopes_.emplace_back();
    const std::vector<const Node*> failing = FindFailing(scope);
    for (const Node* code : failing) provoked_.push_back(code->span);
    for (const Node* code : failing)
      ForEachMention(*code, [&](const Node& name) { Implicate(name, scope); });
    for (const Node* inner : std::vector(scopes_.back())) {
      for (const Node& decorator : (*inner)[syntax::kDecoratorsPart].children()) {
        if (ExpectsFailure(decorator)) provoked_.push_back(inner->span);
        if (TurnsChecksOff(decorator)) suspect_.push_back(inner->span);
      }
      Scan(*inner);
    }
    scopes_.pop_back();
  }

  /// A plain function that failing code names runs in it, and is to blame unless the test also
  /// calls it elsewhere. A definition has been read before, so it is only the subject of the test.
  void Implicate(const Node& name, const Node& scope) {
    const Node* named = Resolve(name);
    if (named == nullptr) return;
    const auto is_provoked = [&](const Node* mention) {
      return named->span.Contains(mention->span) || std::ranges::any_of(provoked_, [&](Span span) {
               return span.Contains(mention->span);
             });
    };
    const bool is_to_blame = (*named)[syntax::kDecoratorsPart].count == 0 &&
                             std::ranges::all_of(Mentions(scope, name.symbol()), is_provoked);
    (is_to_blame ? provoked_ : suspect_).push_back(named->span);
  }

  /// The `def` or `class` that a name means, or null.
  [[nodiscard]] const Node* Resolve(const Node& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      const bool is_own = scope == scopes_.rbegin();
      const auto found = std::find_if(scope->rbegin(), scope->rend(), [&](const Node* definition) {
        return (*definition)[syntax::kNamePart].symbol() == name.symbol() &&
               (!is_own || definition->span.begin < name.span.begin);
      });
      if (found != scope->rend()) return *found;
    }
    return nullptr;
  }

  const syntax::Tree& tree_;
  std::optional<syntax::Symbol> flag_;
  /// Without one, no expression needs a look.
  bool spells_expectation_ = false;
  /// The functions and classes of each scope around the one being scanned.
  std::vector<std::vector<const Node*>> scopes_;
  /// The names that are bound to a `pytest.raises(...)`.
  std::unordered_set<syntax::Symbol> expectations_;
  /// Where nothing is reported, and where no warning is.
  std::vector<Span> provoked_;
  std::vector<Span> suspect_;
};

}  // namespace

void ExcuseNegativeTests(const syntax::Tree& tree, Diagnostics& diagnostics) {
  if (diagnostics.empty()) return;
  const Excuses excuses(tree);
  std::erase_if(diagnostics, [&](const Diagnostic& found) { return excuses.Cover(found); });
}

}  // namespace tvmscript::lint

#include "tvmscript/lint/suppression.h"

#include <algorithm>
#include <map>

#include "suppression_comments.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::lint {
namespace {

/// The suppressions of a file and, on demand, of the files that it imports.
class Suppressions {
 public:
  Suppressions(const Source& source, std::vector<Suppression>& own) : source_(source), own_(own) {}

  /// A finding in an imported macro may also be silenced where this file leads to it.
  bool Cover(const Diagnostic& diagnostic) {
    if (diagnostic.source == nullptr) return false;
    bool is_covered = CoverPlace(diagnostic.code, *diagnostic.source, diagnostic.span);
    if (diagnostic.source == &source_) return is_covered;
    for (const Label& label : diagnostic.related) {
      if (label.source == &source_) is_covered |= CoverPlace(diagnostic.code, source_, label.span);
    }
    return is_covered;
  }

 private:
  std::vector<Suppression>& In(const Source& source) {
    if (&source == &source_) return own_;
    const auto [entry, is_new] = imported_.try_emplace(&source);
    if (is_new) entry->second = ReadSuppressions(syntax::Parse(source)).suppressions;
    return entry->second;
  }

  bool CoverPlace(Code code, const Source& source, Span span) {
    std::vector<Suppression>& suppressions = In(source);
    if (suppressions.empty()) return false;
    const uint32_t row = source.Locate(span.begin).row;
    bool is_covered = false;
    for (Suppression& suppression : suppressions) {
      if (row < suppression.rows.first || row > suppression.rows.last) continue;
      if (suppression.code == code) is_covered = suppression.is_used = true;
    }
    return is_covered;
  }

  const Source& source_;
  std::vector<Suppression>& own_;
  std::map<const Source*, std::vector<Suppression>> imported_;
};

}  // namespace

const Rule kInvalidSuppression{
    .code = Code("invalid-suppression", Severity::kWarning),
    .summary = "A `# tvmscript:` comment is malformed, or names no rule that can be ignored.",
    .explanation = R"(Such a comment silences nothing.

```python
@T.prim_func
def clear(A: T.Buffer((4,), "int32")):
    A[0] = 0  # tvmscript: ignore
```

Name the rules in brackets.

```python
@T.prim_func
def clear(A: T.Buffer((4,), "int32")):
    A[0] = zero  # tvmscript: ignore[undefined-name]
```
)"};

const Rule kUnusedSuppression{
    .code = Code("unused-suppression", Severity::kWarning),
    .summary = "A `# tvmscript:` comment names a rule that finds nothing there.",
    .explanation = R"(It would hide a later mistake. A name counts only if its rule is on.
This rule is off by default, since the comment may be needed under another TVM version.

```python
@T.prim_func
def clear(A: T.Buffer((4,), "int32")):
    A[0] = 0  # tvmscript: ignore[undefined-name]
```

Remove the name, or the comment.

```python
@T.prim_func
def clear(A: T.Buffer((4,), "int32")):
    A[0] = 0
```
)",
    .is_default = false};

bool IsMandatory(Code code) {
  return code == codes::kSyntaxError || code == codes::kUnreadableFile ||
         code == codes::kLimitExceeded || code == codes::kInvalidGraph ||
         code == codes::kInvalidSettings;
}

const Rule& RequireRule(std::string_view name, bool to_ignore) {
  const Rule* rule = FindRule(name);
  if (rule == nullptr) {
    std::vector<std::string_view> names;
    for (const Rule* known : Rules()) names.push_back(known->code.name());
    Fail(codes::kInvalidSettings, "no rule is named `{}`{}", name, DidYouMean(name, names));
  }
  if (to_ignore && IsMandatory(rule->code))
    Fail(codes::kInvalidSettings, "`{}` cannot be ignored; exclude the file instead", name);
  return *rule;
}

void Suppress(const syntax::Tree& tree, std::span<const Rule* const> enabled,
              Diagnostics& diagnostics) {
  const Source& source = tree.source();
  const auto is_on = [&](Code code) { return std::ranges::count(enabled, code, &Rule::code) > 0; };
  SuppressionComments comments = ReadSuppressions(tree);
  Suppressions suppressions(source, comments.suppressions);
  const auto is_covered = [&](const Diagnostic& found) { return suppressions.Cover(found); };
  std::erase_if(diagnostics, is_covered);

  Diagnostics added;
  if (is_on(kInvalidSuppression.code)) added = std::move(comments.mistakes);
  std::erase_if(added, is_covered);
  // What could not be read may be what a comment is for.
  if (is_on(kUnusedSuppression.code) &&
      std::ranges::none_of(diagnostics, IsMandatory, &Diagnostic::code)) {
    for (const Suppression& suppression : comments.suppressions) {
      const Code code = suppression.code;
      if (suppression.is_used || !is_on(code) || code == kUnusedSuppression.code) continue;
      Diagnostic unused = Diagnostic::At(kUnusedSuppression.code, source, suppression.name,
                                         fmt::format("`{}` finds nothing here", code.name()));
      if (!is_covered(unused)) added.push_back(std::move(unused));
    }
  }
  for (Diagnostic& diagnostic : added) {
    const auto next = std::ranges::partition_point(diagnostics, [&](const Diagnostic& other) {
      return other.source == &source && other.span.begin <= diagnostic.span.begin;
    });
    diagnostics.insert(next, std::move(diagnostic));
  }
}

}  // namespace tvmscript::lint

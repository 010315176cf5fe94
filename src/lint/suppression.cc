#include "tvmscript/lint/suppression.h"

#include <algorithm>
#include <iterator>
#include <list>
#include <map>

#include "suppression_comments.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/order.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::lint {
namespace {

/// Finds the suppressions that cover a row, without looking at the others.
class RowIndex {
 public:
  explicit RowIndex(std::vector<Suppression>& suppressions) {
    for (Suppression& suppression : suppressions) entries_.push_back({&suppression});
    std::ranges::sort(entries_, {}, FirstRow);
    for (size_t i = 0; i < entries_.size(); ++i) {
      size_t& outlasting = entries_[i].outlasting = i;
      while (outlasting > 0 && LastRow(entries_[outlasting - 1]) <= LastRow(entries_[i]))
        outlasting = entries_[outlasting - 1].outlasting;
    }
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// Marks those of `code` as used, and returns whether there are any.
  bool Use(Code code, uint32_t row) {
    bool is_covered = false;
    size_t end = std::ranges::upper_bound(entries_, row, {}, FirstRow) - entries_.begin();
    while (end > 0) {
      const Entry& entry = entries_[end - 1];
      const bool covers = row <= LastRow(entry);
      if (covers && entry.suppression->code == code) is_covered = entry.suppression->is_used = true;
      end = covers ? end - 1 : entry.outlasting;
    }
    return is_covered;
  }

 private:
  struct Entry {
    Suppression* suppression;
    /// One past the last earlier entry that ends later than this one, or 0.
    size_t outlasting = 0;
  };

  static uint32_t FirstRow(const Entry& entry) { return entry.suppression->rows.first; }
  static uint32_t LastRow(const Entry& entry) { return entry.suppression->rows.last; }

  std::vector<Entry> entries_;
};

/// The suppressions of a file and, on demand, of the files that it imports.
class Suppressions {
 public:
  Suppressions(const Source& source, std::vector<Suppression>& own) : source_(source) {
    indices_.try_emplace(&source, own);
  }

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
  RowIndex& In(const Source& source) {
    if (const auto found = indices_.find(&source); found != indices_.end()) return found->second;
    imported_.push_back(ReadSuppressions(syntax::Parse(source)).suppressions);
    return indices_.try_emplace(&source, imported_.back()).first->second;
  }

  bool CoverPlace(Code code, const Source& source, Span span) {
    RowIndex& index = In(source);
    return !index.empty() && index.Use(code, source.Locate(span.begin).row);
  }

  const Source& source_;
  std::list<std::vector<Suppression>> imported_;
  std::map<const Source*, RowIndex> indices_;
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
  if (added.empty()) return;
  std::ranges::move(added, std::back_inserter(diagnostics));
  SortByPlace(diagnostics, source);
}

}  // namespace tvmscript::lint

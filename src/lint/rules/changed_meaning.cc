#include <fmt/core.h>

#include <algorithm>

#include "lint/analysis/vocabulary.h"
#include "lint/subject.h"
#include "tvmscript/syntax/search.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using syntax::Node;

/// A keyword argument that some versions accept, but do not take for what others do.
struct Keyword {
  dialect::Versions versions;
  std::string_view callee;
  std::string_view keyword;
  std::string_view effect;
};

constexpr auto kKeywords = std::to_array<Keyword>({
    {Since(Version::k26), "R.call_packed", "sinfo_args",
     "is an attribute of the call, and the result is `R.Any`; write `ty_args`"},
    {Until(Version::k25), "R.call_packed", "ty_args",
     "is an attribute of the call, and the result is `R.Object`; write `sinfo_args`"},
    {Since(Version::k26), "T.match_buffer", "data",
     "gives only the storage scope, and makes no alias; use `T.decl_buffer`"},
});

void Report(Subject& subject, Span span, std::string_view spelling, std::string_view effect) {
  subject.Report(span, fmt::format("in TVM {}, `{}` {}", Name(subject.version), spelling, effect));
}

void CheckKeywords(Subject& subject) {
  for (const Keyword& row : kKeywords) {
    const std::optional<syntax::Symbol> symbol = subject.tree.Find(row.keyword);
    if (!symbol || !row.versions.Contains(subject.version)) continue;
    for (const eval::Facts::Call& call : subject.facts.calls) {
      const Node* keyword = call.callee == row.callee ? FindKeyword(*call.node, *symbol) : nullptr;
      if (keyword != nullptr) Report(subject, (*keyword)[0].span, row.keyword, row.effect);
    }
  }
}

/// Why the version ignores an attribute that others know, or empty.
std::string EffectOfKey(std::string_view key, Version version) {
  const bool is_new = HasFlatStatements(version);
  if (is_new && key == "volatile_scope")
    return "is ignored; annotate the allocation with `tirx.volatile`";
  if (!key.starts_with(is_new ? "tir." : "tirx.")) return "";
  const std::string_view name = key.substr(key.find('.'));
  const std::span<const std::string_view> words = Words(Vocabulary::kAttribute);
  if (std::ranges::find(words, fmt::format("tirx{}", name)) == words.end()) return "";
  return fmt::format("is ignored; write `{}{}`", is_new ? "tirx" : "tir", name);
}

void CheckTexts(Subject& subject) {
  for (const eval::Facts::Text& given : subject.facts.texts) {
    std::string effect;
    if (VocabularyOf(given) == Vocabulary::kAttribute) {
      effect = EffectOfKey(given.text, subject.version);
    } else if (given.text == "void" && given.callee.starts_with("R.") &&
               given.parameter.ends_with("dtype") && HasUnifiedTypes(subject.version)) {
      effect = "is a dtype of its own, and no longer leaves the dtype open; write `None`";
    }
    if (!effect.empty() && !given.argument.empty())
      Report(subject, subject.FindLiteral(given.argument, given.text), given.text, effect);
  }
}

/// In 0.23, `T.alloc_buffer` at the top of a function with blocks belongs to its root block.
void CheckAllocations(Subject& subject, const Kernel& kernel) {
  const auto* root = kernel.function.body.As<ir::SBlockRealize>();
  const auto* body = root != nullptr ? root->block->body.As<ir::SeqStmt>() : nullptr;
  if (body == nullptr || !root->block->alloc_buffers.empty()) return;
  std::optional<bool> is_scheduled;
  for (const ir::Ref<ir::Stmt>& statement : body->seq) {
    const auto* allocation = statement.As<ir::AllocBuffer>();
    if (allocation == nullptr || allocation->buffer->buffer().storage_scope != "global") continue;
    if (!is_scheduled) is_scheduled = kernel.IsScheduled();
    const Node& call = NodeAt(subject.tree.root(), allocation->span());
    const Node* name = call.kind == syntax::Kind::kCall ? LastName(call) : nullptr;
    if (*is_scheduled || name == nullptr || subject.tree.Spelling(name->symbol()) != "alloc_buffer")
      continue;
    Report(subject, call[0].span, "T.alloc_buffer",
           "is a statement, which schedules cannot move or shrink; write `T.sblock_alloc_buffer`");
  }
}

void Check(Subject& subject) {
  CheckKeywords(subject);
  CheckTexts(subject);
  if (subject.facts.is_dump) return;
  for (const Kernel& kernel : subject.kernels()) CheckAllocations(subject, kernel);
}

}  // namespace

const Rule kChangedMeaning{
    .code = Code("changed-meaning", Severity::kWarning),
    .summary = "The project's TVM version accepts a spelling of another, with a different meaning.",
    .explanation = R"md(These outlive an upgrade, because nothing fails.

| Spelling | Version | There it |
|---|---|---|
| `"tir.noalias"` and the other `tir.` keys, `"volatile_scope"` | from 0.24 | is ignored |
| `"tirx.noalias"` and the other `tirx.` keys | 0.23 | is ignored |
| `T.alloc_buffer` of global memory at the top of an unscheduled function with blocks | from 0.24 | is a statement, not a buffer of the root block |
| `"void"` as a Relax dtype | from 0.26 | is a dtype, not "any" |
| `sinfo_args=` of `R.call_packed`; `ty_args=` | from 0.26; until 0.25 | is an attribute, not the result's type |
| `data=` of `T.match_buffer` | from 0.26 | makes no alias |

```python
@T.prim_func(s_tir=True)
def clear(A: T.Buffer((1,), "float32")):
    T.func_attr({"tir.noalias": True})
    A[0] = 0.0
```

Set `tvm-version`, so that the file is not taken for one of the older version.

```python
@T.prim_func(s_tir=True)
def clear(A: T.Buffer((1,), "float32")):
    T.func_attr({"tirx.noalias": True})
    A[0] = 0.0
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

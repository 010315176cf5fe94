#include <fmt/core.h>

#include <algorithm>

#include "lint/analysis/vocabulary.h"
#include "lint/subject.h"
#include "tvmscript/base/suggest.h"
#include "warnings.h"

namespace tvmscript::lint {
namespace {

constexpr std::string_view kOldPrefix = "tir.";
constexpr std::string_view kNewPrefix = "tirx.";

/// Any string may be someone's own, so a likely slip is far closer than a suggestion has to be.
size_t MostSlips(std::string_view text) {
  constexpr size_t kLongWord = 10;
  return text.size() >= kLongWord ? 2 : 1;
}

/// Empty unless `text` is a slip for a word. `local.A`, `target2` and `targets` are on purpose.
std::string_view Meant(std::string_view text, Vocabulary vocabulary) {
  const std::span<const std::string_view> words = Words(vocabulary);
  if (std::ranges::find(words, text) != words.end()) return "";
  const std::string_view word = Nearest(text, words, MostSlips(text));
  if (word.empty()) return "";
  const bool is_tagged = text.starts_with(word) && vocabulary == Vocabulary::kScope;
  const bool is_extended =
      text.starts_with(word) && (text.back() == 's' || (text.back() >= '0' && text.back() <= '9'));
  return is_tagged || is_extended ? "" : word;
}

void Check(Subject& subject) {
  for (const eval::Facts::Text& given : subject.facts.texts) {
    const Vocabulary vocabulary = VocabularyOf(given);
    if (vocabulary == Vocabulary::kNone || given.argument.empty()) continue;
    // The other version's prefix is `changed-meaning`.
    std::string text(given.text);
    if (text.starts_with(kOldPrefix)) text.replace(0, kOldPrefix.size(), kNewPrefix);
    std::string meant(Meant(text, vocabulary));
    if (meant.empty()) continue;
    if (meant.starts_with(kNewPrefix) && !HasFlatStatements(subject.version))
      meant.replace(0, kNewPrefix.size(), kOldPrefix);
    subject.Report(subject.FindLiteral(given.argument, given.text),
                   fmt::format("`{}` means nothing to TVM; did you mean `{}`?", given.text, meant));
  }
}

}  // namespace

const Rule kMisspeltString{
    .code = Code("misspelt-string", Severity::kWarning),
    .summary = "An attribute's key, a storage scope or a thread is a slip for one that TVM knows.",
    .explanation =
        R"md(TVM's parser takes any string there. It ignores an attribute that it does not know,
and a wrong scope or thread fails only when the function is compiled.

```python
@T.prim_func(s_tir=True)
def clear(A: T.Buffer((32,), "float32")):
    T.func_attr({"tirx.is_sheduled": True})
    for i in T.thread_binding(32, thread="threadIdx.x"):
        A[i] = 0.0
```

A string is reported if it is one slip from a known one, or two if it is long. Other strings are taken to
be your own.

```python
@T.prim_func(s_tir=True)
def clear(A: T.Buffer((32,), "float32")):
    T.func_attr({"tirx.is_scheduled": True})
    for i in T.thread_binding(32, thread="threadIdx.x"):
        A[i] = 0.0
```
)md",
    .check = Check};

}  // namespace tvmscript::lint

#include <array>

#include "reading.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::lint {
namespace {

constexpr auto kRules = std::to_array<Rule>({
    {.code = codes::kSyntaxError,
     .summary = "The text is not Python.",
     .explanation = R"md(```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4)
        A[i] = 0
```

Reading goes on at the next statement. A file that cannot hold a definition is not parsed.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4):
        A[i] = 0
```
)md"},

    {.code = codes::kLimitExceeded,
     .summary = "The input is larger or deeper than a limit allows.",
     .explanation = R"md(```python
N = len("ab" * 10**9)


@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0] = N
```

The page on limits lists them.

```python
N = 2 * 10**9


@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0] = N
```
)md"},

    {.code = codes::kUnreadableFile,
     .summary = "A file cannot be opened.",
     .explanation = R"md(The other files are still checked, and the exit status is 2.
)md"},

    {.code = codes::kInvalidSettings,
     .summary = "A setting, a rule name or a baseline file is wrong.",
     .explanation =
         R"md(Nothing is checked with settings that are only partly understood, and the exit status is 2.
)md"},

    {.code = codes::kInvalidGraph,
     .summary = "A JSON graph or a `metadata` table is damaged.",
     .explanation = R"md(The message says which node is wrong.
)md"},

    {.code = codes::kUnknownValue,
     .summary = "`print` or `dump` needs a value that the file does not give.",
     .explanation = R"md(Set it with `-D`. `check` reads on without it.
)md"},

    {.code = codes::kNoDefinition,
     .summary =
         "There is no definition where one is needed, or none that `--name` or `--pass` selects.",
     .explanation =
         R"md(A definition is a class under `@I.ir_module`, or a function under `@T.prim_func` or `@R.function`.
`check` reports this for a log without one, and for a piece of a function outside a `.py` file.
)md"},

    {.code = codes::kMixedVersions,
     .summary = "A file mixes the spellings of several TVM versions.",
     .explanation =
         R"md(No release accepts it, although a commit between two may. It is read as it is meant.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    with T.block("fill"):
        A[0] = 1
```

With `tvm-version` set, each spelling that the version lacks is an error instead.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    with T.sblock("fill"):
        A[0] = 1
```
)md"},

    {.code = codes::kUnsupported,
     .summary = "The code may be valid, but is not modelled.",
     .explanation = R"md(What depends on it is not checked. For `print` and `dump` it is an error.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0] = 2**70 >> 69
```

It is no mistake of yours, and does not change the exit status.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0] = 2
```
)md"},

    {.code = codes::kMissingMetadata,
     .summary = "A dump has left its `metadata` table out.",
     .explanation = R"md(The constants are then opaque.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    return R.add(x, metadata["ir.GenericConst"][0])
```

Print the module with `show_meta=True` to keep them.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    return R.add(x, R.const(1.0))
```
)md"},

    {.code = kCutOff,
     .summary = "A dump in a log may lack its rest.",
     .explanation =
         R"md(The dump's last line has no end, or the dump has errors and nothing follows it. Or other
output follows, and then lines that may be more of the dump; `print` refuses such a dump.
)md"},
});

}  // namespace

std::span<const Rule> FileRules() { return kRules; }

}  // namespace tvmscript::lint

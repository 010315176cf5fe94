#include <array>

#include "reading.h"

namespace tvmscript::lint {
namespace {

constexpr auto kRules = std::to_array<Rule>({
    {.code = codes::kUndefinedName,
     .summary = "Nothing binds the name.",
     .explanation = R"md(```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4):
        A[j] = 0
```

The message gives the nearest name. In the Python of a factory, a name is reported if nothing in the
file binds it.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4):
        A[i] = 0
```
)md"},

    {.code = codes::kUndefinedMember,
     .summary = "A module, a dialect or an object has no such member.",
     .explanation = R"md(```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in T.seriall(4):
        A[i] = 0
```

The message gives the nearest name, or the one that the project's TVM version uses instead.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in T.serial(4):
        A[i] = 0
```
)md"},

    {.code = codes::kBareGlobal,
     .summary = "A module's function is named without the module.",
     .explanation = R"md(A method does not see the names of its class.

```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return activate(x)
```

The fix qualifies the name, with the function's alias of the module if it has one.

```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return Net.activate(x)
```
)md",
     .has_fix = true},

    {.code = codes::kUnboundAlias,
     .summary = "`cls` is used, but not bound.",
     .explanation = R"md(`cls` is an ordinary name.

```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return cls.activate(x)
```

The fix binds it. In a prim_func, which cannot, it writes the module's name.

```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        cls = Net
        return cls.activate(x)
```
)md",
     .has_fix = true},

    {.code = codes::kDuplicateFunction,
     .summary = "A module defines a name twice.",
     .explanation = R"md(```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return x
```

Rename or remove one.

```python
@I.ir_module
class Net:
    @R.function
    def activate(x: R.Tensor((4,), "float32")):
        return R.nn.relu(x)

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return x
```
)md"},

    {.code = codes::kInvalidCall,
     .summary = "An argument is missing, extra or misnamed, or a call stands in the wrong place.",
     .explanation = R"md(```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    return R.sum(x, axes=0)
```

For a keyword, the message gives the nearest one, or the one that the project's TVM version uses instead.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    return R.sum(x, axis=0)
```
)md"},

    {.code = codes::kTypeMismatch,
     .summary = "A value has the wrong dtype, rank, shape or kind.",
     .explanation = R"md(```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0, 0] = 1
```

Relax types are inferred as TVM infers them, and compared with their annotations.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    A[0] = 1
```
)md"},

    {.code = codes::kMissingComma,
     .summary = "A Relax shape of one size lacks its comma.",
     .explanation = R"md(`(4)` is a number.

```python
@R.function
def main(x: R.Tensor((4), "float32")):
    return x
```

The fix adds the comma.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    return x
```
)md",
     .has_fix = true},

    {.code = codes::kCalleeMismatch,
     .summary = "`R.call_tir` disagrees with the parameters of its callee.",
     .explanation =
         R"md(The callee takes the arguments, and then the outputs. The message shows both places.

```python
@I.ir_module
class Net:
    @T.prim_func(s_tir=True)
    def copy(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")):
        for i in range(4):
            B[i] = A[i]

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return R.call_tir(Net.copy, (x,), out_ty=R.Tensor((8,), "float32"))
```

Change either side.

```python
@I.ir_module
class Net:
    @T.prim_func(s_tir=True)
    def copy(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")):
        for i in range(4):
            B[i] = A[i]

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return R.call_tir(Net.copy, (x,), out_ty=R.Tensor((4,), "float32"))
```
)md"},

    {.code = codes::kInvalidStatement,
     .summary = "TVMScript lacks the statement, or it stands in the wrong place.",
     .explanation = R"md(```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    T.reads(A[0])
    A[0] = 1
```

`T.reads`, for one, belongs to a block.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    with T.sblock("fill"):
        T.reads()
        T.writes(A[0])
        A[0] = 1
```
)md"},

    {.code = codes::kScopeEscape,
     .summary = "A variable is used after the end of its loop, branch or dataflow block.",
     .explanation = R"md(Unlike in Python, a name ends with the block that binds it.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    with R.dataflow():
        y = R.exp(x)
        z = R.add(y, y)
        R.output(z)
    return (y, z)
```

A dataflow block keeps the variables that `R.output` lists.

```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    with R.dataflow():
        y = R.exp(x)
        z = R.add(y, y)
        R.output(y, z)
    return (y, z)
```
)md"},

    {.code = codes::kImpureCall,
     .summary = "A call with side effects stands in a pure function or in a dataflow block.",
     .explanation = R"md(```python
@R.function
def main(x: R.Tensor((4,), "float32")):
    R.print(x)
    return x
```

Mark the function as impure, or use `R.call_pure_packed` for a packed function that has no effects.

```python
@R.function(pure=False)
def main(x: R.Tensor((4,), "float32")):
    R.print(x)
    return x
```
)md"},

    {.code = codes::kScalarInRegion,
     .summary = "A mutable scalar would be part of a block's inferred regions.",
     .explanation =
         R"md(From 0.25 on, `row = ...` declares a buffer of one element. TVM puts `A[row]` among the regions of the
block, where `row` does not exist yet, and rejects the function.

```python
@T.prim_func(s_tir=True)
def scatter(idx: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
    for i in range(4):
        with T.sblock("scatter"):
            vi = T.axis.spatial(4, i)
            row = idx[vi]
            A[row] = vi
```

The fix writes `T.let`, if nothing can change the scalar. Otherwise give `T.reads` and `T.writes`.

```python
@T.prim_func(s_tir=True)
def scatter(idx: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
    for i in range(4):
        with T.sblock("scatter"):
            vi = T.axis.spatial(4, i)
            row: T.let = idx[vi]
            A[row] = vi
```
)md",
     .has_fix = true},

    {.code = codes::kIllFormed,
     .summary = "Another of TVM's well-formedness rules is broken.",
     .explanation =
         R"md(A variable has no value or two, a loop variable is used inside a block, a block lacks `s_tir=True`, or a
`global_symbol` is not the function's name.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4):
        with T.sblock("fill"):
            vi = T.axis.spatial(4, i)
            A[i] = 0
```

`check_well_formed=False` turns these rules off, with `impure-call`, `callee-mismatch` and
`scalar-in-region`. `print` does not apply them. Only one holds regardless, as in TVM: from 0.26 on, a
tile copy needs two regions of the same shape.

```python
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((4,), "int32")):
    for i in range(4):
        with T.sblock("fill"):
            vi = T.axis.spatial(4, i)
            A[vi] = 0
```
)md"},
});

}  // namespace

std::span<const Rule> ScriptRules() { return kRules; }

}  // namespace tvmscript::lint

#pragma once

#include <gtest/gtest.h>

#include "tvmscript/assist/analysis.h"
#include "tvmscript/assist/assist.h"

namespace tvmscript::assist {

inline const std::string kImports =
    "from tvm.script import ir as I, relax as R, tirx as T; from typing import TypeVar\n";

/// A text below `kImports`, in which `$` marks the cursor.
struct Marked {
  explicit Marked(const std::string& text, const std::string& imports = kImports)
      : cursor(imports.size() + text.find('$')),
        source("a.py", (imports + text).erase(cursor, 1)),
        analysis(source, {}) {}

  uint32_t cursor;
  Source source;
  Analysis analysis;
};

/// `text` with its cursor in front of the first `place`.
inline std::string CursorAt(std::string text, const std::string& place) {
  return text.insert(text.find(place), "$");
}

inline const std::string kModule = R"(
@I.ir_module
class Net:
    @T.prim_func(s_tir=True)
    def total(A: T.Buffer((8, 16), "float32"), B: T.Buffer((8,), "float32")):
        for i, k in T.grid(8, 16):
            with T.sblock("total"):
                vi, vk = T.axis.remap("SR", [i, k])
                flat: T.let = vi * 16 + vk
                B[vi] += A[vi, flat % 16]

    @R.function
    def main(x: R.Tensor(("n", 16), "float32"), w: R.Tensor((8, "n"), "float32")):
        cls = Net
        with R.dataflow():
            y = R.matmul(w, x)
            z = R.call_tir(cls.total, (y,), out_ty=R.Tensor((8,), "float32"))
            R.output(z)
        return z
)";

inline const std::string kPipe = R"(
@T.meta_class
class Pipe:
    def __init__(self):
        self.slots = T.alloc_buffer((2,), "int32")
    @T.inline
    def put(self, at, item):
        self.slots[at] = item
@T.prim_func
def f():
    pipe = Pipe()
    pipe.put(0, item=1)
)";

}  // namespace tvmscript::assist

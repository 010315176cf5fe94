// The README's example, in C++.

#include <fmt/core.h>
#include <tvmscript/tvmscript.h>

int main() {
  using namespace tvmscript;
  const Node kernel = Parse(R"(
@T.prim_func(s_tir=True)
def fill(A: T.Buffer((128,), "int32")):
    for i, j in T.grid(8, 16):
        A[i * 16 + j] = (i * 16 + j) // 16
)");
  for (const Node& store : Walk<ir::BufferStore>(kernel)) {
    const arith::Bounds bounds = BoundsOf(store.Field("indices").At(0), kernel);
    fmt::print("{} ({}, {})\n", store.location()->begin().row, bounds.min, bounds.max);
  }
  fmt::print("{}\n", Script(Simplify(kernel, kernel)));
}

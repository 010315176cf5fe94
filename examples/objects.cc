// Reads a script, reports the range of each store, and fixes the kernel's size.

#include <cstdio>

#include "tvmscript/tvmscript.h"

namespace ts = tvmscript;
namespace ir = tvmscript::ir;

constexpr const char* kScript = R"(
@T.prim_func(s_tir=True)
def fill(a: T.handle):
    n = T.int32()
    A = T.match_buffer(a, (n,), "int32")
    for i, j in T.grid(8, 16):
        A[i * 16 + j] = (i * 16 + j) // 16
)";

int main() {
  try {
    ts::Node kernel = ts::Parse(kScript);
    for (const ts::Node& store : ts::Walk<ir::BufferStore>(kernel)) {
      const ts::Node index = store.Field("indices").At(0);
      const auto [least, most] = ts::BoundsOf(index, kernel);
      std::printf("line %u: %s is in [%s, %s]\n", store.location()->begin().row,
                  ts::Repr(index).c_str(), std::to_string(least).c_str(),
                  std::to_string(most).c_str());
    }

    const ts::Node size = kernel.Part(kernel.To<ir::PrimFunc>().params[0]->buffer().shape[0]);
    kernel = ts::Substitute(std::move(kernel), {{size, 128}});
    kernel = ts::WithAttr(ts::Simplify(kernel, kernel), "tirx.noalias", true);
    std::puts(ts::Script(kernel).c_str());
  } catch (const ts::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

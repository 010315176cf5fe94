// Times the calls of the C++ library on one script, for tools/benchmark.py.
//
// Usage: library_probe SCRIPT RUNS. Each line of output is a call, a tab, and its median CPU
// seconds.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "tvmscript/base/file.h"
#include "tvmscript/library/debug.h"
#include "tvmscript/tvmscript.h"

namespace tvmscript {
namespace {

void TimeCalls(const std::string& text, int runs) {
  const auto time = [runs](std::string_view name, FunctionRef<void()> call) {
    std::vector<double> seconds;
    for (int run = 0; run < runs; ++run) {
      const std::clock_t start = std::clock();
      call();
      seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::ranges::sort(seconds);
    fmt::print("{}\t{}\n", name, seconds[runs / 2]);
  };
  const Node node = Parse(text);
  const Node twin = Parse(text);
  const std::string json = SaveJson(node);
  time("print", [&] { Script(Parse(text)); });
  time("check", [&] { Check(text); });
  time("format", [&] { Format(text); });
  time("migrate", [&] { Migrate(text); });
  time("dump", [&] { SaveJson(Parse(text)); });
  time("print a graph", [&] { Script(LoadJson(json)); });
  time("diff", [&] { Diff(Parse(text), Parse(text)); });
  time("graph", [&] { Draw(Parse(text)); });
  time("equality", [&] { StructuralEqual(node, twin); });
  time("hash", [&] { StructuralHash(node); });
  time("walk", [&] { PostOrderVisit(node, [](const ir::Object&) {}); });
  time("mutate", [&] { Mutate(node, [](Node part) { return part; }); });
  time("simplify", [&] { Simplify(node, node); });
}

}  // namespace
}  // namespace tvmscript

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  tvmscript::TimeCalls(tvmscript::ReadSource(argv[1])->text(), std::stoi(argv[2]));
}

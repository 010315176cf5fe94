// Prints many scripts in one process, for tools/benchmark.py.
//
// Each record on standard input is a line with a length and an optional definition name, then that
// many bytes of script. Each answer is a line with a length, then that many bytes of canonical
// text; there are none for a script with an error or a gap.

#include <fmt/core.h>

#include <iostream>
#include <string>

#include "tvmscript/base/error.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/print/print.h"

namespace tvmscript {
namespace {

std::string PrintAll(const Source& source, const eval::Options& options) try {
  const syntax::Tree tree = syntax::Parse(source);
  const eval::Result result = eval::Evaluate(tree, options);
  if (HasErrors(result.diagnostics)) return "";
  std::string text;
  for (const eval::Definition& definition : result.definitions) {
    if (!definition.ir || !definition.gaps.empty()) return "";
    if (!text.empty()) text += '\n';
    text += print::Print(*definition.ir, {.version = result.version});
    text += '\n';
  }
  return text;
} catch (const Error&) {
  return "";
}

void Answer(std::istream& input) {
  eval::Options options{.version = dialect::kNewest};
  for (std::streamsize size = 0; input >> size && std::getline(input, options.name);) {
    options.name.erase(0, options.name.find_first_not_of(' '));
    std::string text(size, '\0');
    input.read(text.data(), size);
    const std::string printed = PrintAll(Source("", std::move(text)), options);
    fmt::print("{}\n{}", printed.size(), printed);
  }
}

}  // namespace
}  // namespace tvmscript

int main() {
  std::ios::sync_with_stdio(false);
  tvmscript::RunOnLargeStack([] { tvmscript::Answer(std::cin); });
}

// The parser on its own, for developers.
//
//   parse_probe FILE...   prints how fast each file parses
//   parse_probe           answers tools/compare_cpython.py: for each text on standard input (its
//                         length, a newline, its bytes), a line with the number of mistakes and
//                         the first one

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <span>
#include <string>

#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript {
namespace {

void Judge(std::istream& input) {
  for (std::streamsize size = 0; input >> size && input.get() == '\n';) {
    std::string text(size, '\0');
    input.read(text.data(), size);
    const Source source("", std::move(text));
    const syntax::Tree tree = syntax::Parse(source);
    const Diagnostics& mistakes = tree.diagnostics();
    if (mistakes.empty()) {
      fmt::print("0\n");
    } else {
      fmt::print("{} line {}: {}\n", mistakes.size(), source.Locate(mistakes[0].span.begin).row,
                 mistakes[0].message);
    }
  }
}

double SecondsToParse(const Source& source) {
  const auto start = std::chrono::steady_clock::now();
  syntax::Parse(source);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Time(const Source& source) {
  constexpr int kRuns = 20;
  const double first = SecondsToParse(source);
  double best = first;
  for (int run = 1; run < kRuns; ++run) best = std::min(best, SecondsToParse(source));
  const double megabytes = static_cast<double>(source.text().size()) / 1e6;
  fmt::print("{}: first run {:.0f} us ({:.0f} MB/s), best of {} {:.0f} us ({:.0f} MB/s)\n",
             source.name(), first * 1e6, megabytes / first, kRuns, best * 1e6, megabytes / best);
}

}  // namespace
}  // namespace tvmscript

int main(int argc, char** argv) try {
  if (argc == 1) tvmscript::Judge(std::cin);
  for (const char* path : std::span(argv + 1, argc - 1)) {
    tvmscript::Time(*tvmscript::ReadSource(path));
  }
} catch (const tvmscript::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

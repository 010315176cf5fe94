// libFuzzer's entry points. The environment variable FUZZ_TARGET names the target.

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "invariants/fuzz_targets.h"
#include "mutation.h"

namespace {

const tvmscript::fuzz::Target& ChosenTarget() {
  const char* name = std::getenv("FUZZ_TARGET");
  for (const auto& target : tvmscript::fuzz::Targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  std::cerr << "set FUZZ_TARGET to one of:";
  for (const auto& target : tvmscript::fuzz::Targets()) std::cerr << ' ' << target.name;
  std::cerr << '\n';
  std::exit(2);
}

size_t Store(const std::string& text, char* data, size_t room) { return text.copy(data, room); }

}  // namespace

extern "C" {

size_t LLVMFuzzerMutate(char* data, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const tvmscript::fuzz::Target& target = ChosenTarget();
  target.run({data, size});
  if (testing::Test::HasFailure()) {
    std::fflush(stdout);
    std::abort();
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t room, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string text(data, size);
  return Store(tvmscript::fuzz::Graft(text, text, seed), data, room);
}

size_t LLVMFuzzerCustomCrossOver(const char* data, size_t size, const char* donor,
                                 size_t donor_size, char* out, size_t room, unsigned seed) {
  return Store(tvmscript::fuzz::Graft({data, size}, {donor, donor_size}, seed), out, room);
}
}

#include "input.h"

#include <fmt/core.h>

#include "tvmscript/eval/whole.h"

namespace tvmscript::cli {
namespace {

/// `-D n=... -D dtype=...`
std::string SuggestDefines(std::span<const std::string_view> names) {
  std::string flags;
  for (const std::string_view name : names) flags += fmt::format(" -D {}=...", name);
  return flags.substr(1);
}

}  // namespace

bool RequireWholeDefinitions(Input& input) {
  return eval::RequireWhole(input.result, *input.source, SuggestDefines);
}

void Abandon([[maybe_unused]] std::unique_ptr<Input> input) {
#ifndef TVMSCRIPT_SANITIZED
  [[maybe_unused]] const Input* const abandoned = input.release();
#endif
}

}  // namespace tvmscript::cli

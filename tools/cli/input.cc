#include "input.h"

#include <fmt/core.h>

#include "tvmscript/eval/whole.h"

namespace tvmscript::cli {

std::string SuggestDefines(std::span<const std::string_view> names) {
  std::string flags;
  for (const std::string_view name : names) flags += fmt::format(" -D {}=...", name);
  return flags.substr(1);
}

bool RequireWholeDefinitions(Input& input) {
  return eval::RequireWhole(input.result, *input.source, SuggestDefines);
}

bool RequireOneDefinition(Input& input) {
  const std::vector<eval::Definition>& definitions = input.result.definitions;
  if (definitions.size() < 2) return true;
  input.Refuse(
      definitions[1], codes::kNoDefinition,
      fmt::format(
          "a graph holds one definition, but the file has {}; choose one, as in `--name {}`",
          definitions.size(), definitions[1].name));
  return false;
}

void Abandon([[maybe_unused]] const std::shared_ptr<const void>& input) {
#ifndef TVMSCRIPT_SANITIZED
  [[maybe_unused]] const auto* const abandoned = new std::shared_ptr<const void>(input);
#endif
}

}  // namespace tvmscript::cli

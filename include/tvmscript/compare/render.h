#pragma once

#include <cstdint>
#include <string>

#include "tvmscript/compare/compare.h"

namespace tvmscript::compare {

enum class Detail : uint8_t {
  kBrief,   ///< A line for each entry.
  kNormal,  ///< Every difference, with long quotations cut short.
  kFull,
};

struct Style {
  Detail detail = Detail::kNormal;
  bool colour = false;
};

/// Empty if nothing differs. Control characters from the input cannot reach the terminal.
std::string RenderText(const Comparison& comparison, const Style& style = {});

/// The array that docs/diff.md describes, and a newline.
std::string RenderJson(const Comparison& comparison);

}  // namespace tvmscript::compare

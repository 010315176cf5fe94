#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript {

/// What `edit` writes into `text`: its "\n" becomes the line end that `text` has there.
std::string Replacement(std::string_view text, const Edit& edit);

struct Edited {
  std::string text;
  /// How many of the fixes were made.
  size_t fixes = 0;
};

/// Makes each fix whole or not at all, and keeps every other byte. An edit that several fixes share
/// is made once. A fix that otherwise overlaps or touches an earlier one is left out.
Edited ApplyFixes(std::string_view text, std::span<const Fix> fixes);

}  // namespace tvmscript

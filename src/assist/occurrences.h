#pragma once

#include <string>
#include <vector>

#include "tvmscript/assist/analysis.h"

namespace tvmscript::assist {

/// Throws `Error` with `kUnsafeRename`: "cannot rename `x`, since " and `reason`.
[[noreturn]] void RefuseRename(std::string_view name, const std::string& reason);

/// Every place that spells the variable or the module's function of `mention`, in order. Refuses
/// if some place may or may not mean it, or if `new_name` is taken by something from outside.
std::vector<Span> FindOccurrences(const Analysis& analysis, const Mention& mention,
                                  std::string_view new_name);

}  // namespace tvmscript::assist

#pragma once

#include <string>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript {

/// Each diagnostic as `file:row:column: severity[code] message`, over an excerpt with its range
/// marked, then its related places and its fix. Control characters from the source cannot reach the
/// terminal. A diagnostic may have no source, or the default span.
std::string RenderText(const Diagnostics& diagnostics, bool colour);

/// Only the first line of each.
std::string RenderConcise(const Diagnostics& diagnostics, bool colour);

/// An array of `{code, severity, message, filename, location, end_location, fix, related}`, and a
/// newline.
std::string RenderJson(const Diagnostics& diagnostics);

}  // namespace tvmscript

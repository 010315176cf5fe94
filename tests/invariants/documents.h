#pragma once

#include "tvmscript/base/source.h"

namespace tvmscript::fuzz {

/// Fails the current test unless each dump consists of the log's own lines, at their places.
void ExpectDumpsInPlace(const Source& log);

/// Fails the current test unless the code of a notebook or a page lies in the file, and edits to it
/// keep every other byte and read back.
void ExpectEditable(const Source& file);

}  // namespace tvmscript::fuzz

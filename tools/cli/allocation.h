#pragma once

#include <string>

namespace tvmscript::cli {

/// For a command that reads the file at `path` (or `-`), keeps most of what it builds, and exits.
/// From here on small blocks are cheap and lock nothing, but never go back to the system. No other
/// thread may be running.
void AllocateForOneFile(const std::string& path);

}  // namespace tvmscript::cli

#pragma once

#include <span>
#include <string>

namespace tvmscript::cli {

/// For a command that reads the file at `path` (or `-`), keeps most of what it builds, and exits.
/// From here on small blocks are cheap and lock nothing, but never go back to the system. No other
/// thread may be running.
void AllocateForOneFile(const std::string& path);

/// For a command that reads many. Each file's tree and IR are freed for the next, so memory that
/// went back to the system would only be faulted in again. A thread's heap also grows a page at a
/// time unless it is padded.
void AllocateForManyFiles();

/// The first if the `paths` are one regular file, and else the second.
void AllocateFor(std::span<const std::string> paths);

}  // namespace tvmscript::cli

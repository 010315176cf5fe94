#pragma once

#include <string>
#include <string_view>

#include "tvmscript/base/source.h"

namespace tvmscript::workspace {

/// Creates or replaces the file that `path` leads to, so that readers see all of the old text or
/// all of the new. Links, permissions and ACLs stay, and a read-only file is refused. This thread
/// has `HeldSignals` meanwhile. Throws `std::system_error`.
void ReplaceFile(const std::string& path, std::string_view text);

/// Likewise for the file that `original` was read from, unless it has changed since. Throws
/// `std::runtime_error`.
void ReplaceSource(const Source& original, std::string_view text);

}  // namespace tvmscript::workspace

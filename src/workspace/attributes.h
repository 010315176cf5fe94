#pragma once

#include <string>

namespace tvmscript::workspace {

/// Gives the open file the ACL of the one at `path`, and those of its other extended attributes
/// that we may set. False, with `errno`, if the two would then differ in who may use them.
bool CopyAttributes(const std::string& path, int descriptor);

}  // namespace tvmscript::workspace

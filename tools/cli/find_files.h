#pragma once

#include <string>
#include <vector>

namespace tvmscript::cli {

/// The files that `paths` stand for, each once. A folder stands for the `.py` files under it, by
/// name, without hidden folders, virtual environments and links to folders. Any other path stands
/// for itself, and so does a folder that cannot be listed: reading it will say what is wrong.
std::vector<std::string> FindFiles(const std::vector<std::string>& paths);

}  // namespace tvmscript::cli

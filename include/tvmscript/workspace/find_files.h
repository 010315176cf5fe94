#pragma once

#include <string>
#include <vector>

#include "tvmscript/workspace/settings.h"

namespace tvmscript::workspace {

struct FoundFile {
  /// As the user would write it.
  std::string name;
  /// Absolute, and without links in its folders. Empty for standard input that has no name.
  std::string path;
  const Settings* settings = nullptr;
  bool is_stdin = false;
  /// A link that a search has met and nobody has named. It is not to be read.
  bool leaves_project = false;
};

/// The files that `paths` stand for, each once. `-` is standard input, which counts as a file at
/// `stdin_filename`.
///
/// A folder stands for the `.py`, `.ipynb` and `.md` files under it, by name, without what the
/// settings exclude, what git ignores, virtual environments and links to folders. Any other path
/// stands for itself, and so does a folder that cannot be listed: reading it will say what is
/// wrong.
std::vector<FoundFile> FindFiles(const std::vector<std::string>& paths,
                                 const std::string& stdin_filename, SettingsFinder& settings);

}  // namespace tvmscript::workspace

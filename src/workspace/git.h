#pragma once

#include <optional>
#include <string>

#include "tvmscript/workspace/patterns.h"

/// What git ignores. Folders are absolute and without links.
namespace tvmscript::workspace {

/// The patterns of `info/exclude`, for the repository whose work tree starts at `root`.
Patterns RepositoryExcludes(const std::string& root);

/// Adds the patterns of the .gitignore in `folder`, if it has one.
void AddGitignore(const std::string& folder, Patterns& patterns);

/// The patterns that reach `folder` from above, or nothing outside a repository. Whoever names an
/// ignored folder wants it searched, so what ignores it is left out.
std::optional<Patterns> InheritedIgnores(const std::string& folder);

}  // namespace tvmscript::workspace

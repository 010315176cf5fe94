#include "git.h"

#include <filesystem>

#include "paths.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"

namespace tvmscript::workspace {
namespace {

/// Empty if it cannot be read. As with git, nothing is then ignored.
std::string TextOf(const std::string& path) {
  try {
    return IsFile(path) ? ReadSource(path)->text() : "";
  } catch (const Error&) {
    return "";
  }
}

/// Where the file `folder/name` points after `prefix`, or `otherwise`.
std::string Follow(const std::string& folder, std::string_view name, std::string_view prefix,
                   const std::string& otherwise) {
  const std::string text = TextOf(Join(folder, name));
  if (text.empty() || !text.starts_with(prefix)) return otherwise;
  return Join(folder, text.substr(prefix.size(), text.find_first_of("\r\n") - prefix.size()));
}

}  // namespace

Patterns RepositoryExcludes(const std::string& root) {
  // In a submodule or a linked work tree, `.git` is a file that names the real folder.
  const std::string own = Follow(root, ".git", "gitdir: ", Join(root, ".git"));
  Patterns patterns;
  patterns.AddLines(TextOf(Join(Follow(own, "commondir", "", own), "info/exclude")), root);
  return patterns;
}

void AddGitignore(const std::string& folder, Patterns& patterns) {
  const std::string path = Join(folder, ".gitignore");
  // Git follows no link here.
  if (std::error_code ignored; !std::filesystem::is_symlink(path, ignored))
    patterns.AddLines(TextOf(path), folder);
}

std::optional<Patterns> InheritedIgnores(const std::string& folder) {
  if (Exists(Join(folder, ".git"))) return RepositoryExcludes(folder);
  if (folder == "/") return std::nullopt;
  const std::string parent(FolderOf(folder));
  std::optional<Patterns> patterns = InheritedIgnores(parent);
  if (!patterns) return std::nullopt;
  AddGitignore(parent, *patterns);
  return patterns->Match(folder, true) ? Patterns() : std::move(patterns);
}

}  // namespace tvmscript::workspace

#include "paths.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

namespace tvmscript::workspace {
namespace {

/// 0 if there is nothing at `path`.
mode_t TypeOf(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

}  // namespace

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : path.substr(0, std::max(slash, size_t{1}));
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string Join(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path += folder;
  if (!folder.ends_with('/')) path += '/';
  path += name;
  return path;
}

std::string_view Below(std::string_view folder, std::string_view path) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  if (path.size() <= folder.size() || path[folder.size()] != '/' || !path.starts_with(folder))
    return {};
  return path.substr(folder.size() + 1);
}

std::string Shorten(std::string_view folder, std::string_view path) {
  const std::string_view below = Below(folder, path);
  return std::string(below.empty() ? path : below);
}

std::string Absolute(std::string_view working_folder, std::string_view name) {
  if (name == "<stdin>") return std::string(name);
  return std::filesystem::path(Join(working_folder, name)).lexically_normal();
}

std::string Resolve(std::string_view path) {
  namespace fs = std::filesystem;
  const fs::path absolute = path.empty() ? fs::current_path() : fs::absolute(path);
  std::error_code error;
  std::string resolved = fs::weakly_canonical(absolute, error);
  if (error) resolved = absolute.lexically_normal();
  if (resolved.size() > 1 && resolved.ends_with('/')) resolved.pop_back();
  return resolved;
}

std::string ProjectRoot(std::string_view folder) {
  for (; folder.size() > 1; folder = FolderOf(folder)) {
    if (NameOf(folder) == "site-packages" || NameOf(folder) == "dist-packages") break;
    for (const char* marker : {"pyproject.toml", "setup.py", ".git"}) {
      if (Exists(Join(folder, marker))) return std::string(folder);
    }
  }
  return {};
}

bool Exists(const std::string& path) { return TypeOf(path) != 0; }
bool IsFile(const std::string& path) { return TypeOf(path) == S_IFREG; }
bool IsFolder(const std::string& path) { return TypeOf(path) == S_IFDIR; }

}  // namespace tvmscript::workspace

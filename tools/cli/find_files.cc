#include "find_files.h"

#include <algorithm>
#include <filesystem>
#include <unordered_set>

namespace tvmscript::cli {
namespace {

namespace fs = std::filesystem;

bool IsSkipped(const fs::path& folder) {
  std::error_code ignored;
  return folder.filename().native().starts_with('.') ||
         fs::exists(folder / "pyvenv.cfg", ignored) || fs::exists(folder / "conda-meta", ignored);
}

void Search(const fs::path& folder, std::vector<fs::path>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator next(folder, error); !error && next != end(next);
       next.increment(error)) {
    entries.push_back(*next);
  }
  if (error) files.push_back(folder);

  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error) && !IsSkipped(entry)) Search(entry, files);
    } else if (entry.path().extension() == ".py" && !entry.is_other(error)) {
      files.push_back(entry.path());
    }
  }
}

}  // namespace

std::vector<std::string> FindFiles(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  std::unordered_set<std::string> seen;
  for (const std::string& path : paths) {
    std::vector<fs::path> found;
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
      Search(path, found);
    } else {
      found.emplace_back(path);
    }
    for (const fs::path& file : found) {
      if (!seen.insert(file.lexically_normal()).second) continue;
      const bool in_default_folder = path == "." && file != path;
      files.push_back(file.native().substr(in_default_folder ? 2 : 0));
    }
  }
  return files;
}

}  // namespace tvmscript::cli

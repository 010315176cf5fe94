#include "tvmscript/workspace/find_files.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <unordered_map>

#include "git.h"
#include "paths.h"
#include "tvmscript/extract/document.h"

namespace tvmscript::workspace {
namespace {

struct Entry {
  std::string name;
  bool is_folder = false;
  bool may_be_link = false;
};

/// What matters of a folder's contents.
struct Listing {
  /// Folders and Python files, by name.
  std::vector<Entry> entries;
  bool has_git = false;
  bool has_gitignore = false;
  bool is_environment = false;
  bool is_complete = false;
};

/// The listing tells most types, which saves a system call for each file.
void Note(const std::string& folder, const dirent& entry, Listing& listing) {
  const std::string_view name = entry.d_name;
  listing.has_git |= name == ".git";
  listing.has_gitignore |= name == ".gitignore";
  listing.is_environment |= name == "pyvenv.cfg" || name == "conda-meta";
  if (name == "." || name == ".." || name == ".git") return;

  std::error_code ignored;
  const bool is_folder =
      entry.d_type == DT_DIR ||
      (entry.d_type == DT_UNKNOWN &&
       is_directory(std::filesystem::symlink_status(Join(folder, name), ignored)));
  if (!is_folder && !name.ends_with(".py") && !extract::NamesDocument(name)) return;
  // Editors mark a file that is open with a link to nowhere, such as `.#kernel.py`.
  if (is_folder || entry.d_type == DT_REG || IsFile(Join(folder, name)) ||
      (!name.starts_with('.') && !Exists(Join(folder, name))))
    listing.entries.push_back({std::string(name), is_folder, entry.d_type != DT_REG});
}

Listing List(const std::string& folder) {
  Listing listing;
  const auto close = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> stream(opendir(folder.c_str()), close);
  if (!stream) return listing;
  for (errno = 0; const dirent* entry = readdir(stream.get()); errno = 0)
    Note(folder, *entry, listing);
  listing.is_complete = errno == 0;
  std::ranges::sort(listing.entries, {}, &Entry::name);
  return listing;
}

class Finder {
 public:
  explicit Finder(SettingsFinder& settings) : settings_(settings) {}

  void AddFolder(const std::string& name) {
    const std::string path = Resolve(name);
    const Settings& settings = settings_.InFolder(path);
    if (path != settings.folder && IsForcedOut(settings, path, true)) return;
    searched_ = path;
    const std::optional<Patterns> ignored = InheritedIgnores(path);
    Search(name == "." ? "" : name, path, List(path), ignored ? &*ignored : nullptr);
  }

  void AddFile(const std::string& name, bool is_stdin) {
    const auto [folder, is_new] = resolved_.try_emplace(std::string(FolderOf(name)));
    if (is_new) folder->second = Resolve(folder->first);
    const Settings& settings = settings_.InFolder(folder->second);
    if (is_stdin && name.empty()) return Add({"<stdin>", "", &settings, true});
    std::string path = Join(folder->second, NameOf(name));
    if (!IsForcedOut(settings, path, false)) Add({name, std::move(path), &settings, is_stdin});
  }

  std::vector<FoundFile> Take() { return std::move(files_); }

 private:
  static bool IsForcedOut(const Settings& settings, const std::string& path, bool is_folder) {
    return settings.force_exclude && settings.exclude.Cover(path, is_folder, settings.folder);
  }

  void Add(FoundFile file) {
    const auto [place, is_new] = seen_.try_emplace(file.path, files_.size());
    if (is_new) {
      files_.push_back(std::move(file));
    } else if (!file.leaves_project) {
      files_[place->second].leaves_project = false;
    }
  }

  [[nodiscard]] bool LeavesProject(const std::string& link) const {
    const std::string root = ProjectRoot(searched_);
    return Below(root.empty() ? searched_ : root, Resolve(link)).empty();
  }

  /// `ignored` is null outside a repository.
  void Search(const std::string& name, const std::string& path, const Listing& listing,
              const Patterns* ignored) {
    const Settings& settings = settings_.InFolder(path);
    if (!listing.is_complete) Add({name.empty() ? "." : name, path, &settings});

    Patterns own;
    if (listing.has_git || (listing.has_gitignore && ignored != nullptr)) {
      own = listing.has_git ? RepositoryExcludes(path) : *ignored;
      AddGitignore(path, own);
      ignored = &own;
    }
    for (const Entry& entry : listing.entries) {
      std::string inner = Join(path, entry.name);
      if (settings.exclude.Match(inner, entry.is_folder)) continue;
      if (settings.respect_gitignore && ignored != nullptr &&
          ignored->Match(inner, entry.is_folder))
        continue;
      if (!entry.is_folder) {
        const bool leaves = entry.may_be_link && LeavesProject(inner);
        Add({.name = Join(name, entry.name),
             .path = std::move(inner),
             .settings = &settings,
             .leaves_project = leaves});
      } else if (const Listing contents = List(inner); !contents.is_environment) {
        Search(Join(name, entry.name), inner, contents, ignored);
      }
    }
  }

  SettingsFinder& settings_;
  /// The folders of named files, by how they were written.
  std::map<std::string, std::string> resolved_;
  /// The folder that was named.
  std::string searched_;
  /// The index in `files_` of each path.
  std::unordered_map<std::string, size_t> seen_;
  std::vector<FoundFile> files_;
};

}  // namespace

std::vector<FoundFile> FindFiles(const std::vector<std::string>& paths,
                                 const std::string& stdin_filename, SettingsFinder& settings) {
  Finder finder(settings);
  // Standard input stands in for the file of its name, so it comes first.
  if (std::ranges::count(paths, "-") > 0) finder.AddFile(stdin_filename, true);
  for (const std::string& path : paths) {
    if (path == "-") continue;
    if (IsFolder(path)) {
      finder.AddFolder(path);
    } else {
      finder.AddFile(path, false);
    }
  }
  return finder.Take();
}

}  // namespace tvmscript::workspace

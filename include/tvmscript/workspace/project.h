#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "tvmscript/eval/evaluate.h"

namespace tvmscript::workspace {

/// What an editor holds for the file at a path, which is absolute and without links; or null. It is
/// asked about each file that an import may mean.
using UnsavedText = std::function<const std::string*(const std::string& path)>;

/// Finds the files that a script imports from its own project, by the script's name as a path. It
/// reads nothing outside that project, and each file once. Threads may share it.
class Project final : public eval::Host {
 public:
  explicit Project(UnsavedText unsaved = {});

  const syntax::Tree* Import(const Source& from, std::string_view module, uint32_t dots) override;
  std::string Package(const Source& from, uint32_t dots) override;

 private:
  using Path = std::filesystem::path;

  /// Where the files of one folder find their imports.
  struct Layout {
    Path folder;
    /// The outermost package around the folder, or empty.
    Path package;
    /// The project's root; without one, the package, or else the folder.
    Path boundary;
    /// The folders from which absolute imports start, in order.
    std::vector<Path> roots;
  };
  struct File {
    std::once_flag is_loaded;
    std::unique_ptr<Source> source;
    /// Nothing for a file that cannot be read.
    std::optional<syntax::Tree> tree;
  };

  /// Null for a source that is no file.
  const Layout* LayoutOf(const Source& source);
  /// The module at `stem`: `stem/__init__.py` or `stem.py`.
  const syntax::Tree* Load(const Path& stem, const Path& boundary);

  const syntax::Tree* Search(const Layout& layout, std::string_view module, uint32_t dots);

  UnsavedText unsaved_;
  /// Relative names start here, and so do those that imported files get.
  std::string working_folder_;
  /// Guards the maps. No file is read or parsed under it.
  std::mutex mutex_;
  /// By the folder in a source's name.
  std::map<std::string, Layout> layouts_;
  std::map<std::tuple<const Layout*, uint32_t, std::string>, const syntax::Tree*> imports_;
  /// By canonical path.
  std::map<std::string, File> files_;
};

}  // namespace tvmscript::workspace

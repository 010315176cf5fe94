#include "tvmscript/workspace/project.h"

#include <algorithm>
#include <array>

#include "paths.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"

namespace tvmscript::workspace {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSourceFolders{"src", "python"};

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path OutermostPackage(fs::path folder) {
  fs::path package;
  for (; folder.has_relative_path() && Exists(folder / "__init__.py");
       folder = folder.parent_path())
    package = folder;
  return package;
}

/// The folder that `dots` leading dots name.
fs::path Ascend(fs::path folder, uint32_t dots) {
  for (; dots > 1 && folder.has_relative_path(); --dots) folder = folder.parent_path();
  return folder;
}

/// Most imports are from elsewhere, and resolving a missing folder takes many system calls.
std::string PathToAsk(const fs::path& file) {
  return IsFolder(file.parent_path()) ? Resolve(file.native()) : file.native();
}

}  // namespace

Project::Project(UnsavedText unsaved) : unsaved_(std::move(unsaved)) {
  std::error_code ignored;
  working_folder_ = fs::current_path(ignored);
}

const Project::Layout* Project::LayoutOf(const Source& source) {
  if (source.name().empty() || source.name().starts_with('<')) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = layouts_.try_emplace(std::string(FolderOf(source.name())));
  Layout& layout = entry->second;
  if (is_new) {
    std::error_code ignored;
    layout.folder = fs::canonical(Join(working_folder_, entry->first), ignored);
    layout.package = OutermostPackage(layout.folder);
    const bool in_package = !layout.package.empty();
    layout.boundary = in_package ? layout.package : layout.folder;
    layout.roots = {in_package ? layout.package.parent_path() : layout.folder};
    if (const Path root = ProjectRoot(layout.boundary.native()); !root.empty()) {
      layout.boundary = root;
      layout.roots.push_back(root);
      for (const char* name : kSourceFolders) layout.roots.push_back(root / name);
    }
  }
  return layout.folder.empty() ? nullptr : &layout;
}

const syntax::Tree* Project::Load(const Path& stem, const Path& boundary) {
  for (const Path& candidate : {stem / "__init__.py", Path(stem) += ".py"}) {
    const std::string* unsaved = unsaved_ ? unsaved_(PathToAsk(candidate)) : nullptr;
    if (unsaved == nullptr && !IsFile(candidate)) continue;
    std::error_code error;
    const Path path = fs::weakly_canonical(candidate, error);
    if (error || !IsWithin(path, boundary)) continue;
    std::unique_lock lock(mutex_);
    File& file = files_[path.native()];
    lock.unlock();
    std::call_once(file.is_loaded, [&] {
      try {
        file.source =
            std::make_unique<Source>(Shorten(working_folder_, path.native()),
                                     unsaved != nullptr ? *unsaved : ReadSource(path)->text());
        file.tree = syntax::Parse(*file.source);
      } catch (const Error&) {
        // What is imported from it is then unknown, like anything from another project.
      }
    });
    return file.tree ? &*file.tree : nullptr;
  }
  return nullptr;
}

const syntax::Tree* Project::Search(const Layout& layout, std::string_view module, uint32_t dots) {
  std::string relative(module);
  std::ranges::replace(relative, '.', '/');
  if (dots > 0) return Load(Ascend(layout.folder, dots) / relative, layout.boundary);
  for (const Path& root : layout.roots) {
    if (const syntax::Tree* tree = Load(root / relative, layout.boundary)) return tree;
  }
  return nullptr;
}

const syntax::Tree* Project::Import(const Source& from, std::string_view module, uint32_t dots) {
  const Layout* layout = LayoutOf(from);
  if (layout == nullptr) return nullptr;
  std::tuple key(layout, dots, std::string(module));
  std::unique_lock lock(mutex_);
  if (const auto known = imports_.find(key); known != imports_.end()) return known->second;
  lock.unlock();
  const syntax::Tree* tree = Search(*layout, module, dots);
  lock.lock();
  return imports_.try_emplace(std::move(key), tree).first->second;
}

std::string Project::Package(const Source& from, uint32_t dots) {
  const Layout* layout = LayoutOf(from);
  if (layout == nullptr || layout->package.empty()) return {};
  const Path folder = Ascend(layout->folder, dots);
  if (!IsWithin(folder, layout->package)) return {};
  std::string name = folder.lexically_relative(layout->package.parent_path()).generic_string();
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace tvmscript::workspace

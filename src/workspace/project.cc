#include "tvmscript/workspace/project.h"

#include <algorithm>
#include <array>

#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"

namespace tvmscript::workspace {
namespace {

namespace fs = std::filesystem;

constexpr std::array kRootMarkers{"pyproject.toml", "setup.py", ".git"};
constexpr std::array kSourceFolders{"src", "python"};

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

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

/// Empty if there is none. An installed package is no part of a project that lies around it.
fs::path ProjectRoot(fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "site-packages" || folder.filename() == "dist-packages") break;
    if (std::ranges::any_of(kRootMarkers, [&](const char* name) { return Exists(folder / name); }))
      return folder;
  }
  return {};
}

/// The folder that `dots` leading dots name.
fs::path Ascend(fs::path folder, uint32_t dots) {
  for (; dots > 1 && folder.has_relative_path(); --dots) folder = folder.parent_path();
  return folder;
}

}  // namespace

const Project::Layout* Project::LayoutOf(const Source& source) {
  if (source.name().empty() || source.name().starts_with('<')) return nullptr;
  const auto [entry, is_new] = layouts_.try_emplace(source.name());
  Layout& layout = entry->second;
  if (is_new) {
    std::error_code ignored;
    layout.folder = fs::canonical(fs::absolute(source.name(), ignored).parent_path(), ignored);
    layout.package = OutermostPackage(layout.folder);
    const bool in_package = !layout.package.empty();
    layout.boundary = in_package ? layout.package : layout.folder;
    layout.roots = {in_package ? layout.package.parent_path() : layout.folder};
    if (const Path root = ProjectRoot(layout.boundary); !root.empty()) {
      layout.boundary = root;
      layout.roots.push_back(root);
      for (const char* name : kSourceFolders) layout.roots.push_back(root / name);
    }
  }
  return layout.folder.empty() ? nullptr : &layout;
}

const syntax::Tree* Project::Load(const Path& stem, const Path& boundary) {
  for (const Path& candidate : {stem / "__init__.py", Path(stem) += ".py"}) {
    std::error_code error;
    const Path path = fs::canonical(candidate, error);
    if (error || !IsWithin(path, boundary) || !fs::is_regular_file(path, error)) continue;
    const auto [entry, is_new] = files_.try_emplace(path);
    try {
      if (is_new) {
        std::unique_ptr<Source> source = ReadSource(path.string());
        syntax::Tree tree = syntax::Parse(*source);
        entry->second = std::make_unique<File>(File{std::move(source), std::move(tree)});
      }
    } catch (const Error&) {
      // What is imported from it is then unknown, like anything from another project.
      return nullptr;
    }
    return entry->second ? &entry->second->tree : nullptr;
  }
  return nullptr;
}

const syntax::Tree* Project::Import(const Source& from, std::string_view module, uint32_t dots) {
  const std::scoped_lock lock(mutex_);
  const Layout* layout = LayoutOf(from);
  if (layout == nullptr) return nullptr;
  std::string relative(module);
  std::ranges::replace(relative, '.', '/');
  if (dots > 0) return Load(Ascend(layout->folder, dots) / relative, layout->boundary);
  for (const Path& root : layout->roots) {
    if (const syntax::Tree* tree = Load(root / relative, layout->boundary)) return tree;
  }
  return nullptr;
}

std::string Project::Package(const Source& from, uint32_t dots) {
  const std::scoped_lock lock(mutex_);
  const Layout* layout = LayoutOf(from);
  if (layout == nullptr || layout->package.empty()) return {};
  const Path folder = Ascend(layout->folder, dots);
  if (!IsWithin(folder, layout->package)) return {};
  std::string name = folder.lexically_relative(layout->package.parent_path()).generic_string();
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace tvmscript::workspace

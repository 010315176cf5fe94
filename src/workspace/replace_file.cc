#include "tvmscript/workspace/replace_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "attributes.h"
#include "paths.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/signals.h"

namespace tvmscript::workspace {
namespace {

/// The file that a name leads to.
struct Target {
  explicit Target(const std::string& name) : path(name), exists(lstat(name.c_str(), &status) == 0) {
    if (exists && !S_ISLNK(status.st_mode)) return;
    path = Resolve(name);
    exists = stat(path.c_str(), &status) == 0;
  }

  std::string path;
  struct stat status {};
  bool exists;
};

/// A new file beside `target`, which is removed unless it takes the target's place.
class Draft {
 public:
  Draft(const std::string& name, const Target& target) : name_(name), target_(target) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!path_.empty()) unlink(path_.c_str());
  }

  void Create() {
    const struct stat& old = target_.status;
    const bool exists = target_.exists;
    if (exists && !S_ISREG(old.st_mode)) Fail(S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP);
    if (exists && (old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) Fail(EACCES);
    Require(!exists || access(target_.path.c_str(), W_OK) == 0);
    // Threads that write into one folder start at different numbers.
    for (size_t number = std::hash<std::string>()(name_); descriptor_ < 0; ++number) {
      std::string path = Join(FolderOf(target_.path), fmt::format(".tvmscript-{:x}", number));
      descriptor_ =
          open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
      Require(descriptor_ >= 0 || errno == EEXIST);
      if (descriptor_ >= 0) path_ = std::move(path);
    }
    if (!exists) return;
    // Only root may give a file away, but a member of its group may keep that.
    struct stat now {};
    Require(fstat(descriptor_, &now) == 0);
    [[maybe_unused]] const bool is_kept = (now.st_uid == old.st_uid && now.st_gid == old.st_gid) ||
                                          fchown(descriptor_, old.st_uid, old.st_gid) == 0 ||
                                          fchown(descriptor_, -1, old.st_gid) == 0;
    Require(CopyAttributes(target_.path, descriptor_));
    Require(fchmod(descriptor_, old.st_mode & ~S_IFMT) == 0);
  }

  void Write(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t written = write(descriptor_, text.data(), text.size());
      Require(written >= 0 || errno == EINTR);
      text.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  void Commit() {
    Require(fsync(descriptor_) == 0 && rename(path_.c_str(), target_.path.c_str()) == 0);
    path_.clear();
  }

 private:
  [[noreturn]] void Fail(int error) const {
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot write `{}`", name_));
  }

  void Require(bool has_worked) const {
    if (!has_worked) Fail(errno);
  }

  const std::string& name_;
  const Target& target_;
  std::string path_;
  int descriptor_ = -1;
};

void Replace(const std::string& name, const Target& target, std::string_view text) {
  const HeldSignals held;
  Draft draft(name, target);
  draft.Create();
  draft.Write(text);
  draft.Commit();
}

}  // namespace

void ReplaceFile(const std::string& path, std::string_view text) {
  Replace(path, Target(path), text);
}

void ReplaceSource(const Source& original, std::string_view text) {
  const std::string& name = original.name();
  const Target target(name);
  if (!target.exists || !S_ISREG(target.status.st_mode))
    throw std::runtime_error(fmt::format("`{}` is not a regular file", name));
  const std::unique_ptr<Source> current = ReadSource(name);
  // It was rewritten under another of its names.
  if (current->text() == text) return;
  if (current->text() != original.text())
    throw std::runtime_error(fmt::format("`{}` was left alone, since it changed meanwhile", name));
  Replace(name, target, text);
}

}  // namespace tvmscript::workspace

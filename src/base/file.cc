#include "tvmscript/base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/base/pages.h"

namespace tvmscript {
namespace {

[[noreturn]] void FailToRead(const std::string& name) {
  Fail(codes::kUnreadableFile, "cannot read `{}`: {}", name,
       std::generic_category().message(errno));
}

void CheckSize(const std::string& name, size_t bytes) {
  if (bytes > limits::kFileBytes) {
    Fail(codes::kLimitExceeded, "`{}` is larger than the limit of {} MiB", name,
         limits::kFileBytes >> 20);
  }
}

/// Makes room for a regular file at once, or refuses it before it is read.
void ReserveFor(int descriptor, const std::string& name, std::string& text) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return;
  CheckSize(name, status.st_size);
  text.reserve(status.st_size);
  PreferHugePages({text.data(), text.capacity()});
}

std::unique_ptr<Source> ReadAll(int descriptor, const std::string& name) {
  std::string text;
  std::array<char, size_t{1} << 16> chunk;
  while (const ssize_t bytes = read(descriptor, chunk.data(), chunk.size())) {
    if (bytes < 0 && (errno == EINTR || errno == EAGAIN)) {
      // Another program on the same pipe or terminal may have made it non-blocking.
      pollfd input{descriptor, POLLIN, 0};
      poll(&input, 1, /*timeout=*/-1);
      continue;
    }
    if (bytes < 0) FailToRead(name);
    if (text.empty() && std::cmp_equal(bytes, chunk.size())) ReserveFor(descriptor, name, text);
    CheckSize(name, text.size() + bytes);
    text.append(chunk.data(), bytes);
  }
  return std::make_unique<Source>(name, std::move(text));
}

}  // namespace

std::unique_ptr<Source> ReadSource(const std::string& path) {
  if (path == "-") return ReadAll(STDIN_FILENO, "<stdin>");
  if (path.find('\0') != std::string::npos)
    Fail(codes::kUnreadableFile, "a path cannot hold a NUL byte");
  const struct File {
    int descriptor;
    ~File() {
      if (descriptor >= 0) close(descriptor);
    }
  } file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) FailToRead(path);
  return ReadAll(file.descriptor, path);
}

}  // namespace tvmscript

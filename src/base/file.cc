#include "tvmscript/base/file.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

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

std::unique_ptr<Source> ReadAll(std::FILE* file, const std::string& name) {
  std::setvbuf(file, nullptr, _IONBF, 0);
  std::string text;
  if (struct stat status{}; fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
    CheckSize(name, status.st_size);
    text.reserve(status.st_size);
    PreferHugePages({text.data(), text.capacity()});
    text.resize(status.st_size);
    text.resize(std::fread(text.data(), 1, text.size(), file));
  }
  // A pipe has no size, and a file may have grown.
  std::array<char, size_t{1} << 16> chunk;
  while (const size_t bytes = std::fread(chunk.data(), 1, chunk.size(), file)) {
    CheckSize(name, text.size() + bytes);
    text.append(chunk.data(), bytes);
  }
  if (std::ferror(file) != 0) FailToRead(name);
  return std::make_unique<Source>(name, std::move(text));
}

}  // namespace

std::unique_ptr<Source> ReadSource(const std::string& path) {
  if (path == "-") return ReadAll(stdin, "<stdin>");
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) FailToRead(path);
  return ReadAll(file.get(), path);
}

}  // namespace tvmscript

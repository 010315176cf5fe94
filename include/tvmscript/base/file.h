#pragma once

#include <memory>
#include <string>

#include "tvmscript/base/source.h"

namespace tvmscript {

/// Reads the file at `path`, or standard input (named `<stdin>`) if `path` is `-`. Throws `Error`:
/// `kUnreadableFile`, or `kLimitExceeded` above `limits::kFileBytes`.
std::unique_ptr<Source> ReadSource(const std::string& path);

}  // namespace tvmscript

#pragma once

#include <filesystem>

namespace tvmscript::files {

/// Checks a script against the expectations in its comments and against the snapshot beside it,
/// which `update` rewrites first. README.md describes both.
void RunFixture(const std::filesystem::path& path, bool update);

/// Checks a script from tools/generate_programs.py.
void RunGenerated(const std::filesystem::path& path);

}  // namespace tvmscript::files

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript::workspace {

enum class OutputFormat : uint8_t {
  kText,
  kConcise,
  kJson,
  kGithub,  ///< The workflow commands that GitHub Actions turns into annotations.
  kSarif,   ///< SARIF 2.1.0.
};

struct OutputOptions {
  bool colour = false;
  /// Our own, which SARIF records.
  std::string_view version;
};

/// GitHub and SARIF get absolute paths, since their readers do not know the working folder.
std::string Render(const Diagnostics& findings, OutputFormat format, const OutputOptions& options);

}  // namespace tvmscript::workspace

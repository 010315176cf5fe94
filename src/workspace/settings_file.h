#pragma once

#include <optional>
#include <string>

#include "tvmscript/workspace/settings.h"

namespace tvmscript::workspace {

inline constexpr std::string_view kProjectFile = "pyproject.toml";

/// The `[tool.tvmscript]` table of a file in `folder`, or nothing if it has none. A file that
/// `is_required` must have one, or have another name than pyproject.toml and the keys at its top.
std::optional<Choices> ReadSettingsFile(const Source& source, const std::string& folder,
                                        bool is_required, Diagnostics& mistakes);

/// The line length that the file at `path` gives ruff, or else black; nothing if it has settings
/// for neither. Its mistakes are theirs to report.
std::optional<uint32_t> ReadOthersLineLength(const std::string& path);

}  // namespace tvmscript::workspace

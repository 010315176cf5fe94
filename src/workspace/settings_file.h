#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tvmscript/workspace/settings.h"

namespace tvmscript::workspace {

inline constexpr std::string_view kProjectFile = "pyproject.toml";

/// The `[tool.tvmscript]` table of a file in `folder`, or nothing if it has none. A file that
/// `is_required` must have one, or have another name than pyproject.toml and the keys at its top.
std::optional<Choices> ReadSettingsFile(const Source& source, const std::string& folder,
                                        bool is_required, Diagnostics& mistakes);

/// Null if the file at `path` is missing, or has settings for neither ruff nor black.
std::shared_ptr<const OthersWidth> ReadOthersWidth(const std::string& path);

}  // namespace tvmscript::workspace

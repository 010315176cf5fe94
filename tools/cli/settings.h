#pragma once

#include "options.h"
#include "tvmscript/workspace/settings.h"

/// The options that choose the settings and the files, which several commands share.
namespace tvmscript::cli {

/// The heading of the options that choose rules, steps and files.
inline constexpr const char* kSelectionGroup = "Rules and files";

void AddVersion(Options& options, std::string name, std::optional<dialect::Version>& version,
                std::string help);
/// `--tvm-version`
void AddVersion(Options& options, workspace::SettingsOptions& settings);
/// `--config` and `--isolated`
void AddSettingsFile(Options& options, workspace::SettingsOptions& settings);
void AddStdinFilename(Options& options, std::string& name);
void AddDefines(Options& options, std::vector<eval::Define>& defines);
void AddJobs(Options& options, size_t& jobs);
void AddPaths(Options& options, std::vector<std::string>& paths);
/// `--exclude` and its kin.
void AddExclusions(Options& options, workspace::Choices& choices);

}  // namespace tvmscript::cli

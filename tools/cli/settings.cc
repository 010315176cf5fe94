#include "settings.h"

#include "tvmscript/syntax/name.h"

namespace tvmscript::cli {
namespace {

std::string VersionRange() { return Name(dialect::kOldest) + " to " + Name(dialect::kNewest); }

}  // namespace

void AddVersion(Options& options, std::string name, std::optional<dialect::Version>& version,
                std::string help) {
  const auto read = [&version](const std::string& value) {
    version = dialect::ParseVersion(value);
    return version.has_value();
  };
  options.Add(std::move(name), "VERSION", std::move(help), VersionRange(), read);
}

void AddVersion(Options& options, workspace::SettingsOptions& settings) {
  AddVersion(
      options, "--tvm-version", settings.overrides.tvm_version,
      "The release of TVM, " + VersionRange() + " [default: the setting, or told from each file]");
}

void AddSettingsFile(Options& options, workspace::SettingsOptions& settings) {
  const Option& config =
      options.AddText("--config", "FILE", settings.config,
                      "The settings to use in place of the nearest pyproject.toml");
  options.AddFlag("--isolated", settings.isolated, true, "Read no settings file").excludes = {
      &config};
}

void AddStdinFilename(Options& options, std::string& name) {
  options.AddText("--stdin-filename", "PATH", name, "The path that `-` stands for");
}

void AddDefines(Options& options, std::vector<eval::Define>& defines) {
  const auto read = [&defines](const std::string& value) {
    const size_t equals = value.find('=');
    const std::string name = value.substr(0, equals);
    if (equals == std::string::npos || !syntax::IsName(name)) return false;
    defines.push_back({name, value.substr(equals + 1)});
    return true;
  };
  const char* help = "Set a name that a definition captures to a Python literal or a string";
  options.Add("-D,--define", "NAME=VALUE", help, "NAME=VALUE", read).is_repeated = true;
}

void AddJobs(Options& options, size_t& jobs) {
  constexpr uint32_t kMostJobs = 1024;
  options.AddNumber("-j,--jobs", jobs, 1, kMostJobs,
                    "The most threads to use [default: one a core]");
}

void AddPaths(Options& options, std::vector<std::string>& paths) {
  options.AddOperands(
      "PATH", paths,
      "Files, folders to search for .py, .ipynb and .md, or `-` for standard input [default: .]");
}

void AddExclusions(Options& options, workspace::Choices& choices) {
  options.AddList("--exclude", "PATTERN", "Leave these out, in place of the `exclude` setting",
                  [&](std::string_view pattern) {
                    if (!choices.exclude) choices.exclude.emplace();
                    choices.exclude->Add(pattern, workspace::WorkingFolder());
                  });
  options.AddList("--extend-exclude", "PATTERN", "Leave these out too",
                  [&](std::string_view pattern) {
                    choices.extend_exclude.Add(pattern, workspace::WorkingFolder());
                  });
  options.AddToggle("force-exclude", choices.force_exclude,
                    "Exclude even the files that are named");
  options.AddToggle("respect-gitignore", choices.respect_gitignore,
                    "Leave out what git ignores [default: yes]");
}

}  // namespace tvmscript::cli

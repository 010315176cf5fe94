#include "tvmscript/workspace/settings.h"

#include <algorithm>

#include "paths.h"
#include "settings_file.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"
#include "tvmscript/lint/suppression.h"

namespace tvmscript::workspace {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kDefaultExclude =
    ".*/\n__pycache__/\n__pypackages__/\n_build/\nbuck-out/\ndist/\nnode_modules/\n"
    "site-packages/\nvenv/\n";

void TurnOff(const RuleList& off, RuleList& rules) {
  std::erase_if(rules, [&](const lint::Rule* rule) { return std::ranges::count(off, rule) > 0; });
}

void TurnOn(const RuleList& on, RuleList& rules) {
  for (const lint::Rule* rule : on) {
    if (std::ranges::count(rules, rule) == 0) rules.push_back(rule);
  }
}

/// A name outweighs `ALL`, and between equals `ignore` wins.
void ChooseRules(const Choices& choices, RuleList& rules) {
  const RuleNames select = choices.select.value_or(RuleNames{});
  if (choices.select) rules.clear();
  if (select.has_all || choices.extend_select.has_all)
    rules.assign(lint::Rules().begin(), lint::Rules().end());
  if (choices.ignore.has_all) rules.clear();
  TurnOn(select.named, rules);
  TurnOn(choices.extend_select.named, rules);
  TurnOff(choices.ignore.named, rules);
}

/// All but `extend-exclude`, which no later `exclude` takes back.
void Apply(const Choices& choices, Settings& settings) {
  if (choices.tvm_version) settings.tvm_version = choices.tvm_version;
  ChooseRules(choices, settings.rules);
  settings.per_file_ignores.insert(settings.per_file_ignores.end(),
                                   choices.per_file_ignores.begin(),
                                   choices.per_file_ignores.end());
  if (choices.exclude) settings.exclude = *choices.exclude;
  settings.force_exclude = choices.force_exclude.value_or(settings.force_exclude);
  settings.respect_gitignore = choices.respect_gitignore.value_or(settings.respect_gitignore);
  if (choices.baseline) settings.baseline = Resolve(*choices.baseline);
  if (choices.line_length) settings.line_length = choices.line_length;
  settings.only_fmt_off = choices.only_fmt_off.value_or(settings.only_fmt_off);
}

}  // namespace

void RuleNames::Add(std::string_view name, bool to_ignore) {
  if (name == "ALL") {
    has_all = true;
  } else {
    named.push_back(&lint::RequireRule(name, to_ignore));
  }
}

RuleList Settings::RulesFor(const std::string& path) const {
  RuleList remaining = rules;
  for (const PerFileIgnore& ignore : per_file_ignores) {
    if (!ignore.files.Cover(path, false, folder)) continue;
    if (ignore.rules.has_all) return {};
    TurnOff(ignore.rules.named, remaining);
  }
  return remaining;
}

std::string WorkingFolder() { return Resolve(""); }

SettingsFinder::SettingsFinder(SettingsOptions options)
    : options_(std::move(options)), working_folder_(WorkingFolder()) {
  if (!options_.config.empty()) fallback_ = Read(options_.config, true);
  if (fallback_ == nullptr) fallback_ = &Combine(working_folder_, {});
}

const Settings& SettingsFinder::InFolder(const std::string& folder) {
  if (options_.isolated || !options_.config.empty()) return *fallback_;
  const Settings*& known = by_folder_[folder];
  if (known != nullptr) return *known;
  if (const std::string path = Join(folder, kProjectFile); IsFile(path))
    known = Read(Shorten(working_folder_, path), false);
  if (known == nullptr)
    known = folder == "/" ? fallback_ : &InFolder(std::string(FolderOf(folder)));
  if (auto width = NearestOthersWidth(folder); width != known->others_width) {
    Settings& own = settings_.emplace_back(*known);
    own.others_width = std::move(width);
    known = &own;
  }
  return *known;
}

std::shared_ptr<const OthersWidth> SettingsFinder::NearestOthersWidth(const std::string& folder) {
  const auto [entry, is_new] = others_widths_.try_emplace(folder);
  std::shared_ptr<const OthersWidth>& width = entry->second;
  if (!is_new) return width;
  for (const std::string_view name : {".ruff.toml"sv, "ruff.toml"sv, kProjectFile}) {
    if (!width) width = ReadOthersWidth(Shorten(working_folder_, Join(folder, name)));
  }
  if (!width && folder != "/") width = NearestOthersWidth(std::string(FolderOf(folder)));
  return width;
}

const Settings& SettingsFinder::ForFile(std::string_view name) {
  const std::string_view folder = FolderOf(name);
  return InFolder(folder.empty() ? working_folder_ : Resolve(folder));
}

const Settings* SettingsFinder::Read(const std::string& path, bool is_required) {
  try {
    sources_.push_back(ReadSource(path));
  } catch (const Error& error) {
    sources_.push_back(std::make_unique<Source>(path, ""));
    diagnostics_.push_back(Diagnostic::At(error.code(), *sources_.back(), {}, error.what()));
    return nullptr;
  }
  std::string folder = Resolve(FolderOf(path));
  const std::optional<Choices> table =
      ReadSettingsFile(*sources_.back(), folder, is_required, diagnostics_);
  if (!table) return nullptr;
  Settings& settings = Combine(std::move(folder), *table);
  settings.others_width = ReadOthersWidth(path);
  return &settings;
}

Settings& SettingsFinder::Combine(std::string folder, const Choices& table) {
  Settings& settings = settings_.emplace_back();
  settings.folder = std::move(folder);
  settings.exclude.AddLines(kDefaultExclude, settings.folder);
  Apply(table, settings);
  Apply(options_.overrides, settings);
  settings.exclude.Append(table.extend_exclude);
  settings.exclude.Append(options_.overrides.extend_exclude);
  return settings;
}

}  // namespace tvmscript::workspace

#include "baseline_file.h"

#include <algorithm>
#include <filesystem>

#include "paths.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/workspace/replace_file.h"

namespace tvmscript::workspace {

BaselineFile::BaselineFile(const std::string& path, bool is_to_write, Diagnostics& mistakes)
    : path_(path), source_(std::make_unique<Source>(Shorten(WorkingFolder(), path), "")) {
  try {
    if (Exists(path)) {
      source_ = std::make_unique<Source>(source_->name(), ReadSource(path)->text());
    } else if (!is_to_write) {
      Fail(codes::kInvalidSettings, "the baseline does not exist; `--write-baseline` creates it");
    }
    if (!is_to_write || !source_->text().empty()) baseline_ = ParseBaseline(source_->text());
    if (is_to_write) updated_ = baseline_;
  } catch (const Error& error) {
    mistakes.push_back(Diagnostic::At(error.code(), *source_, error.span(), error.what()));
  }
}

std::string BaselineFile::NameFor(const std::string& path) const {
  const std::string_view below = Below(FolderOf(path_), path);
  if (!below.empty()) return std::string(below);
  return std::filesystem::path(path).lexically_relative(FolderOf(path_));
}

Baseline::Counts BaselineFile::Of(const std::string& path) const {
  const auto found = baseline_.files.find(NameFor(path));
  return found == baseline_.files.end() ? Baseline::Counts() : found->second;
}

bool BaselineFile::CanHold(const std::string& path) const {
  return utf8::FindInvalid(NameFor(path)) == std::string::npos;
}

void BaselineFile::Update(const std::string& path, const RuleList& rules,
                          const Baseline::Counts& found) {
  Baseline::Counts& counts = updated_.files[NameFor(path)];
  std::erase_if(counts, [&](const auto& entry) {
    return IsAmong(entry.first.code, rules) || lint::FindRule(entry.first.code) == nullptr;
  });
  for (const auto& [key, count] : found) counts[key] = count;
}

void BaselineFile::Write() {
  std::erase_if(updated_.files, [&](const auto& file) {
    std::error_code error;
    return file.second.empty() ||
           (!std::filesystem::exists(Join(FolderOf(path_), file.first), error) && !error);
  });
  const std::string& old = source_->text();
  const std::string text = Replacement(old, {{}, PrintBaseline(updated_)});
  if (text != old) ReplaceFile(path_, text);
  baseline_ = updated_;
}

bool IsAmong(std::string_view code, const RuleList& rules) {
  return std::ranges::any_of(rules,
                             [&](const lint::Rule* rule) { return rule->code.name() == code; });
}

}  // namespace tvmscript::workspace

#include "tvmscript/workspace/check.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <tuple>

#include "baseline_file.h"
#include "found_file.h"
#include "paths.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/workspace/file_check.h"
#include "tvmscript/workspace/find_files.h"
#include "tvmscript/workspace/fix.h"
#include "tvmscript/workspace/graph_input.h"
#include "tvmscript/workspace/project.h"
#include "tvmscript/workspace/replace_file.h"

namespace tvmscript::workspace {
namespace {

/// One file's part in a run. Only one thread works on it.
struct Task {
  FoundFile file;
  BaselineFile* baseline = nullptr;
  /// Kept only while something points into it.
  std::unique_ptr<Source> source;
  bool is_readable = true;
  FileReport report;
  /// The text after the fixes, if there are any.
  Edited edited;
  std::string failure;

  /// Whether a finding lies in this file, and not in one that it imports.
  [[nodiscard]] bool Owns(const Diagnostic& finding) const {
    return finding.source == source.get() ||
           (finding.source != nullptr && !finding.source->origins().empty());
  }
};

/// Whether a finding was seen before, in its own file or through an import.
class Duplicates {
 public:
  explicit Duplicates(const std::vector<Task>& tasks) {
    // A file's own report comes first, since only that has fixes.
    for (const Task& task : tasks) {
      for (const Diagnostic& finding : task.report.findings) {
        if (finding.source == task.source.get()) seen_.insert(KeyFor(task.file.path, finding));
      }
    }
  }

  bool IsRepeated(const Task& task, const Diagnostic& finding) {
    if (task.Owns(finding) || finding.source == nullptr) return false;
    return !seen_.insert(KeyFor(Resolve(finding.source->name()), finding)).second;
  }

 private:
  using Key = std::tuple<uint32_t, uint32_t, std::string, std::string_view>;

  static Key KeyFor(const std::string& path, const Diagnostic& finding) {
    return {finding.span.begin, finding.span.end, path, finding.message};
  }

  std::set<Key> seen_;
};

class Run {
 public:
  explicit Run(const CheckOptions& options) : options_(options), settings_(options.settings) {}

  void Perform(CheckResult& result) {
    Plan(result.refusals);
    if (!result.refusals.empty()) return;
    if (options_.action == Action::kListFiles) {
      result.output.emplace();
      for (const Task& task : tasks_) *result.output += QuotedPath(task.file.name) + '\n';
      return;
    }
    if (std::ranges::count(options_.paths, "-") > 0) {
      stdin_text_ = options_.stdin_text ? *options_.stdin_text : ReadSource("-")->text();
    }
    ForEachInParallel(tasks_.size(), options_.threads, [&](size_t index) {
      Check(tasks_[index]);
      if (options_.action == Action::kFix || options_.action == Action::kDiff) Fix(tasks_[index]);
    });
    if (options_.action == Action::kFix) WriteFixes(result);
    if (options_.action == Action::kDiff) WriteDiff(result);
    if (options_.action == Action::kWriteBaseline) WriteBaselines(result);
    Collect(result);
  }

 private:
  void Plan(Diagnostics& refusals) {
    std::vector<FoundFile> files = FindFiles(options_.paths, options_.stdin_filename, settings_);
    refusals = settings_.diagnostics();
    if (!refusals.empty()) return;
    const bool writes = options_.action == Action::kWriteBaseline;
    const auto open = [&](const std::string& path) -> BaselineFile* {
      if (path.empty() || options_.action == Action::kListFiles) return nullptr;
      return &baselines_.try_emplace(path, path, writes, refusals).first->second;
    };
    // Even where no file is left, a baseline has the entries of the last ones to lose.
    if (writes && files.empty()) open(settings_.ForFile("").baseline);
    tasks_.reserve(files.size());
    for (FoundFile& file : files) {
      if (writes && file.path.empty())
        throw std::invalid_argument("a baseline needs `--stdin-filename` to name standard input");
      BaselineFile* baseline = file.path.empty() ? nullptr : open(file.settings->baseline);
      tasks_.push_back({std::move(file), baseline});
    }
    if (writes && baselines_.empty())
      throw std::invalid_argument("name the baseline with `--baseline FILE` or in the settings");
  }

  [[nodiscard]] lint::Options OptionsFor(const Task& task, const std::string& path,
                                         const Source& source) const {
    const Settings& settings = *task.file.settings;
    lint::Options options{.rules = settings.RulesFor(path)};
    options.evaluation.version =
        IsGraph(source) ? options_.settings.overrides.tvm_version : settings.tvm_version;
    options.evaluation.defines = options_.defines;
    options.evaluation.host = project_.get();
    return options;
  }

  [[nodiscard]] Acceptance AcceptanceFor(const Task& task, const std::string& path) const {
    if (task.baseline == nullptr) return {};
    return {task.baseline->Of(path), accepts_all_ && task.baseline->CanHold(path)};
  }

  [[nodiscard]] bool IsHiddenAtHome(const Task& task, const Diagnostic& finding) const {
    const Source& home = *finding.source;
    const std::string path = Resolve(home.name());
    const Settings& settings = *task.file.settings;
    const lint::Options options = OptionsFor(task, path, home);
    if (settings.exclude.Cover(path, /*is_folder=*/false, settings.folder) ||
        !IsAmong(finding.code.name(), options.rules))
      return true;
    // Its baseline can only hold what the file has by itself.
    const auto is_found_with = [&](Acceptance acceptance) {
      return std::ranges::any_of(
          CheckText(home, options, std::move(acceptance)).findings, [&](const Diagnostic& own) {
            return own.source == &home && own.span == finding.span && own.code == finding.code;
          });
    };
    return task.baseline != nullptr && is_found_with({}) &&
           !is_found_with(AcceptanceFor(task, path));
  }

  FileReport CheckAs(const Task& task, const Source& source) {
    Acceptance acceptance = AcceptanceFor(task, task.file.path);
    acceptance.is_hidden_at_home = [&](const Diagnostic& finding) {
      return IsHiddenAtHome(task, finding);
    };
    lint::Options options = OptionsFor(task, task.file.path, source);
    if (task.file.is_stdin) options.memory = options_.memory;
    return CheckText(source, options, std::move(acceptance), options_.threads);
  }

  void Check(Task& task) {
    std::optional<Diagnostic> problem;
    try {
      problem = ReadInto(task.source, task.file, stdin_text_);
      if (!problem) task.report = CheckAs(task, *task.source);
    } catch (const std::bad_alloc&) {
      problem = OutOfMemory(task.source, task.file);
    }
    task.is_readable = !problem;
    if (problem) task.report = {.findings = {*problem}, .is_broken = true};
    if (task.report.findings.empty()) task.source.reset();
  }

  void Fix(Task& task) {
    if (std::ranges::none_of(task.report.findings, HasFix)) return;
    try {
      task.edited = FixUntilDone(*task.source, FixesIn(task.report), [&](const Source& changed) {
        return FixesIn(CheckAs(task, changed));
      });
    } catch (const std::runtime_error& error) {
      task.failure = error.what();
    } catch (const std::bad_alloc&) {
      task.failure = "`" + task.file.name + "` was left alone, since memory ran out";
    }
  }

  static Diagnostics FixesIn(const FileReport& report) {
    return report.file_fixes.empty() ? report.findings : report.file_fixes;
  }

  static bool HasFix(const Diagnostic& finding) { return !finding.fix.edits.empty(); }

  /// No file changes while another may import it. What is reported is what is then on the disk.
  void WriteFixes(CheckResult& result) {
    for (Task& task : tasks_) {
      if (task.edited.fixes == 0) continue;
      try {
        if (!task.file.is_stdin) ReplaceSource(*task.source, task.edited.text);
        if (task.file.is_stdin) stdin_text_ = task.edited.text;
        result.statistics.fixed += task.edited.fixes;
      } catch (const std::runtime_error& error) {
        task.failure = error.what();
      }
    }
    if (std::ranges::count(options_.paths, "-") > 0) result.output = stdin_text_;
    if (result.statistics.fixed == 0) return;
    project_ = std::make_unique<Project>(options_.unsaved);
    ForEachInParallel(tasks_.size(), options_.threads, [&](size_t index) {
      if (!tasks_[index].report.findings.empty()) Check(tasks_[index]);
    });
  }

  void WriteDiff(CheckResult& result) {
    Diff diff;
    for (Task& task : tasks_) {
      if (task.edited.fixes == 0) continue;
      std::erase_if(task.report.findings, HasFix);
      if (diff.Add(task.file, task.source->text(), task.edited.text))
        result.statistics.proposed += task.edited.fixes;
    }
    result.output = diff.Take();
  }

  /// What a baseline could not take in is reported after all.
  void WriteBaselines(CheckResult& result) {
    for (Task& task : tasks_) {
      if (task.baseline == nullptr) continue;
      const std::string& path = task.file.path;
      if (!task.baseline->CanHold(path) && !task.report.findings.empty())
        task.failure = "a baseline cannot hold `" + task.file.name + "`, whose name is not UTF-8";
      const RuleList ran = task.report.is_broken ? RuleList() : task.file.settings->RulesFor(path);
      task.baseline->Update(path, ran, task.report.accepted);
    }
    for (auto& [path, baseline] : baselines_) {
      try {
        baseline.Write();
      } catch (const std::runtime_error& error) {
        result.failures.emplace_back(error.what());
      }
    }
    if (result.failures.empty()) return;
    accepts_all_ = false;
    ForEachInParallel(tasks_.size(), options_.threads, [&](size_t index) {
      if (!tasks_[index].report.accepted.empty()) Check(tasks_[index]);
    });
  }

  void Count(const Task& task, Statistics& statistics) const {
    const FileReport& report = task.report;
    ++(task.is_readable ? statistics.files : statistics.unreadable_files);
    for (const lint::Coverage& coverage : report.coverage) statistics.Add(coverage);
    if (std::ranges::count(report.findings, codes::kUnsupported, &Diagnostic::code) > 0)
      ++statistics.files_with_unsupported_code;
    for (const auto& [key, count] : report.accepted) statistics.accepted += count;

    const RuleList rules = task.file.settings->RulesFor(task.file.path);
    const auto is_default = [](const lint::Rule* rule) { return rule->is_default; };
    if (!report.coverage.empty() && std::ranges::count_if(rules, is_default) < default_rules_)
      statistics.has_rules_off = true;
    if (task.baseline == nullptr || report.is_broken) return;
    for (const auto& [key, count] : task.baseline->Of(task.file.path)) {
      const auto found = report.accepted.find(key);
      if (IsAmong(key.code, rules))
        statistics.stale += count - (found == report.accepted.end() ? 0 : found->second);
    }
  }

  void Collect(CheckResult& result) const {
    std::optional<Duplicates> duplicates;
    for (const Task& task : tasks_) {
      Count(task, result.statistics);
      if (!task.failure.empty()) result.failures.push_back(task.failure);
      for (const Diagnostic& finding : task.report.findings) {
        if (!task.Owns(finding) && !duplicates) duplicates.emplace(tasks_);
        if (duplicates && duplicates->IsRepeated(task, finding)) continue;
        result.statistics.Add(finding);
        result.findings.push_back(finding);
      }
    }
  }

  CheckOptions options_;
  SettingsFinder settings_;
  bool accepts_all_ = options_.action == Action::kWriteBaseline;
  std::ptrdiff_t default_rules_ = std::ssize(lint::DefaultRules());
  std::map<std::string, BaselineFile> baselines_;
  std::unique_ptr<Project> project_ = std::make_unique<Project>(options_.unsaved);
  std::string stdin_text_;
  std::vector<Task> tasks_;
};

}  // namespace

CheckResult CheckFiles(const CheckOptions& options) {
  const auto run = std::make_shared<Run>(options);
  CheckResult result{.storage = run};
  run->Perform(result);
  return result;
}

}  // namespace tvmscript::workspace

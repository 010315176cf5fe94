#include "tvmscript/workspace/transform.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "documents.h"
#include "found_file.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/base/signals.h"
#include "tvmscript/base/words.h"
#include "tvmscript/extract/log.h"
#include "tvmscript/workspace/find_files.h"
#include "tvmscript/workspace/replace_file.h"

namespace tvmscript::workspace {
namespace {

/// One file's part in a run. Only one thread works on it.
struct Task {
  FoundFile file;
  /// Kept only while it is needed.
  std::unique_ptr<Source> source;
  Transformed outcome;
};

class Run {
 public:
  explicit Run(const TransformOptions& options) : options_(options), settings_(options.settings) {}

  void Perform(const Transformation& transformation, TransformResult& result) {
    for (FoundFile& file : FindFiles(options_.paths, options_.stdin_filename, settings_))
      tasks_.push_back({std::move(file)});
    if (std::ranges::count(options_.paths, "-") > 0) {
      stdin_text_ = options_.stdin_text ? *options_.stdin_text : ReadSource("-")->text();
      // Even if it is excluded: an editor replaces its buffer with the output.
      if (options_.mode == TransformMode::kInPlace) result.output = stdin_text_;
    }
    result.refusals = settings_.diagnostics();
    if (result.refusals.empty() && transformation.needs_width) result.refusals = WidthMistakes();
    if (!result.refusals.empty()) return;
    ForEachInParallel(tasks_.size(), options_.threads,
                      [&](size_t index) { Transform(tasks_[index], transformation); });
    if (options_.mode == TransformMode::kInPlace) ReplaceAll();
    for (const Task& task : tasks_) Collect(task, result);
    if (options_.mode == TransformMode::kDiff) result.output = diff_.Take();
  }

 private:
  /// Those of the other tools' settings that would give some file its width.
  [[nodiscard]] Diagnostics WidthMistakes() const {
    Diagnostics mistakes;
    std::set<const OthersWidth*> seen;
    for (const Task& task : tasks_) {
      const Settings* settings = task.file.settings;
      if (settings->line_length) continue;
      const OthersWidth* width = settings->others_width.get();
      if (width != nullptr && seen.insert(width).second)
        mistakes.insert(mistakes.end(), width->mistakes.begin(), width->mistakes.end());
    }
    return mistakes;
  }

  void Transform(Task& task, const Transformation& transformation) const try {
    if (const std::optional<Diagnostic> problem = ReadInto(task.source, task.file, stdin_text_)) {
      task.outcome = {.diagnostics = {*problem}, .is_broken = true};
      return;
    }
    task.outcome = TransformSource(*task.source, transformation, *task.file.settings);
    if (!task.outcome.text && task.outcome.diagnostics.empty()) task.source.reset();
  } catch (const std::bad_alloc&) {
    task.outcome = {.diagnostics = {OutOfMemory(task.source, task.file)}, .is_broken = true};
  }

  void ReplaceAll() {
    // Each file waits for the disk, which serves many at the price of one.
    constexpr size_t kWriters = 16;
    std::vector<Task*> changed;
    for (Task& task : tasks_) {
      if (task.outcome.text && !task.file.is_stdin) changed.push_back(&task);
    }
    // Ctrl-C takes effect between two batches, when no thread has a half-written file.
    constexpr size_t kBatch = 256;
    for (size_t first = 0; first < changed.size(); first += kBatch) {
      const HeldSignals held;
      ForEachInParallel(std::min(kBatch, changed.size() - first),
                        options_.threads == 0 ? kWriters : options_.threads,
                        [&](size_t index) { Replace(*changed[first + index]); });
    }
  }

  static void Replace(Task& task) {
    try {
      ReplaceSource(*task.source, *task.outcome.text);
    } catch (const std::runtime_error& error) {
      task.outcome.failure = error.what();
    }
  }

  void Collect(const Task& task, TransformResult& result) {
    const Transformed& outcome = task.outcome;
    result.diagnostics.insert(result.diagnostics.end(), outcome.diagnostics.begin(),
                              outcome.diagnostics.end());
    if (!outcome.failure.empty()) result.failures.push_back(outcome.failure);
    if (outcome.is_broken || !outcome.failure.empty()) {
      ++result.left_alone;
    } else if (!outcome.text) {
      ++result.unchanged;
    } else {
      result.changed.push_back(task.file.name);
      if (options_.mode == TransformMode::kDiff)
        diff_.Add(task.file, task.source->text(), *outcome.text);
      if (options_.mode == TransformMode::kInPlace && task.file.is_stdin)
        result.output = outcome.text;
    }
  }

  TransformOptions options_;
  SettingsFinder settings_;
  std::string stdin_text_;
  std::vector<Task> tasks_;
  Diff diff_;
};

std::string ReadBack(const Source& changed, const Plan& plan) {
  const syntax::Tree after = syntax::Parse(changed);
  if (HasErrors(after.diagnostics())) return "would break its syntax";
  return plan.find_fault ? plan.find_fault(after) : "";
}

}  // namespace

Transformed TransformSource(const Source& source, const Transformation& transformation,
                            const Settings& settings) {
  if (extract::IsDocument(source)) return TransformDocument(source, transformation, settings);
  if (extract::IsLog(source)) {
    return {.diagnostics = {Diagnostic::At(codes::kSyntaxError, source, {},
                                           "this is a log, which is never rewritten; "
                                           "`tvmscript print` takes a module out of it")},
            .is_broken = true};
  }
  if (transformation.may_apply && !transformation.may_apply(source.text())) return {};
  Plan plan;
  {
    // Two trees at once would double the memory.
    const syntax::Tree before = syntax::Parse(source);
    if (HasErrors(before.diagnostics()))
      return {.diagnostics = before.diagnostics(), .is_broken = true};
    plan = transformation.plan(before, settings);
  }
  Transformed outcome{.diagnostics = std::move(plan.diagnostics)};
  if (plan.edits.empty()) return outcome;

  Fix all{.edits = std::move(plan.edits)};
  Edited edited = ApplyFixes(source.text(), {&all, 1});
  if (source.origins().empty()) all = {};
  std::string fault = edited.fixes == 0 ? "overlap" : "";
  const bool changes = fault.empty() && edited.text != source.text();
  if (changes && plan.is_read_back) {
    outcome.text = std::move(edited.text);
  } else if (changes) {
    const Source changed(source.name(), std::move(edited.text));
    fault = ReadBack(changed, plan);
    if (fault.empty()) outcome.text = changed.text();
  }
  if (outcome.text) outcome.edits = std::move(all.edits);
  if (!fault.empty()) {
    outcome.failure = fmt::format("`{}` was left alone, since our edits {}; please report this",
                                  source.name(), fault);
  }
  return outcome;
}

TransformResult TransformFiles(const TransformOptions& options,
                               const Transformation& transformation) {
  const auto run = std::make_shared<Run>(options);
  TransformResult result{.storage = run};
  run->Perform(transformation, result);
  return result;
}

std::string Summary(const TransformResult& result, TransformMode mode, std::string_view done) {
  std::string line;
  const auto add = [&](size_t count, std::string_view what) {
    if (count == 0) return;
    line += fmt::format("{}{} {}", line.empty() ? "" : ", ", Counted(count, "file"), what);
  };
  add(result.changed.size(),
      fmt::format("{}{}", mode == TransformMode::kInPlace ? "" : "would be ", done));
  add(result.unchanged, "unchanged");
  add(result.left_alone, "left alone because of errors");
  return line.empty() ? fmt::format("Nothing {}: no Python files.\n", done) : line + ".\n";
}

}  // namespace tvmscript::workspace

#include <fmt/core.h>

#include <string>
#include <vector>

#include "commands.h"
#include "find_files.h"
#include "tvmscript/base/render.h"

namespace tvmscript::cli {
namespace {

std::string Count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// What was checked, how thoroughly, and what was found.
class Tally {
 public:
  void Add(const Input& input) {
    if (!input.readable) {
      ++unreadable_;
      return;
    }
    ++files_;
    bool unsupported = false;
    for (const Diagnostic& diagnostic : input.result.diagnostics) {
      errors_ += diagnostic.severity == Severity::kError;
      warnings_ += diagnostic.severity == Severity::kWarning;
      unsupported |= diagnostic.code == codes::kUnsupported;
    }
    with_unsupported_ += unsupported;
    for (const eval::Definition& definition : input.result.definitions) {
      ++definitions_;
      with_gaps_ += !definition.gaps.empty();
    }
  }

  [[nodiscard]] Status status() const {
    if (unreadable_ > 0) return Status::kFailure;
    return errors_ + warnings_ > 0 ? Status::kFindings : Status::kClean;
  }

  [[nodiscard]] std::string Summary() const {
    std::string text = Verdict();
    if (with_gaps_ > 0) {
      text += fmt::format("; {} with unknown values checked only in part",
                          Count(with_gaps_, "definition"));
    }
    if (with_unsupported_ > 0) {
      text += fmt::format("; {} with unsupported code checked only in part",
                          Count(with_unsupported_, "file"));
    }
    if (unreadable_ > 0) text += fmt::format("; {} could not be read", Count(unreadable_, "file"));
    return text + ".\n";
  }

 private:
  [[nodiscard]] std::string Verdict() const {
    if (files_ == 0) return unreadable_ > 0 ? "Nothing checked" : "Nothing checked: no .py files";
    const std::string files = Count(files_, "file");
    const std::string scope = Count(definitions_, "definition") + " in " + files;
    if (errors_ + warnings_ > 0) return fmt::format("Checked {}: {}", scope, Findings());
    if (definitions_ == 0) return "Nothing checked: no TVMScript definitions in " + files;
    const bool partial = with_gaps_ + with_unsupported_ + unreadable_ > 0;
    return fmt::format("Checked {}: {}", scope, partial ? "nothing found" : "all clean");
  }

  [[nodiscard]] std::string Findings() const {
    if (warnings_ == 0) return Count(errors_, "error");
    if (errors_ == 0) return Count(warnings_, "warning");
    return Count(errors_, "error") + " and " + Count(warnings_, "warning");
  }

  size_t files_ = 0;
  size_t unreadable_ = 0;
  size_t with_unsupported_ = 0;
  size_t definitions_ = 0;
  size_t with_gaps_ = 0;
  size_t errors_ = 0;
  size_t warnings_ = 0;
};

}  // namespace

Status Run(const CheckCommand& command, const Console& console) {
  InputOptions options = command.input;
  options.evaluation.verify = true;
  const bool json = command.format == OutputFormat::kJson;

  Tally tally;
  // JSON is one array, written at the end, and its diagnostics point into their inputs.
  Diagnostics collected;
  std::vector<std::unique_ptr<Input>> kept;
  const std::vector<std::string> paths = FindFiles(command.paths);
  for (const std::string& path : paths) {
    std::unique_ptr<Input> input = ReadInput(path, options);
    const Diagnostics& diagnostics = input->result.diagnostics;
    tally.Add(*input);
    if (json) {
      collected.insert(collected.end(), diagnostics.begin(), diagnostics.end());
    } else {
      console.out.Report(diagnostics);
    }
    if (&path == &paths.back() || (json && !diagnostics.empty())) kept.push_back(std::move(input));
  }

  if (json) console.out.Write(RenderJson(collected));
  (json ? console.err : console.out).Write(tally.Summary());
  for (std::unique_ptr<Input>& input : kept) Abandon(std::move(input));
  return tally.status();
}

}  // namespace tvmscript::cli

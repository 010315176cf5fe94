#include "tvmscript/workspace/input.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "documents.h"
#include "log_findings.h"
#include "paths.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/workspace/graph_input.h"

namespace tvmscript::workspace {

struct InputFile::State {
  explicit State(InputOptions given) : options(std::move(given)), finder(options.settings) {}

  void Open(const std::string& path) {
    if (path == "-") {
      const std::string name = options.stdin_filename.empty() ? "<stdin>" : options.stdin_filename;
      std::string text = options.stdin_text ? *options.stdin_text : ReadSource("-")->text();
      file = std::make_shared<Source>(name, std::move(text));
    } else if (IsFolder(path)) {
      return List(path);
    } else {
      file = ReadSource(path);
    }
    if (extract::IsDocument(*file)) DeclareMissingNames(document.emplace(*file), Evaluation(*file));
    if (IsGraph(*file) || !extract::IsLog(*file)) return;
    const std::span<const extract::DumpLabel> found = log.emplace(*file).labels();
    labels.assign(found.begin(), found.end());
    if (labels.empty()) problems.push_back(NoDump(*file));
    last_fragments = log->Fragments(labels.size());
  }

  void List(const std::string& folder) {
    std::vector<std::pair<size_t, std::string>> files;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (const auto label = extract::LabelOfDumpFile(name)) files.emplace_back(label->index, name);
    }
    if (error) Fail(codes::kUnreadableFile, "cannot read `{}`: {}", folder, error.message());
    if (files.empty()) {
      Fail(codes::kUnreadableFile,
           "cannot read `{}`: it is a folder, and has no files of `DumpIR` such as `000_Pass.py`",
           folder);
    }
    std::ranges::sort(files);
    for (const auto& [index, name] : files) {
      labels.push_back(*extract::LabelOfDumpFile(name));
      paths.push_back(Join(folder, name));
    }
  }

  /// Throws `Error` for a folder's file that cannot be read.
  [[nodiscard]] std::shared_ptr<const Source> Text(size_t index) const {
    if (log) return log->Excerpt(index);
    if (document) return ChoosePart(*document, options.evaluation.name).source;
    return paths.empty() ? file : ReadSource(paths[index]);
  }

  [[nodiscard]] eval::Options Evaluation(const Source& source) {
    eval::Options evaluation = options.evaluation;
    // A graph states its version, so a setting for the project's scripts does not bind it.
    evaluation.version =
        IsGraph(source) ? options.settings.overrides.tvm_version : settings->tvm_version;
    evaluation.host = &project;
    return evaluation;
  }

  InputOptions options;
  SettingsFinder finder;
  const Settings* settings = nullptr;
  Project project;
  Diagnostics problems;
  /// Empty, but named, for a folder or what cannot be read.
  std::shared_ptr<const Source> file;
  std::optional<extract::Log> log;
  /// What follows the log's last dump.
  std::vector<std::shared_ptr<const Source>> last_fragments;
  std::optional<extract::Document> document;
  std::vector<extract::DumpLabel> labels;
  /// A folder's files.
  std::vector<std::string> paths;
};

namespace {

void Refuse(Input& input, const Error& error) {
  input.readable = false;
  input.result.diagnostics.push_back(Diagnostic::At(error.code(), *input.source, {}, error.what()));
}

}  // namespace

void Input::Refuse(const eval::Definition& definition, Code code, std::string message) {
  result.diagnostics.push_back(
      {code, Severity::kError, source.get(), definition.name_span, std::move(message)});
}

InputFile::InputFile(const std::string& path, InputOptions options)
    : state_(std::make_shared<State>(std::move(options))) {
  State& state = *state_;
  state.file = std::make_shared<Source>(path, "");
  state.settings = &state.finder.ForFile(path == "-" ? state.options.stdin_filename : path);
  state.problems = state.finder.diagnostics();
  try {
    if (state.problems.empty()) state.Open(path);
  } catch (const Error& error) {
    state.problems.push_back(Diagnostic::At(error.code(), *state.file, error.span(), error.what()));
  }
}

const Diagnostics& InputFile::problems() const { return state_->problems; }

size_t InputFile::size() const {
  return problems().empty() ? std::max<size_t>(dumps().size(), 1) : 0;
}

std::span<const extract::DumpLabel> InputFile::dumps() const { return state_->labels; }

bool InputFile::Repeats(size_t index) const {
  try {
    return index > 0 && state_->Text(index)->text() == state_->Text(index - 1)->text();
  } catch (const Error&) {
    return false;  // `Read` says why.
  }
}

std::unique_ptr<Input> InputFile::Read(size_t index,
                                       std::optional<dialect::Version> presumed) const {
  auto input = std::make_unique<Input>(Input{.source = state_->file, .storage = state_});
  try {
    input->source = state_->Text(index);
  } catch (const Error& error) {
    Refuse(*input, error);
    return input;
  }
  const Source& source = *input->source;
  if (IsGraph(source)) {
    input->result = ReadGraph(source, state_->Evaluation(source));
    return input;
  }
  input->tree = syntax::Parse(source, state_->options.evaluation.threads);
  eval::Options evaluation = state_->Evaluation(source);
  if (!evaluation.version) evaluation.version = presumed;
  input->result = eval::Evaluate(*input->tree, evaluation);
  Diagnostics& diagnostics = input->result.diagnostics;
  if (state_->document)
    ReportOtherParts(*state_->document, source, state_->options.evaluation.name, diagnostics);
  if (input->result.definitions.empty() && diagnostics.empty()) {
    if (auto fragment = DescribeFragment(source)) diagnostics.push_back(std::move(*fragment));
  }
  if (!state_->log) return input;
  const extract::Log::Ending ending = state_->log->EndingOf(index);
  NoteCutOff(source, ending, diagnostics);
  // Its IR would pass for that of the whole.
  if (ending == extract::Log::Ending::kInterrupted) diagnostics.back().severity = Severity::kError;
  return input;
}

std::unique_ptr<Input> InputFile::ReadSelected(std::optional<dialect::Version> presumed) const {
  auto refused = std::make_unique<Input>(Input{.source = state_->file, .storage = state_});
  const std::string& pass = state_->options.pass;
  if (size() == 0) {
    // A log without dumps is like a script without definitions.
    refused->readable = state_->log.has_value();
    refused->result.diagnostics = problems();
    return refused;
  }
  size_t index = size() - 1;
  try {
    if (!pass.empty() && dumps().empty())
      Fail(codes::kNoDefinition, "only a log or a `DumpIR` folder has passes to choose from");
    if (!pass.empty()) index = extract::SelectDump(dumps(), pass);
  } catch (const Error& error) {
    Refuse(*refused, error);
    return refused;
  }
  std::unique_ptr<Input> input = Read(index, presumed);
  if (pass.empty() && !state_->last_fragments.empty())
    input->result.diagnostics.push_back(NoteUnread(*state_->last_fragments.front()));
  if (pass.empty() && size() > 1) {
    input->result.diagnostics.push_back(
        {codes::kNoDefinition, Severity::kNote, state_->file.get(), Span(),
         fmt::format("this is the last of {} dumps ({}); `--pass` chooses another", size(),
                     DumpTitle(dumps().back()))});
  }
  return input;
}

Diagnostics InputFile::Check(const Input& input) const {
  if (!input.tree) return input.result.diagnostics;
  const Source& source = *input.source;
  const lint::Options options{state_->Evaluation(source),
                              state_->settings->RulesFor(Resolve(source.name()))};
  return lint::Check(*input.tree, options).diagnostics;
}

std::unique_ptr<Input> ReadInput(const std::string& path, const InputOptions& options) {
  return InputFile(path, options).ReadSelected();
}

}  // namespace tvmscript::workspace

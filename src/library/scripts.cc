#include "tvmscript/library/scripts.h"

#include <algorithm>

#include "library/depth.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/render.h"
#include "tvmscript/eval/whole.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/lint/check.h"
#include "tvmscript/migrate/migrate.h"
#include "tvmscript/workspace/file_check.h"
#include "tvmscript/workspace/format.h"
#include "tvmscript/workspace/graph_input.h"
#include "tvmscript/workspace/input.h"
#include "tvmscript/workspace/project.h"

namespace tvmscript {
namespace {

/// The files that diagnostics point into.
struct Sources {
  std::shared_ptr<const Source> main;
  std::shared_ptr<const void> others;

  [[nodiscard]] Location At(const Source* source, Span span) const {
    if (source == nullptr || source == main.get()) return {main, span};
    return {{others, source}, span};
  }
  [[nodiscard]] Finding::Note Keep(const Label& label) const {
    return {At(label.source, label.span), label.message};
  }
  [[nodiscard]] std::vector<Finding> Keep(const Diagnostics& diagnostics) const {
    std::vector<Finding> findings;
    for (const Diagnostic& found : diagnostics) {
      findings.push_back({found.code,
                          found.severity,
                          found.message,
                          At(found.source, found.span),
                          {},
                          RenderText({found}, false)});
      for (const Label& label : found.related) findings.back().related.push_back(Keep(label));
    }
    return findings;
  }
};

std::shared_ptr<const Source> Named(const std::string& filename, std::string text) {
  return std::make_shared<Source>(filename.empty() ? "<string>" : filename, std::move(text));
}

bool HoldsExcerpts(const Source& source) {
  return extract::IsDocument(source) || extract::IsLog(source);
}

bool IsPlainScript(const Source& source) {
  return !HoldsExcerpts(source) && !workspace::IsGraph(source);
}

/// Lets `sources` keep `more` alive too.
template <class More>
Sources With(const Sources& sources, More more) {
  using Both = std::pair<std::shared_ptr<const void>, More>;
  return {sources.main, std::make_shared<Both>(sources.others, std::move(more))};
}

/// One file, and the project that it imports from.
struct Reader {
  Reader(std::shared_ptr<const Source> source, bool is_file, const ReadOptions& options)
      : project(is_file ? std::make_shared<workspace::Project>() : nullptr),
        sources{std::move(source), project},
        evaluation{options.version, options.name, options.defines, project.get()},
        pass(options.pass) {}
  Reader(std::string text, const ReadOptions& options)
      : Reader(Named(options.filename, std::move(text)), !options.filename.empty(), options) {}

  /// Afterwards `sources.main` is the script itself: a log's dump, or the code of a notebook.
  eval::Result Evaluate() {
    const Source& source = *sources.main;
    if (pass.empty() && IsPlainScript(source))
      return eval::Evaluate(syntax::Parse(source), evaluation);
    const workspace::SettingsOptions settings{.isolated = true,
                                              .overrides = {.tvm_version = evaluation.version}};
    const std::shared_ptr<workspace::Input> input =
        workspace::ReadInput("-", {source.name(), source.text(), pass, evaluation, settings});
    sources = {input->source, input->storage};
    return std::move(input->result);
  }

  std::shared_ptr<workspace::Project> project;
  Sources sources;
  eval::Options evaluation;
  std::string pass;
};

/// A library does not read standard input.
std::shared_ptr<const Source> Read(const std::string& path) {
  return ReadSource(path == "-" ? "./-" : path);
}

std::string SuggestDefines(std::span<const std::string_view> names) {
  std::string entries;
  for (const std::string_view name : names) entries += fmt::format(R"(, "{}": ...)", name);
  return "defines={" + entries.substr(2) + "}";
}

const Finding& FirstError(const std::vector<Finding>& findings) {
  const auto error = std::ranges::find(findings, Severity::kError, &Finding::severity);
  return error != findings.end() ? *error : findings.at(0);
}

std::string Joined(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += finding.text;
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

bool Concerns(const Finding& finding, const Location& definition) {
  const auto is_inside = [&](const Location& place) {
    return place.source == definition.source && !(place.span == Span()) &&
           definition.span.Contains(place.span);
  };
  return is_inside(finding.location) ||
         std::ranges::any_of(finding.related, is_inside, &Finding::Note::location);
}

/// As under `--select` and `--ignore`.
workspace::RuleList ChosenRules(const CheckOptions& options) {
  if (!options.select && options.ignore.empty()) return lint::DefaultRules();
  workspace::Choices choices;
  if (options.select) {
    workspace::RuleNames& selected = choices.select.emplace();
    for (const std::string& name : *options.select) selected.Add(name, /*to_ignore=*/false);
  }
  for (const std::string& name : options.ignore) choices.ignore.Add(name, /*to_ignore=*/true);
  workspace::SettingsFinder finder({.isolated = true, .overrides = std::move(choices)});
  return finder.ForFile("").rules;
}

std::vector<Finding> Checked(const Reader& reader, const CheckOptions& options) {
  const lint::Options lint{reader.evaluation, ChosenRules(options)};
  const Source& source = *reader.sources.main;
  if (IsPlainScript(source))
    return reader.sources.Keep(lint::Check(syntax::Parse(source), lint).diagnostics);
  const workspace::FileReport report = workspace::CheckText(source, lint, {});
  return With(reader.sources, report.excerpts).Keep(report.findings);
}

/// Throws `Error` if the edits had to be thrown away.
Migrated Transform(const Sources& sources, const workspace::Transformation& transformation,
                   const workspace::Settings& settings) {
  workspace::Transformed result = TransformSource(*sources.main, transformation, settings);
  if (!result.failure.empty()) Fail(codes::kUnsupported, "{}", result.failure);
  return {std::move(result.text).value_or(sources.main->text()),
          With(sources, result.excerpts).Keep(result.diagnostics)};
}

}  // namespace

ScriptError::ScriptError(std::vector<Finding> findings)
    : Error(FirstError(findings).code, Joined(findings)), findings_(std::move(findings)) {}

Node WholeDefinition(eval::Result result, std::shared_ptr<const Source> source,
                     const std::shared_ptr<const void>& storage) {
  if (result.definitions.size() > 1)
    result.definitions.erase(result.definitions.begin(), result.definitions.end() - 1);
  if (!eval::RequireWhole(result, *source, SuggestDefines))
    throw ScriptError(Sources{source, storage}.Keep(result.diagnostics));
  return {std::move(result.definitions.back().ir), {result.version, std::move(source)}};
}

Node Parse(std::string text, const ReadOptions& options) {
  return OnLargeStack([&] {
    Reader reader(std::move(text), options);
    eval::Result result = reader.Evaluate();
    return WholeDefinition(std::move(result), reader.sources.main, reader.sources.others);
  });
}

ParsedFile ParseFile(const std::string& path, const ReadOptions& options) {
  return OnLargeStack([&] {
    Reader reader(Read(path), true, options);
    const eval::Result result = reader.Evaluate();
    const Sources& sources = reader.sources;
    ParsedFile file{result.version, {}, sources.Keep(result.diagnostics)};
    for (const eval::Definition& built : result.definitions) {
      ParsedFile::Definition& definition = file.definitions.emplace_back();
      definition.name = built.name;
      definition.location = {sources.main, built.span};
      definition.ir = {built.ir, {result.version, sources.main}};
      for (const eval::Gap& gap : built.gaps)
        definition.unknowns.push_back(sources.Keep(gap.origin));
      definition.is_whole = built.ir && !built.ir->partial() && built.gaps.empty();
      for (const Finding& finding : file.diagnostics) {
        if (!Concerns(finding, definition.location)) continue;
        definition.diagnostics.push_back(finding);
        definition.is_whole = definition.is_whole && finding.severity != Severity::kError;
      }
    }
    return file;
  });
}

std::vector<Finding> Check(std::string text, const CheckOptions& options) {
  return OnLargeStack([&] { return Checked(Reader(std::move(text), options.read), options); });
}

Migrated Migrate(std::string text, const MigrateOptions& options) {
  return OnLargeStack([&] {
    const Reader reader(std::move(text), {.filename = options.filename});
    migrate::Options migration{options.from, options.to, {}, reader.project.get()};
    for (const std::string& name : options.select)
      migration.steps.push_back(&migrate::RequireStep(name));
    const auto plan = [&](const syntax::Tree& tree, const workspace::Settings& /*settings*/) {
      migrate::Result result = migrate::Migrate(tree, migration);
      return workspace::Plan{std::move(result.edits), std::move(result.diagnostics),
                             result.is_read_back};
    };
    const Source& source = *reader.sources.main;
    if (HoldsExcerpts(source)) return Transform(reader.sources, {migrate::MayApply, plan}, {});
    const migrate::Result result = migrate::Migrate(syntax::Parse(source), migration);
    return Migrated{result.ApplyTo(source.text()), reader.sources.Keep(result.diagnostics)};
  });
}

std::vector<Finding> CheckFile(const std::string& path, const CheckOptions& options) {
  return OnLargeStack([&] { return Checked(Reader(Read(path), true, options.read), options); });
}

std::string Format(std::string text, const format::Options& options, const std::string& filename) {
  if (options.line_length < 1 || options.line_length > format::kLongestLine)
    Fail(codes::kInvalidSettings, "the line length must be from 1 to {}", format::kLongestLine);
  return OnLargeStack([&] {
    Migrated result =
        Transform({Named(filename, std::move(text))}, workspace::Formatting(),
                  {.line_length = options.line_length, .only_fmt_off = options.only_fmt_off});
    if (std::ranges::count(result.findings, Severity::kError, &Finding::severity) > 0)
      throw ScriptError(std::move(result.findings));
    return std::move(result.text);
  });
}

}  // namespace tvmscript

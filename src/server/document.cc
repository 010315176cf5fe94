#include "document.h"

#include <filesystem>
#include <numeric>
#include <optional>
#include <set>

#include "positions.h"
#include "tvmscript/assist/analysis.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/workspace/format.h"
#include "tvmscript/workspace/project.h"
#include "uri.h"

namespace tvmscript::server {
namespace {

/// The new text that a command gives for standard input.
template <class Result>
std::string OutputOf(Result result, const Source& source) {
  if (!result.refusals.empty()) {
    const Diagnostic& refusal = result.refusals.front();
    Fail(refusal.code, "{}: {}", refusal.source->name(), refusal.message);
  }
  if (!result.failures.empty()) Fail(codes::kUnsupported, "{}", result.failures.front());
  return std::move(result.output).value_or(source.text());
}

}  // namespace

struct Document::Known {
  /// The paths that an import may have meant.
  std::set<std::string> imports;
  /// Owns the other files that the findings point into.
  std::shared_ptr<const void> storage;
  std::optional<Diagnostics> findings;
  std::optional<workspace::Project> project;
  eval::Options options;
  std::optional<assist::Analysis> analysis;
};

Document::Document(const Documents& all, std::string uri, std::string text, int64_t version)
    : all_(all),
      uri_(std::move(uri)),
      version_(version),
      source_(std::make_unique<Source>(PathOf(uri_).value_or(""), std::move(text))),
      known_(std::make_unique<Known>()) {
  std::error_code ignored;
  if (!source_->name().empty())
    real_path_ = std::filesystem::weakly_canonical(source_->name(), ignored);
}

Document::~Document() = default;

bool Document::MayHoldScript() const { return lint::MayHoldScript(source_->text()); }

void Document::Forget() {
  known_ = std::make_unique<Known>();
  is_unpublished = true;
}

void Document::StartAfresh() {
  Forget();
  memory_ = {};
}

workspace::CheckOptions Document::CheckOptions() {
  workspace::CheckOptions options;
  options.paths = {"-"};
  options.stdin_filename = source_->name();
  options.settings = all_.settings_;
  options.unsaved = [this](const std::string& path) -> const std::string* {
    known_->imports.insert(path);
    for (const auto& [uri, document] : all_.by_uri_) {
      if (document.real_path_ == path) return &document.source_->text();
    }
    return nullptr;
  };
  return options;
}

const eval::Options& Document::Options() {
  if (!known_->project) {
    known_->options.version =
        workspace::SettingsFinder(all_.settings_).ForFile(source_->name()).tvm_version;
    known_->options.host = &known_->project.emplace(CheckOptions().unsaved);
  }
  return known_->options;
}

const assist::Analysis& Document::Analysis() {
  return known_->analysis ? *known_->analysis : known_->analysis.emplace(*source_, Options());
}

/// A finding in another file stands at the call that leads there, or else at the start.
void Document::Adopt(Diagnostic finding) {
  const auto bring_home = [&](const Source*& source, Span& span) {
    if (source == nullptr ||
        source->name() != (source_->name().empty() ? "<stdin>" : source_->name()))
      return false;
    for (uint32_t* offset : {&span.begin, &span.end}) {
      // `check` reads a log by its excerpts.
      if (source->origins().empty()) break;
      const Position place = source->Place(*offset);
      *offset = OffsetOf(*source_, {place.row - 1, place.column - 1}, Encoding::kUtf32);
      finding.fix = {};
    }
    source = source_.get();
    return true;
  };
  Span call;
  for (Label& label : finding.related) {
    if (bring_home(label.source, label.span)) call = label.span;
  }
  if (!bring_home(finding.source, finding.span)) {
    std::erase_if(finding.related, [&](const Label& label) { return label.source == &source(); });
    if (finding.source != nullptr) {
      finding.related.insert(finding.related.begin(), {finding.source, finding.span, "found here"});
      finding.message = fmt::format("in {}:{}: {}", finding.source->name(),
                                    finding.source->Place(finding.span.begin).row, finding.message);
    }
    finding.source = source_.get();
    finding.span = call;
  }
  known_->findings->push_back(std::move(finding));
}

const Diagnostics& Document::Findings() {
  if (known_->findings) return *known_->findings;
  if (!MayHoldScript()) return known_->findings.emplace();
  workspace::CheckOptions options = CheckOptions();
  options.stdin_text = source_->text();
  options.memory = &memory_;
  workspace::CheckResult result = workspace::CheckFiles(options);
  known_->storage = result.storage;

  const auto& counts = result.statistics.definitions;
  const bool has_definitions = std::accumulate(counts.begin(), counts.end(), size_t{0}) != 0;
  Diagnostics& all = result.refusals.empty() ? result.findings : result.refusals;
  if (!all.empty() && !has_definitions && Analysis().names().scripts.empty()) {
    // Those of plain Python are for Python's server to report.
    std::erase_if(all, [&](const Diagnostic& finding) {
      return finding.code == codes::kSyntaxError || !result.refusals.empty();
    });
  }
  known_->findings.emplace();
  for (Diagnostic& finding : all) Adopt(std::move(finding));
  return *known_->findings;
}

std::string Document::Fixed() {
  workspace::CheckOptions options = CheckOptions();
  options.stdin_text = source_->text();
  options.action = workspace::Action::kFix;
  return OutputOf(workspace::CheckFiles(options), *source_);
}

std::string Document::Formatted() {
  workspace::TransformOptions options;
  options.paths = {"-"};
  options.stdin_filename = source_->name();
  options.stdin_text = source_->text();
  options.settings = all_.settings_;
  return OutputOf(workspace::TransformFiles(options, workspace::Formatting()), *source_);
}

Document* Documents::Find(const std::string& uri) {
  const auto found = by_uri_.find(uri);
  return found != by_uri_.end() ? &found->second : nullptr;
}

void Documents::Open(const std::string& uri, const std::string& text, int64_t version) {
  by_uri_.erase(uri);
  ForgetImporters(by_uri_.try_emplace(uri, *this, uri, text, version).first->second);
}

void Documents::Change(Document& document, std::unique_ptr<Source> source, int64_t version) {
  document.Forget();
  document.source_ = std::move(source);
  document.version_ = version;
  ForgetImporters(document);
}

void Documents::Close(Document& document) {
  ForgetImporters(document);
  by_uri_.erase(by_uri_.find(document.uri_));
}

void Documents::ForgetAll() {
  for (auto& [uri, document] : by_uri_) document.StartAfresh();
}

void Documents::ForgetImporters(const Document& changed) {
  for (auto& [uri, document] : by_uri_) {
    if (document.known_->imports.contains(changed.real_path_)) document.StartAfresh();
  }
}

}  // namespace tvmscript::server

#include "tvmscript/eval/evaluate.h"

#include <algorithm>
#include <set>

#include "definition.h"
#include "edit_recording.h"
#include "factory_names.h"
#include "idle_macros.h"
#include "kernel_pool.h"
#include "older_reading.h"
#include "python/python.h"
#include "selection.h"
#include "sparing.h"
#include "tvmscript/base/order.h"
#include "tvmscript/eval/detect_version.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/eval/name_facts.h"
#include "undecorated.h"
#include "version_imports.h"

namespace tvmscript::eval {
namespace {

/// What follows an evaluation, if anything does.
struct Observers {
  NameFacts* names = nullptr;
  Sparing* sparing = nullptr;
};

std::optional<Definition> BuildIfDefinition(Interpreter& in, const Node& statement,
                                            std::string_view name) {
  const Value decorator = FindDecorator(in, statement);
  if (!decorator.is_bound()) return std::nullopt;
  Definition definition{
      std::string(name), statement.span, statement[syntax::kNamePart].span, nullptr, {}};
  Context context = in.context;
  context.is_host = false;
  const Interpreter::Enter enter(in, std::move(context));
  try {
    if (const auto* known = decorator.As<Decorator>())
      definition.ir = BuildDefinition(in, statement, *known).As<ir::Object>();
  } catch (const Error& error) {
    in.Report(error.code(), error.span().empty() ? definition.name_span : error.span(),
              error.what());
  }
  definition.gaps = in.TakeGaps();
  return definition;
}

void Collect(Interpreter& in, Result& result) {
  for (Diagnostic& diagnostic : in.TakeDiagnostics())
    result.diagnostics.push_back(std::move(diagnostic));
}

/// Looks for mistakes in what the definitions have not needed.
void ReadTheRest(Interpreter& in, Result& result) {
  ReadIdleMacros(in);
  NoteUndecorated(in);
  Collect(in, result);
  std::vector<Span> scripts;
  for (const auto* definitions : {&result.definitions, &in.options.facts->idle_macros}) {
    for (const Definition& definition : *definitions) scripts.push_back(definition.span);
  }
  CheckFactoryNames(in, scripts, result.diagnostics);
}

/// Builds `selected`, or every outermost definition if that is null.
void BuildAll(const syntax::Tree& tree, const Options& options, const Candidate* selected,
              Observers observers, Result& result) {
  NameFacts* const names = observers.names;
  Sparing* const sparing = observers.sparing;
  const auto interpreter = std::make_shared<Interpreter>(tree, options, result.version);
  Interpreter& in = *interpreter;
  if (options.facts != nullptr) {
    options.facts->is_dump = in.is_dump;
    options.facts->storage = interpreter;
  }
  EditFacts* for_edits = options.facts != nullptr ? options.facts->for_edits : nullptr;
  in.is_between_releases =
      (for_edits != nullptr && for_edits->is_between_releases) ||
      std::ranges::count(result.diagnostics, codes::kMixedVersions, &Diagnostic::code) > 0;
  const auto build = [&](const Node& statement, std::string_view name) {
    if (selected != nullptr && &statement != selected->outermost)
      return !statement.span.Contains(selected->outermost->span);
    const auto build_it = [&] { return BuildIfDefinition(in, statement, name); };
    std::optional<Definition> definition =
        sparing != nullptr ? sparing->Build(in, statement, name, build_it) : build_it();
    if (!definition) return false;
    result.definitions.push_back(*std::move(definition));
    return true;
  };
  const auto read = [&] {
    ForEachDecorated(in, build);
    if (options.facts != nullptr && selected == nullptr) ReadTheRest(in, result);
    if (for_edits != nullptr) RecordMeanings(in, *for_edits);
    if (sparing != nullptr) sparing->Finish(in);
  };
  InModule(in,
           [&] { names != nullptr ? RecordNames(in, *names, result.definitions, read) : read(); });
  if (selected != nullptr && selected->statement != selected->outermost)
    Narrow(result.definitions.back(), *selected);
  Collect(in, result);
}

/// `found` is what is wrong with the file before it is evaluated.
Result EvaluateAs(const syntax::Tree& tree, const Options& options, dialect::Version version,
                  const Diagnostics& found, Observers observers) {
  Result result{.version = version, .definitions = {}, .diagnostics = found};
  const Source& source = tree.source();
  try {
    if (options.name.empty()) {
      BuildAll(tree, options, nullptr, observers, result);
    } else {
      const std::vector<Candidate> candidates = FindCandidates(tree, options, result.version);
      if (const Candidate* selected = Select(candidates, options.name, source)) {
        BuildAll(tree, options, selected, observers, result);
      } else {
        result.diagnostics.push_back(NothingSelected(candidates, options.name, source));
      }
    }
  } catch (const KernelPool::Unfit&) {
    Options alone = options;
    alone.threads = 1;
    return EvaluateAs(tree, alone, version, found, observers);
  } catch (const Error& error) {
    result.diagnostics.push_back(Diagnostic::At(error.code(), source, error.span(), error.what()));
  }
  SortByPlace(result.diagnostics, source);
  return result;
}

/// Whether `version` finds as many old spellings in just the definitions where `newer` has them, so
/// that it cannot read better. That spares a typo a second reading of the whole file.
bool FailsAlike(const syntax::Tree& tree, Options options, dialect::Version version,
                const Result& newer) {
  std::set<uint32_t> places;
  for (const Diagnostic& found : newer.diagnostics) {
    if (!MayBeOlderSpelling(found)) continue;
    if (found.source == &tree.source()) places.insert(found.span.begin);
    for (const Label& call : found.related) {
      if (call.source == &tree.source()) places.insert(call.span.begin);
    }
  }
  const auto is_suspect = [&](const Node& statement) {
    const auto place = places.lower_bound(statement.span.begin);
    return place != places.end() && *place < statement.span.end;
  };
  size_t bytes = 0;
  for (const Node& statement : tree.root().children())
    bytes += is_suspect(statement) ? statement.span.end - statement.span.begin : 0;
  if (!options.name.empty() || bytes > tree.source().text().size() / 2) return false;

  Facts facts;
  if (options.facts != nullptr) options.facts = &facts;
  options.threads = 1;
  try {
    Interpreter in(tree, options, version);
    const auto build = [&](const Node& statement, std::string_view name) {
      return !is_suspect(statement) || BuildIfDefinition(in, statement, name).has_value();
    };
    InModule(in, [&] { ForEachDecorated(in, build); });
    return std::ranges::count_if(in.TakeDiagnostics(), MayBeOlderSpelling) >=
           std::ranges::count_if(newer.diagnostics, MayBeOlderSpelling);
  } catch (const Error&) {
    return false;
  }
}

/// Some old spellings, such as a slice as a value, show only once types are known. So a file with
/// errors is also tried as the older releases that it allows, though not as one in which `x = e`
/// means something else.
Result EvaluateAsBestOf(const syntax::Tree& tree, const Options& options, dialect::Versions allowed,
                        const Diagnostics& found, Observers observers) {
  NameFacts* const names = observers.names;
  Result best = EvaluateAs(tree, options, allowed.last, found, observers);
  for (auto minor = static_cast<int>(allowed.last) - 1;; --minor) {
    const auto version = static_cast<dialect::Version>(minor);
    if (!allowed.Contains(version) || !HasMutableScalars(version) ||
        std::ranges::none_of(best.diagnostics, MayBeOlderSpelling))
      return best;
    if (FailsAlike(tree, options, version, best)) continue;
    Facts kept = options.facts != nullptr ? std::exchange(*options.facts, {}) : Facts();
    NameFacts older_names{names != nullptr ? names->question : std::nullopt};
    Result older =
        EvaluateAs(tree, options, version, found, {names != nullptr ? &older_names : nullptr});
    if (ReadsBetter(older, best)) {
      best = std::move(older);
      if (names != nullptr) *names = std::move(older_names);
    } else if (options.facts != nullptr) {
      *options.facts = std::move(kept);
    }
  }
}

Result EvaluateWith(const syntax::Tree& tree, const Options& options, Observers observers) {
  Diagnostics found = tree.diagnostics();
  if (options.version) {
    CheckImports(tree, *options.version, found);
    return EvaluateAs(tree, options, *options.version, found, observers);
  }
  const dialect::Versions allowed = DetectVersions(tree, found);
  return EvaluateAsBestOf(tree, options, allowed, found, observers);
}

}  // namespace

Result Evaluate(const syntax::Tree& tree, const Options& options) {
  return EvaluateWith(tree, options, {});
}

Result Evaluate(const syntax::Tree& tree, const Options& options, NameFacts& names) {
  return EvaluateWith(tree, options, {.names = &names});
}

Result Evaluate(const syntax::Tree& tree, const Options& options, const Dependencies& spared,
                Dependencies& found) {
  Sparing sparing(spared, found);
  return EvaluateWith(tree, options, {.sparing = &sparing});
}

}  // namespace tvmscript::eval

#include "tvmscript/eval/evaluate.h"

#include <algorithm>

#include "definition.h"
#include "edit_recording.h"
#include "factory_names.h"
#include "idle_macros.h"
#include "kernel_pool.h"
#include "older_reading.h"
#include "python/python.h"
#include "selection.h"
#include "tvmscript/base/order.h"
#include "tvmscript/eval/detect_version.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/eval/name_facts.h"
#include "undecorated.h"
#include "version_imports.h"

namespace tvmscript::eval {
namespace {

Definition Build(Interpreter& in, const Node& statement, std::string_view name,
                 const Value& decorator) {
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
              NameFacts* names, Result& result) {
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
    const Value decorator = FindDecorator(in, statement);
    if (decorator.is_bound()) result.definitions.push_back(Build(in, statement, name, decorator));
    return decorator.is_bound();
  };
  const auto read = [&] {
    ForEachDecorated(in, build);
    if (options.facts != nullptr && selected == nullptr) ReadTheRest(in, result);
    if (for_edits != nullptr) RecordMeanings(in, *for_edits);
  };
  InModule(in,
           [&] { names != nullptr ? RecordNames(in, *names, result.definitions, read) : read(); });
  if (selected != nullptr && selected->statement != selected->outermost)
    Narrow(result.definitions.back(), *selected);
  Collect(in, result);
}

/// `found` is what is wrong with the file before it is evaluated.
Result EvaluateAs(const syntax::Tree& tree, const Options& options, dialect::Version version,
                  const Diagnostics& found, NameFacts* names) {
  Result result{.version = version, .definitions = {}, .diagnostics = found};
  const Source& source = tree.source();
  try {
    if (options.name.empty()) {
      BuildAll(tree, options, nullptr, names, result);
    } else {
      const std::vector<Candidate> candidates = FindCandidates(tree, options, result.version);
      if (const Candidate* selected = Select(candidates, options.name, source)) {
        BuildAll(tree, options, selected, names, result);
      } else {
        result.diagnostics.push_back(NothingSelected(candidates, options.name, source));
      }
    }
  } catch (const KernelPool::Unfit&) {
    Options alone = options;
    alone.threads = 1;
    return EvaluateAs(tree, alone, version, found, names);
  } catch (const Error& error) {
    result.diagnostics.push_back(Diagnostic::At(error.code(), source, error.span(), error.what()));
  }
  SortByPlace(result.diagnostics, source);
  return result;
}

/// Some old spellings, such as a slice as a value, show only once types are known. So a file with
/// errors is also tried as the older releases that it allows, though not as one in which `x = e`
/// means something else.
Result EvaluateAsBestOf(const syntax::Tree& tree, const Options& options, dialect::Versions allowed,
                        const Diagnostics& found, NameFacts* names) {
  Result best = EvaluateAs(tree, options, allowed.last, found, names);
  for (auto minor = static_cast<int>(allowed.last) - 1;; --minor) {
    const auto version = static_cast<dialect::Version>(minor);
    if (!allowed.Contains(version) || !HasMutableScalars(version) ||
        std::ranges::none_of(best.diagnostics, MayBeOlderSpelling))
      return best;
    Facts kept = options.facts != nullptr ? std::exchange(*options.facts, {}) : Facts();
    NameFacts older_names{names != nullptr ? names->question : std::nullopt};
    Result older =
        EvaluateAs(tree, options, version, found, names != nullptr ? &older_names : nullptr);
    if (ReadsBetter(older, best)) {
      best = std::move(older);
      if (names != nullptr) *names = std::move(older_names);
    } else if (options.facts != nullptr) {
      *options.facts = std::move(kept);
    }
  }
}

Result EvaluateWith(const syntax::Tree& tree, const Options& options, NameFacts* names) {
  Diagnostics found = tree.diagnostics();
  if (options.version) {
    CheckImports(tree, *options.version, found);
    return EvaluateAs(tree, options, *options.version, found, names);
  }
  const dialect::Versions allowed = DetectVersions(tree, found);
  return EvaluateAsBestOf(tree, options, allowed, found, names);
}

}  // namespace

Result Evaluate(const syntax::Tree& tree, const Options& options) {
  return EvaluateWith(tree, options, nullptr);
}

Result Evaluate(const syntax::Tree& tree, const Options& options, NameFacts& names) {
  return EvaluateWith(tree, options, &names);
}

}  // namespace tvmscript::eval

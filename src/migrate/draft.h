#pragma once

#include <map>
#include <string>
#include <vector>

#include "origins.h"
#include "subject.h"
#include "tvmscript/base/function_ref.h"

namespace tvmscript::migrate {

/// The IR of definitions, by the offsets of their names.
using Built = std::map<uint32_t, ir::Ref<ir::Object>>;

/// A definition, a macro or a helper: its edits are made all or none.
struct Part {
  Span span;
  Span name;
  /// If it is not read as a whole: where the names of the definitions inside it begin.
  std::vector<uint32_t> inner_names;
  bool is_definition = false;
  /// A definition that stands in no function and no class.
  bool is_outermost = false;
  dialect::Versions from;
  bool is_planned = false;
  bool is_edited = false;
  bool is_refused = false;
  /// Under the release that it is read as.
  bool had_errors = false;
  Built before;
  /// The macros and helpers that it calls.
  std::vector<Part*> callees;
};

/// The migration of one file, while it is planned and judged.
struct Draft {
  using Selection = FunctionRef<bool(const Step&)>;

  Draft(const syntax::Tree& tree, const Options& options);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// `outside`, if no part is there.
  Part& PartAt(uint32_t offset);
  /// The part around `span` stays as it was, but moves with its block.
  void Refuse(Span span, std::string message, const Step* step = nullptr);
  /// The changes of the selected steps to all that is not refused.
  std::vector<const Change*> Kept(Selection is_selected);
  /// Those of all steps.
  std::vector<Edit> Edits();
  /// The findings that bear on the selected steps, by place.
  Diagnostics TakeDiagnostics(Selection is_selected);

  const syntax::Tree& tree;
  const Source& source;
  const Options& options;
  const Origins origins;
  /// By place, and apart.
  std::vector<Part> parts;
  /// The rest of the file, whose edits stand each for itself.
  Part outside;
  std::vector<Change> changes;
  std::vector<Plan::Finding> findings;
};

/// Finds the parts, and runs the `steps` on each as the release that it is from.
void PlanChanges(Draft& draft, std::span<const Step* const> steps = Steps());

/// Evaluates the changed file with `host`, and refuses the parts that then differ. Returns the
/// edits whose result it has parsed last.
std::vector<Edit> JudgeChanges(Draft& draft, eval::Host* host);

/// Marks the parts that stay behind, and unmarks those that have caught up. `is_changed` tells
/// whether the file has other edits.
std::vector<Change> PlanMarks(const Draft& draft, bool is_changed);

}  // namespace tvmscript::migrate

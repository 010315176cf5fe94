// The step that follows TVM's modules and their members to their new names.

#include "names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bindings.h"
#include "import_edits.h"
#include "moves.h"
#include "tvmscript/base/strings.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::Kind;

std::string_view LastPart(std::string_view name) { return name.substr(name.rfind('.') + 1); }

/// `from a import b as local` for `a.b`, and `import a as local` for `a`.
Entry EntryFor(std::string_view path, std::string_view local) {
  const std::string_view name = LastPart(path);
  const std::string_view module = path.substr(0, name == path ? 0 : path.size() - name.size() - 1);
  return {std::string(module), std::string(name), std::string(name == local ? "" : local)};
}

/// What to import in order to spell `name`: `tvm.s_tir`, `tvm_ffi` or `builtins.Exception`.
std::string_view Package(std::string_view name) {
  const size_t dot = name.find('.');
  return name.substr(0, IsUnder(name, "tvm_ffi") ? dot : name.find('.', dot + 1));
}

class Renamer {
 public:
  explicit Renamer(Subject& subject) : subject_(subject), bindings_(subject.meanings.bindings()) {}

  void Run() {
    for (const Import& import : bindings_.imports()) {
      if (import.variable == nullptr && IsUnder(import.path, "tvm")) stars_.push_back(&import);
    }
    for (const Use& use : bindings_.uses()) Examine(use);
    const auto is_affected = [&](const Import& import) {
      const Destination destination = Follow(import.path);
      return destination.name != import.path || !destination.problem.empty();
    };
    if (!has_moves_ && std::ranges::none_of(bindings_.imports(), is_affected)) return;
    for (const Import& import : bindings_.imports()) {
      if (import.variable != nullptr && !IsMoved(import))
        Offer(import.variable->name, import.target, import);
    }
    for (const Import& import : bindings_.imports()) {
      const auto plan = plans_.find(import.variable);
      if (plan != plans_.end() && plan->second.local.empty())
        ChooseNames(*plan->first, plan->second);
    }
    EditImports();
    for (const auto& [variable, plan] : plans_) {
      for (const Reference& reference : plan.references) EditUse(reference);
    }
  }

 private:
  /// A use of something under `tvm`.
  struct Reference {
    const Use* use;
    std::string name;
  };

  /// For an imported variable.
  struct Plan {
    /// Its new name.
    std::string local;
    /// Its uses, and those of its aliases.
    std::vector<Reference> references;
    /// The answer of `IsSure`.
    bool is_sure = false;
    /// A use is left as it is, and needs the old import.
    bool stays = false;
    bool keeps_name = false;
    /// Its import is kept, under the old name.
    bool is_needed = false;
    /// The local name of each package that its uses move to.
    std::map<std::string, std::string, std::less<>> packages;
  };

  /// An import of the new text.
  struct Offered {
    std::string target;
    const Import* place;
  };

  [[nodiscard]] Destination Follow(std::string_view name) const {
    return host::Follow(name, {subject_.latest, subject_.to});
  }

  [[nodiscard]] bool IsMoved(const Import& import) const {
    return IsUnder(import.target, "tvm") && Follow(import.target).name != import.target;
  }

  /// What `variable` stands for in the new text.
  [[nodiscard]] std::string NewMeaning(const Variable* variable) const {
    std::string meaning = bindings_.Meaning(variable);
    const auto plan = plans_.find(variable);
    return plan != plans_.end() && plan->second.stays ? meaning : Follow(meaning).name;
  }

  /// Whether all the bindings of the variable give it the same thing, in its own scope: an import
  /// that is added beside one of a `global` would be local.
  [[nodiscard]] bool IsSure(const Variable& variable) const {
    if (variable.imports.empty()) return true;
    const std::string target = Follow(variable.imports.front()->target).name;
    return !variable.is_rebound && variable.aliased.empty() && variable.constructors.empty() &&
           std::ranges::all_of(variable.imports, [&](const Import* import) {
             return import->scope == variable.scope && !import->target.starts_with('.') &&
                    Follow(import->target).name == target;
           });
  }

  /// Whether it stands in a definition, or in a macro or helper of one.
  [[nodiscard]] bool IsChecked(const Use& use) const {
    return use.is_in_script ||
           std::ranges::any_of(
               subject_.facts.built,
               [&](const auto& built) { return built.statement->span.Contains(use.span); }) ||
           std::ranges::any_of(subject_.facts.for_edits->expansions, [&](const auto& expansion) {
             return expansion.definition->span.Contains(use.span);
           });
  }

  void Examine(const Use& use) {
    if (use.variable == nullptr) return ExamineFreeName(use);
    const std::string name = bindings_.Meaning(use);
    if (name.empty()) return;
    const Variable* origin = Origin(use.variable);
    Destination destination =
        use.is_annotation ? FollowAnnotation(name, {subject_.latest, subject_.to}) : Follow(name);
    if (!use.is_aliased && IsSplit(name)) {
      destination = {name, "the members of `" + name +
                               "` went to both `tirx` and `s_tir`; name the one that you mean"};
    }
    has_moves_ = has_moves_ || destination.name != name || !destination.problem.empty();
    const auto [entry, is_new] = plans_.try_emplace(origin);
    Plan& plan = entry->second;
    if (is_new) plan.is_sure = IsSure(*origin);
    if (!plan.is_sure) {
      plan.keeps_name = plan.is_needed = true;
      const std::string meaning = bindings_.Meaning(use.variable);
      if (destination.problem.empty() &&
          destination.name != Follow(meaning).name + name.substr(meaning.size())) {
        destination.problem = fmt::format(
            "`{}` is bound {}; if this is `{}`, write `{}`", origin->name,
            origin->imports.front()->scope == origin->scope ? "more than once" : "in a function",
            name, destination.name);
      }
    } else if (destination.name == name && !destination.problem.empty() && use.variable == origin) {
      plan.stays = true;
    } else {
      // A definition that is refused keeps its text, so its names must go on working.
      plan.keeps_name = plan.keeps_name || IsChecked(use);
      plan.references.push_back({&use, destination.name});
    }
    if (!destination.problem.empty()) subject_.Report(use.span, destination.problem);
  }

  void ExamineFreeName(const Use& use) {
    for (const Import* star : stars_) {
      const std::string member = "." + std::string(use.root);
      const Destination destination = Follow(star->path + member);
      if (!destination.problem.empty()) return subject_.Report(use.span, destination.problem);
      if (destination.name == Follow(star->path).name + member) continue;
      return subject_.Report(use.span, "`import *` no longer gives `" + std::string(use.root) +
                                           "`; import `" + destination.name + "`");
    }
  }

  void Offer(std::string_view local, std::string_view target, const Import& place) {
    offered_.emplace(local, Offered{std::string(target), &place});
  }

  /// An import that surely gives `local` wherever the names of `place` can be used, or null.
  [[nodiscard]] const Import* Provider(std::string_view local, const Import& place) const {
    for (auto it = offered_.lower_bound(local); it != offered_.end() && it->first == local; ++it) {
      if (Covers(*it->second.place, place)) return it->second.place;
    }
    return nullptr;
  }

  static bool Covers(const Import& other, const Import& place) {
    if (other.block == place.block) {
      // A later one serves if only imports stand between the two.
      return std::all_of(place.statement, std::max(place.statement, other.statement),
                         [](const syntax::Node& statement) {
                           return statement.kind == Kind::kImport ||
                                  statement.kind == Kind::kImportFrom;
                         });
    }
    return other.is_unconditional && other.scope->Reaches(place.scope) &&
           other.statement->span.begin < place.statement->span.begin;
  }

  /// Whether importing `target` as `local` beside `variable` leaves all other names as they are.
  [[nodiscard]] bool IsFree(std::string_view local, std::string_view target,
                            const Variable& variable) const {
    for (auto it = offered_.lower_bound(local); it != offered_.end() && it->first == local; ++it) {
      const Import& other = *it->second.place;
      if (it->second.target != target) return false;
      for (const Import* place : variable.imports) {
        // A new local would hide the outer import from the lines above it.
        if (other.scope != place->scope && other.scope->Reaches(place->scope) &&
            Provider(local, *place) == nullptr)
          return false;
      }
    }
    const bool is_builtin = IsUnder(target, "builtins") && LastPart(target) == local;
    const auto is_unbound = [&](const Use& use) {
      return use.variable == nullptr && use.root == local;
    };
    if (!is_builtin && std::ranges::any_of(bindings_.uses(), is_unbound)) return false;
    return std::ranges::all_of(bindings_.variables(), [&](const Variable& other) {
      return other.name != local || (!other.imports.empty() && IsSure(other) &&
                                     Follow(other.imports.front()->target).name == target);
    });
  }

  void Add(const std::string& local, std::string_view target, const Variable& variable) {
    if (target == "builtins." + local) return;
    for (const Import* place : variable.imports) {
      if (const Import* provider = Provider(local, *place)) {
        const auto plan = plans_.find(provider->variable);
        if (plan != plans_.end() && provider->variable->name == local)
          plan->second.is_needed = true;
        continue;
      }
      Offer(local, target, *place);
      added_[place].push_back(EntryFor(target, local));
    }
  }

  /// Code that this step does not edit may spell the name.
  [[nodiscard]] bool IsFixed(const Variable& variable) const {
    const bool is_package = variable.scope->kind == Scope::Kind::kModule &&
                            subject_.tree.source().name().ends_with("__init__.py");
    return variable.is_pinned || variable.scope->kind == Scope::Kind::kClass || is_package;
  }

  void ChooseNames(const Variable& variable, Plan& plan) {
    const std::string meaning = NewMeaning(&variable);
    plan.local = variable.name;
    plan.is_needed = plan.is_needed || plan.stays || IsFixed(variable);
    for (const auto& [use, name] : plan.references) {
      if (IsUnder(name, NewMeaning(use->variable)))
        plan.is_needed = plan.is_needed || use->variable == &variable;
      else
        plan.packages[std::string(Package(name))];
      plan.is_needed = plan.is_needed || IsChecked(*use);
    }
    // `import tvm.a` also loads `a`.
    plan.is_needed = plan.is_needed || meaning == "tvm";
    for (auto& [package, local] : plan.packages) {
      local = LastPart(package);
      if (!IsFree(local, package, variable)) local.insert(0, "tvm_");
      while (!IsFree(local, package, variable)) local += "_";
      Add(local, package, variable);
    }
    const bool has_alias = std::ranges::any_of(
        variable.imports, [](const Import* import) { return (*import->alias)[1].present(); });
    if (!plan.is_needed || LastPart(meaning) == variable.name || plan.keeps_name || has_alias ||
        IsFixed(variable) || meaning == bindings_.Meaning(&variable) ||
        !IsFree(LastPart(meaning), meaning, variable))
      return;
    plan.local = LastPart(meaning);
    plan.is_needed = false;
    Add(plan.local, meaning, variable);
  }

  /// Whether it serves older releases, while another branch imports `moved` under the same name.
  static bool IsFallback(const Import& import, std::string_view moved) {
    return import.variable != nullptr && !import.is_unconditional &&
           std::ranges::any_of(import.variable->imports, [&](const Import* other) {
             return other->block != import.block && !other->is_unconditional &&
                    (other->path == moved ||
                     (IsSplit(import.path) && IsUnder(other->path, "tvm.s_tir")));
           });
  }

  Slot MakeSlot(const Import& import) {
    const syntax::Node& alias = *import.alias;
    const std::string chosen(alias[1].present() ? subject_.Spelling(alias[1]) : "");
    const auto entry = [&](const std::string& path) -> Entry {
      if (import.variable == nullptr) return {path, "*", ""};
      if (import.statement->kind == Kind::kImport) return {"", path, chosen};
      Entry from = EntryFor(path, import.variable->name);
      // `a as a` marks a name as exported.
      if (from.alias.empty() && LastPart(import.path) == chosen) from.alias = chosen;
      return from;
    };
    const auto plan = plans_.find(import.variable);
    const bool has_plan = plan != plans_.end();
    Destination destination = Follow(import.path);
    if ((has_plan && plan->second.stays && import.path == import.target) ||
        IsFallback(import, destination.name))
      destination.name = import.path;
    Slot slot{&import, entry(import.path), entry(destination.name), std::move(added_[&import])};
    if (has_plan && !plan->second.is_needed) return slot;
    slot.entries.push_back(slot.moved);
    if (!destination.problem.empty()) subject_.Report(alias.span, destination.problem);
    return slot;
  }

  void EditImports() {
    const std::deque<Import>& imports = bindings_.imports();
    for (auto next = imports.begin(); next != imports.end();) {
      std::vector<Slot> slots;
      bool is_changed = false;
      for (const auto* statement = next->statement;
           next != imports.end() && next->statement == statement; ++next) {
        if (next->path.starts_with('.')) continue;
        const Slot& slot = slots.emplace_back(MakeSlot(*next));
        is_changed = is_changed || slot.entries != std::vector{slot.written};
      }
      if (is_changed) EditImport(subject_, std::move(slots));
    }
  }

  /// How the new text spells what `reference` refers to.
  [[nodiscard]] std::string Spell(const Reference& reference) const {
    const Variable* variable = reference.use->variable;
    const Plan& plan = plans_.at(Origin(variable));
    const std::string meaning = NewMeaning(variable);
    const std::string& name = reference.name;
    if (IsUnder(name, meaning)) {
      return (variable->imports.empty() ? std::string(variable->name) : plan.local) +
             name.substr(meaning.size());
    }
    return plan.packages.find(Package(name))->second + name.substr(Package(name).size());
  }

  /// Replaces as few words as it can, and keeps what stands between the others.
  void EditUse(const Reference& reference) {
    const std::string spelling = Spell(reference);
    const std::vector<std::string_view> parts = Split(spelling, '.');
    const std::vector<Word> words = bindings_.Words(*reference.use);
    if (std::ranges::equal(words, parts, {}, &Word::text)) return;
    size_t head = 0;
    size_t tail = 0;
    const size_t most = std::min(words.size(), parts.size()) - 1;
    while (tail < most && words[words.size() - 1 - tail].text == parts[parts.size() - 1 - tail])
      ++tail;
    while (head + tail < most && words[head].text == parts[head]) ++head;
    std::string text;
    for (size_t i = head; i < parts.size() - tail; ++i)
      text.append(i == head ? "" : ".").append(parts[i]);
    const Span span{words[head].span.begin, words[words.size() - 1 - tail].span.end};
    if (subject_.Text(span).find_first_of("#)") == std::string_view::npos)
      return subject_.Replace(span, {text});
    // The brackets and comments stay, after the new words.
    for (size_t i = head; i < words.size() - tail; ++i) {
      subject_.Replace(words[i].span, {i == head ? text : ""});
      if (i > head) RemoveDot({words[i - 1].span.end, words[i].span.begin});
    }
  }

  void RemoveDot(Span gap) {
    bool is_comment = false;
    for (uint32_t at = gap.begin; at < gap.end; ++at) {
      const char c = subject_.text()[at];
      is_comment = c == '#' || (is_comment && c != '\n' && c != '\r');
      if (c == '.' && !is_comment) subject_.Replace({at, at + 1}, {});
    }
  }

  Subject& subject_;
  const Bindings& bindings_;
  std::vector<const Import*> stars_;
  /// Some use has a new name, or none.
  bool has_moves_ = false;
  std::map<const Variable*, Plan> plans_;
  /// By their local names.
  std::multimap<std::string, Offered, std::less<>> offered_;
  /// What is newly imported beside each import.
  std::map<const Import*, std::vector<Entry>> added_;
};

}  // namespace

void MoveNames(Subject& subject) {
  if (ImportsTvm(subject.tree, subject.outline.imports)) Renamer(subject).Run();
}

}  // namespace tvmscript::migrate::host

#include "name_recording.h"

#include <algorithm>

#include "meanings.h"
#include "members.h"
#include "python/python.h"
#include "symbols.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {

using syntax::Kind;
using Mention = NameFacts::Mention;
using Role = Mention::Role;

static_assert(kNoSite == NameFacts::kNowhere);

class NameRecorder {
 public:
  NameRecorder(Interpreter& in, NameFacts& facts)
      : in_(in), facts_(facts), readings_(source().text().size() + 1) {
    in.names = this;
  }
  NameRecorder(const NameRecorder&) = delete;
  NameRecorder& operator=(const NameRecorder&) = delete;
  ~NameRecorder() { in_.names = nullptr; }

  /// A definition that the host needs as a value is built a second time, which tells nothing new.
  [[nodiscard]] bool is_listening() const {
    return in_.context.file == &in_.main_file() && !(in_.context.is_host && in_.context.is_script);
  }

  void Use(Span span, NameId name, const Value& value) {
    Site site = SiteOf(name);
    if (site == kNoSite && IsSymbol(name, value)) {
      // Nothing has declared it, so its first mention does.
      in_.context.scope->BindOutermost(name, value, span.begin);
      return Add(span, Role::kBinding, span.begin, value);
    }
    Add(span, Role::kUse, site != kNoSite ? site : GlobalSite(span, value), value);
  }

  void Quoted(std::string_view text, const Node& expression) {
    const std::string_view whole = source().text();
    const bool is_spelt = std::less_equal()(whole.data(), text.data()) &&
                          std::less()(text.data(), whole.data() + whole.size());
    ForEachMention(expression, [&](const Node& name) {
      const NameId id = in_.Id(name);
      if (is_spelt) {
        const auto start = static_cast<uint32_t>(text.data() - whole.data());
        Use({start + name.span.begin, start + name.span.end}, id, in_.Lookup(id));
      } else if (IsSymbol(id, in_.Lookup(id)) && SiteOf(id) == kNoSite) {
        in_.context.scope->BindOutermost(id, in_.Lookup(id), kHiddenSite);
      } else if (const Site site = SiteOf(id); site != kNoSite) {
        Hide(site);
      }
    });
  }

  void Member(const Node& name, const Value& value) {
    const Site site = GlobalSite(name.span, value);
    Add(name.span, site == name.span.begin ? Role::kBinding : Role::kUse, site, value);
  }

  void Keywords(const Node& call, const Closure& callee) {
    for (const Node& parameter : callee.parameters().children()) {
      const Node* keyword = FindKeyword(call, parameter[0].symbol());
      if (keyword != nullptr &&
          (parameter.op == syntax::Op::kPositional || parameter.op == syntax::Op::kKeywordOnly))
        Add((*keyword)[0].span, Role::kUse, parameter[0].span.begin, {});
    }
  }

  Site Bind(const Node& name, const Value& value) {
    const Site site = name.span.begin;
    const NameId id = in_.Id(name);
    if (MayRedeclare(id, value)) Join(site, SiteOf(id));
    bindings_.emplace(id, site);
    Add(name.span, Role::kBinding, site, value);
    return site;
  }

  Site JoinWithin(Span span, NameId name) {
    Site last = in_.context.scope->SiteOf(name);
    for (auto binding = bindings_.lower_bound({name, span.begin});
         binding != bindings_.end() && *binding < std::pair(name, span.end); ++binding) {
      Join(binding->second, last);
      last = binding->second;
    }
    return last;
  }

  /// The innermost statement around the question has the last word.
  void Reach(const Node& statement) {
    if (!facts_.question || (answered_ && *answered_ >= statement.span.begin)) return;
    if (!statement.span.Contains({facts_.question->offset, facts_.question->offset})) return;
    answered_ = statement.span.begin;
    Answer(in_, facts_);
  }

  void Finish(const std::vector<Definition>& definitions) {
    if (facts_.question && !answered_) AnswerInHost(in_, facts_);
    facts_.scripts = FindScripts(in_, definitions);
    std::vector<Mention>& mentions = facts_.mentions;
    // A binding comes first at its place.
    std::ranges::stable_sort(mentions, {}, [](const Mention& mention) {
      return std::pair(mention.span.begin, mention.role != Role::kBinding);
    });
    // `x += 1` reads one binding and may make another.
    for (const Mention* first = mentions.data(); const Mention& mention : mentions) {
      if (first->span.begin != mention.span.begin) first = &mention;
      if (first->role == Role::kBinding && first->span == mention.span)
        Join(first->site, mention.site);
    }
    for (Mention& mention : mentions) mention.variable = VariableOf(mention.site);
  }

 private:
  /// Of a symbol that a computed string has defined.
  static constexpr Site kHiddenSite = kNoSite - 1;
  static constexpr uint8_t kMostMeanings = 8;

  [[nodiscard]] const Source& source() const { return in_.main_file().tree->source(); }

  [[nodiscard]] bool IsSymbol(NameId name, const Value& value) const {
    const Symbols* symbols = in_.context.symbols;
    return symbols != nullptr && value.As<ir::Var>() != nullptr &&
           symbols->Find(name).get() == value.As<ir::Var>();
  }

  /// Of a name that has just been looked up. A symbol without one has that of its `TypeVar`.
  Site SiteOf(NameId name) {
    bool is_symbol = false;
    for (Scope* scope = in_.context.scope.get(); scope != nullptr; scope = scope->parent.get()) {
      if (scope->lazy) {
        const Site site = scope->lazy->SiteOf(name);
        if (site == kNoSite && scope->Find(name) == nullptr) continue;
        return !is_symbol || scope->lazy->Find(name).As<TypeVar>() != nullptr ? site : kNoSite;
      }
      const Value* value = scope->Find(name);
      if (value == nullptr) continue;
      if (scope->SiteOf(name) != kNoSite) return scope->SiteOf(name);
      is_symbol = IsSymbol(name, *value);
      if (!is_symbol) break;
    }
    return kNoSite;
  }

  /// Where a module of this file defines the function that `span` names.
  [[nodiscard]] Site GlobalSite(Span span, const Value& value) const {
    const auto* global = value.As<ir::GlobalVar>();
    const bool is_named = global != nullptr && source().Text(span) == global->name_hint &&
                          source().Text(global->span()) == global->name_hint;
    return is_named ? global->span().begin : kNoSite;
  }

  /// Whether binding `name` only repeats a symbol, as `n = T.int64()` does, or may be a store.
  [[nodiscard]] bool MayRedeclare(NameId name, const Value& value) const {
    for (Scope* scope = in_.context.scope.get(); scope != nullptr; scope = scope->parent.get()) {
      const Value* current = scope->Find(name);
      if (current == nullptr) continue;
      if (current->is_unknown()) return in_.context.tir != nullptr && !scope->lazy;
      const auto* var = current->As<ir::Var>();
      return var != nullptr && var->is_prim() && var == value.As<ir::Var>();
    }
    return false;
  }

  Site VariableOf(Site site) {
    Site root = site;
    for (auto up = joined_.find(root); up != joined_.end(); up = joined_.find(root))
      root = up->second;
    while (site != root) site = std::exchange(joined_[site], root);
    return root;
  }

  void Join(Site one, Site other) {
    if (other == kHiddenSite) return Hide(one);
    if (one == kNoSite || other == kNoSite) return;
    const Site a = VariableOf(one);
    const Site b = VariableOf(other);
    if (a != b) joined_[std::max(a, b)] = std::min(a, b);
  }

  void Hide(Site site) {
    if (site != kHiddenSite && hidden_.insert(site).second)
      facts_.mentions.push_back({{site, site}, Role::kHidden, site, kNoSite, Intern({})});
  }

  void Add(Span span, Role role, Site site, const Value& value) {
    if (site == kHiddenSite) site = kNoSite;
    // A helper's loop may read one place a million times.
    uint8_t& readings = readings_[span.begin];
    if (readings < kMostMeanings) {
      ++readings;
    } else if (!late_sites_.emplace(span.begin, site).second) {
      return;
    }
    facts_.mentions.push_back({span, role, site, kNoSite, Intern(value)});
  }

  uint32_t Intern(const Value& value) {
    const auto index = static_cast<uint32_t>(facts_.meanings.size());
    // Each of these outlives the recorder: a meaning holds its node.
    const void* identity = value.As<ir::Object>();
    if (value.tag() == Value::Tag::kNamespace) identity = &value.space();
    if (value.tag() == Value::Tag::kBuiltin) identity = &value.builtin();
    if (value.tag() == Value::Tag::kDType) identity = &ir::PrimType::Get(value.dtype())->dtype;
    if (identity != nullptr) {
      const auto [known, is_new] = interned_.try_emplace(identity, index);
      if (!is_new) return known->second;
    }
    facts_.meanings.push_back(MeaningOf(value));
    return index;
  }

  Interpreter& in_;
  NameFacts& facts_;
  /// By offset.
  std::vector<uint8_t> readings_;
  std::set<std::pair<uint32_t, Site>> late_sites_;
  std::unordered_map<const void*, uint32_t> interned_;
  std::set<std::pair<NameId, Site>> bindings_;
  /// From a site to an earlier one of the same variable.
  std::unordered_map<Site, Site> joined_;
  std::unordered_set<Site> hidden_;
  /// Where the statement starts at which the question was last answered.
  std::optional<uint32_t> answered_;
};

void RecordNames(Interpreter& in, NameFacts& facts, const std::vector<Definition>& definitions,
                 FunctionRef<void()> work) {
  NameRecorder recorder(in, facts);
  try {
    work();
  } catch (const Error&) {
    // Past a limit, what has been read is still worth having.
    recorder.Finish(definitions);
    throw;
  }
  recorder.Finish(definitions);
}

void RecordUse(const Interpreter& in, const Node& name, const Value& value) {
  if (in.names->is_listening()) in.names->Use(name.span, in.Id(name), value);
}

void RecordQuoted(const Interpreter& in, std::string_view text, const Node& expression) {
  if (!in.context.is_host) in.names->Quoted(text, expression);
}

void RecordMember(const Interpreter& in, const Node& name, const Value& value) {
  if (in.names->is_listening()) in.names->Member(name, value);
}

void RecordKeywords(const Interpreter& in, const Node& call, const Value& callee) {
  const Closure* method = ClosureOfMethod(callee);
  const Closure* closure = method != nullptr ? method : callee.As<Closure>();
  if (closure != nullptr && closure->file == &in.main_file() && in.names->is_listening())
    in.names->Keywords(call, *closure);
}

Site RecordBinding(const Interpreter& in, const Node& name, const Value& value) {
  if (in.names->is_listening()) return in.names->Bind(name, value);
  return in.context.file == &in.main_file() ? name.span.begin : kNoSite;
}

void RecordReached(const Interpreter& in, const Node& statement) {
  if (in.names->is_listening()) in.names->Reach(statement);
}

void BindAfter(const Interpreter& in, const Node& statement, NameId name, Value value) {
  const bool is_recorded = in.names != nullptr && in.context.file == &in.main_file();
  in.context.scope->Bind(name, std::move(value),
                         is_recorded ? in.names->JoinWithin(statement.span, name) : kNoSite);
}

}  // namespace tvmscript::eval

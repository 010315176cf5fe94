// The evaluator tells what each name that it has read means. This file is about the rest: the
// branches that it has not read, and the strings and host code that name things.

#include "occurrences.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "tvmscript/base/words.h"
#include "tvmscript/syntax/search.h"
#include "tvmscript/syntax/typing.h"

namespace tvmscript::assist {
namespace {

using syntax::Kind;
using syntax::Node;

/// The attributes of a function that name its sizes.
constexpr auto kSizeAttributes = std::to_array<std::string_view>(
    {"tir_non_negative_var", "tir_var_lower_bound", "tir_var_upper_bound"});
/// The attribute that repeats a function's name.
constexpr std::string_view kSymbolAttribute = "global_symbol";

/// Each costs a walk of the file.
constexpr size_t kMostNamesakes = 8;

/// The outermost function of a script around `offset`, or else the script.
const Node& FunctionAt(const Analysis& analysis, uint32_t offset) {
  const Node& script = *analysis.ScriptAt(offset);
  const std::vector<const Node*> path = PathTo(script, {offset, offset});
  const auto function = std::ranges::find(path, Kind::kFunction, &Node::kind);
  return function != path.end() ? **function : script;
}

/// The lambda or comprehension in `root` whose own variable `name` is, or null.
const Node* ExpressionThatBinds(const Node& root, const Node& name) {
  const auto binds = [&](const Node& target) { return !Mentions(target, name.symbol()).empty(); };
  const Node* binder = nullptr;
  for (const Node* node : PathTo(root, name.span)) {
    if (node->kind == Kind::kLambda) {
      for (const Node& parameter : (*node)[0].children()) {
        if (binds(parameter[0]) &&
            (&parameter[0] == &name || node->back().span.Contains(name.span)))
          binder = node;
      }
    } else if (node->kind >= Kind::kListComprehension && node->kind <= Kind::kGenerator &&
               !(*node)[1][1].span.Contains(name.span)) {
      for (const Node& clause : node->children().subspan(1)) {
        if (binds(clause[0])) binder = node;
      }
    }
  }
  return binder;
}

class Search {
 public:
  Search(const Analysis& analysis, const Mention& mention)
      : analysis_(analysis),
        source_(analysis.source()),
        root_(analysis.tree().root()),
        variable_(mention.variable),
        name_(source_.Text(mention.span)),
        script_(*analysis.ScriptAt(variable_)),
        home_(FunctionAt(analysis, variable_)) {}

  Occurrences Run(std::string_view new_name) && {
    AddWhatWasRead();
    const std::span<const Mention> bindings = analysis_.MentionsAt(variable_);
    const ir::Object* value =
        bindings.empty() ? nullptr : analysis_.MeaningOf(bindings.front()).node.get();
    if (bindings.empty()) {
      Doubt("its definition", {variable_, variable_}, "is not evaluated");
    } else if (value != nullptr && value->Is<ir::GlobalVar>() && value->span().begin == variable_) {
      CheckFreeInClass(new_name);
      Walk(root_, [&](const Node& node) { return VisitForGlobal(node); });
    } else {
      is_size_ = value != nullptr && value->Is<ir::Var>() && value->To<ir::Var>().is_prim();
      is_parameter_ = home_.kind == Kind::kFunction &&
                      home_[syntax::kParametersPart].span.Contains({variable_, variable_});
      AddUnreadNames();
      CheckFree(new_name);
      Walk(root_, [&](const Node& node) { return VisitForVariable(node); });
    }
    Occurrences found{variable_, {}, std::move(doubt_)};
    for (const uint32_t start : starts_)
      found.spans.push_back({start, start + static_cast<uint32_t>(name_.size())});
    return found;
  }

 private:
  void Doubt(std::string_view what, Span place, std::string_view how) {
    if (doubt_.empty())
      doubt_ = fmt::format("{} on line {} {}", what, source_.Locate(place.begin).row, how);
  }

  [[nodiscard]] bool Spells(const Node& node) const {
    return node.kind == Kind::kName && source_.Text(node.span) == name_;
  }

  /// Whether the evaluator has found out what the name means.
  [[nodiscard]] bool WasRead(const Node& name) const {
    return std::ranges::any_of(analysis_.MentionsIn(name.span), [&](const Mention& mention) {
      return mention.site != eval::NameFacts::kNowhere ||
             analysis_.MeaningOf(mention).kind == Meaning::Kind::kBuiltin;
    });
  }

  void AddWhatWasRead() {
    for (const Mention& mention : analysis_.names().mentions) {
      if (mention.variable != variable_) continue;
      if (mention.role == Mention::Role::kHidden) {
        doubt_ = "a string that is computed or has escapes names it";
        continue;
      }
      if (!starts_.insert(mention.span.begin).second) continue;
      if (analysis_.ScriptAt(mention.span.begin) == nullptr) {
        Doubt("the Python", mention.span, "names it, and may have other users");
        continue;
      }
      for (const Mention& other : analysis_.MentionsIn(mention.span)) {
        if (other.variable != variable_)
          Doubt("the name", mention.span, "means something else in another expansion");
      }
      if (!home_.span.Contains(mention.span))
        macros_.insert(&FunctionAt(analysis_, mention.span.begin));
    }
  }

  /// A function's own name is no variable of it.
  static void ForEachVariable(const Node& function, FunctionRef<void(const Node&)> visit) {
    ForEachMention(function, [&](const Node& name) {
      if (&name != &function[syntax::kNamePart]) visit(name);
    });
  }

  /// A branch that was not taken means this variable, if it can mean no other.
  void AddUnreadNames() {
    std::vector<Span> unread;
    bool has_namesake = false;
    const Node& site = NodeAt(home_, {variable_, variable_ + 1});
    const Node* binder = site.kind == Kind::kName ? ExpressionThatBinds(home_, site) : nullptr;
    ForEachVariable(home_, [&](const Node& name) {
      if (!Spells(name) || starts_.contains(name.span.begin) ||
          ExpressionThatBinds(home_, name) != binder)
        return;
      WasRead(name) ? void(has_namesake = true) : unread.push_back(name.span);
    });
    if (!unread.empty() && (has_namesake || (unread.front().begin < variable_ && IsHostName()))) {
      Doubt("the name", unread.front(), "is not evaluated, and may be another variable");
      unread.clear();
    }
    for (const Span span : unread) starts_.insert(span.begin);
    for (const Node* macro : macros_) {
      ForEachVariable(*macro, [&](const Node& name) {
        if (Spells(name) && !WasRead(name))
          Doubt("the name", name.span, "is not evaluated, and may be this variable");
      });
    }
  }

  [[nodiscard]] bool IsHostName() const {
    bool found = false;
    ForEachMention(root_, [&](const Node& name) {
      found = found || (Spells(name) && !analysis_.IsScriptSite(name.span.begin));
    });
    return found;
  }

  /// Python would take every such name in the function for the new local variable.
  void CheckFree(std::string_view new_name) {
    const auto is_local = [&](const Mention& mention) {
      return analysis_.IsScriptSite(mention.variable);
    };
    ForEachVariable(home_, [&](const Node& name) {
      if (source_.Text(name.span) != new_name) return;
      const std::span<const Mention> mentions = analysis_.MentionsIn(name.span);
      if (mentions.empty() || !std::ranges::all_of(mentions, is_local))
        Doubt(fmt::format("`{}`", new_name), name.span, "means something else");
    });
  }

  /// A function hides its namesake from the decorators, annotations and statements of its class.
  void CheckFreeInClass(std::string_view new_name) {
    const auto check = [&](const Node& name) {
      if (source_.Text(name.span) == new_name)
        Doubt(fmt::format("`{}`", new_name), name.span, "means something else");
    };
    for (const Node& member : script_.back().children()) {
      if (member.kind != Kind::kFunction) {
        ForEachMention(member, check);
        continue;
      }
      ForEachMention(member[syntax::kDecoratorsPart], check);
      ForEachMention(member[syntax::kReturnsPart], check);
      for (const Node& parameter : member[syntax::kParametersPart].children()) {
        for (const Node& part : parameter.children().subspan(1)) ForEachMention(part, check);
      }
    }
  }

  void AddString(const Node& string) {
    if (source_.Text(string.span).substr(1, name_.size()) == name_ &&
        string.span.end - string.span.begin == name_.size() + 2) {
      starts_.insert(string.span.begin + 1);
    } else {
      Doubt("the string", string.span, "names it in an unusual way");
    }
  }

  [[nodiscard]] bool IsNameInQuotes(const Node& node) const {
    return node.kind == Kind::kString && node.string() == name_;
  }

  /// `R.func_attr({"tir_var_upper_bound": {"n": 4}})` and its relatives.
  void AddSizeAttribute(const Node& pair) {
    if (pair[0].kind != Kind::kString || std::ranges::count(kSizeAttributes, pair[0].string()) == 0)
      return;
    if (pair[1].kind == Kind::kName)
      Doubt("the attribute", pair.span, "may name it in a string from elsewhere");
    Walk(pair[1], [&](const Node& node) {
      if (IsNameInQuotes(node)) AddString(node);
      if (node.kind == Kind::kKeyword && Spells(node[0])) starts_.insert(node[0].span.begin);
      return true;
    });
  }

  void CheckKeywords(const Node& call) {
    const Node* callee = LastName(call);
    const std::string_view spelling = callee != nullptr ? source_.Text(callee->span) : "";
    const Node* function = nullptr;
    for (const Node* node : PathTo(home_, {variable_, variable_})) {
      if (node->kind == Kind::kFunction) function = node;
    }
    if (function == nullptr ||
        (spelling != "specialize" && spelling != source_.Text((*function)[syntax::kNamePart].span)))
      return;
    for (const Node& argument : call.children()) {
      if (argument.kind == Kind::kKeyword && Spells(argument[0]) && !WasRead(argument[0]))
        Doubt("the keyword", argument.span, "may name it");
    }
  }

  bool VisitForVariable(const Node& node) {
    if (node.kind == Kind::kCall) CheckKeywords(node);
    if (!home_.span.Contains(node.span)) {
      // Passes bind parameters and sizes by name.
      if (node.kind == Kind::kPair && is_parameter_ && IsNameInQuotes(node[0]) &&
          analysis_.ScriptAt(node.span.begin) == nullptr)
        Doubt("the key", node.span, "may name it");
    } else if (is_size_ && node.kind == Kind::kPair) {
      AddSizeAttribute(node);
    } else if (is_size_ && node.kind == Kind::kString && node.span.end <= home_.back().span.begin &&
               HasWord(node.string(), name_) && analysis_.MentionsIn(node.span).empty()) {
      Doubt("the string", node.span, "may name it");
    }
    return true;
  }

  [[nodiscard]] bool NamesModule(const Node& node) const {
    return node.kind == Kind::kName && node.symbol() == script_[syntax::kNamePart].symbol();
  }

  /// Whether the file has one class or variable of the module's name.
  [[nodiscard]] bool IsOnlyModule() const {
    int bindings = 0;
    Walk(root_, [&](const Node& node) {
      if (node.kind == Kind::kClass) bindings += NamesModule(node[syntax::kNamePart]) ? 1 : 0;
      if (node.kind == Kind::kAssign || node.kind == Kind::kParameter)
        bindings += NamesModule(node[0]) ? 1 : 0;
      return true;
    });
    return bindings == 1;
  }

  [[nodiscard]] bool IsBlockName(const Node& string) const {
    return std::ranges::any_of(analysis_.facts().texts, [&](const eval::Facts::Text& text) {
      return text.argument.Contains(string.span) && NamesBlock(text);
    });
  }

  bool VisitForGlobal(const Node& node) {
    const Node* script = analysis_.ScriptAt(node.span.begin);
    if (node.kind == Kind::kAttribute && Spells(node[1]) && !WasRead(node[1])) {
      const bool may_be_module =
          NamesModule(node[0]) || (script == &script_ && MayBeAlias(node[0]));
      if (may_be_module && (script == &script_ || IsOnlyModule())) {
        starts_.insert(node[1].span.begin);
      } else if (may_be_module) {
        Doubt("the attribute", node.span, "may name it");
      }
    } else if (node.kind == Kind::kSubscript && IsNameInQuotes(node[1]) && NamesModule(node[0]) &&
               IsOnlyModule()) {
      AddString(node[1]);
      return false;
    } else if (node.kind == Kind::kPair && home_.span.Contains(node.span) &&
               node[0].kind == Kind::kString && node[0].string() == kSymbolAttribute &&
               IsNameInQuotes(node[1])) {
      AddString(node[1]);
      return false;
    } else if (IsNameInQuotes(node) && (script == nullptr || script == &script_) &&
               !IsBlockName(node)) {
      Doubt("the string", node.span, "may name it");
    }
    return true;
  }

  /// Whether the module binds this name to itself, as `cls = Module` does.
  [[nodiscard]] bool MayBeAlias(const Node& owner) const {
    return owner.kind == Kind::kName &&
           std::ranges::any_of(analysis_.MentionsIn(script_.span), [&](const Mention& mention) {
             return analysis_.MeaningOf(mention).kind == Meaning::Kind::kModule &&
                    source_.Text(mention.span) == source_.Text(owner.span);
           });
  }

  const Analysis& analysis_;
  const Source& source_;
  const Node& root_;
  uint32_t variable_;
  std::string_view name_;
  const Node& script_;
  /// The function that binds it.
  const Node& home_;
  bool is_size_ = false;
  bool is_parameter_ = false;
  /// The other functions that mention it.
  std::set<const Node*> macros_;
  std::set<uint32_t> starts_;
  std::string doubt_;
};

}  // namespace

std::optional<Occurrences> OccurrencesAt(const Analysis& analysis, uint32_t cursor,
                                         std::string_view new_name) {
  const Node* script = analysis.ScriptAt(cursor);
  if (script == nullptr) return std::nullopt;
  for (const Mention& mention : analysis.MentionsAt(cursor)) {
    if (mention.span.empty()) continue;
    if (analysis.IsScriptSite(mention.variable)) return Search(analysis, mention).Run(new_name);
    if (mention.site != eval::NameFacts::kNowhere) return std::nullopt;
  }
  // The evaluator has not read it, but it may be found from a namesake in its function or module.
  const Source& source = analysis.source();
  const Span word = syntax::WordAt(source.text(), cursor);
  const Node& home = FunctionAt(analysis, cursor);
  std::set<uint32_t> tried;
  for (const Mention& mention : analysis.MentionsIn(script->span)) {
    if (word.empty() || source.Text(mention.span) != source.Text(word) ||
        !analysis.IsScriptSite(mention.variable))
      continue;
    const bool is_near = home.span.Contains(mention.span) ||
                         analysis.MeaningOf(mention).node.As<ir::GlobalVar>() != nullptr;
    if (!is_near || !tried.insert(mention.variable).second) continue;
    if (tried.size() > kMostNamesakes) break;
    Occurrences found = Search(analysis, mention).Run(new_name);
    if (std::ranges::count(found.spans, word) != 0) return found;
  }
  return std::nullopt;
}

}  // namespace tvmscript::assist

// The evaluator tells what each name that it has read means. This file is about the rest: the
// branches that it has not read, and the strings and host code that name things.

#include "occurrences.h"

#include <algorithm>
#include <set>

#include "tvmscript/assist/assist.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/words.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::assist {
namespace {

using syntax::Kind;
using syntax::Node;

class Search {
 public:
  Search(const Analysis& analysis, const Mention& mention)
      : analysis_(analysis),
        source_(analysis.source()),
        root_(analysis.tree().root()),
        variable_(mention.variable),
        name_(source_.Text(mention.span)),
        script_(*analysis.ScriptAt(variable_)),
        home_(FunctionAt(variable_)) {}

  std::vector<Span> Run(std::string_view new_name) && {
    AddWhatWasRead();
    const std::span<const Mention> bindings = analysis_.MentionsAt(variable_);
    if (bindings.empty()) Refuse("its definition", {variable_, variable_}, "is not evaluated");
    const Meaning& meaning = analysis_.MeaningOf(bindings.front());
    const auto* global = meaning.node.As<ir::GlobalVar>();
    if (global != nullptr && global->span().begin == variable_) {
      Walk(root_, [&](const Node& node) { return VisitForGlobal(node); });
    } else {
      const auto* var = meaning.node.As<ir::Var>();
      is_size_ = var != nullptr && var->is_prim();
      is_parameter_ = home_[syntax::kParametersPart].span.Contains({variable_, variable_});
      AddUnreadNames();
      RequireFree(new_name);
      Walk(root_, [&](const Node& node) { return VisitForVariable(node); });
    }
    std::vector<Span> spans;
    for (const uint32_t start : starts_)
      spans.push_back({start, start + static_cast<uint32_t>(name_.size())});
    return spans;
  }

 private:
  [[noreturn]] void Refuse(std::string_view what, Span place, std::string_view how) const {
    RefuseRename(name_,
                 fmt::format("{} on line {} {}", what, source_.Locate(place.begin).row, how));
  }

  /// The outermost function of a script around `offset`, or else the script.
  [[nodiscard]] const Node& FunctionAt(uint32_t offset) const {
    const Node& script = *analysis_.ScriptAt(offset);
    const std::vector<const Node*> path = PathTo(script, {offset, offset});
    const auto function = std::ranges::find(path, Kind::kFunction, &Node::kind);
    return function != path.end() ? **function : script;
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
      if (mention.role == Mention::Role::kHidden)
        RefuseRename(name_, "a string that is computed or has escapes names it");
      if (!starts_.insert(mention.span.begin).second) continue;
      if (analysis_.ScriptAt(mention.span.begin) == nullptr)
        Refuse("the Python", mention.span, "names it, and may have other users");
      for (const Mention& other : analysis_.MentionsIn(mention.span)) {
        if (other.variable != variable_)
          Refuse("the name", mention.span, "means something else in another expansion");
      }
      if (!home_.span.Contains(mention.span)) macros_.insert(&FunctionAt(mention.span.begin));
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
    ForEachVariable(home_, [&](const Node& name) {
      if (!Spells(name) || starts_.contains(name.span.begin)) return;
      WasRead(name) ? void(has_namesake = true) : unread.push_back(name.span);
    });
    if (!unread.empty() && (has_namesake || (unread.front().begin < variable_ && IsHostName())))
      Refuse("the name", unread.front(), "is not evaluated, and may be another variable");
    for (const Span span : unread) starts_.insert(span.begin);
    for (const Node* macro : macros_) {
      ForEachVariable(*macro, [&](const Node& name) {
        if (Spells(name) && !WasRead(name))
          Refuse("the name", name.span, "is not evaluated, and may be this variable");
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
  void RequireFree(std::string_view new_name) const {
    const auto is_local = [&](const Mention& mention) {
      return analysis_.IsScriptSite(mention.variable);
    };
    ForEachVariable(home_, [&](const Node& name) {
      if (source_.Text(name.span) != new_name) return;
      const std::span<const Mention> mentions = analysis_.MentionsIn(name.span);
      if (mentions.empty() || !std::ranges::all_of(mentions, is_local))
        Refuse(fmt::format("`{}`", new_name), name.span, "means something else");
    });
  }

  void AddString(const Node& string) {
    if (source_.Text(string.span).substr(1, name_.size()) != name_ ||
        string.span.end - string.span.begin != name_.size() + 2)
      Refuse("the string", string.span, "names it in an unusual way");
    starts_.insert(string.span.begin + 1);
  }

  [[nodiscard]] bool IsNameInQuotes(const Node& node) const {
    return node.kind == Kind::kString && node.string() == name_;
  }

  /// `R.func_attr({"tir_var_upper_bound": {"n": 4}})` and its relatives.
  void AddSizeAttribute(const Node& pair) {
    if (pair[0].kind != Kind::kString || !pair[0].string().starts_with("tir") ||
        pair[0].string().find("_var") == std::string_view::npos)
      return;
    if (pair[1].kind == Kind::kName)
      Refuse("the attribute", pair.span, "may name it in a string from elsewhere");
    Walk(pair[1], [&](const Node& node) {
      if (IsNameInQuotes(node)) AddString(node);
      return true;
    });
  }

  void CheckKeywords(const Node& call) const {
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
        Refuse("the keyword", argument.span, "may name it");
    }
  }

  bool VisitForVariable(const Node& node) {
    if (node.kind == Kind::kCall) CheckKeywords(node);
    if (!home_.span.Contains(node.span)) {
      // Passes bind parameters and sizes by name.
      if (node.kind == Kind::kPair && is_parameter_ && IsNameInQuotes(node[0]) &&
          analysis_.ScriptAt(node.span.begin) == nullptr)
        Refuse("the key", node.span, "may name it");
    } else if (is_size_ && node.kind == Kind::kPair) {
      AddSizeAttribute(node);
    } else if (is_size_ && node.kind == Kind::kString && node.span.end <= home_.back().span.begin &&
               HasWord(node.string(), name_) && analysis_.MentionsIn(node.span).empty()) {
      Refuse("the string", node.span, "may name it");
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
      return text.argument.Contains(string.span) &&
             (text.callee == "T.sblock" || text.callee == "T.block");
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
        Refuse("the attribute", node.span, "may name it");
      }
    } else if (node.kind == Kind::kSubscript && IsNameInQuotes(node[1]) && NamesModule(node[0]) &&
               IsOnlyModule()) {
      AddString(node[1]);
      return false;
    } else if (node.kind == Kind::kPair && home_.span.Contains(node.span) &&
               node[0].kind == Kind::kString && node[0].string() == "global_symbol" &&
               IsNameInQuotes(node[1])) {
      AddString(node[1]);
      return false;
    } else if (IsNameInQuotes(node) && (script == nullptr || script == &script_) &&
               !IsBlockName(node)) {
      Refuse("the string", node.span, "may name it");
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
};

}  // namespace

void RefuseRename(std::string_view name, const std::string& reason) {
  Fail(kUnsafeRename, "cannot rename `{}`, since {}", name, reason);
}

std::vector<Span> FindOccurrences(const Analysis& analysis, const Mention& mention,
                                  std::string_view new_name) {
  return Search(analysis, mention).Run(new_name);
}

}  // namespace tvmscript::assist

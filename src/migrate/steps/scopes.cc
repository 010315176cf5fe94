// The statements that had a body until 0.23: allocations, declarations and bindings.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "editing.h"
#include "rebinding.h"
#include "steps.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;
using enum dialect::Version;

/// The item of a `with` that is this call, or null.
const Node* ItemOf(const Use& use) {
  const Node& statement = *use.place.statement;
  if (statement.kind != Kind::kWith) return nullptr;
  for (const Node& item : statement.children().first(statement.count - 1)) {
    if (&item[0] == use.call) return &item;
  }
  return nullptr;
}

/// The name that the statement gives to the call's result, or null.
const Node* TargetOf(const Use& use) {
  const Node& statement = *use.place.statement;
  const Node* target = nullptr;
  if (statement.kind == Kind::kAssign && &statement[1] == use.call) target = &statement[0];
  if (const Node* item = ItemOf(use)) target = &(*item)[1];
  return target != nullptr && target->kind == Kind::kName ? target : nullptr;
}

/// False, after a refusal, for builder code, whose IR cannot be compared.
bool IsChecked(Subject& subject, const Use& use, std::string_view advice) {
  if (use.call != nullptr && use.place.reader != Reader::kHost) return true;
  subject.Refuse(use.name->span, fmt::format("no definition is seen to run this `{}`; {}",
                                             subject.Text(use.name->span), advice));
  return false;
}

bool IsVolatileScope(const Node& attribute) {
  return attribute.count > 2 && IsText(attribute[2], "volatile_scope");
}

/// Turns `with f() as x:` into `x = f()`, and its body into the statements after that.
class Dissolver {
 public:
  explicit Dissolver(Subject& subject) : subject_(subject) {}

  void Add(const Use& use) {
    if (ItemOf(use) == nullptr || !IsChecked(subject_, use, "assign it, and dedent the body"))
      return;
    if (use.place.statement->count == 2) {
      by_body_.emplace(&use.place.statement->back(), use.place);
      return withs_.push_back(use.place);
    }
    subject_.Refuse(use.call->span,
                    "this is no scope from TVM 0.24 on; give it a `with` of its own");
  }

  void Run() {
    std::ranges::sort(withs_, {}, [](const Place& place) { return place.statement->span.begin; });
    for (const Place& place : withs_) {
      const Node& statement = *place.statement;
      if (place.reader != Reader::kHelper) FindClashes(place);
      const Node& value = statement[0][0];
      Pieces head;
      if (statement[0][1].present()) head = {statement[0][1].span, " = "};
      subject_.Replace({statement.span.begin, value.span.begin}, std::move(head));
      const Node* opener = FindOpener(place);
      Dedent(statement, opener != nullptr ? *opener : statement.back().back());
      if (opener != nullptr) SpellAsWith(*opener);
    }
    // An inner binding takes its mentions first.
    std::set<const Node*> renamed;
    for (auto clash = clashes_.rbegin(); clash != clashes_.rend(); ++clash) {
      for (const Node* mention : clash->mentions) {
        if (renamed.insert(mention).second) subject_.Replace(mention->span, {clash->name});
      }
    }
  }

 private:
  struct Clash {
    std::vector<const Node*> mentions;
    std::string name;
  };

  [[nodiscard]] bool IsDissolved(const Node* statement) const {
    return statement->kind == Kind::kWith && by_body_.contains(&statement->back());
  }

  /// Whether more statements would join the body, once it is dissolved.
  [[nodiscard]] bool IsFollowed(const Place& place) const {
    if (!place.rest().empty()) return true;
    if (place.reader == Reader::kTirMacro && place.block == &place.function->back()) return true;
    const auto outer = by_body_.find(place.block);
    return outer != by_body_.end() && IsFollowed(outer->second);
  }

  /// Whether the statement is an attribute or a thread, which takes the rest of its block as a
  /// body.
  [[nodiscard]] bool OpensScope(const Node& statement) const {
    const bool is_named = statement.kind == Kind::kAssign && statement.count == 2;
    if ((!is_named && statement.kind != Kind::kExpression) || statement.back().kind != Kind::kCall)
      return false;
    const Node& call = statement.back();
    const std::string_view path = subject_.outline.PathOf(call);
    return path == "T.launch_thread" || (path == "T.attr" && !IsVolatileScope(call));
  }

  /// The body's first such statement, if it must become a `with` to end where the body did, and
  /// can.
  [[nodiscard]] const Node* FindOpener(const Place& place) const {
    if (place.reader == Reader::kHelper) return nullptr;
    const std::span<const Node> body = place.statement->back().children();
    const auto starts_line = [&](const Node& statement) {
      return syntax::StartsLine(subject_.text(), statement.span.begin);
    };
    for (size_t i = 0; i + 1 < body.size(); ++i) {
      if (!OpensScope(body[i])) continue;
      return starts_line(body[i]) && starts_line(body[i + 1]) && IsFollowed(place) ? &body[i]
                                                                                   : nullptr;
    }
    return nullptr;
  }

  void SpellAsWith(const Node& opener) {
    const Span call = opener.back().span;
    subject_.Replace({opener.span.begin, call.begin}, {"with "});
    subject_.Replace({call.end, opener.span.end}, opener.kind == Kind::kAssign
                                                      ? Pieces{" as ", opener[0].span, ":"}
                                                      : Pieces{":"});
  }

  /// The statements after `last` keep their indentation.
  void Dedent(const Node& statement, const Node& last) {
    const std::string_view text = subject_.text();
    const Node& body = statement.back();
    uint32_t colon = statement[0].span.end;
    while (text[colon = syntax::TokenAfter(text, colon)] != ':') ++colon;
    const Span outer{syntax::MarginStart(text, syntax::LineStart(text, statement.span.begin)),
                     statement.span.begin};
    const uint32_t first_line = syntax::LineStart(text, body[0].span.begin);
    const uint32_t header_end = statement[0][0].span.end;
    if (first_line <= colon) return subject_.Replace({header_end, colon + 1}, {";"});
    subject_.Replace({header_end, colon + 1}, {});

    std::vector<Span> strings;
    syntax::Walk(body, [&](const Node& node) {
      const bool is_string =
          node.kind == Kind::kString || node.kind == Kind::kBytes || node.kind == Kind::kFString;
      if (is_string) strings.push_back(node.span);
      return !is_string;
    });
    auto string = strings.begin();
    const std::string_view indent =
        subject_.Text({syntax::MarginStart(text, first_line), body[0].span.begin});
    const auto kept =
        static_cast<uint32_t>(std::min<size_t>(outer.end - outer.begin, indent.size()));
    for (uint32_t at = colon + 1; at < last.span.end; ++at) {
      while (string != strings.end() && string->end <= at) ++string;
      const bool is_in_string = string != strings.end() && string->begin < at;
      if (!syntax::IsLineEnd(text[at - 1]) || is_in_string) continue;
      const uint32_t margin = syntax::MarginStart(text, at);
      if (text.substr(margin).starts_with(indent))
        subject_.Unindent({margin + kept, margin + static_cast<uint32_t>(indent.size())},
                          statement);
    }
  }

  /// The names that the body binds outlive it now.
  void FindClashes(const Place& place) {
    const Node& statement = *place.statement;
    const auto consider = [&](const Node& target, uint32_t from) {
      if (target.kind != Kind::kName || !Clashes(place, target.symbol())) return;
      const auto later = subject_.outline.Mentions(target.symbol(), {from, statement.span.end});
      Clash clash{{later.begin(), later.end()}, FreshName(target)};
      clash.mentions.push_back(&target);
      clashes_.push_back(std::move(clash));
    };
    consider(statement[0][1], statement.back()[0].span.begin);
    for (const Node& inner : statement.back().children()) {
      if (inner.kind != Kind::kAssign && inner.kind != Kind::kAnnotated) continue;
      for (const Node& target :
           IsSequence(inner[0]) ? inner[0].children() : std::span(&inner[0], 1))
        consider(target, inner.span.end);
    }
  }

  /// Whether the scope that takes the body in has the name too. Of several bodies that bind it, the
  /// first keeps it.
  [[nodiscard]] bool Clashes(const Place& place, syntax::Symbol name) const {
    const Span own = place.statement->span;
    std::vector<const Node*> path = syntax::PathTo(*place.function, own);
    while (path.size() > 1 && (path.back()->kind == Kind::kBlock || IsDissolved(path.back())))
      path.pop_back();
    const Node& scope = *path.back();
    if (!subject_.outline.Mentions(name, {scope.span.begin, own.begin}).empty()) return true;
    return std::ranges::any_of(subject_.outline.Mentions(name, {own.end, scope.span.end}),
                               [&](const Node* mention) { return !IsRebound(scope, *mention); });
  }

  /// Whether a `with` that is dissolved too gives the mention its meaning.
  [[nodiscard]] bool IsRebound(const Node& scope, const Node& mention) const {
    return std::ranges::any_of(syntax::PathTo(scope, mention.span), [&](const Node* around) {
      if (!IsDissolved(around)) return false;
      const Node& item = (*around)[0];
      return item[1].kind == Kind::kName && item[1].symbol() == mention.symbol() &&
             !item[0].span.Contains(mention.span);
    });
  }

  std::string FreshName(const Node& old) {
    while (true) {
      std::string name = fmt::format("{}_{}", subject_.Spelling(old), ++numbers_[old.symbol()]);
      if (!subject_.tree.Find(name)) return name;
    }
  }

  Subject& subject_;
  std::vector<Place> withs_;
  std::map<const Node*, Place> by_body_;
  std::vector<Clash> clashes_;
  /// The last number that each name has been given.
  std::map<syntax::Symbol, int> numbers_;
};

/// `T.let(v, value)` and `T.let(v, value, body)`.
void SpellOldLet(Subject& subject, const Use& use) {
  const Node& call = *use.call;
  if (call.count < 3 || Argument(subject, call, call.count - 2, "") == nullptr) return;
  RenameTail(subject, *use.name, 1, call.count == 3 ? "bind" : "Let");
  const Span all{Whole(subject, call, call[1]).begin, Whole(subject, call, call.back()).end};
  subject.Replace(all, call.count == 3 ? Pieces{call[2].span, ", var=", call[1].span}
                                       : Pieces{call[3].span, ", where={", call[1].span, ": ",
                                                call[2].span, "}"});
}

void FlattenScopes(Subject& subject) {
  Dissolver dissolver(subject);
  for (const Use& use : subject.outline.Uses("T.LetStmt")) {
    dissolver.Add(use);
    if (use.place.reader != Reader::kHost || ItemOf(use) == nullptr)
      RenameTail(subject, *use.name, 1, "bind");
  }
  for (const Use& use : subject.outline.Uses("T.let")) {
    if (use.call == nullptr) continue;
    dissolver.Add(use);
    SpellOldLet(subject, use);
  }
  for (const std::string_view path : {"T.decl_buffer", "T.allocate"}) {
    for (const Use& use : subject.outline.Uses(path)) dissolver.Add(use);
  }
  dissolver.Run();
  RefuseRebindings(subject);
}

/// One `p = T.allocate(...)`.
class Allocation {
 public:
  Allocation(Subject& subject, const Use& use)
      : subject_(subject),
        use_(use),
        call_(*use.call),
        pointer_(TargetOf(use)),
        scope_(ItemOf(use) != nullptr ? use.place.statement->back().children() : use.place.rest()) {
  }

  /// Adds the statements that it takes over to `absorbed`.
  void Rewrite(std::set<const Node*>& absorbed) {
    const Node* condition = Argument(subject_, call_, 3, "condition");
    if (condition != nullptr && ValueOf(*condition).kind != Kind::kTrue) {
      return subject_.Refuse(
          condition->span, "an allocation has no condition from TVM 0.24 on; put it under an `if`");
    }
    if (condition != nullptr) RemoveArgument(subject_, call_, *condition);
    RenameTail(subject_, *use_.name, 1, "alloc_buffer");
    if (const Node* extents = Keyword(subject_, call_, "extents"))
      subject_.Replace((*extents)[0].span, {"shape"});
    NameArgument(2, "scope");
    NameArgument(4, "annotations");
    if (pointer_ == nullptr) return subject_.Replace(call_.span, {call_.span, ".data"});

    const Node* buffer = nullptr;
    for (std::span<const Node> rest = scope_; const Node* statement = TakeNextUse(rest);) {
      if (AbsorbVolatile(*statement)) {
        absorbed.insert(statement);
      } else if (statement == scope_.data() && IsSameBuffer(*statement)) {
        buffer = &(*statement)[0];
        subject_.Replace(pointer_->span, {subject_.Spelling(*buffer)});
        RemoveStatement(subject_, *statement);
      } else {
        RedirectMentions(*statement, buffer);
      }
    }
  }

 private:
  const Node* TakeNextUse(std::span<const Node>& statements) const {
    return subject_.outline.TakeNextWith(pointer_->symbol(), statements);
  }

  void NameArgument(size_t position, std::string_view name) {
    const Node* argument = Argument(subject_, call_, position, name);
    if (argument != nullptr && argument->kind != Kind::kKeyword)
      subject_.Insert(Whole(subject_, call_, *argument).begin, {name, "="});
  }

  [[nodiscard]] bool IsPointer(const Node* argument) const {
    return argument != nullptr && ValueOf(*argument).kind == Kind::kName &&
           ValueOf(*argument).symbol() == pointer_->symbol();
  }

  /// `T.attr(p, "volatile_scope", 1)`
  bool AbsorbVolatile(const Node& statement) {
    if (statement.kind != Kind::kExpression || statement[0].kind != Kind::kCall) return false;
    const Node& call = statement[0];
    if (call.count != 4 || !IsVolatileScope(call) || !IsPointer(&call[1]) ||
        Argument(subject_, call_, 4, "annotations") != nullptr)
      return false;
    AppendArgument(subject_, call_, {R"(annotations={"tirx.volatile": True})"});
    RemoveStatement(subject_, statement);
    return true;
  }

  /// An argument's text; that of a shape without its brackets.
  [[nodiscard]] std::string_view TextOf(const Node* argument, std::string_view fallback) const {
    if (argument == nullptr) return fallback;
    const Node& value = ValueOf(*argument);
    if (value.kind == Kind::kString) return value.string();
    const bool has_items = IsSequence(value) && value.count > 0;
    return subject_.Text(has_items ? Span{value[0].span.begin, value.back().span.end} : value.span);
  }

  /// `B = T.decl_buffer(..., data=p)` that says no more than the allocation does.
  [[nodiscard]] bool IsSameBuffer(const Node& statement) const {
    if (ItemOf(use_) != nullptr || statement.kind != Kind::kAssign || statement.count != 2 ||
        statement[0].kind != Kind::kName || statement[1].kind != Kind::kCall)
      return false;
    const Node& view = statement[1];
    const std::string_view path = subject_.outline.PathOf(view);
    if (path != "T.decl_buffer" && path != "T.Buffer" && path != "T.buffer") return false;
    const std::array given{Argument(subject_, view, 0, "shape"),
                           Argument(subject_, view, 1, "dtype"),
                           Argument(subject_, view, 2, "data"), Keyword(subject_, view, "scope")};
    return IsPointer(given[2]) && view.count + std::ranges::count(given, nullptr) == 5 &&
           subject_.Text(view.span).find('#') == std::string_view::npos &&
           TextOf(given[0], "") == TextOf(Argument(subject_, call_, 0, "extents"), "") &&
           TextOf(given[1], "float32") == TextOf(Argument(subject_, call_, 1, "dtype"), "");
  }

  /// For a loop, comprehension or lambda that binds the pointer's name: the part that is evaluated
  /// before it does. Else null.
  [[nodiscard]] const Node* OutsideOfBinder(const Node& node) const {
    static constexpr Node kNothing;
    const auto binds = [&](const Node& binder) {
      const auto is_pointer = [&](const Node& target) { return IsPointer(&target); };
      return is_pointer(binder[0]) ||
             (IsSequence(binder[0]) && std::ranges::any_of(binder[0].children(), is_pointer));
    };
    if (node.kind == Kind::kFor) return binds(node) ? &node[1] : nullptr;
    if (node.kind == Kind::kLambda)
      return std::ranges::any_of(node[0].children(), binds) ? &kNothing : nullptr;
    const bool is_comprehension =
        node.count > 1 && !node.children().empty() && node[1].kind == Kind::kForClause;
    return is_comprehension && std::ranges::any_of(node.children().subspan(1), binds) ? &node[1][1]
                                                                                      : nullptr;
  }

  /// Leaves out the code in which another binding hides the pointer.
  void RedirectMentions(const Node& node, const Node* buffer) {
    if (node.kind == Kind::kBlock) return RedirectInBlock(node.children(), buffer);
    if (IsPointer(&node) && node.kind == Kind::kName) {
      if (buffer != nullptr)
        return subject_.Replace(node.span, {subject_.Spelling(*buffer), ".data"});
      return subject_.Replace(node.span, {node.span, ".data"});
    }
    if (node.kind == Kind::kWith && IsPointer(&node[0][1]))
      return RedirectMentions(node[0][0], buffer);
    if (const Node* outside = OutsideOfBinder(node)) return RedirectMentions(*outside, buffer);
    for (const Node& child : node.children()) {
      const bool is_label = (node.kind == Kind::kAttribute && &child == &node[1]) ||
                            (node.kind == Kind::kKeyword && &child == &node[0]);
      if (!is_label) RedirectMentions(child, buffer);
    }
  }

  void RedirectInBlock(std::span<const Node> statements, const Node* buffer) {
    while (const Node* statement = TakeNextUse(statements)) {
      const bool assigns = statement->kind == Kind::kAssign || statement->kind == Kind::kAnnotated;
      if (assigns && IsPointer(&(*statement)[0]))
        return RedirectMentions(statement->back(), buffer);
      RedirectMentions(*statement, buffer);
    }
  }

  Subject& subject_;
  const Use& use_;
  const Node& call_;
  /// Null if the result gets no name.
  const Node* pointer_;
  std::span<const Node> scope_;
};

void AllocateBuffers(Subject& subject) {
  std::set<const Node*> absorbed;
  for (const Use& use : subject.outline.Uses("T.allocate")) {
    if (use.place.reader == Reader::kHost && ItemOf(use) != nullptr) continue;
    if (IsChecked(subject, use, "write `T.alloc_buffer`, whose `.data` is the pointer"))
      Allocation(subject, use).Rewrite(absorbed);
  }
  for (const Use& use : subject.outline.Uses("T.attr")) {
    if (use.call != nullptr && IsVolatileScope(*use.call) &&
        !absorbed.contains(use.place.statement)) {
      subject.Refuse((*use.call)[2].span,
                     "`volatile_scope` is ignored from TVM 0.24 on; give the allocation "
                     "`annotations={\"tirx.volatile\": True}`");
    }
  }
}

void DeclareBuffers(Subject& subject) {
  for (const std::string_view path : {"T.Buffer", "T.buffer", "T.buffer_decl"}) {
    for (const Use& use : subject.outline.Uses(path)) {
      if (use.place.is_tir() && TargetOf(use) != nullptr &&
          Argument(subject, *use.call, 2, "data") != nullptr)
        RenameTail(subject, *use.name, 1, "decl_buffer");
    }
  }
}

constexpr auto kSteps = std::to_array<Step>({
    {"flat-scopes", k24,
     "`with T.LetStmt(e) as v:` becomes `v = T.bind(e)`, and `with T.decl_buffer(...) as B:` an "
     "assignment. The body is dedented, and a name that would clash gets a number. A `T.attr` or "
     "`T.launch_thread` in it becomes a `with` if more statements follow.",
     FlattenScopes, Step::Kind::kSpelling, Step::Tie::kEndsProof},
    {"allocate", k24,
     "`p = T.allocate(...)` becomes `T.alloc_buffer`, and `p` its `.data`. It takes in a "
     "declaration of the same buffer, and `volatile_scope`.",
     AllocateBuffers, Step::Kind::kSpelling, Step::Tie::kNeedsNoProof},
    {"declare-buffers", k24, "`B = T.Buffer(..., data=p)` in a body becomes `T.decl_buffer`.",
     DeclareBuffers},
});

}  // namespace

std::span<const Step> ScopeSteps() { return kSteps; }

}  // namespace tvmscript::migrate

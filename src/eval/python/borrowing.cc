#include "borrowing.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "../contexts.h"
#include "../override.h"
#include "bindings.h"
#include "data.h"
#include "objects.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"
#include "world.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Question = Changes::Question;
using Seen = std::unordered_set<const Node*>;

bool IsDottedName(const Node& node) {
  return node.kind == Kind::kName || (node.kind == Kind::kAttribute && IsDottedName(node[0]));
}

/// Unbound if it takes more than a look-up to tell.
Value FindCallee(Interpreter& in, const Node& callee) {
  try {
    return IsDottedName(callee) ? Eval(in, callee) : Value();
  } catch (const Error&) {
    return {};
  }
}

/// Answers one question about a callee, by reading the code that it may run.
class Inquiry {
 public:
  explicit Inquiry(Interpreter& in) : in_(in) {}

  bool May(const Node& callee, Question question) {
    if (question == Question::kChangesReceiver) return AnyClassChanges(callee, true);
    const Value function =
        callee.kind == Kind::kLambda ? Eval(in_, callee) : FindCallee(in_, callee);
    if (const auto* closure = function.As<Closure>()) {
      const Interpreter::Enter enter(in_, Around(in_, *closure));
      return question == Question::kReturnsArgument ? Returns(*closure)
                                                    : Alters(closure->definition, false);
    }
    if (question == Question::kReturnsArgument || function.tag() == Value::Tag::kBuiltin)
      return false;
    if (const auto* type = function.As<Class>())
      return ClassChanges({type->file, &type->statement});
    return AnyClassChanges(callee, false);
  }

 private:
  static const Node& ParametersOf(const Node& function) {
    return function[function.kind == Kind::kLambda ? 0 : syntax::kParametersPart];
  }

  /// False if the question is under way or has had the answer no.
  bool IsNew(const Node& definition, Question question) {
    // Searching code is quicker than running it.
    constexpr size_t kBytesPerKey = 8;
    CountSearch(in_, (definition.span.end - definition.span.begin) / kBytesPerKey);
    return seen_.emplace(&definition, question).second;
  }

  bool Alters(const Node& function, bool is_method) {
    const Node& parameters = ParametersOf(function);
    if (parameters.count == 0 || !IsNew(function, Question::kChangesArgument)) return false;
    const Interpreter::Nested nested(in_, 0);
    const Node& body = function.back();
    const Changes changes(*in_.context.file->tree, {&body, 1},
                          is_method ? std::optional(parameters[0][0].symbol()) : std::nullopt);
    return std::ranges::any_of(parameters.children(), [&](const Node& parameter) {
      return changes.Touch(parameter[0].symbol(), body.span,
                           [&](const Node& inner, Question asked) { return May(inner, asked); });
    });
  }

  bool Returns(const Closure& closure) {
    if (!IsNew(closure.definition, Question::kReturnsArgument)) return false;
    const Interpreter::Nested nested(in_, 0);
    const Node& body = closure.definition.back();
    const Node lambdas_return{.kind = Kind::kReturn, .count = 1, .payload = {.children = &body}};
    const std::vector<syntax::Symbol> returned =
        Changes(*closure.file->tree, {body.kind == Kind::kBlock ? &body : &lambdas_return, 1})
            .Returned([&](const Node& inner, Question asked) { return May(inner, asked); });
    return std::ranges::any_of(closure.parameters().children(), [&](const Node& parameter) {
      return std::ranges::count(returned, parameter[0].symbol()) > 0;
    });
  }

  /// Host code's objects are unknown, so a method is found by its name alone.
  bool AnyClassChanges(const Node& callee, bool is_method) {
    if (callee.kind != Kind::kName && callee.kind != Kind::kAttribute) return false;
    // This reads the file of the class in `Class().method`.
    if (callee.kind == Kind::kAttribute && callee[0].kind == Kind::kCall)
      FindCallee(in_, callee[0][0]);
    const Node& name = callee.kind == Kind::kName ? callee : callee[1];
    const std::string_view spelling = in_.Spelling(name);
    return std::ranges::any_of(World::Of(in_).ClassesWith(spelling), [&](const auto& type) {
      const Node& own_name = (*type.statement)[syntax::kNamePart];
      return (!is_method || type.file->tree->Spelling(own_name.symbol()) != spelling) &&
             ClassChanges(type);
    });
  }

  /// An object may keep an argument for any of its methods, so they are judged together.
  bool ClassChanges(const World::ClassStatement& type) {
    const Node& statement = *type.statement;
    if (!IsNew(statement, Question::kChangesArgument)) return false;
    const Interpreter::Nested nested(in_, 0);
    Context context = in_.context;
    context.file = type.file;
    if (type.file != &in_.main_file()) context.scope = World::Of(in_).ModuleScope(*type.file->tree);
    const Interpreter::Enter enter(in_, std::move(context));
    const auto changes = [&](const Node& member) {
      return member.kind == Kind::kFunction && !LooksLikeScript(*type.file->tree, member) &&
             Alters(member, true);
    };
    const auto base_changes = [&](const Node& base) {
      return May(base, Question::kChangesArgument);
    };
    return std::ranges::any_of(statement.back().children(), changes) ||
           std::ranges::any_of(statement[syntax::kParametersPart].children(), base_changes);
  }

  Interpreter& in_;
  std::set<std::pair<const Node*, Question>> seen_;
};

/// The value of a name that running code has bound, and not the host; else null.
const Value* FindLocal(const Interpreter& in, const Node& name) {
  for (const Scope* scope = in.context.scope.get(); scope != nullptr && !scope->lazy;
       scope = scope->parent.get()) {
    if (const Value* value = scope->Find(in.Id(name))) return value;
  }
  return nullptr;
}

void AddChanged(Interpreter& in, const Node& code, Seen& seen, std::vector<NamedObject>& changed) {
  const Interpreter::Nested nested(in, 0);
  const File& file = *in.context.file;
  CountSearch(in, code.span.end - code.span.begin);
  const auto judge = [&](const Node& callee, Question asked) {
    return CalleeMay(in, callee, asked);
  };
  for (const syntax::Symbol symbol : Changes(*file.tree, {&code, 1}).Names(judge)) {
    Value object = in.Lookup(file.ids[symbol]);
    CountScan(in, object);
    if (IsMutable(object))
      changed.push_back({in.context.scope, file.ids[symbol], std::move(object)});
  }
  ForEachMention(code, [&](const Node& name) {
    const Value* value = FindLocal(in, name);
    const auto* closure = value != nullptr ? value->As<Closure>() : nullptr;
    // The host has already given up the objects that its own functions change.
    if (closure == nullptr || closure->scope->lazy || !seen.insert(&closure->definition).second)
      return;
    const Interpreter::Enter enter(in, Around(in, *closure));
    AddChanged(in, closure->definition, seen, changed);
  });
}

}  // namespace

std::vector<NamedObject> ObjectsChangedBy(Interpreter& in, const Node& code) {
  Seen seen;
  std::vector<NamedObject> changed;
  AddChanged(in, code, seen, changed);
  return changed;
}

bool CalleeMay(Interpreter& in, const Node& callee, Question question) {
  // A prim_func's objects are known, and their methods are run.
  if (question == Question::kChangesReceiver && in.context.tir != nullptr) return false;
  const Interpreter::Enter quietly(in, Quiet(in));
  // What the callee's name needs is no gap of the code that asks.
  const Override gaps(in.host_gaps, Value());
  return Inquiry(in).May(callee, question);
}

}  // namespace tvmscript::eval

// What an assignment means, in TIR from 0.25 on and in Relax from 0.26 on.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "editing.h"
#include "steps.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/search.h"
#include "usage.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;
using Assignment = eval::EditFacts::Assignment;
using Effect = Assignment::Effect;
using enum dialect::Version;

/// Whether a decorator or a builder's call says whether the function is schedulable.
bool SetsSTir(const Subject& subject, const Node& call) {
  return call.kind == Kind::kCall && Keyword(subject, call, "s_tir") != nullptr;
}

bool IsMarked(const Subject& subject, const Node& function) {
  return std::ranges::any_of(function[syntax::kDecoratorsPart].children(),
                             [&](const Node& decorator) { return SetsSTir(subject, decorator); });
}

void AddSTir(Subject& subject, const Use& use) {
  if (use.name->kind != Kind::kAttribute && use.place.reader == Reader::kPrimFunc) {
    subject.Refuse(use.name->span, "TVM reads `s_tir=True` only after a dot; write `@T.prim_func`");
  } else if (use.call == nullptr) {
    subject.Insert(use.name->span.end, {"(s_tir=True)"});
  } else if (!SetsSTir(subject, *use.call)) {
    AppendArgument(subject, *use.call, {"s_tir=True"});
  }
}

bool IsDecorator(const Use& use) {
  const Node& statement = *use.place.statement;
  return IsDefinition(statement) &&
         statement[syntax::kDecoratorsPart].span.Contains(use.name->span);
}

void MarkSchedulable(Subject& subject) {
  const std::span<const Use> functions = subject.outline.Uses("T.prim_func");
  for (const Use& use : functions) {
    if (IsDecorator(use) || (use.call != nullptr && use.place.statement->kind == Kind::kWith)) {
      AddSTir(subject, use);
    } else {
      subject.Refuse(use.name->span,
                     "a function needs `s_tir=True` and `T.let` from TVM 0.25 on, which only "
                     "`@T.prim_func` is given; decorate the function");
    }
  }
  // Until 0.26, the module's flag chooses the verifier.
  if (subject.to >= k27) return;
  for (const Use& use : subject.outline.Uses("I.ir_module")) {
    const Span module = use.place.statement->span;
    const auto next = std::ranges::lower_bound(
        functions, module.begin, {}, [](const Use& each) { return each.name->span.begin; });
    if (IsDecorator(use) && next != functions.end() && module.Contains(next->name->span))
      AddSTir(subject, use);
  }
}

void MarkFunctionsWithBlocks(Subject& subject) {
  if (!HasMutableScalars(subject.from)) return;
  std::unordered_set<const Node*> with_blocks;
  for (const Use& block : subject.outline.Uses("T.sblock"))
    with_blocks.insert(block.place.function);
  for (const Use& use : subject.outline.Uses("T.prim_func")) {
    if (use.place.reader == Reader::kPrimFunc && !IsMarked(subject, *use.place.function) &&
        with_blocks.contains(use.place.function))
      AddSTir(subject, use);
  }
}

/// What the evaluation saw of each assignment, by its target.
class Assignments {
 public:
  explicit Assignments(Subject& subject) {
    for (const Assignment& seen : subject.facts.for_edits->assignments) {
      const Assignment*& known = by_name_[seen.name];
      if (known == nullptr || known->effect == Effect::kUnknown) {
        known = &seen;
      } else if (seen.effect != known->effect && seen.effect != Effect::kUnknown) {
        subject.Refuse(seen.name->span,
                       fmt::format("`{}` is a scalar in some of this macro's calls, and not in "
                                   "others; split the macro",
                                   subject.Spelling(*seen.name)));
      }
    }
  }

  /// Null if it was not reached.
  [[nodiscard]] const Assignment* Find(const Node& name) const {
    const auto found = by_name_.find(&name);
    return found == by_name_.end() ? nullptr : found->second;
  }
  [[nodiscard]] Effect EffectOn(const Node& name) const {
    const Assignment* seen = Find(name);
    return seen != nullptr ? seen->effect : Effect::kUnknown;
  }

 private:
  std::unordered_map<const Node*, const Assignment*> by_name_;
};

/// Calls `visit` with each target and its value, or null where the text does not pair them.
void ForEachTarget(const Node& target, const Node* value,
                   FunctionRef<void(const Node&, const Node*)> visit) {
  if (!IsSequence(target)) return visit(target, value);
  const bool pairs = value != nullptr && IsSequence(*value) && value->count == target.count;
  for (size_t i = 0; i < target.count; ++i)
    ForEachTarget(target[i], pairs ? &(*value)[i] : nullptr, visit);
}

void Wrap(Subject& subject, const Node& value, Piece dialect, std::string_view function) {
  const bool is_bare = value.kind == Kind::kTuple && !value.Has(Node::kParenthesized);
  subject.Replace(value.span, {std::move(dialect), ".", function, is_bare ? "((" : "(", value.span,
                               is_bare ? "))" : ")"});
}

/// The built-ins whose result an assignment only names.
constexpr auto kDeclaring = std::to_array<std::string_view>({"T.Buffer",
                                                             "T.LetStmt",
                                                             "T.SizeVar",
                                                             "T.Var",
                                                             "T.alloc_buffer",
                                                             "T.allocate",
                                                             "T.allocate_const",
                                                             "T.bind",
                                                             "T.buffer",
                                                             "T.buffer_decl",
                                                             "T.decl_buffer",
                                                             "T.env_thread",
                                                             "T.handle",
                                                             "T.iter_var",
                                                             "T.launch_thread",
                                                             "T.match_buffer",
                                                             "T.meta_var",
                                                             "T.ptr",
                                                             "T.sblock_alloc_buffer",
                                                             "T.var"});

bool MakesSequence(const Node& value) {
  return IsSequence(value) || value.kind == Kind::kListComprehension ||
         (value.kind == Kind::kBinary && std::ranges::any_of(value.children(), MakesSequence));
}

/// Whether its text leaves open that it is no scalar.
bool MayBeAnything(const Node& value) {
  switch (value.kind) {
    case Kind::kConditional:
      return MayBeAnything(value[0]) && MayBeAnything(value[2]);
    case Kind::kSubscript:
      return IsSliced(value);
    case Kind::kBinary:
      return std::ranges::any_of(value.children(), IsSliced);
    case Kind::kBoolean:
    case Kind::kCompare:
    case Kind::kFalse:
    case Kind::kFloat:
    case Kind::kInteger:
    case Kind::kTrue:
    case Kind::kUnary:
      return false;
    default:
      return true;
  }
}

/// Keeps the bindings of one statement of TIR immutable.
class LetWriter {
 public:
  LetWriter(Subject& subject, const Assignments& assignments, const Place& place)
      : subject_(subject), assignments_(assignments), place_(place), statement_(*place.statement) {}

  void Write() {
    const Node& target = statement_[0];
    if (statement_.kind == Kind::kAnnotated) {
      const Node& type = statement_[1];
      if (subject_.outline.PathOf(type.kind == Kind::kSubscript ? type[0] : type) != "T.let")
        subject_.Replace(type.span, {T(), ".let[", type.span, "]"});
    } else if (statement_.kind == Kind::kAugmented) {
      WriteAugmented();
    } else if (target.kind == Kind::kName) {
      const Effect effect = EffectOn(target, &statement_[1]);
      if (effect == Effect::kBinds) ReplaceAfterTarget(TargetEnd(), {": ", T(), ".let"});
      if (effect == Effect::kBindsItems) Wrap(subject_, statement_[1], T(), "meta_var");
    } else {
      WriteUnpacking();
    }
  }

 private:
  [[nodiscard]] Piece T() const { return Dialect(subject_, "T", statement_.span); }

  /// Past any parentheses around the target.
  [[nodiscard]] uint32_t TargetEnd() const {
    uint32_t end = statement_[0].span.end;
    while (subject_.text()[syntax::TokenAfter(subject_.text(), end)] == ')')
      end = syntax::TokenAfter(subject_.text(), end) + 1;
    return end;
  }

  /// Also drops the parentheses around the target, in which a name takes no annotation.
  void ReplaceAfterTarget(uint32_t end, Pieces pieces) {
    const Node& target = statement_[0];
    if (!target.Has(Node::kParenthesized))
      return subject_.Replace({target.span.end, end}, std::move(pieces));
    pieces.insert(pieces.begin(), target.span);
    subject_.Replace({statement_.span.begin, end}, std::move(pieces));
  }

  /// `x += e` made a new `x`.
  void WriteAugmented() {
    const Node& target = statement_[0];
    if (target.kind != Kind::kName) return;
    const uint32_t sign = syntax::TokenAfter(subject_.text(), TargetEnd());
    const std::string_view rest = subject_.Text({sign, statement_.span.end});
    const std::string_view op = rest.substr(0, rest.find('='));
    Pieces pieces{": ", T(), ".let = ", target.span, " ", op, " "};
    if (statement_[1].Has(Node::kParenthesized)) {
      const uint32_t open =
          syntax::TokenAfter(subject_.text(), sign + static_cast<uint32_t>(op.size()) + 1);
      pieces.emplace_back(Span{open, statement_.span.end});
    } else {
      for (Piece& piece : AsOperand(statement_[1])) pieces.push_back(std::move(piece));
    }
    ReplaceAfterTarget(statement_.span.end, std::move(pieces));
  }

  void WriteUnpacking() {
    size_t unpaired = 0;
    size_t bound = 0;
    ForEachTarget(statement_[0], &statement_[1], [&](const Node& name, const Node* value) {
      const bool binds =
          name.kind == Kind::kName &&
          EffectOn(name, value != nullptr ? value : &statement_[1]) == Effect::kBinds;
      if (binds && value != nullptr) Wrap(subject_, *value, T(), "bind");
      unpaired += value == nullptr ? 1 : 0;
      bound += value == nullptr && binds ? 1 : 0;
    });
    if (bound == 0) return;
    if (bound != unpaired || bound != statement_[0].count) {
      return subject_.Refuse(statement_[0].span,
                             "some of these names would be mutable from TVM 0.25 on; assign each "
                             "scalar on its own");
    }
    Pieces pieces{"[", T(), ".bind(item) for item in "};
    for (Piece& piece : AsOperand(statement_[1])) pieces.push_back(std::move(piece));
    pieces.emplace_back("]");
    subject_.Replace(statement_[1].span, std::move(pieces));
  }

  /// Where the value is unknown, its text and the name's uses tell whether it is a scalar.
  Effect EffectOn(const Node& name, const Node* value) {
    const Effect seen = assignments_.EffectOn(name);
    if (seen != Effect::kUnknown) return seen;
    const std::string_view callee =
        value->kind == Kind::kCall ? subject_.outline.PathOf(*value) : "";
    if (callee.starts_with("T.")) {
      const bool declares = std::ranges::count(kDeclaring, callee) > 0 ||
                            callee.starts_with("T.axis.") ||
                            (value->count == 1 && ir::DataType::Parse(callee.substr(2))) ||
                            Keyword(subject_, *value, "is_size_var") != nullptr;
      return declares ? Effect::kNames : Effect::kBinds;
    }
    if (MakesSequence(*value) && statement_[0].kind == Kind::kName) return Effect::kBindsItems;
    return EffectByUses(name, *value);
  }

  Effect EffectByUses(const Node& name, const Node& value) {
    const Usage usage = FindUsage(subject_, name, place_.rest());
    if (usage.as_object) return Effect::kNames;
    if (usage.as_sequence) return Effect::kBindsItems;
    const bool is_spare = !usage.is_mentioned && statement_[0].kind != Kind::kName;
    if (usage.is_matched && value.kind == Kind::kCall) {
      subject_.Refuse(name.span, fmt::format("`{0}` may be a new size or a value; write `{0} = "
                                             "T.int32()`, or `{0}: T.let = ...`",
                                             subject_.Spelling(name)));
    } else if (MayBeAnything(value) && !usage.as_scalar && !is_spare) {
      subject_.Refuse(
          name.span, fmt::format("nothing tells whether `{0}` is a scalar; if so write `{0}: T.let "
                                 "= ...`, and otherwise `{0} = T.meta_var(...)`",
                                 subject_.Spelling(name)));
    }
    return Effect::kBinds;
  }

  Subject& subject_;
  const Assignments& assignments_;
  const Place& place_;
  const Node& statement_;
};

void BindWithLet(Subject& subject) {
  const Assignments assignments(subject);
  for (const Place& place : subject.outline.assignments) {
    if (place.is_tir() && !IsMarked(subject, *place.function))
      LetWriter(subject, assignments, place).Write();
  }
}

/// The type that a pointer's expression has from 0.26 on.
ir::Ref<ir::Type> NewTypeOf(const ir::Expr& pointer) {
  const auto* call = pointer.As<ir::Call>();
  const auto* op = call != nullptr ? call->op.As<ir::Op>() : nullptr;
  if (op != nullptr && dialect::IntrinsicOf(*op).result == dialect::Intrinsic::Result::kPointer)
    return dialect::CallIntrinsic(dialect::IntrinsicOf(*op), call->args, nullptr, k26)->ty;
  return pointer.ty->Is<ir::PointerType>() ? pointer.ty : dialect::HandleType(k26);
}

void TypePointer(Subject& subject, const Assignment& seen) {
  if (!seen.given || !seen.bound || !seen.bound->Is<ir::Var>() || !seen.given->ty ||
      !seen.bound->dtype().is_handle() || seen.effect != Effect::kBinds || seen.given->partial() ||
      ir::StructuralEqual(*NewTypeOf(*seen.given), *NewTypeOf(*seen.bound)))
    return;
  const auto place =
      std::ranges::lower_bound(subject.outline.assignments, seen.name->span.end, {},
                               [](const Place& each) { return each.statement->span.end; });
  if (place == subject.outline.assignments.end() || &(*place->statement)[0] != seen.name ||
      place->statement->kind != Kind::kAnnotated)
    return;
  const Node& annotation = (*place->statement)[1];
  const Node& value = (*place->statement)[2];
  const bool is_let =
      annotation.kind == Kind::kSubscript && subject.outline.PathOf(annotation[0]) == "T.let";
  if (subject.outline.PathOf(annotation) == "T.let") return;
  const Node& type = is_let ? annotation[1] : annotation;
  const Piece spelt =
      std::string(subject.Text(type.span)) + (type.kind == Kind::kAttribute ? "().ty" : ".ty");
  const auto says_handle = [](const Node& argument) { return IsText(ValueOf(argument), "handle"); };
  const auto given = std::ranges::find_if(value.children(), says_handle);
  if (given != value.children().end() && dialect::IsHandle(*NewTypeOf(*seen.given), k26) &&
      subject.outline.PathOf(value) != "T.tvm_stack_alloca") {
    subject.Replace(ValueOf(*given).span, {spelt});
  } else {
    subject.Replace(value.span, {Dialect(subject, "T", value.span), ".reinterpret(", spelt, ", ",
                                 value.span, ")"});
  }
}

void TypePointers(Subject& subject) {
  if (HasUnifiedTypes(subject.from)) return;
  for (const Assignment& seen : subject.facts.for_edits->assignments) {
    try {
      TypePointer(subject, seen);
    } catch (const Error& error) {
      subject.Refuse(
          seen.name->span,
          fmt::format("TVM 0.26 would reject this pointer: {}; change it by hand", error.what()));
    }
  }
}

/// Calls `visit` for each name that a Relax function assigns a scalar to.
void ForEachScalar(Subject& subject, Effect effect,
                   FunctionRef<void(const Place&, const Assignment&, const Node*)> visit) {
  if (std::ranges::count(subject.facts.for_edits->assignments, effect, &Assignment::effect) == 0)
    return;
  const Assignments assignments(subject);
  for (const Place& place : subject.outline.assignments) {
    if (place.reader != Reader::kRelax) continue;
    const Node& statement = *place.statement;
    ForEachTarget(statement[0], &statement.back(), [&](const Node& name, const Node* value) {
      if (assignments.EffectOn(name) == effect) visit(place, *assignments.Find(name), value);
    });
  }
}

void KeepAliases(Subject& subject) {
  ForEachScalar(subject, Effect::kAliases,
                [&](const Place& place, const Assignment& /*seen*/, const Node* value) {
                  const Node& whole = value != nullptr ? *value : place.statement->back();
                  const bool has_ir = !subject.outline.AliasOf("I", whole.span.begin).empty();
                  Wrap(subject, whole, Dialect(subject, has_ir ? "I" : "T", whole.span),
                       "meta_var");
                });
}

void DeclareSymbols(Subject& subject) {
  if (HasUnifiedTypes(subject.from)) return;
  ForEachScalar(subject, Effect::kDeclares,
                [&](const Place& place, const Assignment& seen, const Node* value) {
                  const std::string literal = "T." + seen.given->dtype().Name();
                  const Node& whole = value != nullptr ? *value : place.statement->back();
                  if (whole.kind == Kind::kCall && subject.Text(whole[0].span) == literal) return;
                  if (value != nullptr && subject.outline.AliasOf("T", whole.span.begin) == "T")
                    return subject.Replace(whole.span, {literal, "()"});
                  subject.Refuse(whole.span,
                                 fmt::format("from TVM 0.26 on only `{}()`, spelt just so, "
                                             "declares a symbol; import the dialect as `T`",
                                             literal));
                });
}

constexpr Step::Kind kMeaning = Step::Kind::kMeaning;

constexpr auto kSteps = std::to_array<Step>({
    {"s-tir", k25, "`@T.prim_func` gets `s_tir=True`; so does its module, until 0.26.",
     MarkSchedulable, kMeaning},
    {"let", k25, "`x = e` becomes `x: T.let = e`, unless it only names a buffer, axis or variable.",
     BindWithLet, kMeaning},
    {"pointers", k26, "A `\"handle\"` that is bound to a typed pointer gets that type.",
     TypePointers},
    {"aliases", k26, "Relax's `m = n * 2` becomes `m = I.meta_var(n * 2)`.", KeepAliases, kMeaning},
    {"symbols", k26, R"(Relax's `n = T.Var("n", "int64")` becomes `n = T.int64()`.)",
     DeclareSymbols},
    {"own-s-tir", k27, "A function with blocks gets the `s_tir=True` that only its module had.",
     MarkFunctionsWithBlocks},
});

}  // namespace

std::span<const Step> BindingSteps() { return kSteps; }

}  // namespace tvmscript::migrate

// The statements of a Relax function.

#include "statements.h"

#include "../live/captured.h"
#include "../steps.h"
#include "annotations.h"
#include "eval/edit_recording.h"
#include "eval/symbols.h"
#include "eval/tir/tir.h"
#include "relax.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/relax_builder.h"
#include "tvmscript/ir/structural.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using build::RelaxBuilder;
using ir::Expr;
using ir::Ref;
using syntax::Kind;

Ref<Expr> UnknownExpr() { return ir::Make<ir::UnknownExpr>(ir::UnknownType::Get()); }

class StatementReader {
 public:
  explicit StatementReader(Interpreter& in) : in_(in), builder_(*in.context.relax) {}

  void ReadAll(std::span<const Node> statements) {
    for (const Node& statement : statements) {
      RecordStatement(in_, statement);
      statement_span_ = statement.span;
      try {
        Read(statement);
      } catch (const Error& error) {
        in_.Report(error, statement.span);
      }
    }
  }

 private:
  /// Whether to build what the text says, although TVM would reject it.
  [[nodiscard]] bool trusts_text() const {
    return builder_.options().verbatim && !in_.options.verify;
  }

  void Read(const Node& statement) {
    switch (statement.kind) {
      case Kind::kAnnotated:
        return ReadAnnotated(statement);
      case Kind::kAssign:
        return ReadAssignment(statement);
      case Kind::kExpression:
        return ReadExpression(statement[0]);
      case Kind::kWith:
        return ReadWith(statement);
      case Kind::kIf:
        return ReadIf(statement);
      case Kind::kReturn:
        return ReadReturn(statement);
      case Kind::kFunction:
        return ReadLocalFunction(in_, statement);
      case Kind::kPass:
      case Kind::kNonlocal:
        return;
      case Kind::kError:
        return Skip();
      case Kind::kFor:
      case Kind::kWhile:
        throw Error(codes::kInvalidStatement, "a Relax function has no loops; use recursion",
                    in_.Own(Keyword(statement)));
      default:
        Fail(codes::kInvalidStatement, "this statement cannot stand in a Relax function");
    }
  }

  /// From the start of a compound statement to the end of its first part.
  static Span Keyword(const Node& statement) {
    return {statement.span.begin, statement[0].span.end};
  }

  /// Leaves a mark in the IR where a statement could not be built.
  void Skip(std::string_view name = {}) {
    if (!builder_.has_outputs()) builder_.Emit(UnknownExpr(), {name});
  }

  /// A function that the module lacks, or that is printed with no module, stands as a bare name.
  void BindBareGlobal(const Node& name) {
    if (name.kind != Kind::kName || in_.Lookup(in_.Id(name)).is_bound()) return;
    const std::string_view spelling = in_.Spelling(name);
    ModuleMembers* module = in_.context.module;
    if (module != nullptr && module->Find(spelling) != nullptr) return;
    if (in_.library().Global(name).is_bound()) return;
    in_.context.scope->BindOutermost(
        in_.Id(name), ir::Make<ir::GlobalVar>(dialect::ExternFuncType(), std::string(spelling)));
  }

  /// Only where the text gives the call's type, so that nothing is inferred from a guess.
  void BindBareCallee(const Node& call, bool is_annotated) {
    if (call.kind != Kind::kCall || !trusts_text()) return;
    if (is_annotated) BindBareGlobal(call[0]);
    if (call.count > 1 && call[0].kind == Kind::kAttribute &&
        in_.Spelling(call[0][1]).starts_with("call_tir")) {
      BindBareGlobal(call[1]);
    }
  }

  /// TVM prints an item of a tuple that is written in place, which Python would pick out itself.
  Value EvalValue(const Node& value) {
    if (in_.is_dump && value.kind == Kind::kSubscript && value[0].kind == Kind::kTuple &&
        value[1].kind == Kind::kInteger && !value[1].Has(Node::kHuge)) {
      return build::RelaxTupleItem(ToRelaxExpr(in_, Eval(in_, value[0])),
                                   static_cast<int64_t>(value[1].integer()));
    }
    return Eval(in_, value);
  }

  void ReadAnnotated(const Node& statement) {
    const Node& name = statement[0];
    if (name.kind != Kind::kName) Fail(codes::kInvalidStatement, "only a name can be annotated");
    BindBareCallee(statement[2], true);
    Value value = statement[2].present() ? EvalValue(statement[2]) : Value();
    const RelaxBuilder::Target target{
        in_.Spelling(name), in_.Own(name.span),
        trusts_text() ? annotations_.Read(in_, statement[1]) : ReadAnnotation(in_, statement[1]),
        in_.Own(statement[1].span)};
    if (value.is_bound()) return Assign(name, std::move(value), target, statement[2].span);
    annotations_.Forget(in_.Id(name));
    in_.Bind(name, builder_.DeclareFree(target));
    if (!trusts_text())
      Fail(codes::kInvalidStatement, "`{}` is declared, but nothing gives it a value", target.name);
  }

  void ReadAssignment(const Node& statement) {
    const auto bind = [&](const Node& name, Value part) {
      if (name.kind != Kind::kName) {
        throw Error(codes::kInvalidStatement, "a Relax function can only assign to names",
                    in_.Own(name.span));
      }
      Assign(name, std::move(part), {in_.Spelling(name), in_.Own(name.span)},
             statement.back().span);
    };
    BindBareCallee(statement.back(), false);
    Value value = EvalValue(statement.back());
    if (statement.count == 2) return Unpack(in_, statement[0], std::move(value), bind);
    value =
        in_.Report(codes::kInvalidStatement, statement.span, "a Relax assignment has one target");
    for (const Node& target : statement.children().first(statement.count - 1))
      Unpack(in_, target, value, bind);
  }

  void Assign(const Node& name, Value value, const RelaxBuilder::Target& target, Span value_span) {
    annotations_.Forget(in_.Id(name));
    try {
      in_.Bind(name, Bound(name, std::move(value), target));
    } catch (const Error& error) {
      Value unknown = in_.Report(error, value_span);
      Skip(target.name);
      in_.Bind(name, std::move(unknown));
    }
  }

  /// What the name stands for after `name = value`.
  Value Bound(const Node& name, Value value, const RelaxBuilder::Target& target) {
    if (const auto* expr = value.As<Expr>()) {
      if (expr->is_prim()) return BoundScalar(name, std::move(value).Take<Expr>(), target);
      Ref<ir::Var> var = builder_.Emit(std::move(value).Take<Expr>(), target);
      // Inference takes microseconds, and longer for sizes that it has to simplify.
      constexpr uint64_t kStepsPerLevel = 16;
      if (MayRepeat(in_)) in_.Step(kStepsPerLevel * var->height());
      NoteIfIgnored(target, var->ty);
      return var;
    }
    if (value.is_unknown()) {
      Ref<ir::Var> var = builder_.Emit(UnknownExpr(), target);
      return var->ty->Is<ir::UnknownType>() ? value : Value(std::move(var));
    }
    if (value.is_number()) return builder_.Emit(FromNumber(std::move(value), target), target);
    if (const auto* tuple = value.As<Sequence>(); tuple != nullptr && !tuple->is_list) {
      CountConversion(in_, {{{"", value, {}}}, statement_span_});
      return builder_.Emit(ToRelaxExpr(in_, std::move(value)), target);
    }
    if (const auto* cast = value.As<PendingCast>()) return BoundCast(*cast, target);
    const auto* meta = value.As<MetaVar>();
    return meta != nullptr ? meta->value : value;
  }

  void NoteIfIgnored(const RelaxBuilder::Target& target, const Ref<ir::Type>& actual) const {
    Facts* facts = Sink(in_);
    if (facts != nullptr && target.annotation && target.annotation != actual &&
        CheckSubtype(*target.annotation, *actual, builder_) == dialect::Subtyping::kDisjoint)
      facts->ignored_annotations.push_back({target.annotation_span, actual});
  }

  /// A scalar if the annotation says so, and else a tensor.
  Ref<Expr> FromNumber(Value number, const RelaxBuilder::Target& target) {
    const auto* scalar = target.annotation.As<ir::PrimType>();
    return ToRelaxExpr(in_, scalar != nullptr
                                ? ConvertToDType(in_, scalar->dtype, std::move(number))
                                : CallOperator(in_, "const", {std::move(number)}));
  }

  Value BoundCast(const PendingCast& cast, const RelaxBuilder::Target& target) {
    const bool disagrees = target.annotation && !trusts_text() && !target.annotation->partial() &&
                           !cast.type->partial() &&
                           !ir::StructuralEqual(*target.annotation, *cast.type);
    if (disagrees) {
      throw Error(codes::kTypeMismatch,
                  "the annotation must be the type that `R.match_cast` is given",
                  target.annotation_span);
    }
    return builder_.EmitMatchCast(cast.value, cast.type, target);
  }

  Value BoundScalar(const Node& name, Ref<Expr> scalar, const RelaxBuilder::Target& target) {
    const auto* var = scalar.As<ir::Var>();
    const bool declares = var != nullptr && (var->name.empty() || var->name == target.name);
    RecordAssignment(in_, name, declares ? Effect::kDeclares : Effect::kAliases, scalar);
    if (var != nullptr && var->name.empty()) return DeclareSymbol(name, *var);
    if (HasUnifiedTypes(in_.version)) return builder_.Emit(std::move(scalar), target);
    if (var == nullptr) return scalar;
    if (var->name != target.name) {
      Fail(codes::kInvalidStatement, "the symbol `{}` cannot take the second name `{}`", var->name,
           target.name);
    }
    return DeclareSymbol(name, *var);
  }

  /// `n = T.int64()`, which stands for the symbol `n` if there already is one.
  Value DeclareSymbol(const Node& name, const ir::Var& fresh) {
    const std::string_view spelling = in_.Spelling(name);
    Value earlier = in_.Lookup(in_.Id(name));
    const auto* symbol = earlier.As<ir::Var>();
    if (symbol == nullptr) {
      NameOwn(in_, fresh, spelling);
      return Ref<ir::Var>(&fresh);
    }
    if (!symbol->is_prim())
      Fail(codes::kInvalidStatement, "`{}` is already a Relax variable, and cannot become a symbol",
           spelling);
    if (!symbol->dtype().Agrees(fresh.dtype())) {
      Fail(codes::kTypeMismatch, "the symbol `{}` is `{}`, not `{}`", spelling,
           symbol->dtype().Name(), fresh.dtype().Name());
    }
    if (fresh.is_size && in_.context.symbols->Find(in_.Id(name)).get() == symbol &&
        !IsCaptured(in_, *symbol))
      ir::Unfinished(*symbol).is_size = true;
    return earlier;
  }

  void ReadExpression(const Node& expression) {
    if (expression.kind == Kind::kString) {
      if (!in_.options.verify) return;
      Fail(codes::kInvalidStatement, "a Relax function cannot hold a docstring; use a comment");
    }
    Value value = EvalValue(expression);
    last_was_unknown_ = value.is_unknown();
    if (value.is_none()) return;
    if (value.is_unknown()) return Skip("_");
    if (value.As<Expr>() == nullptr)
      Fail(codes::kInvalidStatement, "{} is not a statement", value.Describe());
    RelaxBuilder::Target target{"_", in_.Own(expression.span)};
    if (trusts_text()) target.annotation = ir::TupleType::Void();
    const Ref<ir::Var> var = builder_.Emit(ToRelaxExpr(in_, std::move(value)), target);
    if (!ir::IsVoid(*var->ty) && !var->ty->Is<ir::UnknownType>()) {
      Fail(codes::kInvalidStatement, "this value of type `{}` must be assigned to a variable",
           dialect::Describe(*var->ty));
    }
  }

  void ReadReturn(const Node& statement) {
    const bool had_returned = builder_.has_returned();
    try {
      if (!statement[0].present())
        Fail(codes::kInvalidStatement, "a Relax function must return a value");
      builder_.Return(ToRelaxExpr(in_, EvalValue(statement[0])));
    } catch (const Error& error) {
      in_.Report(error, statement.span);
      if (!had_returned) Skip();
    }
  }

  /// Any `with` is taken for a dataflow block. False if none can begin, which has been reported.
  bool BeginDataflow(const Node& statement) {
    try {
      if (statement.count != 2 || statement[0][1].present()) {
        Fail(codes::kInvalidStatement, "Relax's only `with` is `with R.dataflow():`");
      }
      const Value frame = Eval(in_, statement[0][0]);
      if (frame.As<DataflowFrame>() == nullptr && !frame.is_unknown()) {
        in_.Report(codes::kInvalidStatement, statement[0].span,
                   "expected `R.dataflow()`, not " + frame.Describe());
      }
      builder_.BeginDataflow();
      return true;
    } catch (const Error& error) {
      in_.Report(error, statement[0].span);
      return false;
    }
  }

  void ReadWith(const Node& statement) {
    const std::span<const Node> body = statement.back().children();
    if (!BeginDataflow(statement)) return ReadAll(body);
    if (trusts_text()) {
      // Ill-formed IR may use a block's variables after it.
      ReadAll(body);
      builder_.EndDataflow();
      return;
    }
    Scope& scope = *in_.context.scope;
    std::vector<std::pair<NameId, Value>> kept;
    {
      const Scope::Block block(scope);
      ReadAll(body);
      for (const NameId name :
           body.empty() ? std::vector<NameId>() : NamesPastMistakes(body.back())) {
        if (const Value* value = scope.Find(name)) kept.emplace_back(name, *value);
      }
    }
    for (auto& [name, value] : kept) BindAfter(in_, statement, name, std::move(value));
    for (const Ref<ir::Var>& var : builder_.EndDataflow())
      BindAfter(in_, statement, in_.Id(var->name), var);
  }

  /// The names that outlive a dataflow block although the builder may not know them as outputs: the
  /// arguments of a closing `R.output`, whose values may be unknown. If that call has a mistake or
  /// is half written, any name may have been meant.
  [[nodiscard]] std::vector<NameId> NamesPastMistakes(const Node& last) const {
    std::vector<NameId> names;
    const bool is_expression = last.kind == Kind::kExpression;
    if (!is_expression || last[0].kind != Kind::kCall) {
      if (last.kind == Kind::kError || (is_expression && last_was_unknown_))
        in_.context.scope->List(names);
      return names;
    }
    if (!builder_.has_outputs() && !last_was_unknown_) return names;
    bool is_wrong = last_was_unknown_;
    for (const Node& argument : last[0].children().subspan(1)) {
      const Value* value =
          argument.kind == Kind::kName ? in_.context.scope->Find(in_.Id(argument)) : nullptr;
      if (value == nullptr) continue;
      names.push_back(in_.Id(argument));
      is_wrong = is_wrong || (value->is_unknown() && value->origin().reported);
    }
    if (is_wrong) in_.context.scope->List(names);
    return names;
  }

  RelaxBuilder::Branch ReadBranch(const Node& block, std::string_view suffix) {
    const Scope::Block names(*in_.context.scope);
    builder_.BeginSequence();
    ReadAll(block.children());
    annotations_ = {};
    return builder_.EndBranch(suffix);
  }

  void ReadIf(const Node& statement) {
    const Value condition = Eval(in_, statement[0]);
    const RelaxBuilder::Branch then = ReadBranch(statement[1], "_then");
    const RelaxBuilder::Branch otherwise = ReadBranch(statement[2], "_else");
    Value result;
    try {
      if (!statement[2].present()) Fail(codes::kInvalidStatement, "a Relax `if` needs an `else`");
      result = builder_.EmitIf(ToRelaxExpr(in_, KeepBoolean(condition)), then, otherwise);
    } catch (const Error& error) {
      result = in_.Report(error, Keyword(statement));
      Skip(then.result ? then.result->name : "");
    }
    for (const RelaxBuilder::Branch* branch : {&then, &otherwise}) {
      if (branch->result) BindAfter(in_, statement, in_.Id(branch->result->name), result);
    }
  }

  Interpreter& in_;
  RelaxBuilder& builder_;
  AnnotationCache annotations_;
  /// Of the statement being read.
  Span statement_span_;
  /// Of the last expression statement.
  bool last_was_unknown_ = false;
};

}  // namespace

void ReadRelaxStatements(Interpreter& in, std::span<const Node> statements) {
  StatementReader(in).ReadAll(statements);
}

Value ExpandRelaxMacro(Interpreter& in, const Node& body) {
  RelaxBuilder& builder = RelaxBuilderFor(in, "R.macro");
  const std::span<const Node> statements = body.children();
  if (statements.empty() || statements.back().kind != Kind::kReturn ||
      !statements.back()[0].present()) {
    Fail(codes::kInvalidStatement, "a Relax macro must end by returning a value");
  }
  CountWholeReading(in, body);
  builder.BeginSequence();
  ReadRelaxStatements(in, statements.first(statements.size() - 1));
  RecordStatement(in, statements.back());
  Ref<Expr> result = UnknownExpr();
  try {
    result = ToRelaxExpr(in, Eval(in, statements.back()[0]));
  } catch (const Error& error) {
    in.Report(error, statements.back().span);
  }
  return builder.EndMacro(std::move(result));
}

}  // namespace tvmscript::eval

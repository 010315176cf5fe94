#include "statements.h"

#include <algorithm>

#include "../convert.h"
#include "../live/captured.h"
#include "../override.h"
#include "../python/objects.h"
#include "../recording.h"
#include "../steps.h"
#include "../symbols.h"
#include "frames.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Ref;
using syntax::Kind;

/// Runs `work`, and returns what it gives, or the unknown value that stands for its mistake.
Value Attempt(Interpreter& in, Span span, FunctionRef<Value()> work) {
  try {
    return work();
  } catch (const Error& error) {
    return in.Report(error, span);
  }
}

/// Reads `block` as the body of a frame, with names of its own.
void RunInFrame(Interpreter& in, build::Frame frame, const Node& block, Span span) {
  const size_t depth = in.context.tir->Open(std::move(frame), in.Own(span));
  {
    const Scope::Block names(*in.context.scope);
    RunTirBlock(in, block);
  }
  in.context.tir->Close(depth);
}

/// Enters `frame`, or an unknown frame in its place, and returns what it yields.
Value EnterOrPretend(Interpreter& in, const Value& frame, Span span) {
  auto* known = frame.As<FrameValue>();
  const size_t depth = in.context.tir->depth();
  Value result = known != nullptr ? Attempt(in, span, [&] { return known->Enter(in); }) : frame;
  if (in.context.tir->depth() == depth) in.context.tir->Open(build::UnknownFrame(), in.Own(span));
  return result;
}

Value CallT(Interpreter& in, std::string_view function, Arguments& arguments) {
  return Invoke(in, in.library().Find(in.library().Space("T"), function), arguments);
}

/// `range` is a keyword of TIR's loops, whatever the name is bound to.
Value EvalIterable(Interpreter& in, const Node& iterable) {
  if (iterable.kind != Kind::kCall || iterable[0].kind != Kind::kName ||
      in.Spelling(iterable[0]) != "range") {
    Value frame = Eval(in, iterable);
    const auto* loops = frame.As<FrameValue>();
    if (frame.is_unknown() || (loops != nullptr && loops->is_loop())) return frame;
    Fail(codes::kInvalidStatement,
         "a loop runs over `range`, `T.grid`, `T.serial` or a relative, not over {}",
         frame.Describe());
  }
  Arguments arguments;
  arguments.span = iterable.span;
  if (Value unknown = EvalArguments(in, iterable.children().subspan(1), arguments);
      unknown.is_bound())
    return unknown;
  if (arguments.items.size() >= 3 && arguments.items[2].keyword.empty())
    arguments.items[2].keyword = "step";
  return CallT(in, "serial", arguments);
}

/// TVM declares a free variable that only a loop's header uses inside that loop. Returns whether
/// the first statement of `body` is such a declaration.
bool DeclaresForHeader(const Interpreter& in, const Node& iterable, const Node& body) {
  if (!in.is_dump || body.count == 0) return false;
  const Node& first = body[0];
  if (first.kind != Kind::kAssign || first[0].kind != Kind::kName ||
      !LooksLikeDeclaration(first[1]))
    return false;
  return in.context.scope->Find(in.Id(first[0])) == nullptr &&
         !Mentions(iterable, first[0].symbol()).empty();
}

void RunFor(Interpreter& in, const Node& loop) {
  if (loop[3].present())
    in.Report(codes::kInvalidStatement, loop[3].span, "a loop has no `else` in TIR");
  const Scope::Block names(*in.context.scope);
  std::span<const Node> body = loop[2].children();
  if (DeclaresForHeader(in, loop[1], loop[2])) {
    RunTirStatements(in, body.first(1));
    body = body.subspan(1);
  }
  const Value frame = Attempt(in, loop[1].span, [&] { return EvalIterable(in, loop[1]); });

  const size_t depth = in.context.tir->depth();
  BindFrameResult(in, loop[0], EnterOrPretend(in, frame, loop.span));
  RunTirStatements(in, body);
  in.context.tir->Close(depth);
}

/// Enters the items of a `with` from `index` on, and reads its body inside them.
void RunWithItems(Interpreter& in, const Node& statement, size_t index) {
  const Node& item = statement[index];
  if (item.kind == Kind::kBlock) return RunTirBlock(in, item);
  const Interpreter::Nested nested(in, 0);
  const Value frame = Attempt(in, item[0].span, [&] {
    Value value = Eval(in, item[0]);
    if (value.is_unknown() || IsTirFrame(value) || value.As<Instance>() != nullptr) return value;
    Fail(codes::kInvalidStatement, "`with` takes a block or another scope, not {}",
         value.Describe());
  });
  const auto run = [&](Value result) {
    if (item[1].present()) BindFrameResult(in, item[1], std::move(result));
    RunWithItems(in, statement, index + 1);
  };
  const size_t depth = in.context.tir->depth();
  auto* object = frame.As<Instance>();
  object != nullptr ? WithInstance(in, *object, statement.span, run)
                    : run(EnterOrPretend(in, frame, statement.span));
  in.context.tir->Close(depth);
}

void RunWith(Interpreter& in, const Node& statement) {
  const Scope::Block names(*in.context.scope);
  RunWithItems(in, statement, 0);
}

Ref<Expr> AsCondition(Interpreter& in, Value value, Span span) {
  return ToExpr(in, Attempt(in, span, [&]() -> Value { return ToExpr(in, std::move(value)); }));
}

void RunWhile(Interpreter& in, const Node& loop) {
  if (loop[2].present())
    in.Report(codes::kInvalidStatement, loop[2].span, "a loop has no `else` in TIR");
  ir::While frame;
  frame.condition = AsCondition(in, Eval(in, loop[0]), loop[0].span);
  RunInFrame(in, std::move(frame), loop[1], loop.span);
}

/// Both branches of an `if` that Python would decide are checked. What either binds is unknown
/// after.
void RunUndecided(Interpreter& in, const Node& statement, const Value& condition) {
  const Override doubt(in.context.may_not_run, true);
  std::vector<NameId> bound;
  for (const Node& branch : statement.children().subspan(1)) {
    if (!branch.present()) continue;
    const size_t depth = in.context.tir->Open(build::UnknownFrame(), in.Own(statement.span));
    const Scope::Block names(*in.context.scope);
    RunTirBlock(in, branch);
    names.List(bound);
    in.context.tir->Close(depth);
  }
  for (const NameId name : bound)
    BindAfter(in, statement, name, Value::Unknown(condition.origin()));
}

void RunIf(Interpreter& in, const Node& statement) {
  Value condition = Eval(in, statement[0]);
  if (condition.is_unknown()) return RunUndecided(in, statement, condition);
  if (condition.is_bool()) {
    const Node& branch = statement[condition.integer() != 0 ? 1 : 2];
    if (!branch.present()) return;
    std::optional<Scope::Block> names;
    if (!HasUnifiedTypes(in.version)) names.emplace(*in.context.scope);
    return RunTirBlock(in, branch);
  }
  if (condition.As<ir::Object>() == nullptr) {
    condition =
        in.Report(codes::kTypeMismatch, statement[0].span,
                  "a condition must be a bool or an expression, not " + condition.Describe());
  }
  build::IfFrame frame;
  frame.branch.condition = AsCondition(in, std::move(condition), statement[0].span);
  const size_t depth = in.context.tir->Open(std::move(frame), in.Own(statement.span));
  RunInFrame(in, build::ThenFrame(), statement[1], statement.span);
  if (statement[2].present()) RunInFrame(in, build::ElseFrame(), statement[2], statement.span);
  in.context.tir->Close(depth);
}

void RunExpression(Interpreter& in, const Node& statement) {
  if (statement[0].kind == Kind::kEllipsis || statement[0].kind == Kind::kString) return;
  Value value = Eval(in, statement[0]);
  if (value.is_none() || value.is_text()) return;
  if (auto* frame = value.As<FrameValue>()) {
    frame->EnterForTheRest(in);
  } else if (value.is_unknown()) {
    Emit(in, ir::Make<ir::UnknownStmt>(), statement.span);
  } else if (const auto* built = value.As<ir::Stmt>()) {
    in.context.tir->Emit(built, PlaceFor(in, *built, statement.span));
  } else if (value.As<ir::Var>() != nullptr && HasFlatStatements(in.version)) {
    // `T.bind(e)` and `T.decl_buffer(...)` have emitted their statements.
  } else if (const auto* call = value.As<ir::Call>();
             call != nullptr && call->ty.As<ir::BufferType>() != nullptr) {
    // `T.cuda.warp_sum(A)` has the type of its operand, even of a whole buffer.
    Emit(in, ir::Make<ir::Evaluate>(call), statement.span);
  } else if (value.As<Expr>() != nullptr || value.is_int() || value.is_bool()) {
    Emit(in, ir::Make<ir::Evaluate>(ToExpr(in, std::move(value))), statement.span);
  } else {
    Fail(codes::kInvalidStatement, "{} is not a statement", value.Describe());
  }
}

void RunAssert(Interpreter& in, const Node& statement) {
  Arguments arguments;
  arguments.span = statement.span;
  arguments.items.push_back({"", Eval(in, statement[0]), statement[0].span});
  if (!statement[1].present()) Fail(codes::kInvalidStatement, "an `assert` needs a message in TIR");
  const Value message = Eval(in, statement[1]);
  const auto* pair = HasFlatStatements(in.version) ? message.As<Sequence>() : nullptr;
  if (pair != nullptr && !pair->is_list) {
    if (pair->items.size() != 2)
      Fail(codes::kInvalidStatement, "the message must be a string or `(kind, [parts])`");
    arguments.items.push_back({"", pair->items[1], statement[1].span});
    arguments.items.push_back({"", pair->items[0], statement[1].span});
  } else {
    arguments.items.push_back({"", message, statement[1].span});
  }
  const Value frame = CallT(in, "Assert", arguments);
  if (auto* known = frame.As<FrameValue>()) known->EnterForTheRest(in);
}

void RunStatement(Interpreter& in, const Node& statement) {
  switch (statement.kind) {
    case Kind::kAssign:
    case Kind::kAnnotated:
    case Kind::kAugmented:
      return RunTirAssignment(in, statement);
    case Kind::kExpression:
      return RunExpression(in, statement);
    case Kind::kFor:
      return RunFor(in, statement);
    case Kind::kWith:
      return RunWith(in, statement);
    case Kind::kIf:
      return RunIf(in, statement);
    case Kind::kWhile:
      return RunWhile(in, statement);
    case Kind::kAssert:
      return RunAssert(in, statement);
    case Kind::kReturn:
      if (!statement[0].present())
        Fail(codes::kInvalidStatement, "a `return` needs a value in TIR");
      return Emit(in, ir::Make<ir::Return>(ToExpr(in, Eval(in, statement[0]))), statement.span);
    case Kind::kBreak:
    case Kind::kContinue: {
      const std::string_view name = statement.kind == Kind::kBreak ? "break_loop" : "continue_loop";
      return Emit(in, ir::Make<ir::Evaluate>(dialect::CallIntrinsic(name, {}, in.version)),
                  statement.span);
    }
    case Kind::kFunction:
      return in.Bind(statement[syntax::kNamePart], EvalDefinitionStatement(in, statement));
    case Kind::kError:

      return Emit(in, ir::Make<ir::UnknownStmt>(), statement.span);
    case Kind::kPass:
    case Kind::kNonlocal:
      return;
    default:
      Fail(codes::kInvalidStatement, "this statement cannot stand in a prim_func");
  }
}

/// The statement's own line, without the block under it.
Span HeaderOf(const Node& statement) {
  for (const Node& child : statement.children()) {
    if (child.kind == Kind::kBlock && &child != &statement[0])
      return {statement.span.begin, std::max((&child - 1)->span.end, statement.span.begin + 1)};
  }
  return statement.span;
}

}  // namespace

void RunTirStatements(Interpreter& in, std::span<const Node> statements) {
  for (const Node& statement : statements) {
    RecordStatement(in, statement);
    if (in.context.tir->macro_repeats > 0) CountReading(in, statement);
    try {
      RunStatement(in, statement);
    } catch (const Error& error) {
      in.Report(error, HeaderOf(statement));
      Emit(in, ir::Make<ir::UnknownStmt>(), statement.span);
    }
  }
}

Value ExpandTirMacro(Interpreter& in, const Node& body) {
  if (in.context.tir == nullptr)
    Fail(codes::kInvalidCall, "a TIR macro can only be used in a prim_func");
  const Override repeats(in.context.tir->macro_repeats, in.expansions[&body]++);
  RunTirBlock(in, body);
  return Value::None();
}

}  // namespace tvmscript::eval

#include "helper.h"

#include <algorithm>
#include <array>

#include "../operators.h"
#include "../override.h"
#include "../recording.h"
#include "../tir/tir.h"
#include "bindings.h"
#include "borrowing.h"
#include "data.h"
#include "objects.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Statements = std::span<const Node>;

/// How a statement ends. `kRaise` is a path that may not be taken, and has no result.
enum class Flow : uint8_t { kNext, kBreak, kContinue, kReturn, kRaise };

/// Runs one `def` with `Call`, or one loop with `Loop`.
class Helper {
 public:
  Helper(Interpreter& in, const Node& code)
      : in_(in), code_(code), tree_(*in.context.file->tree), scope_(*in.context.scope) {}

  Value Call() {
    if (Run(code_.back().children()) == Flow::kNext) Return(Value::None());
    if (result_.is_bound() && !(has_forgotten_ && ChangesOutside())) return result_;
    return doubt_.is_bound() ? doubt_
                             : in_.Unknown(code_[syntax::kNamePart].span, "this call raises");
  }

  Value Loop() {
    for (const auto& saved : Save(code_)) scope_.Bind(saved.first, in_.Lookup(saved.first));
    if (Run({&code_, 1}) != Flow::kNext)
      return doubt_.is_bound() ? doubt_ : in_.Unknown(code_.span, "this loop returns");
    Value names = Value::New<Dict>();
    for (const auto& [name, value] : Save(code_)) {
      if (value.is_bound()) SetItem(in_, names, Value::Int(name), value);
    }
    return names;
  }

 private:
  using Snapshot = std::vector<std::pair<NameId, Value>>;

  Flow Run(Statements statements) {
    for (size_t i = 0; i < statements.size(); ++i) {
      const Node& statement = statements[i];
      Flow flow = Flow::kNext;
      CountReading(in_, statement);
      RecordStatement(in_, statement);
      try {
        const Node* frame = ReceiverOf(statement, "__enter__");
        flow = frame != nullptr ? RunEntered(*frame, statements, i) : RunStatement(statement);
      } catch (const Error& error) {
        // What the rest would have changed or emitted is not known either.
        const Value unknown = in_.Report(error, statement.span);
        Forget(code_.kind == Kind::kFunction ? code_.back() : code_, unknown);
        flow = Return(unknown);
      }
      if (flow != Flow::kNext) return flow;
    }
    return Flow::kNext;
  }

  Flow RunStatement(const Node& statement) {
    if (statement.Has(Node::kAsync)) Fail(codes::kUnsupported, "`async` code is not run");
    switch (statement.kind) {
      case Kind::kIf:
        return RunIf(statement);
      case Kind::kFor:
        return RunFor(statement);
      case Kind::kWhile:
        return RunWhile(statement);
      case Kind::kWith:
        return RunWith(statement, 0);
      case Kind::kReturn:
        return Return(statement[0].present() ? Read(statement[0], &statement) : Value::None());
      case Kind::kBreak:
        return Flow::kBreak;
      case Kind::kContinue:
        return Flow::kContinue;
      case Kind::kRaise:
        return Raise("this `raise` is reached");
      case Kind::kAssert:
        return Truth(Read(statement[0])) == false ? Raise("this assertion fails") : Flow::kNext;
      default:
        RunSimple(statement);
        return Flow::kNext;
    }
  }

  void RunSimple(const Node& statement) {
    switch (statement.kind) {
      case Kind::kPass:
        return;
      case Kind::kExpression:
        if (statement[0].kind != Kind::kEllipsis && statement[0].kind != Kind::kString)
          Read(statement[0], &statement);
        return;
      case Kind::kAssign:
      case Kind::kAnnotated:
        return RunAssign(statement);
      case Kind::kAugmented:
        return RunAugmented(statement);
      case Kind::kDelete:
        for (const Node& target : statement.children()) Store(statement, target, {});
        return;
      case Kind::kFunction:
      case Kind::kClass:
        return in_.Bind(statement[syntax::kNamePart], EvalDefinitionStatement(in_, statement));
      case Kind::kImport:
      case Kind::kImportFrom:
        return RunImport(in_, statement);
      case Kind::kNonlocal:
        for (const Node& name : statement.children()) nonlocals_.push_back(in_.Id(name));
        return;
      default:
        Fail(codes::kUnsupported, "this kind of statement is not run in a helper");
    }
  }

  // Assignments.

  /// Evaluates an expression. A call in it that is not followed to its end may have changed
  /// objects, even if the value is known, as that of `[f(xs, unknown)]` is. `statement` is the one
  /// whose value it is, if any: that may change or emit anything if it is an unknown call.
  Value Read(const Node& expression, const Node* statement = nullptr) {
    Value value;
    Value cause;
    {
      const Override own(in_.host_gaps, Value());
      value = Eval(in_, expression);
      cause = in_.host_gaps;
    }
    if (cause.is_bound() && in_.context.is_host) in_.NoteGap(cause.origin());
    if (value.is_unknown()) cause = value;
    if (!cause.is_bound() || !HasOwn(expression, {Kind::kCall})) return value;
    const bool is_call = expression.kind == Kind::kCall;
    if (is_call && !value.is_unknown()) {
      for (const Node& part : expression.children()) {
        if (HasOwn(part, {Kind::kCall})) ForgetChanges(part, cause);
      }
    } else if (is_call && statement != nullptr) {
      Forget(*statement, cause);
    } else {
      const bool is_dropped = statement != nullptr && statement->kind == Kind::kExpression;
      ForgetChanges(is_dropped ? *statement : expression, cause);
    }
    return value;
  }

  void RunAssign(const Node& statement) {
    if (!statement.back().present()) return;
    Assign(statement, Read(statement.back(), &statement));
  }

  void Assign(const Node& statement, const Value& value) {
    const size_t targets = statement.kind == Kind::kAssign ? statement.count - 1 : 1;
    for (const Node& target : statement.children().first(targets)) Bind(statement, target, value);
  }

  void Bind(const Node& statement, const Node& pattern, Value value) {
    Unpack(in_, pattern, std::move(value),
           [&](const Node& target, Value part) { Store(statement, target, std::move(part)); });
  }

  void RunAugmented(const Node& statement) {
    const Value before = Read(statement[0]);
    const Value operand = Read(statement[1], &statement[1]);
    const auto* sequence = before.As<Sequence>();
    const bool is_list = sequence != nullptr && sequence->is_list;
    if (is_list && operand.is_unknown()) return Forget(statement, operand);
    const bool extends = is_list && statement.op == syntax::Op::kAdd;
    if (extends || (before.As<Dict>() != nullptr && statement.op == syntax::Op::kBitOr)) {
      Invoke(in_, before.cell()->Attribute(in_, extends ? "extend" : "update"), {operand},
             statement.span);
      return;
    }
    Store(statement, statement[0], ApplyBinary(in_, statement.op, before, operand));
  }

  /// An unbound `value` deletes the target.
  void Store(const Node& statement, const Node& target, Value value) {
    if (target.kind == Kind::kName)
      return Owner(in_.Id(target)).Bind(in_.Id(target), std::move(value));
    if (target.kind != Kind::kSubscript && target.kind != Kind::kAttribute)
      Fail(codes::kUnsupported, "this target is not modelled");
    const Value container = Read(target[0]);
    if (container.is_unknown()) return Forget(statement, container);
    if (target.kind == Kind::kAttribute) {
      auto* object = container.As<Instance>();
      if (object == nullptr) Fail(codes::kUnsupported, "setting this attribute is not run");
      return object->Set(in_, in_.Spelling(target[1]), std::move(value));
    }
    const Value index = Read(target[1]);
    CountScan(in_, index);
    if (IsUncertain(index)) return Forget(statement, index);
    if (!value.is_bound()) return DeleteItem(in_, container, index);
    SetItem(in_, container, index, std::move(value));
  }

  Scope& Owner(NameId name) {
    if (std::ranges::find(nonlocals_, name) == nonlocals_.end()) return scope_;
    for (Scope* outer = scope_.parent.get(); outer != nullptr && !outer->lazy;
         outer = outer->parent.get()) {
      if (outer->Find(name) != nullptr && !in_.context.may_not_run) return *outer;
    }
    Fail(codes::kUnsupported, "rebinding `{}` outside this function is not run",
         in_.Spelling(name));
  }

  // Control flow.

  Flow Return(const Value& value) {
    result_ = result_.is_bound() ? Merged(result_, value) : value;
    return Flow::kReturn;
  }

  [[nodiscard]] Flow Raise(std::string_view what) const {
    if (!in_.context.may_not_run) Fail(codes::kInvalidCall, "{}", what);
    return Flow::kRaise;
  }

  Flow RunIf(const Node& statement) {
    const Value condition = Read(statement[0]);
    if (const std::optional<bool> truth = Truth(condition))
      return Run(statement[*truth ? 1 : 2].children());
    Forget(statement, condition);
    const bool was_doubtful = std::exchange(in_.context.may_not_run, true);
    const Snapshot before = Save(statement);
    const Flow first = Run(statement[1].children());
    const Snapshot after_first = Save(statement);
    Restore(before);
    const Flow second = Run(statement[2].children());
    for (const auto& [name, value] : first == Flow::kNext ? after_first : Snapshot()) {
      const Value* other = second == Flow::kNext ? scope_.Find(name) : nullptr;
      if (value.is_bound()) scope_.Bind(name, other != nullptr ? Merged(value, *other) : value);
    }
    const auto either = [&](Flow flow) { return first == flow || second == flow; };
    const bool jumps = either(Flow::kBreak) || either(Flow::kContinue);
    has_jumped_ = has_jumped_ || jumps;
    in_.context.may_not_run = was_doubtful || has_jumped_ || result_.is_bound();
    if (either(Flow::kNext)) return Flow::kNext;
    return jumps ? Flow::kBreak : std::min(first, second);
  }

  Flow RunFor(const Node& loop) {
    const Value iterable = Read(loop[1]);
    if (iterable.is_unknown()) return RunUnknownLoop(loop, iterable);
    // A list may grow while it is read.
    const Value items =
        iterable.As<Sequence>() != nullptr ? iterable : Value::List(Iterate(in_, iterable));
    const std::vector<Value>& list = items.As<Sequence>()->items;
    for (size_t i = 0; i < list.size(); ++i) {  // NOLINT(modernize-loop-convert)
      Bind(loop, loop[0], list[i]);
      if (const std::optional<Flow> end = RunRound(loop)) return *end;
    }
    return Run(loop.back().children());
  }

  Flow RunWhile(const Node& loop) {
    while (true) {
      const Value condition = Read(loop[0]);
      const std::optional<bool> truth = Truth(condition);
      if (!truth) return RunUnknownLoop(loop, condition);
      if (!*truth) return Run(loop.back().children());
      if (const std::optional<Flow> end = RunRound(loop)) return *end;
    }
  }

  /// Runs a loop's body once. Nothing if the loop goes on.
  std::optional<Flow> RunRound(const Node& loop) {
    CountReading(in_, loop[0]);
    const bool had_jumped = std::exchange(has_jumped_, false);
    const Flow flow = Run(loop[loop.count - 2].children());
    // A loop that may have been left by an unknown condition may never end by a known one.
    const bool is_open = std::exchange(has_jumped_, had_jumped) ||
                         (loop.kind == Kind::kWhile && result_.is_bound() && flow < Flow::kReturn);
    if (is_open) return RunUnknownLoop(loop, doubt_);
    if (flow == Flow::kNext || flow == Flow::kContinue) return std::nullopt;
    return flow == Flow::kBreak ? Flow::kNext : flow;
  }

  /// Reads the body once, as any round of an unknown number.
  Flow RunUnknownLoop(const Node& loop, const Value& cause) {
    Forget(loop, cause);
    const bool was_doubtful = std::exchange(in_.context.may_not_run, true);
    const bool had_jumped = has_jumped_;
    const auto blur = [&] {
      for (const auto& saved : Save(loop)) scope_.Bind(saved.first, doubt_);
    };
    blur();
    for (const Node& block : loop.children().last(2)) {
      Run(block.children());
      blur();
    }
    has_jumped_ = had_jumped;
    in_.context.may_not_run = was_doubtful || result_.is_bound();
    return Flow::kNext;
  }

  // Frames.

  Flow RunWith(const Node& statement, size_t index) {
    const Node& item = statement[index];
    if (item.kind == Kind::kBlock) return Run(item.children());
    return Within(Read(item[0]), [&](Value entered) {
      if (item[1].present()) Bind(statement, item[1], std::move(entered));
      return RunWith(statement, index + 1);
    });
  }

  Flow Within(const Value& manager, FunctionRef<Flow(const Value&)> body) {
    if (manager.is_unknown()) Doubt(manager);
    if (manager.is_unknown() || manager.As<ir::Target>() != nullptr) return body(manager);
    Flow flow = Flow::kNext;
    const auto run = [&](const Value& entered) { flow = body(entered); };
    if (auto* object = manager.As<Instance>()) {
      WithInstance(in_, *object, {}, run);
    } else if (IsTirFrame(manager)) {
      WithTirFrame(in_, manager, run);
    } else {
      Fail(codes::kUnsupported, "entering {} is not run", manager.Describe());
    }
    return flow;
  }

  /// The `frame` of a statement `frame.method(...)` or `x = frame.method(...)`, or null.
  [[nodiscard]] const Node* ReceiverOf(const Node& statement, std::string_view method) const {
    if (statement.kind != Kind::kExpression && statement.kind != Kind::kAssign) return nullptr;
    const Node& call = statement.back();
    if (call.kind != Kind::kCall || call[0].kind != Kind::kAttribute) return nullptr;
    return in_.Spelling(call[0][1]) == method ? &call[0][0] : nullptr;
  }

  /// Runs what stands between `frame.__enter__()` at `index` and its `frame.__exit__(...)`, as the
  /// body of a `with`, and moves `index` to the latter.
  Flow RunEntered(const Node& frame, Statements statements, size_t& index) {
    const Node& entry = statements[index];
    const Statements rest = statements.subspan(index + 1);
    const auto exit = std::ranges::find_if(rest, [&](const Node& statement) {
      const Node* left = ReceiverOf(statement, "__exit__");
      return left != nullptr && tree_.source().Text(left->span) == tree_.source().Text(frame.span);
    });
    // An object's `__enter__` leaves its frames open for its `__exit__`.
    if (exit == rest.end() && code_.kind == Kind::kFunction &&
        in_.Spelling(code_[syntax::kNamePart]) == "__enter__")
      return RunStatement(entry);
    if (exit == rest.end())
      Fail(codes::kUnsupported, "this frame is not left in the block that enters it");
    const Statements body(rest.begin(), exit);
    index += body.size() + 1;
    return Within(Read(frame), [&](const Value& entered) {
      if (entry.kind == Kind::kAssign) Assign(entry, entered);
      return Run(body);
    });
  }

  // What is not known.

  void Doubt(const Value& cause) {
    doubt_ = in_.UnknownOf(std::array{cause});
    in_.NoteGap(doubt_.origin());
  }

  /// For `code` that may or may not run.
  void Forget(const Node& code, const Value& cause) {
    Doubt(cause);
    ForgetChanges(code, cause);
  }

  /// Makes every object unknown that `code` may change, with the local names that hold it.
  void ForgetChanges(const Node& code, const Value& cause) {
    for (const auto& [scope, name, object] : ObjectsChangedBy(in_, code)) {
      Doubt(cause);
      has_forgotten_ = true;
      if (auto* instance = object.As<Instance>()) instance->Forget(doubt_);
      std::vector<NameId> locals;
      scope->List(locals);
      for (const NameId local : locals) {
        in_.Step();
        CountScan(in_, *scope->Find(local));
        if (Holds(*scope->Find(local), object)) scope->Bind(local, doubt_);
      }
      scope->Bind(name, doubt_);
    }
  }

  static bool Holds(const Value& holder, const Value& object) {
    const auto same = [&](const Value& value) { return value.cell() == object.cell(); };
    if (const auto* dict = holder.As<Dict>(); dict != nullptr && !same(holder))
      return std::ranges::any_of(dict->entries, same, &std::pair<Value, Value>::second);
    const auto* sequence = holder.As<Sequence>();
    return same(holder) || (sequence != nullptr && std::ranges::any_of(sequence->items, same));
  }

  /// Whether the function may change an object that its caller can see.
  [[nodiscard]] bool ChangesOutside() const {
    const Statements body = code_.back().children();
    in_.StepThrough(code_);
    const Bindings locals(tree_, &code_[syntax::kParametersPart], body);
    const auto judge = [&](const Node& callee, Changes::Question question) {
      return CalleeMay(in_, callee, question);
    };
    return std::ranges::any_of(Changes(tree_, body).Names(judge), [&](syntax::Symbol name) {
      const Binding* first = locals.First(name);
      return first == nullptr || first->binder->kind == Kind::kParameter;
    });
  }

  Value Merged(const Value& one, const Value& other) {
    if (other.is_unknown()) return other;
    return Merge(in_, one, other, [&] { return one.is_unknown() ? one : doubt_; });
  }

  /// The present values of the names that `statement` binds.
  [[nodiscard]] Snapshot Save(const Node& statement) const {
    Snapshot snapshot;
    for (const Bindings bindings(tree_, nullptr, {&statement, 1});
         const Binding& binding : bindings.named) {
      const Value* value = scope_.Find(in_.Id(*binding.name));
      snapshot.emplace_back(in_.Id(*binding.name), value != nullptr ? *value : Value());
    }
    return snapshot;
  }

  void Restore(const Snapshot& snapshot) {
    for (const auto& [name, value] : snapshot) scope_.Bind(name, value);
  }

  Interpreter& in_;
  const Node& code_;
  const syntax::Tree& tree_;
  Scope& scope_;
  std::vector<NameId> nonlocals_;
  /// What the paths that have returned so far give.
  Value result_;
  /// The latest unknown value that decided what runs.
  Value doubt_;
  /// An unknown condition may have ended this round of the innermost loop.
  bool has_jumped_ = false;
  bool has_forgotten_ = false;
};

}  // namespace

Value RunHelper(Interpreter& in, const Node& function) { return Helper(in, function).Call(); }

Value RunLoop(Interpreter& in, const Node& loop) {
  Context context = in.context;
  context.scope = std::make_shared<Scope>(context.scope);
  const Interpreter::Enter enter(in, std::move(context));
  return Helper(in, loop).Loop();
}

}  // namespace tvmscript::eval

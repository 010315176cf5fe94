#include <array>

#include "data.h"
#include "text.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Op;

Value EvalFString(Interpreter& in, const Node& pattern) {
  std::string text;
  std::vector<Value> unknown;
  for (const Node& part : pattern.children()) {
    if (part.kind == Kind::kString) {
      Value literal = Eval(in, part);
      literal.is_text() ? Append(text, literal.text()) : unknown.push_back(std::move(literal));
      continue;
    }
    Value value = Eval(in, part[0]);
    const Value spec = part[1].present() ? EvalFString(in, part[1]) : Value::Text("");
    CountScan(in, value);
    if (IsUncertain(value) || spec.is_unknown()) {
      unknown.push_back(Value::Tuple({value, spec}));
      continue;
    }
    if (part.op == Op::kAscii) Fail(codes::kUnsupported, "the conversion `!a` is not modelled");
    if (part.op != Op::kNone) value = in.Keep(part.op == Op::kStr ? Str(value) : Repr(value));
    Append(text, Format(value, spec.text()));
  }
  return unknown.empty() ? in.Keep(std::move(text)) : in.UnknownOf(unknown);
}

/// Runs a comprehension in the current scope. Where it is unknown how many items there are, the
/// element is still read, for its mistakes.
class Comprehension {
 public:
  Comprehension(Interpreter& in, const Node& node) : in_(in), node_(node) {}

  Value Run() {
    RunClause(1);
    if (!unknown_.empty()) return in_.UnknownOf(unknown_);
    if (node_.kind == Kind::kSetComprehension) return MakeSet(in_, std::move(items_));
    Value list = Value::List(std::move(items_));
    if (node_.kind != Kind::kDictComprehension) return list;
    Value dict = Value::New<Dict>();
    Update(in_, *dict.As<Dict>(), list);
    return dict;
  }

 private:
  void RunClause(size_t index) {
    if (index == node_.count) return AddElement();
    const Node& clause = node_[index];
    if (index > 1) CountReading(in_, clause[1]);
    const Value iterable = Eval(in_, clause[1]);
    if (iterable.is_unknown()) Doubt(iterable);
    for (Value& item : iterable.is_unknown() ? std::vector{iterable} : Iterate(in_, iterable)) {
      CountReading(in_, clause[0]);
      Unpack(in_, clause[0], std::move(item), [&](const Node& target, Value part) {
        if (target.kind != Kind::kName) Fail(codes::kUnsupported, "this target is not modelled");
        in_.Bind(target, std::move(part));
      });
      if (MayPass(clause.children().subspan(2))) RunClause(index + 1);
    }
  }

  bool MayPass(std::span<const Node> conditions) {
    for (const Node& condition : conditions) {
      CountReading(in_, condition);
      const Value value = Eval(in_, condition);
      const std::optional<bool> truth = Truth(value);
      if (!truth) Doubt(value);
      if (truth == false) return false;
    }
    return true;
  }

  void Doubt(const Value& cause) {
    unknown_.push_back(cause);
    in_.context.may_not_run = true;
  }

  void AddElement() {
    const Node& element = node_[0];
    CountItems(in_, items_.size() < limits::kComputedSize ? 0 : SIZE_MAX);
    CountReading(in_, element);
    items_.push_back(element.kind == Kind::kPair
                         ? Value::Tuple({Eval(in_, element[0]), Eval(in_, element[1])})
                         : Eval(in_, element));
  }

  Interpreter& in_;
  const Node& node_;
  std::vector<Value> items_;
  std::vector<Value> unknown_;
};

Value EvalComprehension(Interpreter& in, const Node& node) {
  Context context = in.context;
  context.scope = std::make_shared<Scope>(context.scope);
  // TVM hands the whole of a comprehension to Python.
  context.is_script = false;
  const Interpreter::Enter enter(in, std::move(context));
  return Comprehension(in, node).Run();
}

Value EvalOrThrow(Interpreter& in, const Node& expression) {
  switch (expression.kind) {
    case Kind::kFString:
      return EvalFString(in, expression);
    case Kind::kListComprehension:
    case Kind::kSetComprehension:
    case Kind::kDictComprehension:
    case Kind::kGenerator:
      return EvalComprehension(in, expression);
    case Kind::kSet: {
      std::vector<Value> items;
      const Value unknown = EvalItems(in, expression.children(), items);
      return unknown.is_bound() ? unknown : MakeSet(in, std::move(items));
    }
    case Kind::kNamed: {
      Value value = Eval(in, expression[1]);
      // A lazy scope has no order in which to bind the name; its index tells that it is unknown.
      if (!in.context.scope->lazy) in.Bind(expression[0], value);
      return value;
    }
    default:
      Fail(codes::kUnsupported, "this kind of expression is not modelled");
  }
}

}  // namespace

Value EvalPythonExpression(Interpreter& in, const Node& expression) {
  try {
    return EvalOrThrow(in, expression);
  } catch (const Error& error) {
    return in.Report(error, expression.span);
  }
}

}  // namespace tvmscript::eval

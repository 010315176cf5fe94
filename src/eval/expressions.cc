// `Eval`: from an expression's syntax to the operations on values that it stands for.

#include <array>

#include "builtin.h"
#include "convert.h"
#include "edit_recording.h"
#include "live/captured.h"
#include "names.h"
#include "operators.h"
#include "override.h"
#include "python/hidden_gaps.h"
#include "python/python.h"
#include "steps.h"
#include "tir/tir.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

Value EvalSequence(Interpreter& in, const Node& node) {
  std::vector<Value> items;
  if (Value unknown = EvalItems(in, node.children(), items); unknown.is_bound()) return unknown;
  return Value::New<Sequence>(std::move(items), node.kind == Kind::kList);
}

/// Calls `add` with each entry of `**mapping`. Returns the mapping if it is unknown.
Value SpreadMapping(Interpreter& in, const Node& mapping,
                    FunctionRef<void(const Value&, const Value&)> add) {
  Value value = Eval(in, mapping);
  if (value.is_unknown()) return value;
  const auto* dict = value.As<Dict>();
  if (dict == nullptr) Fail(codes::kTypeMismatch, "`**` takes a dict, not {}", value.Describe());
  in.Step(2 * dict->entries.size());
  for (const auto& [key, item] : dict->entries) add(key, item);
  return {};
}

Value EvalDict(Interpreter& in, const Node& node) {
  Value result = Value::New<Dict>();
  Dict& dict = *result.As<Dict>();
  const auto add = [&](const Value& key, const Value& item) {
    CountLookup(in, dict, key);
    dict.Set(key, item);
  };
  Value unknown;
  for (const Node& entry : node.children()) {
    if (entry.kind == Kind::kPair) {
      const Value key = Eval(in, entry[0]);
      if (key.is_unknown()) unknown = key;
      const Value value = Eval(in, entry[1]);
      if (!key.is_unknown()) add(key, value);
    } else if (Value spread = SpreadMapping(in, entry[0], add); spread.is_bound()) {
      unknown = spread;
    }
  }
  return unknown.is_bound() ? unknown : result;
}

Value EvalOptional(Interpreter& in, const Node& node) {
  return node.present() ? Eval(in, node) : Value::None();
}

Value EvalSlice(Interpreter& in, const Node& node) {
  Value lower = EvalOptional(in, node[0]);
  Value upper = EvalOptional(in, node[1]);
  return Value::New<Slice>(std::move(lower), std::move(upper), EvalOptional(in, node[2]));
}

Value EvalCall(Interpreter& in, const Node& node) {
  const Value callee = Eval(in, node[0]);
  // `T.int64(4)` is the commonest call in a dump.
  if (callee.tag() == Value::Tag::kDType && node.count == 2 && node[1].kind == Kind::kInteger) {
    return ConvertToDType(in, callee.dtype(), Eval(in, node[1]));
  }
  RecordCall(in, node, callee);
  Arguments arguments;
  arguments.span = node.span;
  if (Value unknown = EvalArguments(in, node.children().subspan(1), arguments); unknown.is_bound())
    return unknown;
  return Invoke(in, callee, arguments);
}

Value EvalSubscript(Interpreter& in, const Node& node) {
  const Value value = Eval(in, node[0]);
  const auto* buffer = value.As<ir::Var>();
  if (buffer == nullptr || !buffer->is_buffer()) return GetItem(in, value, Eval(in, node[1]));
  const bool is_tuple = node[1].kind == Kind::kTuple;
  for (const Node& index : is_tuple ? node[1].children() : std::span(&node[1], 1)) {
    if (index.kind == Kind::kEllipsis)
      return in.Report(codes::kTypeMismatch, index.span,
                       "a buffer takes no `...`; write `:` for each dimension");
  }
  if (!is_tuple) return GetItem(in, value, Eval(in, node[1]));
  std::vector<Value> indices;
  const Value unknown = EvalItems(in, node[1].children(), indices);
  return unknown.is_bound() ? unknown : BufferItem(in, *buffer, indices);
}

/// Whether `left` decides an `and` or an `or` by Python's own rule.
bool ShortCircuits(syntax::Op op, const Value& left) {
  return !left.is_unknown() && left.As<ir::Expr>() == nullptr &&
         IsTruthy(left) == (op == syntax::Op::kOr);
}

Value EvalBoolean(Interpreter& in, const Node& node) {
  Value result = Eval(in, node[0]);
  for (const Node& operand : node.children().subspan(1)) {
    if (ShortCircuits(node.op, result)) break;
    const Override doubt(in.context.may_not_run, in.context.may_not_run || result.is_unknown());
    result = ApplyLogical(in, node.op, std::move(result), Eval(in, operand));
  }
  return result;
}

Value EvalAttribute(Interpreter& in, const Node& node) {
  const Value object = Eval(in, node[0]);
  if (object.tag() == Value::Tag::kNode) RecordOwner(in, node, object);
  Value member = GetAttribute(in, object, node[1]);
  if (in.names != nullptr) RecordMember(in, node[1], member);
  return member.is_unknown() ? AsMember(in, member, object, node[1]) : member;
}

Value EvalBinary(Interpreter& in, const Node& node) {
  Value left = Eval(in, node[0]);
  Value right = Eval(in, node[1]);
  if (!left.is_unknown() && !right.is_unknown())
    return ApplyBinary(in, node.op, std::move(left), std::move(right));
  const Value result = ApplyBinary(in, node.op, left, right);
  return result.is_unknown() ? WithFormula(in, result, node.op, left, right) : result;
}

Value EvalCompare(Interpreter& in, const Node& node) {
  Value left = Eval(in, node[0]);
  if (node.count == 2) return ApplyBinary(in, node[1].op, std::move(left), Eval(in, node[1][0]));
  Value result;
  for (const Node& comparison : node.children().subspan(1)) {
    if (result.is_bound() && !in.context.is_script && ShortCircuits(syntax::Op::kAnd, result))
      break;
    Value right = Eval(in, comparison[0]);
    Value holds = ApplyBinary(in, comparison.op, std::exchange(left, right), right);
    result = result.is_bound()
                 ? ApplyLogical(in, syntax::Op::kAnd, std::move(result), std::move(holds))
                 : std::move(holds);
  }
  return result;
}

Value EvalConditional(Interpreter& in, const Node& node) {
  Value condition = Eval(in, node[1]);
  const bool is_run_time = in.context.is_script && condition.As<ir::Expr>() != nullptr;
  if (!condition.is_unknown() && !is_run_time) return Eval(in, node[IsTruthy(condition) ? 0 : 2]);
  const Override doubt(in.context.may_not_run, in.context.may_not_run || !is_run_time);
  std::array<Value, 3> parts{std::move(condition), Eval(in, node[0]), Eval(in, node[2])};
  if (!is_run_time) return in.UnknownOf(parts);
  return arith::IfThenElse(ToExpr(in, parts[0]), ToExpr(in, parts[1]), ToExpr(in, parts[2]));
}

Value EvalCompound(Interpreter& in, const Node& node) {
  switch (node.kind) {
    case Kind::kBinary:
      return EvalBinary(in, node);
    case Kind::kCall:
      return EvalCall(in, node);
    case Kind::kAttribute:
      return EvalAttribute(in, node);
    case Kind::kSubscript: {
      Value item = EvalSubscript(in, node);
      if (EditSink(in) != nullptr) RecordSteppedLoad(in, node, item);
      return item;
    }
    case Kind::kUnary:
      return ApplyUnary(in, node.op, Eval(in, node[0]));
    case Kind::kBoolean:
      return EvalBoolean(in, node);
    case Kind::kCompare:
      return EvalCompare(in, node);
    case Kind::kConditional:
      return EvalConditional(in, node);
    case Kind::kTuple:
    case Kind::kList:
      return EvalSequence(in, node);
    case Kind::kDict:
      return EvalDict(in, node);
    case Kind::kSlice:
      return EvalSlice(in, node);
    case Kind::kLambda:
      return Value::New<Closure>(in, node);
    case Kind::kInteger:
      Fail(codes::kUnsupported, "integers above 2^64-1 are not supported");
    case Kind::kString:
      Fail(codes::kUnsupported,
           "a `\\N{{...}}` escape is not supported; write the character, or its `\\u` escape");
    default:
      return EvalPythonExpression(in, node);
  }
}

Value EvalCaught(Interpreter& in, const Node& node) {
  try {
    Value value = node.kind == Kind::kName ? EvalName(in, node) : EvalCompound(in, node);
    if (in.names != nullptr && node.kind == Kind::kName) RecordUse(in, node, value);
    if (const auto* built = value.As<ir::Object>()) {
      if (MayCost(in, *built)) CountUse(in, *built);
      node.kind == Kind::kName ? RecordRead(in, node, *built) : PlaceOwn(in, *built, node.span);
    }
    return value;
  } catch (const Error& error) {
    return in.Report(error, node.span);
  }
}

}  // namespace

Value Eval(Interpreter& in, const Node& expression) {
  switch (expression.kind) {
    case Kind::kInteger:
      if (expression.Has(Node::kHuge)) break;
      return Value::Unsigned(expression.integer());
    case Kind::kFloat:
      return Value::Float(expression.real());
    case Kind::kString:
      if (expression.Has(Node::kNamedEscape)) break;
      return Value::Text(expression.string());
    case Kind::kTrue:
    case Kind::kFalse:
      return Value::Bool(expression.kind == Kind::kTrue);
    case Kind::kNone:
      return Value::None();
    default:
      break;
  }
  Value value = EvalCaught(in, expression);
  // At once, since a closure or another object may come to hold it out of sight.
  if (in.context.is_host && in.context.symbols == nullptr && in.host_gaps.is_bound() &&
      MayHideGaps(value))
    value = in.host_gaps;
  if (!value.is_unknown()) return value;
  in.NoteGap(value.origin());
  // Whatever else hands an unknown value on means another value by it.
  const bool keeps_formula = expression.kind == Kind::kName || expression.kind == Kind::kBinary ||
                             expression.kind == Kind::kAttribute;
  return keeps_formula ? value : Value::Unknown(value.origin());
}

Value EvalArguments(Interpreter& in, std::span<const Node> nodes, Arguments& arguments) {
  std::vector<Arguments::Argument>& items = arguments.items;
  items.reserve(nodes.size());
  Value unknown;
  size_t positional = 0;
  for (const Node& node : nodes) {
    Value spread;
    if (node.kind == Kind::kKeyword) {
      items.push_back({in.Spelling(node[0]), Eval(in, node[1]), node.span});
    } else if (node.kind == Kind::kDoubleStarred) {
      spread = SpreadMapping(in, node[0], [&](const Value& key, const Value& item) {
        if (!key.is_text() || key.text().empty())
          Fail(codes::kInvalidCall, "a keyword must be a name");
        items.push_back({key.text(), item, node.span});
      });
    } else if (node.kind == Kind::kStarred) {
      std::vector<Value> values;
      spread = EvalItems(in, {&node, 1}, values);
      for (Value& value : values)
        items.insert(items.begin() + static_cast<ptrdiff_t>(positional++),
                     {"", std::move(value), node.span});
    } else {
      items.push_back({"", Eval(in, node), node.span});
      ++positional;
    }
    if (spread.is_bound()) unknown = std::move(spread);
  }
  return unknown;
}

Value EvalItems(Interpreter& in, std::span<const Node> expressions, std::vector<Value>& items) {
  items.reserve(items.size() + expressions.size());
  Value unknown;
  for (const Node& expression : expressions) {
    if (expression.kind != Kind::kStarred) {
      items.push_back(Eval(in, expression));
    } else if (Value iterable = Eval(in, expression[0]); iterable.is_unknown()) {
      unknown = std::move(iterable);
    } else {
      std::vector<Value> spread = Iterate(in, iterable);
      in.Step(spread.size());
      items.insert(items.end(), std::make_move_iterator(spread.begin()),
                   std::make_move_iterator(spread.end()));
    }
  }
  return unknown;
}

}  // namespace tvmscript::eval

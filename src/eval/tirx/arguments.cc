#include "arguments.h"

#include "../convert.h"
#include "../operators.h"
#include "../python/data.h"
#include "../python/objects.h"
#include "../tir/buffers.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/hardware_layouts.h"

namespace tvmscript::eval {

ir::Ref<ir::Expr> ToScalar(Interpreter& in, const Value& value) {
  ir::Ref<ir::Expr> expr = ToExpr(in, value);
  if (!expr->is_prim() && !expr->dtype().is_unknown())
    Fail(codes::kTypeMismatch, "expected a number, not {}", value.Describe());
  return expr;
}

dialect::Shape ToShape(Interpreter& in, const Value& value) {
  dialect::Shape shape;
  for (const Value& item : ItemsOf(value)) {
    const ir::DataType dtype = shape.emplace_back(ToExpr(in, item))->dtype();
    if (!dtype.is_unknown() && !(dtype.is_integer() && dtype.is_scalar()))
      Fail(codes::kTypeMismatch, "expected an integer, not {}", item.Describe());
  }
  return shape;
}

int64_t ToCount(const Value& value) {
  const auto* constant = value.As<ir::IntImm>();
  if (constant == nullptr && !value.is_int()) {
    Fail(value.As<ir::Expr>() != nullptr ? codes::kUnsupported : codes::kTypeMismatch,
         "expected an integer constant, not {}", value.Describe());
  }
  const int64_t count = constant != nullptr ? constant->value : value.integer();
  if (count < 0) Fail(codes::kInvalidCall, "a count cannot be negative, as {} is", count);
  if (count > dialect::kLargestCount)
    Fail(codes::kUnsupported, "only counts up to {} are modelled here", dialect::kLargestCount);
  return count;
}

std::vector<int64_t> ToCounts(const Value& value) {
  std::vector<int64_t> counts;
  for (const Value& item : ItemsOf(value)) counts.push_back(ToCount(item));
  return counts;
}

int64_t ToConstant(const Value& value, std::string_view what, int64_t least) {
  RequireKnown(value);
  const Value plain = value.As<ir::IntImm>() != nullptr ? AsPlain(value.As<ir::IntImm>()) : value;
  if (!plain.is_int())
    Fail(codes::kTypeMismatch, "{} must be an integer constant, not {}", what, value.Describe());
  if (plain.integer() < least)
    Fail(codes::kInvalidCall, "{} must be at least {}, not {}", what, least, plain.integer());
  return plain.integer();
}

const ir::Layout& ToLayout(const Value& value) {
  if (const auto* layout = value.As<ir::Layout>()) return *layout;
  Fail(codes::kTypeMismatch, "expected a layout, not {}{}", value.Describe(),
       IsLayoutTerm(value) ? "; pass it to `T.TileLayout`" : "");
}

Value AsPlain(ir::Ref<ir::Expr> expr) {
  if (expr->partial()) return Interpreter::StillUnknown();
  const auto* constant = expr.As<ir::IntImm>();
  return constant != nullptr ? Value::Int(constant->value) : Value(std::move(expr));
}

Value MemberOfT(Interpreter& in, std::string_view path) {
  const size_t dot = path.rfind('.');
  const std::string_view name = path.substr(dot + 1);
  const Value owner = dot == std::string_view::npos ? Value::Of(in.library().Space("T"))
                                                    : MemberOfT(in, path.substr(0, dot));
  if (Cell* cell = owner.cell()) return cell->Attribute(in, name);
  Value member =
      owner.tag() == Value::Tag::kNamespace ? in.library().Find(owner.space(), name) : Value();
  if (!member.is_bound()) Fail(codes::kUnsupported, "`T.{}` is not supported here", path);
  return member;
}

Value CallWith(const Call& call, const Value& callee, std::vector<Value> positional,
               std::initializer_list<Keyword> keywords) {
  Arguments arguments;
  arguments.span = call.span;
  for (Value& value : positional) arguments.items.push_back({"", std::move(value), call.span});
  for (const auto& [name, value] : keywords) arguments.items.push_back({name, value, call.span});
  return Invoke(call.in, callee, arguments);
}

Value CallMethod(const Call& call, const Value& object, std::string_view name,
                 std::vector<Value> positional, std::initializer_list<Keyword> keywords) {
  if (object.is_unknown()) return object;
  const Value method = object.cell() != nullptr ? object.cell()->Attribute(call.in, name)
                                                : TirAttribute(call.in, object, name);
  if (!method.is_bound())
    Fail(codes::kTypeMismatch, "{} has no method `{}`", object.Describe(), name);
  return CallWith(call, method, std::move(positional), keywords);
}

Value NewObject(const Call& call, std::string_view name, std::span<const BuiltinRow> methods,
                std::initializer_list<Keyword> attributes) {
  if (call.in.context.tir == nullptr)
    Fail(codes::kUnsupported, "a `{}` is only modelled in a prim_func", name);
  Value object = Value::New<Instance>(call.in, name, methods);
  for (const auto& [key, value] : attributes) object.As<Instance>()->Set(call.in, key, value);
  return object;
}

void EmitPtx(const Call& call, const Value& instruction, std::vector<Value> operands,
             const Value& predicate) {
  const Value callee = GetItem(call.in, MemberOfT(call.in, "ptx"), instruction);
  CallT(call, "evaluate", {CallWith(call, callee, std::move(operands), {{"pred", predicate}})});
}

void EmitIf(const Call& call, const Value& condition, FunctionRef<void()> emit) {
  if (condition.is_bool()) return IsTruthy(condition) ? emit() : void();
  if (condition.is_number())
    Fail(codes::kTypeMismatch, "expected a condition, not {}", condition.Describe());
  WithTirFrame(call.in, CallT(call, "If", {condition}), [&](const Value&) {
    WithTirFrame(call.in, CallT(call, "Then", {}), [&](const Value&) { emit(); });
  });
}

}  // namespace tvmscript::eval

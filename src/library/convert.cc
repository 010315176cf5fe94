#include "tvmscript/library/convert.h"

#include <cmath>
#include <unordered_map>

#include "library/depth.h"
#include "library/entries.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/update.h"

namespace tvmscript {
namespace {

using dialect::Number;
using ir::DataType;
using ir::Expr;
using ir::Kind;
using ir::Object;
using ir::Ref;

Number ToNumber(const Node& value) {
  if (const auto* flag = value.As<ir::Bool>()) return int64_t{flag->value ? 1 : 0};
  if (const auto* integer = value.As<ir::Int>()) return integer->value;
  if (const auto* real = value.As<ir::Float>()) return real->value;
  if (const auto* real = value.As<ir::FloatImm>()) return real->value;
  const auto* integer = value.As<ir::IntImm>();
  if (integer == nullptr)
    Fail(codes::kTypeMismatch, "a constant needs a number, not {}", Describe(value.get()));
  if (integer->value >= 0 || !integer->dtype().is_uint()) return integer->value;
  return static_cast<uint64_t>(integer->value);
}

Ref<Expr> Typed(DataType dtype, Number number) {
  const auto refuse = [&](auto value) {
    Fail(codes::kTypeMismatch, "`{}` does not fit `{}`", value, dtype.Name());
  };
  if (const auto* real = std::get_if<double>(&number)) {
    if (!dtype.is_floating() && std::trunc(*real) != *real) refuse(*real);
    return arith::Constant(dtype, *real);
  }
  if (const auto* large = std::get_if<uint64_t>(&number)) {
    if (dtype.is_floating()) return arith::Constant(dtype, static_cast<double>(*large));
    if (dtype.element() != DataType::UInt(64)) refuse(*large);
    return arith::Constant(dtype, static_cast<int64_t>(*large));
  }
  const int64_t integer = std::get<int64_t>(number);
  if (integer < 0 && dtype.is_uint()) refuse(integer);
  return arith::Constant(dtype, integer);
}

/// A copy of `node` that stands at `span`.
Ref<Object> Placed(const Object& node, Span span) {
  const Ref<Object> held = &node;
  Ref<Object> copy = ir::Update(held, [](Object& head) {
    const Kind kind = head.kind();
    head = Object();
    ir::Factory::ChangeKind(head, kind);
  });
  copy->Place(span);
  return copy;
}

Ref<Object> Converted(const Ref<Object>& value, Span span) {
  if (!value || value->Is<ir::DataTypeValue>()) return value;
  if (IsPlain(*value)) return span.empty() ? ToExpr(value) : Placed(*ToExpr(value), span);
  if (!value->Is<ir::Array>() && !IsMap(*value)) return value;
  const ir::FieldInfo& list = ir::FieldsOf(value->kind()).back();
  Ref<Object> result = value;
  for (size_t i = 0, count = list.ChildCount(*value); i < count; ++i) {
    Ref<Object> child = Converted(list.Child(*value, i), span);
    if (child.get() == list.Child(*value, i)) continue;
    if (result == value) result = ir::Update(value, [](Object& /*copy*/) {});
    list.SetChild(ir::Unfinished(*result), i, std::move(child));
  }
  return result == value ? value : ir::Update(std::move(result), [](Object& /*finished*/) {});
}

Provenance Merged(const Node& a, const Node& b) {
  Provenance both = a.provenance();
  both.Merge(b.provenance());
  return both;
}

}  // namespace

DataType ToDataType(const Node& dtype) {
  if (const auto* boxed = dtype.As<ir::DataTypeValue>()) return boxed->value;
  if (const auto* type = dtype.As<ir::PrimType>()) return type->dtype;
  const auto* name = dtype.As<ir::String>();
  if (name == nullptr)
    Fail(codes::kTypeMismatch, "expected a dtype, not {}", Describe(dtype.get()));
  if (const std::optional<DataType> parsed = DataType::Parse(name->value)) return *parsed;
  Fail(codes::kTypeMismatch, "`{}` is not a dtype", name->value);
}

Node Const(const Node& value, std::optional<DataType> dtype,
           const std::optional<Location>& location) {
  const Number number = ToNumber(value);
  Ref<Object> constant = dtype ? Typed(*dtype, number) : ToExpr(value);
  if (!location) return {std::move(constant), value.provenance()};
  return {Placed(*constant, location->span), {.source = location->source}};
}

Node Convert(const Node& value, const std::optional<Location>& location) {
  const bool is_constant = value.As<ir::IntImm>() != nullptr || value.As<ir::FloatImm>() != nullptr;
  if (is_constant && value.To().span().empty()) return Const(value, {}, location);
  const Span span = location ? location->span : Span();
  Ref<Object> result = OnStackFor(value.get(), [&] { return Converted(value.get(), span); });
  if (!location || result.get() == value.get()) return value.Part(std::move(result));
  Provenance provenance = value.provenance();
  provenance.Merge({.source = location->source});
  result->Place(span);
  return {std::move(result), std::move(provenance)};
}

Ref<Expr> ToExpr(const Node& value) {
  if (const auto* flag = value.As<ir::Bool>()) return ir::IntImm::Get(ir::kBool, flag->value);
  if (const auto* integer = value.As<ir::Int>()) return arith::Literal(integer->value);
  if (const auto* real = value.As<ir::Float>()) return arith::Literal(real->value);
  if (const auto* text = value.As<ir::String>()) return ir::StringImm::Of(text->value);
  if (const auto* axis = value.As<ir::IterVar>()) return axis->var;
  return &value.To<Expr>();
}

Node MakeArray(std::vector<Node> items) {
  Provenance provenance;
  ir::List<Object> held;
  held.reserve(items.size());
  for (Node& item : items) {
    provenance.Merge(item.provenance());
    held.push_back(std::move(item).Take());
  }
  return {ir::Make<ir::Array>(std::move(held)), std::move(provenance)};
}

Node MakeMap(const Entries& entries) {
  Provenance provenance;
  ir::ObjectMap map;
  std::unordered_map<Key, size_t> positions;
  for (const auto& [key, value] : entries) {
    provenance.Merge(key.provenance());
    provenance.Merge(value.provenance());
    const auto [position, is_new] = positions.try_emplace(KeyOf(key.To()), map.keys.size());
    if (is_new) {
      map.keys.emplace_back(key.get());
      map.values.emplace_back();
    }
    map.values[position->second] = value.get();
  }
  ir::List<ir::String> names;
  for (const Ref<Object>& key : map.keys) {
    if (!key->Is<ir::String>()) return {ir::Finish(std::move(map)), std::move(provenance)};
    names.emplace_back(key.As<ir::String>());
  }
  return {ir::Make<ir::Map>(std::move(names), std::move(map.values)), std::move(provenance)};
}

Node MakeTensor(DataType dtype, std::vector<int64_t> shape, std::string bytes) {
  constexpr int kByte = 8;
  if (!dtype.is_scalar() || dtype.is_handle() || dtype.bits == 0 || dtype.bits % kByte != 0)
    Fail(codes::kUnsupported, "tensors of `{}` are not supported", dtype.Name());
  size_t needed = dtype.bits / kByte;
  for (const int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(needed, extent, &needed))
      Fail(codes::kTypeMismatch, "a tensor cannot have the extent {}", extent);
  }
  if (needed != bytes.size())
    Fail(codes::kTypeMismatch, "this tensor needs {} bytes, not {}", needed, bytes.size());
  return ir::Make<ir::Tensor>(dtype, std::move(shape), std::move(bytes));
}

bool IsOperand(const Node& value) {
  if (const auto* expr = value.As<Expr>())
    return expr->is_prim() && expr->dtype().code != DataType::Code::kHandle;
  return value && (value.get()->kind() <= Kind::kFloat || value.As<ir::IterVar>() != nullptr);
}

Node Apply(Kind op, const Node& a, const Node& b) {
  if (!ir::Binary::kKinds.Contains(op))
    Fail(codes::kInvalidCall, "`{}` is not a binary operator", ir::KindName(op));
  Ref<Expr> left = ToExpr(a);
  Ref<Expr> right = ToExpr(b);
  if (op == Kind::kDiv && left->dtype().is_int() && right->dtype().is_int())
    Fail(codes::kTypeMismatch, "`/` on integers is ambiguous; use floor division");
  return {arith::Apply(op, std::move(left), std::move(right)), Merged(a, b)};
}

Node Apply(Kind op, const Node& a) {
  if (!ir::Unary::kKinds.Contains(op))
    Fail(codes::kInvalidCall, "`{}` is not a unary operator", ir::KindName(op));
  return a.Part(arith::Apply(op, ToExpr(a)));
}

Node operator-(const Node& a) {
  const Ref<Expr> value = ToExpr(a);
  return a.Part(arith::Mul(value, arith::Constant(value->dtype(), int64_t{-1})));
}

Node Cast(DataType dtype, const Node& value) {
  return value.Part(arith::CastTo(dtype, ToExpr(value)));
}

bool IsTrue(const Node& value) {
  if (const auto* integer = value.As<ir::IntImm>()) return integer->value != 0;
  if (const auto* real = value.As<ir::FloatImm>()) return real->value != 0;
  const Object& node = value.To();
  if (node.kind() == Kind::kEQ || node.kind() == Kind::kNE)
    return (node.To<ir::Binary>().a == node.To<ir::Binary>().b) == (node.kind() == Kind::kEQ);
  if (!node.Is<Expr>() || !IsOperand(value)) return true;
  Fail(codes::kTypeMismatch,
       "whether an expression is true is known only at run time; write `&`, `|` or `~` for `and`, "
       "`or` or `not`, and `is None` to test for an absent field");
}

}  // namespace tvmscript

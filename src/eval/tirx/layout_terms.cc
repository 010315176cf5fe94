#include "layout_terms.h"

#include <array>

#include "../convert.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using ir::Iter;
using ir::List;

class Term final : public Cell {
 public:
  enum class Role : uint8_t {
    kShardHead,    ///< `T.S`
    kReplicaHead,  ///< `T.R`
    kAxis,         ///< `Axis.laneid`
    kOffsets,      ///< `4 @ Axis.laneid + 2`, which has only an `offset`.
    kSum,          ///< What has steps.
  };

  explicit Term(Role role, ir::TileLayout parts = {}, std::string_view axis = {})
      : role(role), parts(std::move(parts)), axis(axis) {}

  [[nodiscard]] std::string Describe() const override {
    constexpr std::array kDescriptions{"`T.S`", "`T.R`", "an axis", "a distance along an axis",
                                       "the description of a layout"};
    return kDescriptions[static_cast<size_t>(role)];
  }
  Value Attribute(Interpreter& in, std::string_view name) override;
  Value Subscript(Interpreter& in, const Value& index) override;

  Role role;
  ir::TileLayout parts;
  std::string axis;
};

using enum Term::Role;

const Term* As(const Value& value, Term::Role role) {
  const auto* term = value.As<Term>();
  return term != nullptr && term->role == role ? term : nullptr;
}

constexpr auto kAxisMethods = std::to_array<BuiltinRow>({
    {"is_memory", "self",
     [](Call& call) { return Value::Bool(!dialect::IsThreadAxis(AxisName(call[0]))); }},
    {"is_thread", "self",
     [](Call& call) { return Value::Bool(dialect::IsThreadAxis(AxisName(call[0]))); }},
});

Value Term::Attribute(Interpreter& in, std::string_view name) {
  if (role == kAxis && name == "name") return in.Keep(axis);
  Value method = role == kAxis ? FindMethod(in, kAxisMethods, Value::Share(*this), name) : Value();
  if (!method.is_bound()) Fail(codes::kUnsupported, "`{}` of {} is not modelled", name, Describe());
  return method;
}

/// A stride is a number, `4 @ axis`, `(4, axis)`, or the name of an axis for a stride of one.
ir::Ref<Iter> StepOf(Interpreter& in, ir::Ref<ir::Expr> extent, const Value& stride) {
  if (const Term* along = As(stride, kOffsets);
      along != nullptr && along->parts.offset->size() == 1) {
    const ir::Map& only = *along->parts.offset;
    return ir::Make<Iter>(std::move(extent), only.values[0].As<ir::Expr>(), only.keys[0]->value);
  }
  if (stride.is_text())
    return ir::Make<Iter>(std::move(extent), ToExpr(in, Value::Int(1)), AxisName(stride));
  const std::span<const Value> pair = ItemsOf(stride);
  if (pair.size() == 2)
    return ir::Make<Iter>(std::move(extent), ToScalar(in, pair[0]), AxisName(pair[1]));
  return ir::Make<Iter>(std::move(extent), ToScalar(in, stride));
}

Value Term::Subscript(Interpreter& in, const Value& index) {
  if (role > kReplicaHead) return Cell::Subscript(in, index);
  if (FindUnknown(index) != nullptr) return in.UnknownOf(std::array{index});
  const auto* slice = index.As<Slice>();
  const dialect::Shape extents = ToShape(in, slice != nullptr ? slice->lower : index);
  List<Iter> steps;
  if (slice == nullptr) {
    steps = dialect::DefaultLayout(extents)->shard;
  } else {
    // As in TVM, the longer list is cut.
    const std::span<const Value> strides = ItemsOf(slice->upper);
    for (size_t i = 0; i < std::min(extents.size(), strides.size()); ++i)
      steps.push_back(StepOf(in, extents[i], strides[i]));
  }
  ir::TileLayout sum;
  (role == kShardHead ? sum.shard : sum.replica) = std::move(steps);
  return Value::New<Term>(kSum, std::move(sum));
}

void Add(Interpreter& in, ir::TileLayout& sum, const Value& operand) {
  const auto* term = operand.As<Term>();
  if (term == nullptr) {
    sum.offset = dialect::Shifted(sum.offset.get(), "m", ToScalar(in, operand));
    return;
  }
  if (term->role < kOffsets) Fail(codes::kTypeMismatch, "{} cannot be added", operand.Describe());
  const ir::TileLayout& parts = term->parts;
  // As in TVM, the first shard and the last replica count.
  if (sum.shard.empty()) sum.shard = parts.shard;
  if (!parts.replica.empty()) sum.replica = parts.replica;
  sum.offset = dialect::SumOfOffsets(sum.offset, parts.offset.get());
}

}  // namespace

Value NewStepsHead(bool is_shard) { return Value::New<Term>(is_shard ? kShardHead : kReplicaHead); }

Value NewAxis(std::string_view name) { return Value::New<Term>(kAxis, ir::TileLayout(), name); }

Value AxisNamed(Interpreter& in, std::string_view name) {
  Value known = in.library().Find(in.library().Space("Axis"), name);
  return As(known, kAxis) != nullptr ? known : NewAxis(AxisName(Value::Text(name)));
}

std::string AxisName(const Value& axis) {
  if (axis.is_text() && !axis.text().empty()) return std::string(axis.text());
  if (const Term* term = As(axis, kAxis)) return term->axis;
  Fail(codes::kTypeMismatch, "expected an axis or its name, not {}", axis.Describe());
}

ir::Ref<ir::TileLayout> LayoutOfSum(const Value& sum) {
  if (const Term* term = As(sum, kSum)) return ir::Finish(term->parts);
  Fail(codes::kTypeMismatch, "`T.TileLayout` takes `T.S[...]`, not {}", sum.Describe());
}

bool IsLayoutTerm(const Value& value) { return value.As<Term>() != nullptr; }

Value CombineLayoutTerms(Interpreter& in, syntax::Op op, const Value& left, const Value& right) {
  ir::TileLayout sum;
  if (const Term* axis = As(right, kAxis); axis != nullptr && op == syntax::Op::kMatMul) {
    sum.offset = dialect::Shifted(nullptr, axis->axis, ToScalar(in, left));
    return Value::New<Term>(kOffsets, std::move(sum));
  }
  if (op != syntax::Op::kAdd) Fail(codes::kTypeMismatch, "`@` takes a number and then an axis");
  Add(in, sum, left);
  Add(in, sum, right);
  const bool has_steps = As(left, kSum) != nullptr || As(right, kSum) != nullptr;
  return Value::New<Term>(has_steps ? kSum : kOffsets, std::move(sum));
}

}  // namespace tvmscript::eval

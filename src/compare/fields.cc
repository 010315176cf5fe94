#include "fields.h"

#include <algorithm>
#include <array>

#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/layouts.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::compare {
namespace {

using ir::Kind;

struct FieldName {
  Kind kind;
  std::string_view name;
};

constexpr auto kFollowers = std::to_array<FieldName>({
    {Kind::kCall, "ty"},
    {Kind::kIf, "ty"},
    {Kind::kSeqExpr, "ty"},
    {Kind::kVarBinding, "var"},
    {Kind::kMatchCast, "var"},
    {Kind::kBind, "var"},
    {Kind::kLet, "var"},
    {Kind::kAllocate, "buffer_var"},
    {Kind::kFor, "loop_var"},
    {Kind::kIterVar, "var"},
    {Kind::kAttrStmt, "node"},
    {Kind::kBufferType, "elem_offset"},
    {Kind::kBufferType, "layout"},
    {Kind::kBufferType, "data"},
    {Kind::kTensorType, "ndim"},
    {Kind::kShapeType, "ndim"},
    {Kind::kShapeType, "has_values"},
});

constexpr auto kAtoms = std::to_array<ir::KindRange>({
    {Kind::kBool, Kind::kDataTypeValue},
    {Kind::kPackedFunc, Kind::kTensor},
    {Kind::kPrimType},
    {Kind::kIntImm, Kind::kStringImm},
    {Kind::kOp, Kind::kGlobalVar},
    {Kind::kGenericConst, Kind::kUnknownExpr},
    {Kind::kExternFunc},
    {Kind::kUnknownStmt},
});

bool TakesTypeFromOperands(const ir::Call& call) {
  using enum dialect::Intrinsic::Result;
  const auto* op = call.op.As<ir::Op>();
  if (op == nullptr || op->family != ir::Op::Family::kTir) return true;
  const auto result = dialect::IntrinsicOf(*op).result;
  return result == kFirstArg || result == kSecondArg || result == kPointer || result == kSpelt;
}

bool StatesOwn(const ir::FieldInfo& field, const ir::BufferType& type) {
  const ir::Object* value = field.Child(type);
  if (value == nullptr) return false;
  if (const auto* layout = value->As<ir::Layout>())
    return !dialect::IsDefaultLayout(layout, type.shape);
  return field.name == "elem_offset" && !ir::IsConstant(value->To<ir::Expr>(), 0);
}

}  // namespace

bool IsBody(const ir::FieldInfo& field) {
  if (field.access == nullptr) return false;
  const Kind first = field.access->kinds.first;
  return first == Kind::kSeqExpr ||
         ir::KindRange{Kind::kBind, Kind::kDataflowBlock}.Contains(first);
}

bool Follows(Kind kind, const ir::FieldInfo& field) {
  return std::ranges::any_of(kFollowers, [&](const FieldName& follower) {
    return follower.kind == kind && follower.name == field.name;
  });
}

bool IsStated(const ir::FieldInfo& field, const ir::Object& before, const ir::Object& after) {
  if (const auto* call = before.As<ir::Call>())
    return call->op == after.To<ir::Call>().op && !TakesTypeFromOperands(*call);
  if (const auto* type = before.As<ir::BufferType>())
    return StatesOwn(field, *type) || StatesOwn(field, after.To<ir::BufferType>());
  // A thread's domain follows the attribute's value.
  const auto* attr = before.As<ir::AttrStmt>();
  return attr != nullptr && attr->node.As<ir::IterVar>() == nullptr;
}

bool IsWorthNaming(const ir::Object& node, const ir::FieldInfo& field) {
  return node.Is<ir::BufferType>() || node.Is<ir::TensorType>() || field.name == "extent" ||
         (node.Is<ir::For>() && field.role != ir::FieldRole::kBinder);
}

bool IsAtom(const ir::Object& node) {
  const auto* boxed = node.As<ir::GenericConst>();
  if (boxed != nullptr && boxed->value->Is<ir::TensorRegion>()) return false;
  return std::ranges::any_of(kAtoms,
                             [&](ir::KindRange kinds) { return kinds.Contains(node.kind()); });
}

bool IsSpread(const ir::Object& node) {
  return node.Is<ir::PrimFunc>() || node.Is<ir::Function>() || node.Is<ir::SBlock>() ||
         node.Is<ir::SBlockRealize>() || node.Is<ir::IRModule>();
}

const ir::Object* InnerOf(const ir::Object& statement) {
  if (const auto* realize = statement.As<ir::SBlockRealize>()) return realize->block.get();
  const auto* binding = statement.As<ir::Binding>();
  if (binding == nullptr) return nullptr;
  const ir::Expr& value = *binding->value;
  return value.Is<ir::If>() || value.Is<ir::Function>() ? &value : nullptr;
}

}  // namespace tvmscript::compare

#include "fields.h"

#include <algorithm>
#include <array>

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

bool IsWorthNaming(const ir::Object& node, const ir::FieldInfo& field) {
  return node.Is<ir::BufferType>() || node.Is<ir::TensorType>() || field.name == "extent" ||
         (node.Is<ir::For>() && field.role != ir::FieldRole::kBinder);
}

bool IsAtom(const ir::Object& node) {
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

#include "json/invariants.h"

#include <algorithm>

#include "json/operators.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/layouts.h"
#include "tvmscript/dialect/tile_primitives.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/tirx.h"

namespace tvmscript::json {
namespace {

using ir::Kind;

void Require(bool holds, std::string_view rule) {
  if (!holds) Fail(codes::kInvalidGraph, "{}", rule);
}

bool IsScalar(const ir::Expr& expr) { return expr.is_prim() || expr.ty.As<ir::UnknownType>(); }

void RequireScalars(const ir::List<ir::Expr>& items) {
  Require(std::ranges::all_of(items, [](const auto& item) { return IsScalar(*item); }),
          "extents and indices must be scalars or vectors");
}

void RequireBuffer(const ir::Var& var) {
  if (!var.is_buffer()) Fail(codes::kInvalidGraph, "`{:.80}` is not a buffer", var.name);
}

void RequireAccess(const ir::Var& var, size_t indices) {
  RequireBuffer(var);
  if (indices == var.buffer().shape.size()) return;
  Fail(codes::kInvalidGraph, "`{:.80}` has {} dimensions, but {} are given", var.name,
       var.buffer().shape.size(), indices);
}

/// A node that is not named below has no rule of its own.
void Check(const ir::Object& /*node*/) {}

void Check(const ir::ObjectMap& map) {
  Require(map.keys.size() == map.values.size(), "there must be a value for each key");
}

void Check(const ir::PackedFunc& /*function*/) {
  Fail(codes::kUnsupported, "a function of the program cannot be read");
}

void Check(const ir::BufferType& type) {
  RequireScalars(type.shape);
  RequireScalars(type.strides);
}

void Check(const ir::ShapeType& type) {
  RequireScalars(type.values);
  Require(type.has_values ? type.ndim == std::ssize(type.values) : type.ndim >= ir::kAnyRank,
          "`ndim` must be the number of dimensions, or -1");
}

void Check(const ir::TensorType& type) {
  Require(type.ndim >= ir::kAnyRank, "`ndim` must be the number of dimensions, or -1");
  if (!type.shape) return;
  const auto* shape = type.shape->ty.As<ir::ShapeType>();
  Require(shape != nullptr && (type.shape->Is<ir::ShapeExpr>() || type.shape->Is<ir::Var>()),
          "`shape` must be a shape, or a variable that holds one");
  Require(!shape->has_values || shape->ndim == type.ndim, "`ndim` must agree with `shape`");
}

void Check(const ir::DTensorType& type) {
  Require(type.placement->dim_specs.size() == type.device_mesh->shape.size(),
          "the placement must have an entry for each dimension of the mesh");
}

void Check(const ir::IntImm& constant) {
  const ir::DataType dtype = constant.dtype();
  Require(dtype.is_unknown() || (dtype.is_scalar() && (dtype.is_integer() || dtype.is_bool())),
          "its type must be an integer or `bool`");
  arith::IntImm(dtype, constant.value);
}

void Check(const ir::FloatImm& constant) {
  const ir::DataType dtype = constant.dtype();
  Require(dtype.is_unknown() || (dtype.is_scalar() && dtype.is_floating()),
          "its type must be a float");
}

void Check(const ir::StringImm& constant) {
  Require(constant.ty->Is<ir::StringType>(), "its type must be the string type");
}

void Check(const ir::Binary& node) { Require(IsScalar(node), "it must be a scalar or vector"); }
void Check(const ir::Unary& node) { Require(IsScalar(node), "it must be a scalar or vector"); }
void Check(const ir::Ramp& node) { Require(IsScalar(node), "it must be a vector"); }
void Check(const ir::Broadcast& node) { Require(IsScalar(node), "it must be a vector"); }

void Check(const ir::Shuffle& node) {
  Require(!node.vectors.empty() && !node.indices.empty(), "it needs vectors and indices");
}

void Check(const ir::TensorLoad& load) {
  RequireAccess(*load.source, load.indices.size());
  RequireScalars(load.indices);
}

void Check(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  Require(op == nullptr || op->family != ir::Op::Family::kTile, "a tile primitive gives no value");
  Require(op == nullptr || op->family == ir::Op::Family::kRelax ||
              std::ranges::none_of(call.args,
                                   [](const ir::Ref<ir::Expr>& arg) { return arg->Is<ir::Op>(); }),
          "an operator cannot be an intrinsic's argument");
  const dialect::AttrsSchema* schema = SchemaOfAttrs(call);
  if (schema == nullptr || (call.attrs && call.attrs->type_key == schema->type_key)) return;
  Fail(codes::kInvalidGraph, "its operator needs attributes of the type `{}`", schema->type_key);
}

void Check(const ir::Tuple& tuple) {
  const auto* type = tuple.ty.As<ir::TupleType>();
  Require(type == nullptr || type->fields.size() == tuple.fields.size(),
          "its type must have as many fields as it has");
}

void Check(const ir::TupleGetItem& item) {
  const auto* tuple = item.tuple_value->ty.As<ir::TupleType>();
  Require(item.index >= 0 && (tuple == nullptr || item.index < std::ssize(tuple->fields)),
          "the tuple has no item of this index");
}

void Check(const ir::GenericConst& constant) {
  if (!constant.value->Is<ir::Tensor>() && !constant.value->Is<ir::DataTypeValue>()) {
    Fail(codes::kUnsupported, "only tensors and dtypes can be read as constants");
  }
  Require(!constant.value->Is<ir::Tensor>() || constant.ty->Is<ir::TensorType>() ||
              constant.ty->Is<ir::DTensorType>(),
          "its type must be a tensor's");
}

void Check(const ir::ShapeExpr& shape) {
  const auto* type = shape.ty.As<ir::ShapeType>();
  Require(type != nullptr && type->has_values, "its type must be a shape with values");
}

void Check(const ir::AllocBuffer& node) { RequireBuffer(*node.buffer); }
void Check(const ir::DeclBuffer& node) { RequireBuffer(*node.buffer); }
void Check(const ir::MatchBufferRegion& node) { RequireBuffer(*node.buffer); }
void Check(const ir::TensorRegion& node) { RequireAccess(*node.source, node.region.size()); }

void Check(const ir::Allocate& node) {
  Require(node.buffer_var->ty->Is<ir::PointerType>(), "its variable must be a pointer");
}

void Check(const ir::BufferStore& store) {
  RequireAccess(*store.buffer, store.indices.size());
  RequireScalars(store.indices);
}

void Check(const ir::Scope& scope) {
  const auto* sequence = scope.body.As<ir::SeqStmt>();
  const ir::Stmt& first = sequence != nullptr ? *sequence->seq[0] : *scope.body;
  Require(ir::Stmt::kFlat.Contains(first.kind()), "it must start with a binding or allocation");
}

void Check(const ir::SeqStmt& sequence) {
  Require(sequence.seq.size() >= 2, "it needs at least two statements");
}

void Check(const ir::For& loop) {
  Require(IsScalar(*loop.loop_var) && IsScalar(*loop.min) && IsScalar(*loop.extent),
          "its variable and bounds must be scalars");
  Require(loop.loop_kind != ir::For::LoopKind::kThreadBinding || loop.thread_binding,
          "a loop of this kind needs a `thread_binding`");
}

void Check(const ir::SBlock& block) {
  for (const auto& axis : block.iter_vars) Require(!!axis->dom, "each axis needs a domain");
  for (const auto& buffer : block.alloc_buffers) RequireBuffer(*buffer);
}

void Check(const ir::SBlockRealize& realize) {
  Require(realize.iter_values.size() == realize.block->iter_vars.size(),
          "there must be a value for each axis of the block");
}

void Check(const ir::Range& range) {
  Require(IsScalar(*range.min) && IsScalar(*range.extent), "its bounds must be scalars");
}

void Check(const ir::CommReducer& reducer) {
  const size_t count = reducer.lhs.size();
  Require(count > 0 && reducer.rhs.size() == count && reducer.result.size() == count &&
              reducer.identity_element.size() == count,
          "its four lists must be equally long, and not empty");
}

void Check(const ir::Iter& iter) {
  Require(IsScalar(*iter.extent) && IsScalar(*iter.stride) && !iter.axis.empty(),
          "it needs a scalar extent and stride, and an axis");
}

void Check(const ir::TileLayout& layout) {
  if (!layout.offset) return;
  for (const auto& offset : layout.offset->values) {
    Require(offset.As<ir::Expr>() != nullptr && IsScalar(offset->To<ir::Expr>()),
            "its offsets must be scalars");
  }
}

void Check(const ir::ComposeLayout& layout) {
  dialect::Swizzled(layout.per_element, layout.swizzle_len, layout.atom_len, layout.tile_layout);
}

void Check(const ir::ExecScope& scope) {
  Require(scope.level >= ir::ExecScope::Level::kCluster, "it is wider than a cluster");
}

void Check(const ir::ScopeIdDef& ids) {
  RequireScalars(ids.extents);
  RequireScalars(ids.preferred_extents);
  Require(ids.def_ids.size() == std::max<size_t>(ids.extents.size(), 1),
          "it needs a variable for each extent, or one without an extent");
}

void Check(const ir::TilePrimitiveCall& call) {
  Require(call.op->family == ir::Op::Family::kTile, "its operator must be a tile primitive");
  const size_t count = call.args.size();
  Require(dialect::OperandsOf(dialect::PrimitiveOf(call), count).size() == count,
          "its operator takes another number of operands");
}

void Check(const ir::Placement& placement) {
  for (const int64_t axis : placement.dim_specs) {
    Require(axis >= ir::Placement::kReplica, "an axis cannot be negative");
  }
}

void Check(const ir::IRModule& module) {
  for (size_t i = 1; i < module.globals.size(); ++i) {
    const std::string& name = module.globals[i]->name_hint;
    if (name != module.globals[i - 1]->name_hint) continue;
    Fail(codes::kInvalidGraph, "two functions are called `{:.80}`", name);
  }
  if (!module.global_infos) return;
  for (const auto& infos : module.global_infos->values) {
    Require(infos.As<ir::Array>() != nullptr, "each of the `global_infos` must be an array");
    for (const auto& info : infos->To<ir::Array>().items) {
      Require(info.As<ir::VDevice>() || info.As<ir::DeviceMesh>() || info.As<ir::DummyGlobalInfo>(),
              "`global_infos` can hold only devices and meshes");
    }
  }
}

}  // namespace

void CheckInvariants(const ir::Object& node) {
  switch (node.kind()) {
#define TVMSCRIPT_CHECK(name, type, key) \
  case Kind::k##name:                    \
    return Check(node.To<ir::type>());
    TVMSCRIPT_NODE_KINDS(TVMSCRIPT_CHECK)  // NOLINT(bugprone-branch-clone)
#undef TVMSCRIPT_CHECK
  }
}

}  // namespace tvmscript::json

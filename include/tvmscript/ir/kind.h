#pragma once

#include <cstdint>

/// Every kind of node: its name, the struct that holds it, and its type key, which is TVM 0.27's
/// wherever that release has the node. Kinds that share a base struct stand together.
// clang-format off
#define TVMSCRIPT_NODE_KINDS(X) \
  X(Bool, Bool, "bool") \
  X(Int, Int, "int") \
  X(Float, Float, "float") \
  X(String, String, "ffi.String") \
  X(DataTypeValue, DataTypeValue, "DataType") \
  X(Array, Array, "ffi.Array") \
  X(Map, Map, "ffi.Map") \
  X(ObjectMap, ObjectMap, "tvmscript.ObjectMap") \
  X(PackedFunc, PackedFunc, "ffi.Function") \
  X(Tensor, Tensor, "ffi.Tensor") \
  X(Attrs, Attrs, "ir.Attrs") \
  X(PrimType, PrimType, "ir.PrimType") \
  X(PointerType, PointerType, "ir.PointerType") \
  X(StringType, StringType, "ir.StringType") \
  X(TensorMapType, TensorMapType, "tirx.TensorMapType") \
  X(TupleType, TupleType, "ir.TupleType") \
  X(BufferType, BufferType, "tirx.BufferType") \
  X(AnyType, AnyType, "relax.AnyType") \
  X(ScalarType, ScalarType, "relax.PrimStructInfo") \
  X(ShapeType, ShapeType, "relax.ShapeType") \
  X(TensorType, TensorType, "relax.TensorType") \
  X(DTensorType, DTensorType, "relax.DTensorType") \
  X(FuncType, FuncType, "relax.FuncType") \
  X(UnknownType, UnknownType, "tvmscript.UnknownType") \
  X(Add, Binary, "prim.Add") \
  X(Sub, Binary, "prim.Sub") \
  X(Mul, Binary, "prim.Mul") \
  X(Div, Binary, "prim.Div") \
  X(Mod, Binary, "prim.Mod") \
  X(FloorDiv, Binary, "prim.FloorDiv") \
  X(FloorMod, Binary, "prim.FloorMod") \
  X(Min, Binary, "prim.Min") \
  X(Max, Binary, "prim.Max") \
  X(LShift, Binary, "prim.LShift") \
  X(RShift, Binary, "prim.RShift") \
  X(BitwiseAnd, Binary, "prim.BitwiseAnd") \
  X(BitwiseOr, Binary, "prim.BitwiseOr") \
  X(BitwiseXor, Binary, "prim.BitwiseXor") \
  X(EQ, Binary, "prim.EQ") \
  X(NE, Binary, "prim.NE") \
  X(LT, Binary, "prim.LT") \
  X(LE, Binary, "prim.LE") \
  X(GT, Binary, "prim.GT") \
  X(GE, Binary, "prim.GE") \
  X(And, Binary, "prim.And") \
  X(Or, Binary, "prim.Or") \
  X(Not, Unary, "prim.Not") \
  X(BitwiseNot, Unary, "prim.BitwiseNot") \
  X(Var, Var, "ir.Var") \
  X(DataflowVar, Var, "relax.expr.DataflowVar") \
  X(IntImm, IntImm, "ir.IntImm") \
  X(FloatImm, FloatImm, "ir.FloatImm") \
  X(StringImm, StringImm, "ir.StringImm") \
  X(Cast, Cast, "prim.Cast") \
  X(Select, Select, "prim.Select") \
  X(Ramp, Ramp, "prim.Ramp") \
  X(Broadcast, Broadcast, "prim.Broadcast") \
  X(Shuffle, Shuffle, "prim.Shuffle") \
  X(Let, Let, "prim.Let") \
  X(TensorLoad, TensorLoad, "ir.TensorLoad") \
  X(Call, Call, "ir.Call") \
  X(Op, Op, "ir.Op") \
  X(GlobalVar, GlobalVar, "ir.GlobalVar") \
  X(Tuple, Tuple, "ir.Tuple") \
  X(TupleGetItem, TupleGetItem, "ir.TupleGetItem") \
  X(GenericConst, GenericConst, "ir.GenericConst") \
  X(OmittedMetadata, OmittedMetadata, "tvmscript.OmittedMetadata") \
  X(UnknownExpr, UnknownExpr, "tvmscript.UnknownExpr") \
  X(PrimValue, PrimValue, "relax.expr.PrimValue") \
  X(ShapeExpr, ShapeExpr, "relax.expr.ShapeExpr") \
  X(SeqExpr, SeqExpr, "relax.expr.SeqExpr") \
  X(If, If, "relax.expr.If") \
  X(PrimFunc, PrimFunc, "tirx.PrimFunc") \
  X(ExternFunc, ExternFunc, "relax.expr.ExternFunc") \
  X(Function, Function, "relax.expr.Function") \
  X(Bind, Bind, "tirx.Bind") \
  X(AllocBuffer, AllocBuffer, "tirx.AllocBuffer") \
  X(DeclBuffer, DeclBuffer, "tirx.DeclBuffer") \
  X(AssertStmt, AssertStmt, "tirx.AssertStmt") \
  X(ScopeIdDefStmt, ScopeIdDefStmt, "tirx.ScopeIdDefStmt") \
  X(Allocate, Allocate, "tir.Allocate") \
  X(AllocateConst, AllocateConst, "tir.AllocateConst") \
  X(Scope, Scope, "tvmscript.Scope") \
  X(BufferRealize, BufferRealize, "tir.BufferRealize") \
  X(AttrStmt, AttrStmt, "tirx.AttrStmt") \
  X(BufferStore, BufferStore, "tirx.BufferStore") \
  X(Evaluate, Evaluate, "tirx.Evaluate") \
  X(Return, Return, "tirx.Return") \
  X(Break, Jump, "tirx.Break") \
  X(Continue, Jump, "tirx.Continue") \
  X(TilePrimitiveCall, TilePrimitiveCall, "tirx.TilePrimitiveCall") \
  X(SeqStmt, SeqStmt, "tirx.SeqStmt") \
  X(IfThenElse, IfThenElse, "tirx.IfThenElse") \
  X(For, For, "tirx.For") \
  X(While, While, "tirx.While") \
  X(SBlock, SBlock, "s_tir.SBlock") \
  X(SBlockRealize, SBlockRealize, "s_tir.SBlockRealize") \
  X(UnknownStmt, UnknownStmt, "tvmscript.UnknownStmt") \
  X(VarBinding, Binding, "relax.expr.VarBinding") \
  X(MatchCast, MatchCast, "relax.expr.MatchCast") \
  X(BindingBlock, BindingBlock, "relax.expr.BindingBlock") \
  X(DataflowBlock, BindingBlock, "relax.expr.DataflowBlock") \
  X(Range, Range, "ir.Range") \
  X(IterVar, IterVar, "tirx.IterVar") \
  X(TensorRegion, TensorRegion, "ir.TensorRegion") \
  X(MatchBufferRegion, MatchBufferRegion, "s_tir.MatchBufferRegion") \
  X(CommReducer, CommReducer, "te.CommReducer") \
  X(IndexMap, IndexMap, "tirx.IndexMap") \
  X(Iter, Iter, "tirx.Iter") \
  X(TileLayout, TileLayout, "tirx.TileLayout") \
  X(ComposeLayout, ComposeLayout, "tirx.ComposeLayout") \
  X(ExecScope, ExecScope, "tirx.ExecScope") \
  X(ScopeIdDef, ScopeIdDef, "tirx.ScopeIdDef") \
  X(LambdaExpr, LambdaExpr, "tirx.LambdaExpr") \
  X(Target, Target, "target.Target") \
  X(VDevice, VDevice, "relax.VDevice") \
  X(DeviceMesh, DeviceMesh, "relax.distributed.DeviceMesh") \
  X(Placement, Placement, "relax.distributed.Placement") \
  X(DummyGlobalInfo, DummyGlobalInfo, "relax.DummyGlobalInfo") \
  X(IRModule, IRModule, "ir.IRModule")
// clang-format on

namespace tvmscript::ir {

enum class Kind : uint8_t {
#define TVMSCRIPT_ENUMERATOR(name, node, key) k##name,
  TVMSCRIPT_NODE_KINDS(TVMSCRIPT_ENUMERATOR)
#undef TVMSCRIPT_ENUMERATOR
};

/// The kinds that one struct holds, both ends included.
struct KindRange {
  Kind first;
  Kind last = first;
  [[nodiscard]] constexpr bool Contains(Kind kind) const { return first <= kind && kind <= last; }
};

}  // namespace tvmscript::ir

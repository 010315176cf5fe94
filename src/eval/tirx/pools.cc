// `T.SMEMPool` and `T.TMEMPool`, which hand out consecutive parts of shared and tensor memory.

#include <array>

#include "../convert.h"
#include "../operators.h"
#include "../python/objects.h"
#include "../tir/buffers.h"
#include "../tir/frames.h"
#include "arguments.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/hardware_layouts.h"

namespace tvmscript::eval {
namespace {

using arith::ApplyAsPython;
using ir::Expr;
using ir::Kind;
using ir::Ref;

/// The pool that a method is called on. Its state is in attributes that a script may read.
class Pool {
 public:
  explicit Pool(const Call& call) : in_(call.in), self_(*call[0].As<Instance>()) {}

  Value operator[](std::string_view name) const { return self_.Attribute(in_, name); }
  [[nodiscard]] Ref<Expr> Number(std::string_view name) const { return ToExpr(in_, (*this)[name]); }

  void MoveTo(const Ref<Expr>& offset) const {
    self_.Set(in_, "offset", AsPlain(offset));
    self_.Set(in_, "max_offset", AsPlain(arith::Apply(Kind::kMax, Number("max_offset"), offset)));
  }

 private:
  Interpreter& in_;
  Instance& self_;
};

Value NewPool(const Call& call, std::string_view name, std::span<const BuiltinRow> methods,
              std::initializer_list<Keyword> attributes) {
  Value pool = NewObject(call, name, methods, attributes);
  for (const std::string_view zero : {"offset", "max_offset"})
    pool.As<Instance>()->Set(call.in, zero, Value::Int(0));
  return pool;
}

Value LibraryFunction(Interpreter& in, std::string_view module, std::string_view name) {
  Value function = in.library().Find(in.library().Space(module), name);
  if (!function.is_bound()) Fail(codes::kUnsupported, "`{}` of this release is not modelled", name);
  return function;
}

/// The bits of `count` elements.
Ref<Expr> Bits(Interpreter& in, Ref<Expr> count, const Value& dtype) {
  return ApplyAsPython(Kind::kMul, std::move(count),
                       ToExpr(in, dtype.is_unknown() ? dtype : Value::Int(ToDType(dtype).bits)));
}

Ref<Expr> CountOf(Interpreter& in, const Value& shape) {
  if (shape.is_number())
    Fail(codes::kTypeMismatch, "a pool takes the shape as a tuple, not as {}", shape.Describe());
  return arith::ProductAsPython(ToShape(in, shape));
}

/// How many of `unit` it takes to hold `value`.
Ref<Expr> RoundedUp(const Ref<Expr>& value, const Ref<Expr>& unit) {
  const Ref<Expr> slack = arith::Sub(unit, arith::Literal(int64_t{1}));
  return ApplyAsPython(Kind::kFloorDiv, ApplyAsPython(Kind::kAdd, value, slack), unit);
}

bool Exceeds(const Expr& value, const Expr& limit) {
  return value.Is<ir::IntImm>() && limit.Is<ir::IntImm>() &&
         value.To<ir::IntImm>().value > limit.To<ir::IntImm>().value;
}

Value MoveBase(Call& call) {
  Pool(call).MoveTo(call.Expr(1));
  return Value::None();
}

Value AllocateShared(Call& call) {
  const Pool pool(call);
  Ref<Expr> start = pool.Number("offset");
  if (const Ref<Expr> align = ToExpr(call.in, call["align"]);
      align->partial() || Exceeds(*align, *arith::Literal(int64_t{0})))
    start = ApplyAsPython(Kind::kMul, RoundedUp(start, align), align);
  pool.MoveTo(ApplyAsPython(
      Kind::kAdd, start,
      RoundedUp(Bits(call.in, CountOf(call.in, call[1]), call[2]), arith::Literal(int64_t{8}))));
  return CallT(call, "decl_buffer", {call[1], call[2], pool["ptr"], call["strides"]},
               {{"byte_offset", start},
                {"scope", call["scope"]},
                {"align", call["align"]},
                {"layout", call["layout"]}});
}

Value AllocateSharedOperand(Call& call) {
  Value mode = call[3];
  if (mode.is_text()) {
    if (mode.text() != "auto" && mode.text() != "none")
      Fail(codes::kInvalidCall, "`swizzle_mode` is a `SwizzleMode`, `auto` or `none`, not `{}`",
           mode.text());
    mode = Value::Int(mode.text() == "auto" ? 3 : 0);
  }
  if (mode.is_int() && !call[2].is_unknown() && FindUnknown(call[1]) == nullptr)
    dialect::RequireWholeAtoms(ToDType(call[2]).bits, mode.integer(), ToShape(call.in, call[1]));
  const Value layout =
      CallWith(call, LibraryFunction(call.in, "tvm.backend.cuda", "mma_shared_layout"),
               {call[2], mode, call[1]});
  return CallMethod(call, call[0], "alloc", {call[1], call[2]},
                    {{"align", call[4]}, {"layout", layout}});
}

Value CommitShared(Call& call) {
  const Pool pool(call);
  if (pool["buf"].is_none()) return Value::None();
  const Ref<Expr> used = pool.Number("max_offset");
  const Ref<Expr> size = call[1].is_none() ? used : call.Expr(1);
  if (Exceeds(*used, *size))
    Fail(codes::kInvalidCall, "the pool has handed out {} bytes, which is more than {}",
         used->To<ir::IntImm>().value, size->To<ir::IntImm>().value);
  call.tir().Emit(ir::Make<ir::AttrStmt>(ir::Make<ir::Int>(0), "tirx.dyn_smem_bytes",
                                         arith::CastTo(ir::kInt64, size),
                                         ir::Make<ir::Evaluate>(arith::Literal(int64_t{0}))),
                  call.in.Own(call.span));
  return Value::None();
}

constexpr auto kSharedMethods = std::to_array<BuiltinRow>({
    {"alloc",
     "self, shape: any, dtype: any = 'float32', strides: any = None, scope: any = 'shared.dyn', "
     "align: any = 0, layout: any = 'default'",
     AllocateShared},
    {"alloc_tcgen05_mma_AB",
     "self, shape: any, dtype: any = 'float16', swizzle_mode: any = 'auto', align: any = 1024",
     AllocateSharedOperand},
    {"move_base_to", "self, offset: expr", MoveBase},
    {"commit", "self, size: expr = None", CommitShared},
});

Value NewSharedPool(Call& call) {
  if (!call[0].is_none())
    return NewPool(call, "SMEMPool", kSharedMethods, {{"buf", Value::None()}, {"ptr", call[0]}});
  const Value buffer =
      CallT(call, "alloc_buffer", {Value::Tuple({Value::Int(0)}), Value::Text("uint8")},
            {{"scope", Value::Text("shared.dyn")}});
  return NewPool(call, "SMEMPool", kSharedMethods,
                 {{"buf", buffer}, {"ptr", TirAttribute(call.in, buffer, "data")}});
}

/// How many columns of 32 bits a buffer in tensor memory takes.
Ref<Expr> ColumnsOf(const Call& call) {
  Interpreter& in = call.in;
  const Value& layout = call["layout"];
  if (!call["cols"].is_none()) return ToExpr(in, call["cols"]);
  if (layout.is_unknown()) return ToExpr(in, layout);
  const Ref<Expr> elements = layout.is_none() ? ToExpr(in, GetItem(in, call[1], Value::Int(1)))
                                              : dialect::SpanOf(ToLayout(layout), "TCol");
  return ApplyAsPython(Kind::kFloorDiv, Bits(in, elements, call[2]), arith::Literal(int64_t{32}));
}

Value AllocateTensor(Call& call) {
  const Pool pool(call);
  const Ref<Expr> start = pool.Number("offset");
  const Ref<Expr> end = ApplyAsPython(Kind::kAdd, start, ColumnsOf(call));
  if (const Ref<Expr> total = pool.Number("total_cols"); Exceeds(*end, *total))
    Fail(codes::kInvalidCall, "this needs {} columns, but the pool has {}",
         end->To<ir::IntImm>().value, total->To<ir::IntImm>().value);
  pool.MoveTo(end);
  Value layout = call["layout"];
  if (layout.is_none() && FindUnknown(call[1]) != nullptr)
    return call.in.UnknownOf(std::array{call[1]});
  if (layout.is_none()) {
    const std::vector<int64_t> shape = ToCounts(call[1]);
    if (shape.size() != 2)
      Fail(codes::kInvalidCall, "without a layout, the shape must have two dimensions");
    layout = dialect::LaneLayout(shape[0], shape[1]);
  }
  return CallT(call, "decl_buffer", {call[1], call[2]},
               {{"scope", Value::Text("tmem")}, {"allocated_addr", start}, {"layout", layout}});
}

template <bool kIsAccumulator>
Value AllocateTensorOperand(Call& call) {
  const Value layout =
      CallWith(call, LibraryFunction(call.in, "tvm.tirx.layout", "tmem_mma_operand_layout"),
               {Value::Text(kIsAccumulator ? "D" : "A"), call[1], call[2]},
               {{"M", call["M"]},
                {"cta_group", call["cta_group"]},
                {"ws", call["ws"]},
                {"sparse", call["sparse"]},
                {"group", call["group"]}});
  return CallMethod(call, call[0], "alloc", {call[1], call[2]},
                    {{"layout", layout}, {"cols", call["cols"]}});
}

Value AllocateScaleFactors(Call& call) {
  const std::vector<int64_t> shape = ToCounts(call[1]);
  const int64_t reuse = ToCount(call["sf_reuse"]);
  if (shape.size() < 2 || shape.size() > 3 || reuse == 0 || shape.back() % reuse != 0)
    Fail(codes::kInvalidCall,
         "the shape must have two or three dimensions, the last a multiple of `sf_reuse`");
  const Value layout = dialect::ScaleFactorLayout(shape[shape.size() - 2], shape.back() / reuse,
                                                  ToCount(call["sf_per_mma"]), reuse,
                                                  shape.size() == 3 ? shape[0] : 0);
  return CallMethod(call, call[0], "alloc", {call[1], call[2]}, {{"layout", layout}});
}

/// Has one warp run what `emit` emits.
void InOneWarp(const Call& call, const Ref<Expr>& warp, FunctionRef<void()> emit) {
  const Ref<Expr> id = ToExpr(call.in, CallT(call, "warp_id", {}));
  EmitIf(call, arith::Apply(Kind::kEQ, id, warp), emit);
}

void EmitTensorInstruction(const Call& call, std::string_view action, std::string_view suffix,
                           std::vector<Value> operands) {
  const Value group = Pool(call)["cta_group"];
  const Value name = group.is_unknown()
                         ? group
                         : call.in.Keep(fmt::format("tcgen05.{}.cta_group::{}.sync.aligned{}",
                                                    action, ToCount(group), suffix));
  EmitPtx(call, name, std::move(operands));
}

Value CommitTensor(Call& call) {
  const Pool pool(call);
  InOneWarp(call, pool.Number("alloc_warp"), [&] {
    EmitTensorInstruction(
        call, "alloc", ".shared::cta.b32",
        {CallT(call, "address_of", {pool["addr"]}), CallT(call, "uint32", {pool["total_cols"]})});
    if (IsTruthy(pool["sync_after_alloc"]))
      CallT(call, "evaluate", {CallT(call, "cuda.warp_sync", {})});
  });
  return Value::None();
}

Value ReleaseTensor(Call& call) {
  const Pool pool(call);
  InOneWarp(call, pool.Number("dealloc_warp"), [&] {
    EmitTensorInstruction(call, "relinquish_alloc_permit", "", {});
    EmitTensorInstruction(call, "dealloc", ".b32",
                          {pool["addr"], CallT(call, "uint32", {pool["total_cols"]})});
  });
  return Value::None();
}

#define MMA "*, M: any, cta_group: any, ws: any = False, sparse: any = False, cols: any = None"
constexpr std::string_view kAccumulator =
    "self, shape: any, dtype: any = 'float32', " MMA ", group: any = None";

constexpr auto kTensorMethods = std::to_array<BuiltinRow>({
    {"alloc", "self, shape: any, dtype: any = 'float32', *, layout: any = None, cols: any = None",
     AllocateTensor},
    {"alloc_sf", "self, shape: known, dtype: any, *, sf_per_mma, sf_reuse = 1",
     AllocateScaleFactors},
    {"alloc_tcgen05_mma_A", "self, shape: any, dtype: any = 'bfloat16', " MMA,
     AllocateTensorOperand<false>},
    {"alloc_tcgen05_mma_C", kAccumulator, AllocateTensorOperand<true>},
    {"alloc_tcgen05_mma_D", kAccumulator, AllocateTensorOperand<true>},
    {"move_base_to", "self, col: expr", MoveBase},
    {"commit", "self", CommitTensor},
    {"dealloc", "self", ReleaseTensor},
});
#undef MMA

Value NewTensorPool(Call& call) {
  Value slot = call["tmem_addr"];
  if (slot.is_none())
    slot =
        CallMethod(call, call[0], "alloc", {Value::Tuple({Value::Int(1)}), Value::Text("uint32")},
                   {{"align", Value::Int(4)}});
  const auto* buffer = slot.As<ir::Var>();
  const Value address =
      buffer != nullptr && buffer->is_buffer() ? GetItem(call.in, slot, Value::Int(0)) : slot;
  return NewPool(
      call, "TMEMPool", kTensorMethods,
      {{"total_cols", call[1]},
       {"cta_group", call["cta_group"]},
       {"alloc_warp", call["alloc_warp"]},
       {"dealloc_warp", call[call["dealloc_warp"].is_none() ? "alloc_warp" : "dealloc_warp"]},
       {"sync_after_alloc", call["sync_after_alloc"]},
       {"_addr_buf", slot},
       {"addr", address}});
}

constexpr std::string_view kSharedPool = "ptr: any = None";
constexpr std::string_view kTensorPool =
    "pool: any, total_cols: any = 512, *, cta_group: any = 1, alloc_warp: any = 0, dealloc_warp: "
    "any = None, "
    "tmem_addr: any = None, sync_after_alloc = True";
constexpr dialect::Versions kModelled = dialect::Since(dialect::Version::k27);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.SMEMPool", kSharedPool, NewSharedPool, kModelled},
    {"T.TMEMPool", kTensorPool, NewTensorPool, kModelled},
    {"tvm.backend.cuda.SMEMPool", kSharedPool, NewSharedPool, kModelled},
    {"tvm.backend.cuda.TMEMPool", kTensorPool, NewTensorPool, kModelled},
});

}  // namespace

std::span<const BuiltinRow> TirxPoolBuiltins() { return kRows; }

}  // namespace tvmscript::eval

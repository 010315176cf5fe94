// TVM's library for CUDA kernels, apart from its pools and barriers: layouts, fragments, roles and
// the profiler.

#include <array>

#include "../convert.h"
#include "../python/objects.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/hardware_layouts.h"

namespace tvmscript::eval {
namespace {

using dialect::Shape;
using dialect::Since;
using dialect::Version;
using ir::Expr;
using ir::Ref;

constexpr int64_t kWarpgroupThreads = 128;

int64_t BitsOf(const Value& dtype) {
  constexpr int kMostBits = 128;
  const int bits = ToDType(dtype).bits;
  if (bits == 0 || bits > kMostBits) Fail(codes::kUnsupported, "this dtype has no usual width");
  return bits;
}

/// The members of `SwizzleMode` are plain ints here.
int64_t ModeOf(const Value& mode) {
  if (ToCount(mode) > 3) Fail(codes::kInvalidCall, "a swizzle mode is a number from 0 to 3");
  return ToCount(mode);
}

template <int64_t kMode>
Value Mode(Call& /*call*/) {
  return Value::Int(kMode);
}

Value AtomShape(Call& call) {
  std::vector<Value> extents;
  const size_t rank = call[2].is_none() ? 2 : ItemsOf(call[2]).size();
  for (const Ref<Expr>& extent : dialect::SwizzleAtomShape(BitsOf(call[0]), ModeOf(call[1]), rank))
    extents.push_back(AsPlain(extent));
  return Value::List(std::move(extents));
}

Value FragmentLayout(Call& call) {
  const std::vector<int64_t> shape = ToCounts(call[1]);
  if (shape.size() != 2) Fail(codes::kInvalidCall, "a fragment has two dimensions");
  return dialect::FragmentLayout(call[0].text(), shape[0], shape[1], BitsOf(call[2]));
}

Value MmaOperandLayout(Call& call) {
  if (call[0].text() != "A" && call[0].text() != "D")
    Fail(codes::kInvalidCall, "the operand is `A` or `D`");
  if (IsTruthy(call["sparse"])) Fail(codes::kInvalidCall, "TVM has no layouts for sparse operands");
  std::vector<int64_t> shape = ToCounts(call[1]);
  const bool is_accumulator = call[0].text() == "D";
  if (is_accumulator && !call["group"].is_none()) {
    const std::vector<int64_t> group = ToCounts(call["group"]);
    if (shape.size() != 2 || group.size() != 3 || group[1] != 2 ||
        group[0] * 2 * group[2] != shape[1])
      Fail(codes::kInvalidCall, "`group` must split the columns as `(count, 2, width)`");
    shape = {shape[0], group[0], group[1], group[2]};
  }
  return dialect::MmaOperandLayout(
      is_accumulator, shape,
      {ToCount(call["M"]), ToCount(call["cta_group"]), IsTruthy(call["ws"])});
}

Value ScaleFactorLayout(Call& call) {
  return dialect::ScaleFactorLayout(ToCount(call[0]), ToCount(call[1]), ToCount(call[2]),
                                    ToCount(call[3]), call[4].is_none() ? 0 : ToCount(call[4]));
}

/// Allocates each thread's share of a warpgroup's tile, and gives the view of the whole.
Value AllocateShares(const Call& call, const Shape& shape, const Value& dtype,
                     const Value& layout) {
  if (shape.size() != 2) Fail(codes::kInvalidCall, "a fragment has two dimensions");
  const Value share = arith::ApplyAsPython(ir::Kind::kFloorDiv, arith::ProductAsPython(shape),
                                           arith::Literal(kWarpgroupThreads));
  const Value flat = CallT(call, "alloc_local", {Value::Tuple({share}), dtype});
  return CallWith(call, ViewAttribute(call.in, flat, "view"), {shape[0], shape[1]},
                  {{"layout", layout}});
}

Value AllocateRegisters(Call& call) {
  const Ref<Expr> rows = arith::Literal(kWarpgroupThreads);
  const Ref<Expr> columns = ToScalar(call.in, call[0]);
  return CallT(call, "alloc_local", {Value::Tuple({rows, columns}), call[1]},
               {{"layout", dialect::WarpgroupLayout(rows, columns)}});
}

Value EnterRole(Call& call) {
  Interpreter& in = call.in;
  Instance& role = *call[0].As<Instance>();
  for (const std::string_view frame : {"_if_frame", "_then_frame"})
    CallMethod(call, role.Attribute(in, frame), "__enter__", {});
  if (const Value registers = role.Attribute(in, "regs");
      !registers.is_none() && !registers.is_unknown()) {
    const Value name =
        Value::Text(IsTruthy(role.Attribute(in, "increase")) ? "setmaxnreg.inc.sync.aligned.u32"
                                                             : "setmaxnreg.dec.sync.aligned.u32");
    EmitPtx(call, name, {registers});
  }
  return call[0];
}

constexpr auto kRoleMethods = std::to_array<BuiltinRow>({
    {"__enter__", "self", EnterRole},
    {"__exit__", "self, *exception",
     [](Call& call) {
       CallMethod(call, call[0].As<Instance>()->Attribute(call.in, "_if_frame"), "__exit__", {});
       return Value::Bool(false);
     }},
});

/// A scope that only the warp, or warpgroup, with one id runs.
Value NewRole(Call& call) {
  const Ref<Expr> id = call.Expr(0);
  const Ref<Expr> is_chosen = arith::Apply(ir::Kind::kEQ, id, call.Expr(1));
  if (is_chosen->kind() == ir::Kind::kEQ) call.in.Place(*is_chosen, call.span);
  return NewObject(call, "role", kRoleMethods,
                   {{"_if_frame", CallT(call, "If", {is_chosen})},
                    {"_then_frame", CallT(call, "Then", {})},
                    {"regs", call[2]},
                    {"increase", call[3]}});
}

/// The intrinsic of the method's name. Those that give no token are statements.
template <bool kGivesToken>
Value Profile(Call& call) {
  std::vector<Value> arguments;
  for (const Call::Slot& slot : call.slots.subspan(1)) {
    if (!slot.value.is_none()) arguments.push_back(slot.value);
  }
  Value event = CallT(call, "cuda.iket." + call.builtin.name, std::move(arguments));
  return kGivesToken ? event : CallT(call, "evaluate", {std::move(event)});
}

constexpr auto kProfilerMethods = std::to_array<BuiltinRow>({
    {"mark", "self, name: any, payload: any = None", Profile<false>},
    {"range_start", "self, name: any, payload: any = None", Profile<true>},
    {"range_end", "self, token: any, payload: any = None", Profile<false>},
    {"range_push", "self, name: any, payload: any = None", Profile<false>},
    {"range_pop", "self", Profile<false>},
    {"sentinel_token", "self, name: any", Profile<true>},
});

constexpr dialect::Versions kNewer = Since(Version::k26);
constexpr dialect::Versions kNewest = Since(Version::k27);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.wg_reg_tile", "elem_per_thread: expr, dtype: any = 'float32'", AllocateRegisters, kTirx},
    {"T.alloc_tcgen05_ldst_frag", "instr_shape: str, tensor_shape: known, dtype",
     [](Call& c) { return AllocateShares(c, ToShape(c.in, c[1]), c[2], FragmentLayout(c)); },
     kTirx},
    {"T.alloc_cast_frag", "src, dtype",
     [](Call& c) {
       const ir::BufferType& source = ToBuffer(c[0]).buffer();
       return AllocateShares(c, source.shape, c[1], source.layout);
     },
     kTirx},

    {"tvm.tirx.layout.wg_local_layout", "cols: expr, rows: expr = 128",
     [](Call& c) -> Value {
       return dialect::WarpgroupLayout(ToScalar(c.in, c[1]), ToScalar(c.in, c[0]));
     },
     kTirx},
    {"tvm.tirx.layout.tcgen05_atom_layout", "instr_shape: str, tensor_shape: known, dtype",
     FragmentLayout, kTirx},
    {"tvm.tirx.layout.tmem_datapath_layout", "datapath: str, rows, cols, sub_slab = 0",
     [](Call& c) -> Value {
       return dialect::DatapathLayout(c[0].text(), ToCount(c[1]), ToCount(c[2]), ToCount(c[3]));
     },
     kNewer},
    {"tvm.tirx.layout.tmem_mma_operand_layout",
     "operand: str, shape: known, dtype: any, *, M, cta_group, ws = False, sparse = False, group: "
     "known = None",
     MmaOperandLayout, kNewer},

    {"tvm.backend.cuda.SwizzleMode", "value", [](Call& c) { return Value::Int(ModeOf(c[0])); },
     kNewer},
    {"tvm.backend.cuda.SwizzleMode.SWIZZLE_NONE", "=", Mode<0>, kNewer},
    {"tvm.backend.cuda.SwizzleMode.SWIZZLE_32B_ATOM", "=", Mode<1>, kNewer},
    {"tvm.backend.cuda.SwizzleMode.SWIZZLE_64B_ATOM", "=", Mode<2>, kNewer},
    {"tvm.backend.cuda.SwizzleMode.SWIZZLE_128B_ATOM", "=", Mode<3>, kNewer},
    {"tvm.backend.cuda.mma_atom_shape", "dtype, swizzle_mode, shape = None", AtomShape, kNewer},
    {"tvm.backend.cuda.mma_atom_layout", "dtype, swizzle_mode",
     [](Call& c) -> Value { return dialect::SwizzleAtomLayout(BitsOf(c[0]), ModeOf(c[1])); },
     kNewer},
    {"tvm.backend.cuda.mma_shared_layout", "dtype, swizzle_mode, shape: known",
     [](Call& c) -> Value {
       return dialect::SharedOperandLayout(BitsOf(c[0]), ModeOf(c[1]), ToShape(c.in, c[2]));
     },
     kNewest},
    {"tvm.backend.cuda.sf_tmem_layout", "rows, SF_K, sf_per_mma, sf_reuse = 1, pipe_depth = None",
     ScaleFactorLayout, kNewest},
    {"tvm.backend.cuda.WarpRole",
     "warp_id_var: expr, warp_id_val: expr, regs = None, increase = False", NewRole, kNewest},
    {"tvm.backend.cuda.WarpgroupRole",
     "wg_id_var: expr, wg_id_val: expr, regs = None, increase = False", NewRole, kNewest},
    {"tvm.backend.cuda.IketProfiler", "",
     [](Call& c) { return Value::New<Instance>(c.in, "IketProfiler", kProfilerMethods); }, kNewest},
});

}  // namespace

std::span<const BuiltinRow> TirxHardwareBuiltins() { return kRows; }

}  // namespace tvmscript::eval

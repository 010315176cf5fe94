#include "tvmscript/dialect/tile_primitives.h"

#include <algorithm>
#include <array>

#include "tvmscript/dialect/signature.h"

namespace tvmscript::dialect {
namespace {

using enum TilePrimitive::Form;

constexpr TilePrimitive Row(std::string_view name, std::string_view signature,
                            TilePrimitive::Form form = kOther, std::string_view held = {}) {
  return {{{ir::Object::Immortal(ir::Kind::kOp), nullptr}, ir::Op::Family::kTile, name},
          signature,
          form,
          held};
}

constexpr std::string_view kMove = "dst: out, src: in";
constexpr std::string_view kUnary = "dst: out, src: in = dst";
constexpr std::string_view kScaled = "dst: out, src: in = dst, bias: either = None, scale = None";
constexpr std::string_view kBinary = "dst: out, src1: either, src2: either";
constexpr std::string_view kAlongAxes = "dst: out, src: in, axes: axes = -1, accum = False";

constexpr std::array kPrimitives{
    Row("add", kBinary, kElementwise),
    Row("binary_chain",
        "output: out, data: in, operand0: either, operand1: either, op0: op, op1: op, "
        "reverse1 = False"),
    Row("binary_reduce",
        "binary_output: out, reduce_output: out, binary_input1: either, binary_input2: either, "
        "binary_op: op, reduce_op: op, reduce_axes: axes = -1"),
    Row("cast", kMove, kElementwise),
    Row("copy", kMove, kCopy),
    Row("copy_async", kMove, kAsyncCopy),
    Row("exp", kScaled, kElementwise),
    Row("exp2", kScaled, kElementwise),
    Row("fdiv", "dst: out, src1: in, src2: either", kElementwise),
    Row("fill", "dst: out, value"),
    Row("fma", "dst: out, src: in, scale: either, bias: either", kElementwise),
    Row("gemm",
        "D: out, A: in, B: in, C: in, transpose_A = False, transpose_B = False, alpha = 1.0, "
        "beta = 0.0",
        kProduct),
    Row("gemm_async",
        "C: out, A: in, B: in, SFA: in = None, SFB: in = None, transA = False, transB = False, "
        "accum = False"),
    Row("log2", kScaled, kElementwise),
    Row("max", kAlongAxes, kReduction),
    Row("maximum", kBinary, kElementwise),
    Row("memset", "dst: out, value"),
    Row("min", kAlongAxes, kReduction),
    Row("minimum", kBinary, kElementwise),
    Row("mul", kBinary, kElementwise),
    Row("permute_layout", kMove, kPermutation),
    Row("reciprocal", kUnary, kElementwise),
    Row("reduce_negate",
        "output: out, input: in, reduce_op: op, reduce_axes: axes = -1, accum = False", kOther,
        "output, input, reduce_axes, accum, reduce_op"),
    Row("select", "dst: out, true_value: either, false_value: either, pred: lambda", kElementwise),
    Row("silu", kMove, kElementwise),
    Row("sqrt", kScaled, kElementwise),
    Row("sub", kBinary, kElementwise),
    Row("sum", kAlongAxes, kReduction),
    Row("unary_reduce",
        "unary_output: out, reduce_output: out, unary_input: in, unary_op: op, reduce_op: op, "
        "bias: either = None, scale = None, reduce_axes: axes = -1"),
    Row("zero", kUnary),
};

}  // namespace

std::span<const TilePrimitive> TilePrimitives() { return kPrimitives; }

const TilePrimitive* FindTilePrimitive(std::string_view name) {
  const auto* found = std::ranges::find(kPrimitives, name, &TilePrimitive::name);
  return found != kPrimitives.end() ? found : nullptr;
}

std::vector<TileOperand> OperandsOf(const TilePrimitive& primitive, size_t count) {
  const std::vector<Parameter> written = ParseSignature(primitive.signature);
  std::vector<TileOperand> operands;
  for (const Parameter& held : primitive.held.empty() ? written : ParseSignature(primitive.held)) {
    const auto found = std::ranges::find(written, held.name, &Parameter::name);
    if (count < written.size() && found->type == "in" && found->fallback == "None") continue;
    operands.push_back({found->name, found->type, !found->required(),
                        static_cast<size_t>(found - written.begin())});
  }
  return operands;
}

ir::List<ir::Expr> SqueezedExtents(const ir::TensorRegion& region) {
  ir::List<ir::Expr> extents;
  for (const ir::Ref<ir::Range>& range : region.region) {
    if (!ir::IsConstant(*range->extent, 1)) extents.push_back(range->extent);
  }
  return extents;
}

std::string_view NamespaceOf(ir::ExecScope::Level level) {
  if (level == ir::ExecScope::Level::kThread) return "tile";
  if (level == ir::ExecScope::Level::kWarpgroup) return "wg";
  return ir::ExecScope::kNames[static_cast<size_t>(level)];
}

}  // namespace tvmscript::dialect

// The functions of TVM that scripts call by their `tvm.*` names, where `T` has no twin.

#include <array>

#include "../convert.h"
#include "../operators.h"
#include "../tir/tir.h"
#include "data.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using dialect::Until;
using dialect::Version;

Value MakeDType(Call& call) { return Value::DType(ToDType(call[0])); }

Value Const(Call& call) {
  if (call[1].is_none()) return ToExpr(call.in, call[0]);
  return ConvertToDType(call.in, call[1].dtype(), call[0]);
}

/// Numbers become constants, and everything else stays what it is.
Value Convert(Call& call) {
  return call[0].is_number() ? Value(ToExpr(call.in, call[0])) : call[0];
}

template <bool kIsSize>
Value MakeVar(Call& call) {
  return ir::Make<ir::Var>(ir::Ref<ir::Type>(ir::PrimType::Get(call[1].dtype())),
                           std::string(call[0].text()), kIsSize);
}

Value MakePointerType(Call& call) {
  const std::string scope(call[1].text().empty() ? "global" : call[1].text());
  return ir::Make<ir::PointerType>(std::move(call[0]).Take<ir::Type>(), scope);
}

template <ir::Kind kKind>
Value Fold(Call& call) {
  ir::Ref<ir::Expr> result;
  for (ir::Ref<ir::Expr>& operand : call.Exprs(0))
    result = result ? arith::Apply(kKind, std::move(result), std::move(operand)) : operand;
  if (!result) Fail(codes::kInvalidCall, "`{}` needs an argument", call.builtin.name);
  return result;
}

template <ir::Kind kKind>
Value Apply(Call& call) {
  return arith::Apply(kKind, call.Expr(0), call.Expr(1));
}

/// The same call of `T.name`.
Value Forward(Call& call, std::string_view name, std::vector<Value> arguments) {
  Library& library = call.in.library();
  return Invoke(call.in, library.Find(library.Space("T"), name), std::move(arguments), call.span);
}

Value MakeTarget(Call& call) { return Forward(call, "target", {call[0], call[1]}); }

Value Let(Call& call) {
  const auto* var = call[0].As<ir::Var>();
  if (var == nullptr)
    Fail(codes::kTypeMismatch, "`Let` binds a variable, not {}", call[0].Describe());
  return arith::Let(var, call.Expr(1), call.Expr(2));
}

Value MakeAxis(Call& call) {
  const auto& names = ir::IterVar::kTypeNames;
  const Value type = Value::Text(names[Position(call[2], names.size())]);
  return Forward(call, "iter_var", {call[1], call[0], type, call[3]});
}

template <ir::IterVar::IterType kType>
Value AxisType(Call& /*call*/) {
  return Value::Int(static_cast<int>(kType));
}

Value ScalableLanes(Call& call) {
  const Value lanes =
      PythonBinary(call.in, syntax::Op::kFloorDiv, call[1], Value::Int(ToDType(call[0]).bits));
  return ApplyBinary(call.in, syntax::Op::kMul, lanes, Forward(call, "vscale", {}));
}

/// For a class that scripts only name, as in `isinstance`.
Value Abstract(Call& call) {
  Fail(codes::kInvalidCall, "`{}` cannot be called", call.builtin.name);
}

constexpr std::string_view kConst = "value, dtype: dtype = None, span = None";
constexpr std::string_view kOperands = "a: expr, b: expr, span = None";
constexpr std::string_view kVar = "name: str = 'tindex', dtype: dtype = 'int32', span = None";

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"tvm.DataType", "dtype", MakeDType},
    {"tvm.ir.PointerType", "element_type: type, storage_scope: str = ''", MakePointerType},
    {"tvm.ir.PrimExpr", "", Abstract},
    {"tvm.ir.PrimType", "dtype",
     [](Call& c) { return Value(ir::Ref<ir::Type>(ir::PrimType::Get(ToDType(c[0])))); }},
    {"tvm.runtime.DataType", "dtype", MakeDType},
    {"tvm.runtime.const", kConst, Const},
    {"tvm.runtime.convert", "value", Convert},
    {"tvm.target.Target", "target: data, host: data = None", MakeTarget},
    {"tvm.te.const", kConst, Const},
    {"tvm.te.size_var", kVar, MakeVar<true>, Until(Version::k25)},
    {"tvm.te.var", kVar, MakeVar<false>},
    {"tvm.tirx.IterVar", "dom, var, iter_type: int, thread_tag: str = ''", MakeAxis},
    {"tvm.tirx.IterVar.CommReduce", "=", AxisType<ir::IterVar::IterType::kCommReduce>},
    {"tvm.tirx.IterVar.DataPar", "=", AxisType<ir::IterVar::IterType::kDataPar>},
    {"tvm.tirx.IterVar.ThreadIndex", "=", AxisType<ir::IterVar::IterType::kThreadIndex>},
    {"tvm.tirx.Let", "var, value: expr, body: expr, span = None", Let},
    {"tvm.tirx.PrimExpr", "", Abstract},
    {"tvm.tirx.all", "*args: expr, span = None", Fold<ir::Kind::kAnd>},
    {"tvm.tirx.any", "*args: expr, span = None", Fold<ir::Kind::kOr>},
    {"tvm.tirx.const", kConst, Const},
    {"tvm.tirx.div", kOperands, Apply<ir::Kind::kDiv>},
    {"tvm.tirx.get_vscale_expr", "dtype: known, min_size: int = 128", ScalableLanes},
    {"tvm.tirx.indexdiv", kOperands, Apply<ir::Kind::kFloorDiv>},
    {"tvm.tirx.indexmod", kOperands, Apply<ir::Kind::kFloorMod>},
    {"tvm.tirx.power", kOperands,
     [](Call& c) {
       return Forward(c, "pow", {c[0], c[1]});
     }},
    {"tvm_ffi.dtype", "dtype", MakeDType},
});

}  // namespace

std::span<const BuiltinRow> TvmBuiltins() { return kRows; }

}  // namespace tvmscript::eval

#include "tvmscript/te/primitives.h"

#include <algorithm>
#include <array>

#include "te/checks.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/extent.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::te {
namespace {

constexpr std::array<std::string_view, 10> kThreadTags{
    "blockIdx.x",  "blockIdx.y", "blockIdx.z", "threadIdx.x", "threadIdx.y",
    "threadIdx.z", "vthread",    "vthread.x",  "vthread.y",   "vthread.z"};

/// The signatures of the intrinsics that `Call` takes, with one, two and three operands.
constexpr std::array<std::string_view, 3> kSignatures{"x", "x, y", "cond, t, f"};

Ref<Expr> IdentityOf(ir::Kind op, ir::DataType dtype) {
  if (op == ir::Kind::kAdd) return arith::Constant(dtype, int64_t{0});
  if (op == ir::Kind::kMin) return arith::MaxValue(dtype);
  if (op == ir::Kind::kMax) return arith::MinValue(dtype);
  Refuse("`op` must be a sum, a minimum or a maximum");
}

/// A constant takes `dtype` if it can without dropping a fraction.
Ref<Expr> Fitted(Ref<Expr> value, ir::DataType dtype) {
  if (value->Is<ir::IntImm>() && value->dtype().is_int())
    return arith::Constant(dtype, value->To<ir::IntImm>().value);
  if (value->Is<ir::FloatImm>() && dtype.is_floating())
    return arith::Constant(dtype, value->To<ir::FloatImm>().value);
  return value;
}

}  // namespace

Ref<ir::Range> Interval(Ref<Expr> begin, Ref<Expr> end) {
  CheckInteger(begin, "begin");
  CheckInteger(end, "end");
  Ref<Expr> extent = ir::IsConstant(*begin, 0) ? std::move(end) : arith::Extent(begin, end);
  return ir::Make<ir::Range>(std::move(begin), std::move(extent));
}

Ref<IterVar> Axis(Ref<ir::Range> dom, std::string_view name, IterVar::IterType iter_type,
                  std::string_view thread_tag) {
  const bool is_thread = iter_type == IterVar::IterType::kThreadIndex;
  if ((is_thread || !thread_tag.empty()) &&
      std::ranges::find(kThreadTags, thread_tag) == kThreadTags.end()) {
    Refuse(
        "`thread_tag` must be `vthread`, or the `.x`, `.y` or `.z` of `blockIdx`, `threadIdx` or "
        "`vthread`, not `{}`",
        thread_tag);
  }
  if (!dom && !is_thread) Refuse("`dom` is missing, and only a thread can do without");
  ir::DataType dtype = ir::kInt32;
  if (dom) {
    CheckInteger(dom->min, "dom.min");
    CheckInteger(dom->extent, "dom.extent");
    dtype = ir::DataType::Int(std::max(dom->min->dtype().bits, dom->extent->dtype().bits));
    // The minimum keeps its dtype, as in TVM, where that decides how a block's axes print.
    if (dom->extent->dtype() != dtype)
      dom = ir::Make<ir::Range>(dom->min, arith::CastTo(dtype, dom->extent));
  }
  return ir::Make<IterVar>(std::move(dom),
                           ir::Make<ir::Var>(ir::PrimType::Get(dtype), std::string(name)),
                           iter_type, std::string(thread_tag));
}

Ref<ir::Var> Buffer(List<Expr> shape, ir::DataType dtype, std::string_view name, Ref<ir::Var> data,
                    List<Expr> strides) {
  CheckShape(shape);
  if (dtype.is_void()) Refuse("`dtype` must not be `void`");
  if (data && !data->ty->Is<ir::PointerType>() && !(data->is_prim() && data->dtype().is_handle()))
    Refuse("`data` must be a variable of the dtype `handle`, and `{}` is not", data->name);
  if (!strides.empty() && strides.size() != shape.size()) {
    Refuse("`strides` has {}, but `shape` has {}", Counted(strides.size(), "item"), shape.size());
  }
  for (size_t i = 0; i < strides.size(); ++i) CheckInteger(strides[i], Item("strides", i));
  const Ref<ir::Var> plain = build::MakeBuffer(
      {.shape = std::move(shape), .dtype = dtype, .data = data, .strides = std::move(strides)},
      dialect::kNewest);
  ir::BufferType type = plain->buffer();
  type.data = std::move(data);
  return ir::Make<ir::Var>(ir::Finish(std::move(type)), std::string(name));
}

Ref<Expr> Call(std::string_view name, List<Expr> args) {
  const dialect::Intrinsic* intrinsic = dialect::FindIntrinsic(name);
  if (intrinsic == nullptr || args.empty() || args.size() > kSignatures.size() ||
      intrinsic->signature != kSignatures[args.size() - 1]) {
    Refuse("`name` is `{}`, which is no function of {}", name, Counted(args.size(), "number"));
  }
  for (const Ref<Expr>& operand : args) CheckElement(operand, "args");
  if (name == "fmod") arith::Promote(args[0], args[1]);
  Ref<Expr> result = dialect::CallIntrinsic(*intrinsic, std::move(args), nullptr, dialect::kNewest);
  // What makes sense for other dtypes has become another node by now.
  const auto* call = result.As<ir::Call>();
  if (call == nullptr || call->op.get() != intrinsic || name == "if_then_else") return result;
  const ir::DataType dtype = call->args[0]->dtype();
  const bool counts_bits = name == "popcount" || name == "clz";
  if (counts_bits ? !dtype.is_integer() : !dtype.is_floating()) {
    Refuse("`x` of `{}` must be {}, not `{}`", name,
           counts_bits ? "an integer" : "a floating-point value", dtype.Name());
  }
  return result;
}

Ref<ir::CommReducer> Combiner(
    List<Expr> identity, FunctionRef<List<Expr>(const List<Expr>&, const List<Expr>&)> fcombine) {
  ir::CommReducer combiner;
  for (const Ref<Expr>& value : identity) {
    CheckElement(value, "fidentity");
    combiner.lhs.push_back(ir::Make<ir::Var>(value->ty, "x"));
    combiner.rhs.push_back(ir::Make<ir::Var>(value->ty, "y"));
  }
  combiner.result = fcombine({combiner.lhs.begin(), combiner.lhs.end()},
                             {combiner.rhs.begin(), combiner.rhs.end()});
  combiner.identity_element = std::move(identity);
  return ir::Finish(std::move(combiner));
}

Reduction Reduce(ir::Kind op, Ref<Expr> expr, List<IterVar> axis, Ref<Expr> where, Ref<Expr> init) {
  CheckElement(expr, "expr");
  const ir::DataType dtype = expr->dtype();
  const auto combine = [&](const List<Expr>& x, const List<Expr>& y) {
    return List<Expr>{arith::Apply(op, x[0], y[0])};
  };
  Reduction reduction{Combiner({IdentityOf(op, dtype)}, combine),
                      {std::move(expr)},
                      std::move(axis),
                      std::move(where)};
  if (init) reduction.init = {Fitted(std::move(init), dtype)};
  CheckReduction(reduction);
  return reduction;
}

}  // namespace tvmscript::te

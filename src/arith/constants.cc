// Constants, and the values that each dtype can hold.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "arith/lanes.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

using Format = DataType::Code;

constexpr double kFloat32Max = std::numeric_limits<float>::max();
constexpr double kFloat64Max = std::numeric_limits<double>::max();

/// The finite values that TVM grants a format, which are not always the format's own.
struct FloatRange {
  Format code;
  uint8_t bits;
  double max;
  bool has_negatives = true;
};

constexpr std::array<FloatRange, 15> kFloatRanges{{
    {Format::kFloat, 32, kFloat32Max},
    {Format::kFloat, 16, 65504},
    {Format::kFloat, 64, kFloat64Max},
    {Format::kBFloat, 16, kFloat32Max},
    {Format::kFloat8E3M4, 8, 31},
    {Format::kFloat8E4M3, 8, 448},
    {Format::kFloat8E4M3B11Fnuz, 8, 30, false},
    {Format::kFloat8E4M3Fn, 8, 448},
    {Format::kFloat8E4M3Fnuz, 8, 448, false},
    {Format::kFloat8E5M2, 8, 57344},
    {Format::kFloat8E5M2Fnuz, 8, 57344, false},
    {Format::kFloat8E8M0Fnu, 8, 0x1p128, false},
    {Format::kFloat6E2M3Fn, 6, 7.5},
    {Format::kFloat6E3M2Fn, 6, 28},
    {Format::kFloat4E2M1Fn, 4, 6},
}};

const FloatRange* RangeOf(DataType dtype) {
  const auto* found = std::ranges::find_if(kFloatRanges, [&](const FloatRange& range) {
    return range.code == dtype.code && range.bits == dtype.bits;
  });
  return found != kFloatRanges.end() ? found : nullptr;
}

double Lowest(const FloatRange& range) { return range.has_negatives ? -range.max : 0; }

[[noreturn]] void FailRange(DataType dtype, auto value) {
  Fail(codes::kTypeMismatch, "`{}` does not fit `{}`", value, dtype.Name());
}

bool Fits(DataType dtype, int64_t value) {
  if (dtype.is_bool()) return value == 0 || value == 1;
  if (dtype.is_int() && dtype.bits == 1) return value == 0 || value == 1;
  return Wrap(dtype, value) == value;
}

Ref<Expr> Spread(DataType dtype, Ref<Expr> scalar) {
  return dtype.is_vector() ? Broadcast(std::move(scalar), LaneCount(dtype)) : std::move(scalar);
}

Ref<Expr> Extreme(DataType dtype, bool highest) {
  if (dtype.is_unknown()) return ir::Make<ir::UnknownExpr>(ir::PrimType::Get(dtype));
  if (dtype.is_scalar() && dtype.is_integer() && dtype.bits > 0 && dtype.bits <= 64) {
    const auto sign = static_cast<int64_t>(uint64_t{1} << (dtype.bits - 1));
    const int64_t lowest = dtype.is_int() ? sign : 0;
    return ir::IntImm::Get(dtype, Wrap(dtype, highest ? ~lowest : lowest));
  }
  const FloatRange* range = dtype.is_scalar() ? RangeOf(dtype) : nullptr;
  if (range == nullptr) {
    Fail(codes::kTypeMismatch, "`{}` has no {} value", dtype.Name(), highest ? "largest" : "least");
  }
  return FloatImm(dtype, highest ? range->max : Lowest(*range));
}

}  // namespace

Ref<Expr> IntImm(DataType dtype, int64_t value) {
  if (dtype != ir::kInt64 && !dtype.is_unknown()) {
    if (!dtype.is_scalar() || !(dtype.is_integer() || dtype.is_bool())) {
      Fail(codes::kTypeMismatch, "an integer constant cannot have the type `{}`", dtype.Name());
    }
    if (!Fits(dtype, value)) FailRange(dtype, value);
  }
  return ir::IntImm::Get(dtype, value);
}

Ref<Expr> FloatImm(DataType dtype, double value) {
  if (!dtype.is_unknown() && (!dtype.is_scalar() || !dtype.is_floating())) {
    Fail(codes::kTypeMismatch, "a floating-point constant cannot have the type `{}`", dtype.Name());
  }
  const FloatRange* range = std::isfinite(value) ? RangeOf(dtype) : nullptr;
  if (range != nullptr && (value < Lowest(*range) || value > range->max)) FailRange(dtype, value);
  return ir::Make<ir::FloatImm>(ir::PrimType::Get(dtype), value);
}

Ref<Expr> Constant(DataType dtype, int64_t value) {
  const DataType element = dtype.element();
  if (element.is_floating()) return Spread(dtype, FloatImm(element, static_cast<double>(value)));
  return Spread(dtype, IntImm(element, value));
}

Ref<Expr> Constant(DataType dtype, double value) {
  if (!dtype.is_integer() && !dtype.is_bool()) {
    return Spread(dtype, FloatImm(dtype.element(), value));
  }
  const bool is_unsigned = dtype.is_uint();
  if (!(value >= (is_unsigned ? 0 : -0x1p63) && value < (is_unsigned ? 0x1p64 : 0x1p63))) {
    FailRange(dtype, value);
  }
  return Constant(dtype, is_unsigned ? static_cast<int64_t>(static_cast<uint64_t>(value))
                                     : static_cast<int64_t>(value));
}

Ref<Expr> Literal(int64_t value) {
  return ir::IntImm::Get(Fits(ir::kInt32, value) ? ir::kInt32 : ir::kInt64, value);
}

Ref<Expr> Literal(double value) {
  const bool wide = std::isfinite(value) && std::abs(value) > kFloat32Max;
  return ir::Make<ir::FloatImm>(ir::PrimType::Get(wide ? ir::kFloat64 : ir::kFloat32), value);
}

Ref<Expr> MinValue(DataType dtype) { return Extreme(dtype, /*highest=*/false); }
Ref<Expr> MaxValue(DataType dtype) { return Extreme(dtype, /*highest=*/true); }

Ref<Expr> Infinity(DataType dtype) {
  if (!dtype.is_unknown() && !(dtype.is_float() && dtype.is_scalar())) {
    Fail(codes::kTypeMismatch, "`{}` has no infinity", dtype.Name());
  }
  return FloatImm(dtype, std::numeric_limits<double>::infinity());
}

}  // namespace tvmscript::arith

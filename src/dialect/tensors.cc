#include "tvmscript/dialect/tensors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

#include "tvmscript/base/fail.h"

namespace tvmscript::dialect {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A binary floating-point format with IEEE 754's rules, narrower than `double`.
class FloatFormat {
 public:
  explicit FloatFormat(ir::DataType dtype)
      : sign_(uint64_t{1} << (dtype.bits - 1)),
        fraction_bits_(dtype.bits == 32 ? 23 : (dtype.is_float() ? 10 : 7)),
        one_(uint64_t{1} << fraction_bits_),
        infinity_(sign_ - one_),
        least_exponent_(2 - (1 << (dtype.bits - fraction_bits_ - 2))) {}

  [[nodiscard]] double Decode(uint64_t bits) const {
    const uint64_t magnitude = bits & ~sign_;
    if (magnitude > infinity_) return std::numeric_limits<double>::quiet_NaN();
    double value = std::numeric_limits<double>::infinity();
    if (magnitude < infinity_) {
      const uint64_t steps = std::max<uint64_t>(magnitude >> fraction_bits_, 1) - 1;
      value = std::ldexp(static_cast<double>(magnitude - steps * one_),
                         least_exponent_ + static_cast<int>(steps) - fraction_bits_);
    }
    return (bits & sign_) != 0 ? -value : value;
  }

  /// Rounds to nearest, ties to even. A carry out of the fraction runs into the exponent.
  [[nodiscard]] uint64_t Encode(double value) const {
    if (std::isnan(value)) return infinity_ | one_ / 2;
    const uint64_t sign = std::signbit(value) ? sign_ : 0;
    if (std::isinf(value)) return sign | infinity_;
    if (value == 0) return sign;
    const int exponent = std::max(std::ilogb(value), least_exponent_);
    const auto digits = static_cast<uint64_t>(
        std::nearbyint(std::ldexp(std::fabs(value), fraction_bits_ - exponent)));
    const auto steps = static_cast<uint64_t>(exponent - least_exponent_);
    return sign | std::min(steps * one_ + digits, infinity_);
  }

 private:
  uint64_t sign_;
  int fraction_bits_;
  uint64_t one_;
  uint64_t infinity_;
  int least_exponent_;
};

size_t ElementBytes(ir::DataType dtype) {
  if (!HasNumbers(dtype)) {
    Fail(codes::kUnsupported, "constants of type `{}` are not supported", dtype.Name());
  }
  return dtype.bits / 8;
}

double ToDouble(Number number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// Drops a fraction.
uint64_t EncodeInteger(ir::DataType dtype, Number number) {
  if (const auto* real = std::get_if<double>(&number)) {
    if (*real >= -0x1p63 && *real < 0x1p63) {
      number = static_cast<int64_t>(*real);
    } else if (*real > 0 && *real < 0x1p64) {
      number = static_cast<uint64_t>(*real);
    } else {
      Fail(codes::kTypeMismatch, "{} does not fit `{}`", *real, dtype.Name());
    }
  }
  const uint64_t most = UINT64_MAX >> (64 - dtype.bits + (dtype.is_int() ? 1 : 0));
  const auto* value = std::get_if<int64_t>(&number);
  const auto bits = value != nullptr ? static_cast<uint64_t>(*value) : std::get<uint64_t>(number);
  const bool negative = value != nullptr && *value < 0;
  if (negative ? !dtype.is_int() || ~bits > most : bits > most) {
    Fail(codes::kTypeMismatch, "{}{} does not fit `{}`", negative ? "-" : "",
         negative ? ~bits + 1 : bits, dtype.Name());
  }
  return bits;
}

uint64_t Encode(ir::DataType dtype, Number number) {
  if (dtype.is_bool()) return ToDouble(number) != 0 ? 1 : 0;
  if (dtype.is_integer()) return EncodeInteger(dtype, number);
  if (dtype.bits == 64) return std::bit_cast<uint64_t>(ToDouble(number));
  return FloatFormat(dtype).Encode(ToDouble(number));
}

}  // namespace

bool HasNumbers(ir::DataType dtype) {
  if (!dtype.is_scalar() || !std::has_single_bit(dtype.bits) || dtype.bits > 64) return false;
  if (dtype.code == ir::DataType::Code::kBFloat) return dtype.bits == 16;
  if (dtype.is_float()) return dtype.bits >= 16;
  return (dtype.is_integer() || dtype.is_bool()) && dtype.bits >= 8;
}

size_t ElementCount(const ir::Tensor& tensor) {
  return std::accumulate(tensor.shape.begin(), tensor.shape.end(), size_t{1}, std::multiplies<>());
}

Number ReadElement(const ir::Tensor& tensor, size_t index) {
  const ir::DataType dtype = tensor.dtype;
  const size_t width = ElementBytes(dtype);
  if (index >= tensor.bytes.size() / width) {
    Fail(codes::kInvalidGraph, "a tensor has less data than its shape needs");
  }
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.bytes.data() + index * width, width);
  if (dtype.is_bool()) return int64_t{bits != 0 ? 1 : 0};
  if (dtype.is_uint()) return bits;
  if (dtype.is_int()) return static_cast<int64_t>(bits << (64 - dtype.bits)) >> (64 - dtype.bits);
  return dtype.bits == 64 ? std::bit_cast<double>(bits) : FloatFormat(dtype).Decode(bits);
}

void AppendElement(ir::Tensor& tensor, Number number) {
  const size_t width = ElementBytes(tensor.dtype);
  const uint64_t bits = Encode(tensor.dtype, number);
  tensor.bytes.append(reinterpret_cast<const char*>(&bits), width);
}

}  // namespace tvmscript::dialect

#include "json/binary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "tvmscript/base/fail.h"

namespace tvmscript::json {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are copied as they lie");

constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr uint8_t kNoDigit = 0xFF;
constexpr auto kDigitValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (size_t i = 0; i < kDigits.size(); ++i) values[static_cast<uint8_t>(kDigits[i])] = i;
  return values;
}();

/// It is followed by the shape, the number of bytes, and the bytes.
struct TensorHeader {
  static constexpr uint64_t kMagic = 0xDD5E40F096B4A13F;
  uint64_t magic = kMagic;
  uint64_t reserved = 0;
  int32_t device_type = 1;  // The CPU.
  int32_t device_id = 0;
  int32_t rank = 0;
  ir::DataType dtype;
};

template <class T>
void Put(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T Take(std::string_view& bytes) {
  if (bytes.size() < sizeof(T)) Fail(codes::kInvalidGraph, "the tensor's data ends early");
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace

std::string EncodeBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* cursor = text.data();
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - i);
    uint32_t group = 0;
    for (size_t j = 0; j < count; ++j) group |= static_cast<uint8_t>(bytes[i + j]) << (16 - 8 * j);
    for (size_t j = 0; j <= count; ++j) *cursor++ = kDigits[group >> (18 - 6 * j) & 63];
  }
  return text;
}

std::string DecodeBase64(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t pending = 0;
  int bits = 0;
  for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
    const uint8_t value = kDigitValues[static_cast<uint8_t>(letter)];
    if (value == kNoDigit) Fail(codes::kInvalidGraph, "the data is not Base64");
    pending = pending << 6 | value;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      bytes += static_cast<char>(pending >> bits);
    }
  }
  return bytes;
}

std::string EncodeTensor(const ir::Tensor& tensor) {
  std::string bytes;
  Put(bytes,
      TensorHeader{.rank = static_cast<int32_t>(tensor.shape.size()), .dtype = tensor.dtype});
  for (const int64_t extent : tensor.shape) Put(bytes, extent);
  Put(bytes, uint64_t{tensor.bytes.size()});
  return EncodeBase64(bytes += tensor.bytes);
}

ir::Ref<ir::Tensor> DecodeTensor(std::string_view text) {
  const std::string decoded = DecodeBase64(text);
  std::string_view bytes = decoded;
  const auto header = Take<TensorHeader>(bytes);
  const ir::DataType dtype = header.dtype;
  if (header.magic != TensorHeader::kMagic) Fail(codes::kInvalidGraph, "the data is no tensor");
  if (ir::DataType::Parse(dtype.Name()) != dtype || dtype.lanes < 1) {
    Fail(codes::kInvalidGraph, "the tensor has no valid dtype");
  }
  if (header.rank < 0 || header.rank > static_cast<int32_t>(limits::kNesting)) {
    Fail(codes::kInvalidGraph, "a tensor cannot have {} dimensions", header.rank);
  }
  std::vector<int64_t> shape;
  int64_t bits = int64_t{dtype.bits} * dtype.lanes;
  for (int32_t i = 0; i < header.rank; ++i) {
    shape.push_back(Take<int64_t>(bytes));
    if (shape.back() < 0 || __builtin_mul_overflow(bits, shape.back(), &bits)) {
      Fail(codes::kInvalidGraph, "a tensor cannot have the extent {}", shape.back());
    }
  }
  const uint64_t needed = (static_cast<uint64_t>(bits) + 7) / 8;
  if (Take<uint64_t>(bytes) != needed || bytes.size() != needed) {
    Fail(codes::kInvalidGraph, "the tensor's shape needs {} bytes, but it has {}", needed,
         bytes.size());
  }
  return ir::Make<ir::Tensor>(dtype, std::move(shape), std::string(bytes));
}

}  // namespace tvmscript::json

#include "tvmscript/ir/data_type.h"

#include <array>
#include <charconv>

namespace tvmscript::ir {
namespace {

using Code = DataType::Code;

struct Family {
  std::string_view name;
  Code code;
  uint8_t default_bits;
  /// Whether the name is followed by a number of bits.
  bool sized;
};

// A name stands before those that it starts with.
constexpr auto kFamilies = std::to_array<Family>({
    {"int", Code::kInt, 32, true},
    {"uint", Code::kUInt, 32, true},
    {"bool", Code::kBool, 8, false},
    {"handle", Code::kHandle, 64, false},
    {"bfloat", Code::kBFloat, 16, true},
    {"float8_e3m4", Code::kFloat8E3M4, 8, false},
    {"float8_e4m3b11fnuz", Code::kFloat8E4M3B11Fnuz, 8, false},
    {"float8_e4m3fnuz", Code::kFloat8E4M3Fnuz, 8, false},
    {"float8_e4m3fn", Code::kFloat8E4M3Fn, 8, false},
    {"float8_e4m3", Code::kFloat8E4M3, 8, false},
    {"float8_e5m2fnuz", Code::kFloat8E5M2Fnuz, 8, false},
    {"float8_e5m2", Code::kFloat8E5M2, 8, false},
    {"float8_e8m0fnu", Code::kFloat8E8M0Fnu, 8, false},
    {"float6_e2m3fn", Code::kFloat6E2M3Fn, 6, false},
    {"float6_e3m2fn", Code::kFloat6E3M2Fn, 6, false},
    {"float4_e2m1fn", Code::kFloat4E2M1Fn, 4, false},
    {"float", Code::kFloat, 32, true},
});

bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <class Number>
bool ConsumePositive(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || number <= 0) return false;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return true;
}

}  // namespace

std::optional<DataType> DataType::Parse(std::string_view name) {
  if (name.empty() || name == "void") return Void();
  for (const Family& family : kFamilies) {
    if (!ConsumePrefix(name, family.name)) continue;
    DataType result{family.code, family.default_bits, 1};
    if (family.sized && !name.empty() && name[0] != 'x' && !ConsumePositive(name, result.bits))
      break;
    if (ConsumePrefix(name, "x")) {
      const bool scalable = ConsumePrefix(name, "vscalex");
      if (!ConsumePositive(name, result.lanes)) break;
      if (scalable) result.lanes = static_cast<int16_t>(-result.lanes);
    }
    if (name.empty()) return result;
    break;
  }
  return std::nullopt;
}

std::string DataType::Name() const {
  if (is_void()) return "void";
  for (const Family& family : kFamilies) {
    if (family.code != code) continue;
    std::string name(family.name);
    if (family.sized) name += std::to_string(bits);
    if (lanes > 1) name += "x" + std::to_string(lanes);
    if (lanes < 0) name += "xvscalex" + std::to_string(-lanes);
    return name;
  }
  return "unknown";
}

}  // namespace tvmscript::ir

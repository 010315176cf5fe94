// The nodes' own few functions: shared constants and look-ups.

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <mutex>

#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"

namespace tvmscript::ir {
namespace {

constexpr PrimType ImmortalType(DataType dtype) {
  return {{Object::Immortal(Kind::kPrimType, dtype.is_unknown())}, dtype};
}

// Every scalar of 8, 16, 32 or 64 bits, by code and then by width.
constexpr size_t kWidths = 4;
constexpr auto kScalarTypes = [] {
  std::array<PrimType, static_cast<size_t>(DataType::Code::kUnknown) * kWidths> types;
  for (size_t i = 0; i < types.size(); ++i) {
    const auto code = static_cast<DataType::Code>(i / kWidths);
    types[i] = ImmortalType({code, static_cast<uint8_t>(8U << (i % kWidths)), 1});
  }
  return types;
}();

constexpr const PrimType* ScalarTypeOf(DataType dtype) {
  const auto width = static_cast<size_t>(std::countr_zero(dtype.bits)) - 3;
  return &kScalarTypes[static_cast<size_t>(dtype.code) * kWidths + width];
}

const PrimType* InternRareType(DataType dtype) {
  static std::mutex mutex;
  static auto& types = *new std::map<uint32_t, PrimType>;
  const std::scoped_lock lock(mutex);
  return &types.try_emplace(std::bit_cast<uint32_t>(dtype), ImmortalType(dtype)).first->second;
}

/// The constants from 0 up, for one dtype. Never destroyed, so that they outlive other statics.
template <size_t kCount>
union SharedConstants {
  constexpr explicit SharedConstants(DataType dtype)
      : SharedConstants(ScalarTypeOf(dtype), std::make_index_sequence<kCount>()) {}
  template <size_t... kValues>
  constexpr SharedConstants(const PrimType* type, std::index_sequence<kValues...> /*values*/)
      : nodes{IntImm{{Object::Immortal(Kind::kIntImm), type}, kValues}...} {}
  constexpr ~SharedConstants() {}  // NOLINT(modernize-use-equals-default)
  std::array<IntImm, kCount> nodes;
};

constexpr int64_t kSharedCount = 257;
constinit const SharedConstants<kSharedCount> kSmallInt32(kInt32);
constinit const SharedConstants<kSharedCount> kSmallInt64(kInt64);
constinit const SharedConstants<2> kBooleans(kBool);

}  // namespace

const PrimType* PrimType::Get(DataType dtype) {
  static constexpr PrimType kVoid = ImmortalType(DataType::Void());
  static constexpr PrimType kUnknown = ImmortalType(DataType::Unknown());
  if (dtype.is_unknown()) return &kUnknown;
  if (dtype.lanes == 1 && dtype.bits >= 8 && dtype.bits <= 64 &&
      (dtype.bits & (dtype.bits - 1)) == 0) {
    return ScalarTypeOf(dtype);
  }
  return dtype.is_void() ? &kVoid : InternRareType(dtype);
}

const TupleType* TupleType::Void() {
  static const auto* const kNode = new TupleType{{Object::Immortal(Kind::kTupleType)}, {}};
  return kNode;
}

Ref<IntImm> IntImm::Get(DataType dtype, int64_t value) {
  if (value >= 0 && value < kSharedCount) {
    const auto index = static_cast<size_t>(value);
    if (dtype == kInt32) return &kSmallInt32.nodes[index];
    if (dtype == kInt64) return &kSmallInt64.nodes[index];
    if (dtype == kBool && index < 2) return &kBooleans.nodes[index];
  }
  return Make<IntImm>(PrimType::Get(dtype), value);
}

Ref<StringImm> StringImm::Of(std::string_view text) {
  return Make<StringImm>(StringType::Get(), std::string(text));
}

Ref<ShapeExpr> ShapeExpr::Of(List<Expr> values) {
  const auto rank = static_cast<int64_t>(values.size());
  return Make<ShapeExpr>(Make<ShapeType>(rank, true, std::move(values)));
}

const Ref<Object>* Map::Find(std::string_view key) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i]->value == key) return &values[i];
  }
  return nullptr;
}

void Map::Set(std::string_view key, Ref<Object> value) {
  if (const Ref<Object>* slot = Find(key)) {
    values[static_cast<size_t>(slot - values.data())] = std::move(value);
    return;
  }
  keys.push_back(Make<String>(std::string(key)));
  values.push_back(std::move(value));
}

const BaseFunc* IRModule::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      globals, name, {},
      [](const Ref<GlobalVar>& global) -> std::string_view { return global->name_hint; });
  if (found == globals.end() || (*found)->name_hint != name) return nullptr;
  return functions[static_cast<size_t>(found - globals.begin())].get();
}

}  // namespace tvmscript::ir

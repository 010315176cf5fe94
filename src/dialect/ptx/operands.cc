#include "operands.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/device_intrinsics.h"

namespace tvmscript::dialect {
namespace ptx {
namespace {

using ir::DataType;
using ir::Expr;
using ir::List;
using ir::Ref;
using Role = Operand::Role;

constexpr DataType kUInt32 = DataType::UInt(32);
constexpr DataType kUInt64 = DataType::UInt(64);
constexpr Version kVersion = Version::k27;

bool IsOpen(const Expr& value) { return value.dtype().is_unknown(); }
bool IsInteger(const Expr& value) {
  return value.dtype().is_integer() && value.dtype().is_scalar();
}
bool IsOffsetAddress(const PtxOperand& operand) {
  const auto* call = operand.value.As<ir::Call>();
  return call != nullptr && call->Calls(ir::Op::Family::kTir, "ptx.addr") && call->args.size() == 2;
}

/// Whether it can say yes or no.
bool IsCondition(const Expr& value) {
  return value.dtype().Agrees(ir::kBool) || value.dtype() == kUInt32 || value.dtype() == ir::kInt32;
}

/// A Python number in a register.
Ref<Expr> Literal(DataType dtype, const Ref<Expr>& number) {
  if (const auto* real = number.As<ir::FloatImm>()) return arith::Constant(dtype, real->value);
  const int64_t value = number->To<ir::IntImm>().value;
  if (number->dtype() != kUInt64 && dtype.is_uint() && value < 0)
    Fail(codes::kTypeMismatch, "{} does not fit `{}`", value, dtype.Name());
  if (number->dtype() != kUInt64) return arith::Constant(dtype, value);
  if (dtype.is_floating())
    return arith::Constant(dtype, static_cast<double>(static_cast<uint64_t>(value)));
  if (dtype.is_uint() && dtype.bits >= kUInt64.bits) return ir::IntImm::Get(dtype, value);
  Fail(codes::kTypeMismatch, "{} does not fit `{}`", static_cast<uint64_t>(value), dtype.Name());
}

Ref<Expr> CallOf(std::string_view name, List<Expr> args) {
  return CallIntrinsic(*FindDeviceIntrinsic(name, kVersion), std::move(args), nullptr, kVersion);
}

Wanted FitAddress(std::string_view space, Ref<Expr>& address) {
  const auto* pointer = address->ty.As<ir::PointerType>();
  if (space == "tmem") return address->dtype().Agrees(kUInt32) ? "" : "a `uint32` address";
  if (space == "shared") {
    if (pointer != nullptr) address = CallOf("cuda.cvta_generic_to_shared", {address});
    return address->dtype().Agrees(kUInt32) ? "" : "a pointer or a `uint32` address";
  }
  if (pointer != nullptr) {
    return pointer->storage_scope.starts_with("shared") ? "a pointer outside shared memory" : "";
  }
  if (!address->dtype().Agrees(kUInt64)) return "a pointer or a `uint64` address";
  address = CallIntrinsic(*FindIntrinsic("reinterpret"), {address}, HandleType(kVersion), kVersion);
  return "";
}

Wanted FitOffsetAddress(std::string_view space, Ref<Expr>& address) {
  List<Expr> args = address->To<ir::Call>().args;
  Wanted wanted = FitAddress(space, args[0]);
  address = CallOf("ptx.addr", std::move(args));
  return wanted;
}

Wanted FitConstant(std::string_view values, const PtxOperand& given, Ref<Expr>& value) {
  const size_t dots = values.find("..");
  const bool is_listed = values != "any" && dots == std::string_view::npos;
  const std::vector<std::string_view> listed = Split(values, '|');
  const auto* constant = value.As<ir::IntImm>();
  if (constant == nullptr || (given.is_literal && value->dtype().is_bool())) {
    if (IsOpen(*value) || (IsInteger(*value) && (!is_listed || value->partial()))) return "";
    return is_listed ? "the constant " + Alternatives(listed) : "an integer";
  }
  if (is_listed && std::ranges::count(listed, std::to_string(constant->value)) == 0)
    return Alternatives(listed);
  if (dots != std::string_view::npos) {
    const std::string_view least = values.substr(0, dots);
    const std::string_view most = values.substr(dots + 2);
    if (constant->value < ParseInteger(least) || constant->value > ParseInteger(most))
      return fmt::format("{} to {}", least, most);
  }
  value = Literal(ir::kInt32, value);
  return "";
}

Wanted FitPredicate(const PtxOperand& given, Ref<Expr>& value) {
  const bool is_bool = value->dtype().Agrees(ir::kBool);
  if (given.is_literal && value->Is<ir::IntImm>() && (is_bool || given.is_predicate))
    value = Literal(kUInt32, value);
  if (is_bool || (given.is_predicate && IsCondition(*value))) return "";
  return "a `bool`, or a 32-bit integer in `T.ptx.pred(...)`";
}

Wanted FitRegister(std::string_view type, std::span<const PtxOperand> group,
                   const PtxOperand& given, Ref<Expr>& value) {
  const std::vector<std::string_view> allowed = RegisterDTypes(type);
  const auto typed = std::ranges::find_if(group, [](const PtxOperand& operand) {
    return operand.value && !operand.is_literal && !IsOpen(*operand.value);
  });
  if (IsOpen(*value)) return "";
  if (given.is_literal) {
    const DataType dtype =
        typed != group.end() ? typed->value->dtype() : *DataType::Parse(allowed[0]);
    const bool may_be_any =
        typed == group.end() && std::ranges::any_of(group, [](const auto& other) {
          return other.value && IsOpen(*other.value);
        });
    // The operand that has a wrong dtype gets the complaint.
    if (may_be_any || std::ranges::count(allowed, dtype.Name()) == 0) return "";
    if (value->Is<ir::FloatImm>() && !dtype.is_float())
      return "an integer or a constant with a dtype";
    value = Literal(dtype, value);
    return "";
  }
  if (std::ranges::count(allowed, value->dtype().Name()) == 0) return Alternatives(allowed);
  const DataType first = typed->value->dtype();
  return value->dtype() == first ? "" : fmt::format("`{}` throughout", first.Name());
}

}  // namespace

std::string Alternatives(std::span<const std::string_view> words, std::string_view prefix) {
  constexpr size_t kMostShown = 8;
  const size_t shown = words.size() > kMostShown ? kMostShown - 1 : words.size();
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    text += fmt::format("{}`{}{}`",
                        i == 0                  ? ""
                        : i + 1 == words.size() ? " or "
                                                : ", ",
                        prefix, words[i]);
  }
  return shown == words.size() ? text : fmt::format("{} or {} others", text, words.size() - shown);
}

std::string Describe(const PtxOperand& operand) {
  if (!operand.value) return "`T.ptx.SINK`";
  if (operand.is_predicate) return "`T.ptx.pred(...)`";
  if (IsOffsetAddress(operand)) return "`T.ptx.addr(...)`";
  const Expr& value = *operand.value;
  if (operand.is_literal && !value.dtype().is_bool()) {
    const auto* integer = value.As<ir::IntImm>();
    return integer != nullptr ? std::to_string(integer->value) : "a float";
  }
  if (value.is_prim()) return fmt::format("a value of `{}`", value.dtype().Name());
  if (value.Is<ir::StringImm>()) return "a string";
  if (value.ty.As<ir::BufferType>() != nullptr) return "a whole buffer";
  const auto* pointer = value.ty.As<ir::PointerType>();
  return pointer != nullptr ? fmt::format("a pointer to `{}` memory", pointer->storage_scope)
                            : "this";
}

Wanted FitOperand(const Operand& operand, std::string_view type, std::span<const PtxOperand> group,
                  const PtxOperand& given, Ref<Expr>& value) {
  if (IsOffsetAddress(given)) {
    return operand.role == Role::kOffsetAddress ? FitOffsetAddress(type, value) : "a plain operand";
  }
  if (operand.role == Role::kIn && type == "pred") return FitPredicate(given, value);
  if (given.is_predicate) return "a plain operand";
  switch (operand.role) {
    case Role::kConstant:
      return FitConstant(type, given, value);
    case Role::kPointer:
      return value->ty.As<ir::PointerType>() != nullptr || IsOpen(*value) ? "" : "a pointer";
    case Role::kAddress:
    case Role::kOffsetAddress:
      return FitAddress(type, value);
    case Role::kOut:
    case Role::kInOut:
      if (!value->Is<ir::TensorLoad>() && !value->Is<ir::UnknownExpr>())
        return "a mutable scalar or a buffer's element";
      break;
    case Role::kIn:
      break;
  }
  return FitRegister(type, group, given, value);
}

bool IsGuard(const PtxOperand& guard) {
  return guard.value && !guard.is_predicate && !IsOffsetAddress(guard) &&
         IsCondition(*guard.value) && (!guard.is_literal || guard.value->dtype().is_bool());
}

}  // namespace ptx

ir::Ref<ir::Expr> PtxAddress(ir::Ref<ir::Expr> base, const PtxOperand& offset) {
  if (ptx::IsOffsetAddress({base}))
    Fail(codes::kTypeMismatch, "the base of `T.ptx.addr` cannot have an offset of its own");
  ir::Ref<ir::Expr> bytes = offset.value;
  if (!ptx::IsInteger(*bytes) && !ptx::IsOpen(*bytes)) {
    Fail(codes::kTypeMismatch, "`T.ptx.addr` takes an integer for `byte_offset`, not {}",
         ptx::Describe(offset));
  }
  if (bytes->Is<ir::IntImm>()) bytes = ptx::Literal(ir::kInt32, bytes);
  return ptx::CallOf("ptx.addr", {std::move(base), std::move(bytes)});
}

}  // namespace tvmscript::dialect

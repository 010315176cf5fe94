#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::dialect {

/// A TIR operator: `T.exp`, `T.call_extern`, `T.tvm_access_ptr`.
struct Intrinsic : ir::Op {
  /// Where the type of a call comes from.
  enum class Result : uint8_t {
    kInt32,
    kUInt32,
    kBool,
    kHandle,
    kNothing,       ///< Void; a handle until 0.25.
    kFirstArg,      ///< The type of the first argument.
    kSecondArg,     ///< The type of the second.
    kLeadingType,   ///< A dtype written before the arguments.
    kTrailingType,  ///< A dtype written after them.
    kPointer,       ///< A pointer whose element and scope depend on the arguments.
    kFixed,         ///< `dtype`.
    kOptionalType,  ///< `dtype`, unless another is written before the arguments.
    kSpelt,         ///< A dtype that one of the arguments spells out.
  };

  /// All but the first are described in device_intrinsics.h.
  enum class Nature : uint8_t {
    kGeneral,      ///< Belongs to no kind of device.
    kDevice,       ///< Has effects.
    kPureDevice,   ///< Has none.
    kInstruction,  ///< The row is a `PtxForm`.
    kShorthand,    ///< No operator: its script function builds other nodes.
    kUnmodelled,   ///< Only the name is known.
  };

  /// The operands, without a leading or trailing type. See signature.h.
  std::string_view signature;
  Result result = Result::kNothing;
  Versions versions;
  Nature nature = Nature::kGeneral;
  ir::DataType dtype = {};
};

/// The general ones.
std::span<const Intrinsic> Intrinsics();
/// Null if no version has it.
const Intrinsic* FindIntrinsic(std::string_view name);
/// The row of a TIR operator.
const Intrinsic& IntrinsicOf(const ir::Op& op);

/// The operator's name in TVM's registry, such as `tirx.tvm_call_packed` or `prim.ceil`.
std::string RegisteredName(const Intrinsic& intrinsic, Version version);
/// The way back, under the prefix of any version. Null if no version has it.
const Intrinsic* FindRegisteredIntrinsic(std::string_view name, Version version);
/// Whether a call has another type than the operator's own script function would give it.
bool HasUnusualType(const ir::Call& call, const Intrinsic& intrinsic, Version version);

/// A call with the type that TVM gives it. `type` is for the rules that take one, and else null.
/// Some calls fold, as `T.floor(1.5)` does.
ir::Ref<ir::Expr> CallIntrinsic(const Intrinsic& intrinsic, ir::List<ir::Expr> args,
                                ir::Ref<ir::Type> type, Version version);
/// The same, by a name that is known to exist.
ir::Ref<ir::Expr> CallIntrinsic(std::string_view name, ir::List<ir::Expr> args, Version version);

/// The type of `T.handle`.
ir::Ref<ir::Type> HandleType(Version version);
bool IsHandle(const ir::Type& type, Version version);
/// The type that a dtype's name means: `HandleType` for `handle`.
ir::Ref<ir::Type> TypeOf(ir::DataType dtype, Version version);

}  // namespace tvmscript::dialect

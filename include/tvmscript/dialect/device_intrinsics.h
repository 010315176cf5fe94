#pragma once

#include "tvmscript/dialect/intrinsics.h"

/// The intrinsics of one kind of device: `T.cuda.cta_sync`, `T.metal.simd_shuffle`, `T.nki.load`.
/// Those that 0.27 has under `T.ptx` are instructions, and stand in ptx.h.
///
/// A parameter is an operand of the call, unless it is left at a default of None. Its type may be
///
///   [a b '']   one of these strings or numbers, where it is a constant
///   element    a buffer stands for its first element
///   expr       a Python number may stand here, though the operand gives the call its type
namespace tvmscript::dialect {

/// The type of the attributes of `T.tensormap_encode_tiled`.
inline constexpr std::string_view kTensorMapAttrs = "tirx.TensorMapEncodeTiledAttr";

/// By name. A name has several rows if its parameters changed.
std::span<const Intrinsic> DeviceIntrinsics();
/// The rows whose names start so.
std::span<const Intrinsic> DeviceIntrinsicsFrom(std::string_view prefix);
/// Null if that version lacks it.
const Intrinsic* FindDeviceIntrinsic(std::string_view name, Version version);

}  // namespace tvmscript::dialect

#pragma once

#include "../builtin.h"
#include "tvmscript/dialect/intrinsics.h"

/// `T.cuda`, `T.ptx`, `T.metal` and the other namespaces of devices.
namespace tvmscript::eval {

/// The function or namespace that follows `T.` with this dotted name, or unbound.
Value FindDeviceName(Interpreter& in, std::string_view name);
/// Whether some version has intrinsics below `path`, which may be a function itself, as
/// `T.nvshmem.putmem_nbi` is.
bool HasDeviceMembers(std::string_view path);
/// The script function of a row of dialect/device_intrinsics.h.
Builtin& PrepareDeviceIntrinsic(Interpreter& in, const dialect::Intrinsic& intrinsic,
                                Value (*handler)(Call&));
/// The `T.ptx` of the versions where it holds instructions.
Value PtxNamespace();

/// A value as an argument of a device's intrinsic, which may be a whole buffer.
ir::Ref<ir::Expr> DeviceOperand(Interpreter& in, Value value);
/// The arguments of a built-in that takes `*args, **keywords`, with the keyword `dtype` made the
/// first of them.
Arguments WithLeadingType(Call& call);

}  // namespace tvmscript::eval

#pragma once

#include <string>
#include <string_view>

#include "tvmscript/ir/module.h"

/// The strings by which Relax names devices. `global_infos` is the module's, and may be null.
namespace tvmscript::dialect {

/// `"cuda"`, `"cuda:1"`, `"cuda:1:global"` (the second device of that kind) or `"vdevice:2"`.
/// Throws `Error` if the module has no such device. `"cuda:-1:global"` is how TVM prints one that
/// the module does not list, and gives a new one.
ir::Ref<ir::VDevice> FindVDevice(std::string_view name, const ir::Map* global_infos);

/// `"mesh[0]"`. Throws `Error` if the module has no such mesh.
ir::Ref<ir::DeviceMesh> FindDeviceMesh(std::string_view name, const ir::Map* global_infos);

/// `"S[0], R"`. Throws `Error` on other text.
ir::Ref<ir::Placement> ParsePlacement(std::string_view text);
std::string PlacementText(const ir::Placement& placement);

}  // namespace tvmscript::dialect

#include <charconv>
#include <span>

#include "dialect/relax/nodes.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace {

using ir::Ref;

/// Each of these removes what it reads from the front of `text`.
bool Take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<uint32_t> TakeIndex(std::string_view& text) {
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return index;
}

/// `[3]`
std::optional<uint32_t> TakeSubscript(std::string_view& text) {
  const auto index = Take(text, "[") ? TakeIndex(text) : std::nullopt;
  return index && Take(text, "]") ? index : std::nullopt;
}

std::span<const Ref<ir::Object>> GlobalInfos(const ir::Map* global_infos, std::string_view key) {
  const auto* list = global_infos != nullptr ? global_infos->Get<ir::Array>(key) : nullptr;
  if (list == nullptr) return {};
  return list->items;
}

}  // namespace

bool relax::SameDevice(const ir::VDevice* a, const ir::VDevice* b) {
  return a == b || (a != nullptr && b != nullptr && ir::StructuralEqual(*a, *b));
}

const ir::VDevice* relax::AgreedDevice(const std::vector<const TensorType*>& tensors) {
  const ir::VDevice* agreed = nullptr;
  for (const TensorType* tensor : tensors) {
    const ir::VDevice* device = tensor->vdevice.get();
    if (agreed == nullptr) agreed = device;
    if (device != nullptr && !SameDevice(agreed, device)) return nullptr;
  }
  return agreed;
}

Ref<ir::VDevice> FindVDevice(std::string_view name, const ir::Map* global_infos) {
  const std::string_view kind = name.substr(0, name.find(':'));
  std::string_view rest = name.substr(kind.size());
  if (Take(rest, ":-1:")) {
    return ir::Make<ir::VDevice>(
        MakeTarget(*ir::Make<ir::String>(std::string(kind)), nullptr, kNewest), 0,
        std::string(rest));
  }
  const auto index = Take(rest, ":") ? TakeIndex(rest) : 0;
  if (!index || !(rest.empty() || rest.starts_with(':'))) {
    Fail(codes::kInvalidCall, R"(`"{}"` does not name a device as `"cuda:0"` does)", name);
  }
  uint32_t seen = 0;
  for (const Ref<ir::Object>& info : GlobalInfos(global_infos, "vdevice")) {
    const auto* device = info.As<ir::VDevice>();
    if (device == nullptr) continue;
    const bool counts =
        kind == "vdevice" || (device->target && device->target->kind_name() == kind);
    if (counts && seen++ == *index) return device;
  }
  Fail(codes::kInvalidCall, "`I.module_global_infos` declares no virtual device `\"{}\"`", name);
}

Ref<ir::DeviceMesh> FindDeviceMesh(std::string_view name, const ir::Map* global_infos) {
  const std::string_view key = name.substr(0, name.find('['));
  std::string_view rest = name.substr(key.size());
  const auto index = TakeSubscript(rest);
  if (!index || !rest.empty()) {
    Fail(codes::kInvalidCall, R"(`"{}"` does not name a device mesh as `"mesh[0]"` does)", name);
  }
  const auto infos = GlobalInfos(global_infos, key);
  const auto* mesh = *index < infos.size() ? infos[*index].As<ir::DeviceMesh>() : nullptr;
  if (mesh == nullptr) {
    Fail(codes::kInvalidCall, "`I.module_global_infos` declares no device mesh `\"{}\"`", name);
  }
  return mesh;
}

Ref<ir::Placement> ParsePlacement(std::string_view text) {
  std::vector<int64_t> specs;
  for (std::string_view rest = text; !rest.empty();) {
    if (Take(rest, ",") || Take(rest, " ")) continue;
    if (Take(rest, "R")) {
      specs.push_back(ir::Placement::kReplica);
    } else if (const auto axis = Take(rest, "S") ? TakeSubscript(rest) : std::nullopt) {
      specs.push_back(*axis);
    } else {
      Fail(codes::kInvalidCall, R"(`"{}"` is not a placement such as `"S[0], R"`)", text);
    }
  }
  return ir::Make<ir::Placement>(std::move(specs));
}

std::string PlacementText(const ir::Placement& placement) {
  std::string text;
  for (const int64_t spec : placement.dim_specs) {
    if (!text.empty()) text += ", ";
    text += spec == ir::Placement::kReplica ? "R" : fmt::format("S[{}]", spec);
  }
  return text;
}

}  // namespace tvmscript::dialect

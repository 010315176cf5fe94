// Devices, virtual devices and device meshes.

#include <array>

#include "eval/definition.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/dialect/target.h"
#include "unknown_infos.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using ir::Ref;

struct DeviceKind {
  std::string_view name;
  /// DLPack's number for it.
  int64_t code;
};

constexpr auto kDeviceKinds = std::to_array<DeviceKind>({
    {"cpu", 1},
    {"llvm", 1},
    {"c", 1},
    {"cuda", 2},
    {"nvptx", 2},
    {"opencl", 4},
    {"vulkan", 7},
    {"metal", 8},
    {"vpi", 9},
    {"rocm", 10},
    {"ext_dev", 12},
    {"webgpu", 15},
    {"hexagon", 16},
});

Value DeviceOf(int64_t code, const Value& index) {
  ir::Map device;
  device.Set("device_type", ir::Make<ir::Int>(code));
  device.Set("index", ir::Make<ir::Int>(index.is_none() ? 0 : index.integer()));
  return ir::Finish(std::move(device));
}

int64_t DeviceCode(std::string_view name) {
  for (const DeviceKind& kind : kDeviceKinds) {
    if (kind.name == name) return kind.code;
  }
  Fail(codes::kInvalidCall, "`{}` is not a kind of device", name);
}

Value Device(Call& call) {
  if (call[0].is_int()) return DeviceOf(call[0].integer(), call[1]);
  if (!call[0].is_text()) {
    Fail(codes::kTypeMismatch, "a kind of device is a name or a number, not {}",
         call[0].Describe());
  }
  return DeviceOf(DeviceCode(call[0].text()), call[1]);
}

/// `R.cuda(0)`: the built-in's own name is the kind.
Value NamedDevice(Call& call) {
  const std::string_view name = call.builtin.name;
  return DeviceOf(DeviceCode(name.substr(name.find('.') + 1)), call[0]);
}

Value VirtualDevice(Call& call) {
  const auto* description = call[0].As<ir::Object>();
  Ref<ir::Target> target = description != nullptr
                               ? dialect::MakeTarget(*description, nullptr, call.in.version)
                               : nullptr;
  return ir::Make<ir::VDevice>(std::move(target), call[1].integer(), std::string(call[2].text()));
}

Value LookUpVirtualDevice(Call& call) {
  if (AreUnknown(GlobalInfos(call.in))) return Interpreter::StillUnknown();
  return dialect::FindVDevice(fmt::format("{}:{}", call[0].text(), call[1].integer()),
                              GlobalInfos(call.in));
}

std::vector<int64_t> Integers(const Value& value, std::string_view what) {
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr)
    Fail(codes::kTypeMismatch, "{} must be a list of ints, not {}", what, value.Describe());
  std::vector<int64_t> integers;
  for (const Value& item : sequence->items) {
    if (!item.is_int())
      Fail(codes::kTypeMismatch, "{} must hold ints, not {}", what, item.Describe());
    integers.push_back(item.integer());
  }
  return integers;
}

std::vector<int64_t> IntegersIn(Interpreter& in, const ir::Range& range) {
  const auto* first = range.min.As<ir::IntImm>();
  const auto* count = range.extent.As<ir::IntImm>();
  if (first == nullptr || count == nullptr || first->value < 0 || first->value > INT32_MAX ||
      count->value < 0) {
    Fail(codes::kTypeMismatch, "a range of devices must be constant, and not negative");
  }
  in.Step(static_cast<uint64_t>(count->value));
  std::vector<int64_t> integers;
  integers.reserve(count->value);
  for (int64_t i = 0; i < count->value; ++i) integers.push_back(first->value + i);
  return integers;
}

Value DeviceMesh(Call& call) {
  ir::DeviceMesh mesh;
  mesh.shape = Integers(call[0], "the shape of a mesh");
  mesh.device_range = call[1].As<ir::Range>();
  if (mesh.device_range && mesh.device_range->partial()) return Interpreter::StillUnknown();
  mesh.device_ids = mesh.device_range ? IntegersIn(call.in, *mesh.device_range)
                                      : Integers(call[1], "the devices of a mesh");
  double places = 1;
  for (const int64_t extent : mesh.shape) places *= static_cast<double>(extent);
  if (places != static_cast<double>(mesh.device_ids.size())) {
    Fail(codes::kTypeMismatch, "the mesh has {} places, but {} devices", places,
         mesh.device_ids.size());
  }
  return ir::Finish(std::move(mesh));
}

Value DummyGlobalInfo(Call& /*call*/) { return ir::Make<ir::DummyGlobalInfo>(); }

constexpr std::string_view kIndex = "dev_id: int = 0";
constexpr std::string_view kDevice = "device_type, index: int = None";
constexpr std::string_view kVirtualDevice =
    "target: data = None, vdevice_id: int = 0, memory_scope: str = 'global'";
constexpr std::string_view kMesh = "shape: known, device_ids: known";

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"R.device", kDevice, Device},
    {"R.cpu", kIndex, NamedDevice},
    {"R.cuda", kIndex, NamedDevice},
    {"R.ext_dev", kIndex, NamedDevice},
    {"R.hexagon", kIndex, NamedDevice},
    {"R.metal", kIndex, NamedDevice},
    {"R.opencl", kIndex, NamedDevice},
    {"R.rocm", kIndex, NamedDevice},
    {"R.vpi", kIndex, NamedDevice},
    {"R.vulkan", kIndex, NamedDevice},
    {"R.webgpu", kIndex, NamedDevice},
    {"tvm.device", kDevice, Device},
    {"tvm.cpu", kIndex, NamedDevice},
    {"tvm.cuda", kIndex, NamedDevice},
    {"tvm.metal", kIndex, NamedDevice},
    {"tvm.opencl", kIndex, NamedDevice},
    {"tvm.rocm", kIndex, NamedDevice},
    {"tvm.vulkan", kIndex, NamedDevice},
    {"I.vdevice", kVirtualDevice, VirtualDevice},
    {"tvm.ir.VDevice", kVirtualDevice, VirtualDevice},
    {"tvm.ir.global_info.VDevice", kVirtualDevice, VirtualDevice},
    {"tvm.relax.VDevice", kVirtualDevice, VirtualDevice},
    {"I.lookup_vdevice", "target_kind: str, device_index: int = -1", LookUpVirtualDevice},
    {"I.dummy_global_info", "", DummyGlobalInfo},
    {"R.device_mesh", kMesh, DeviceMesh},
    {"R.dist.device_mesh", kMesh, DeviceMesh},
    {"tvm.relax.distributed.DeviceMesh", kMesh, DeviceMesh},
});

}  // namespace

std::span<const BuiltinRow> RelaxDeviceBuiltins() { return kRows; }

const ir::Map* GlobalInfos(const Interpreter& in) {
  return in.context.module != nullptr ? &in.context.module->global_infos : nullptr;
}

}  // namespace tvmscript::eval

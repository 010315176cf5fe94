// The kinds of target, their options, and the tags.

#include "dialect/target_table.h"

#include <algorithm>
#include <array>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::dialect::targets {
namespace {

using enum OptionType;

constexpr auto kCommon = std::to_array<Option>({
    {"kind", kString},
    {"keys", kStrings},
    {"tag", kString},
    {"device", kString},
    {"model", kString},
    {"libs", kStrings},
    {"from_device", kInt},
    {"target_device_type", kInt},
    {"host", kTarget},
});

constexpr auto kLlvm = std::to_array<Option>({
    {"mattr", kStrings},
    {"mcpu", kString},
    // Later releases fill in the triple of the machine that they run on.
    {"mtriple", kString, "", Until(Version::k23)},
    {"mtriple", kString, nullptr, Since(Version::k24)},
    {"mfloat-abi", kString},
    {"mabi", kString},
    {"num-cores", kInt},
    {"fast-math", kBool},
    {"fast-math-nnan", kBool},
    {"fast-math-ninf", kBool},
    {"fast-math-nsz", kBool},
    {"fast-math-arcp", kBool},
    {"fast-math-contract", kBool},
    {"fast-math-reassoc", kBool},
    {"opt-level", kInt},
    {"cl-opt", kStrings},
    {"jit", kString},
    {"vector-width", kInt},
});

constexpr auto kC = std::to_array<Option>({
    {"mcpu", kString},
    {"march", kString},
    {"workspace-byte-alignment", kInt},
    {"constants-byte-alignment", kInt},
});

constexpr auto kCuda = std::to_array<Option>({
    {"mcpu", kString},
    {"arch", kString, "sm_50"},
    {"max_shared_memory_per_block", kInt},
    {"max_threads_per_block", kInt},
    {"thread_warp_size", kInt, "32"},
    {"registers_per_block", kInt},
    {"l2_cache_size_bytes", kInt},
    {"max_num_threads", kInt, "1024"},
});

constexpr auto kNvptx = std::to_array<Option>({
    {"mcpu", kString, "sm_50"},
    {"mtriple", kString, "nvptx64-nvidia-cuda"},
    {"max_num_threads", kInt, "1024"},
    {"thread_warp_size", kInt, "32"},
});

constexpr auto kRocm = std::to_array<Option>({
    {"mcpu", kString, "gfx900"},
    {"mtriple", kString, "amdgcn-amd-amdhsa-hcc"},
    {"mattr", kStrings},
    {"max_num_threads", kInt, "256"},
    {"max_threads_per_block", kInt, "256"},
    {"max_shared_memory_per_block", kInt, "65536"},
    {"thread_warp_size", kInt, "64"},
});

constexpr auto kOpenCl = std::to_array<Option>({
    {"max_threads_per_block", kInt, "256"},
    {"max_shared_memory_per_block", kInt, "16384"},
    {"max_num_threads", kInt, "256"},
    {"thread_warp_size", kInt, "1"},
    {"texture_spatial_limit", kInt, "16384"},
    {"texture_depth_limit", kInt, "2048"},
    {"max_function_args", kInt, "128"},
    {"image_base_address_alignment", kInt, "64"},
});

constexpr auto kMetal = std::to_array<Option>({
    {"max_num_threads", kInt, "256"},
    {"max_threads_per_block", kInt, "256"},
    {"max_shared_memory_per_block", kInt, "32768"},
    {"thread_warp_size", kInt, "16"},
    {"max_function_args", kInt, "31"},
});

constexpr auto kVulkan = std::to_array<Option>({
    {"mattr", kStrings},
    {"supports_float16", kBool},
    {"supports_float32", kBool, "1"},
    {"supports_float64", kBool},
    {"supports_int8", kBool},
    {"supports_int16", kBool},
    {"supports_int32", kBool, "1"},
    {"supports_int64", kBool},
    {"supports_8bit_buffer", kBool},
    {"supports_16bit_buffer", kBool},
    {"supports_storage_buffer_storage_class", kBool},
    {"supports_push_descriptor", kBool},
    {"supports_dedicated_allocation", kBool},
    {"supports_integer_dot_product", kBool},
    {"supports_cooperative_matrix", kBool},
    {"supported_subgroup_operations", kInt},
    {"max_num_threads", kInt, "256"},
    {"max_threads_per_block", kInt, "256"},
    {"thread_warp_size", kInt, "1"},
    {"max_block_size_x", kInt},
    {"max_block_size_y", kInt},
    {"max_block_size_z", kInt},
    {"max_push_constants_size", kInt},
    {"max_uniform_buffer_range", kInt},
    {"max_storage_buffer_range", kInt},
    {"max_per_stage_descriptor_storage_buffer", kInt},
    {"max_shared_memory_per_block", kInt},
    {"device_type", kString},
    {"device_name", kString},
    {"driver_name", kString},
    {"driver_version", kInt},
    {"vulkan_api_version", kInt},
    {"max_spirv_version", kInt},
});

constexpr auto kWebGpu = std::to_array<Option>({
    {"max_num_threads", kInt, "256"},
    {"max_shared_memory_per_block", kInt, "32768", Since(Version::k27)},
    {"supports_subgroups", kBool, "0", Since(Version::k24)},
    {"thread_warp_size", kInt, "1", Since(Version::k24)},
});

constexpr auto kHexagon = std::to_array<Option>({
    {"mattr", kStrings},
    {"mcpu", kString},
    {"mtriple", kString},
    {"llvm-options", kStrings},
    {"num-cores", kInt},
    {"vtcm-capacity", kInt},
});

constexpr auto kTrainium = std::to_array<Option>({
    {"partition_size", kInt},
    {"max_sbuf_size_per_partition", kInt},
    {"max_psum_size_per_partition", kInt},
    {"num-cores", kInt},
});

constexpr auto kComposite = std::to_array<Option>({{"devices", kTargets}});

constexpr auto kKinds = std::to_array<TargetKind>({
    {"llvm", "cpu", kLlvm},
    {"c", "cpu", kC},
    {"cuda", "cuda,gpu", kCuda},
    {"cuda_host", "cpu", {}, Since(Version::k24)},
    {"nvptx", "cuda,gpu", kNvptx},
    {"rocm", "rocm,gpu", kRocm},
    {"opencl", "opencl,gpu", kOpenCl},
    {"metal", "metal,gpu", kMetal},
    {"vulkan", "vulkan,gpu", kVulkan},
    {"webgpu", "webgpu,gpu", kWebGpu},
    {"hexagon", "hexagon,cpu", kHexagon},
    {"trn", "", kTrainium, Since(Version::k25)},
    {"composite", "", kComposite},
    {"ext_dev", ""},
    {"hybrid", "", {}, Until(Version::k23)},
    {"test", ""},
});

/// Tags that begin with `prefix` and end with one of `names` stand for `base`, then `options`.
struct Tags {
  std::string_view prefix;
  std::string_view names;
  std::string_view base;
  std::string_view options;
  /// A description of the host, if there is one.
  std::string_view host = {};
};

constexpr std::string_view kNvidia =
    "cuda -max_shared_memory_per_block=49152 -max_threads_per_block=1024 "
    "-registers_per_block=65536";
constexpr std::string_view kApple = "metal -thread_warp_size=32 -max_threads_per_block=1024";
constexpr std::string_view kAws = "llvm -keys=x86,cpu -mcpu=skylake-avx512";
constexpr std::string_view kAppleM1 = "llvm -mtriple=arm64-apple-macos -mcpu=apple-m1";

constexpr auto kTags = std::to_array<Tags>({
    {"nvidia/", "tegra-x1 jetson-nano jetson-tx1", kNvidia,
     "-arch=sm_53 -registers_per_block=32768"},
    {"nvidia/", "jetson-tx2", kNvidia, "-arch=sm_62 -registers_per_block=32768"},
    {"nvidia/", "tesla-k80", kNvidia, "-arch=sm_37"},
    {"nvidia/", "quadro-gp100 tesla-p100", kNvidia, "-arch=sm_60"},
    {"nvidia/geforce-gtx-", "1050 1060 1070 1070-ti 1080 1080-ti", kNvidia, "-arch=sm_61"},
    {"nvidia/", "nvidia-titan-x nvidia-titan-xp tesla-p4 tesla-p40", kNvidia, "-arch=sm_61"},
    {"nvidia/", "nvidia-titan-v nvidia-v100 quadro-gv100", kNvidia, "-arch=sm_70"},
    {"nvidia/geforce-rtx-", "2060 2070 2080 2080-ti", kNvidia, "-arch=sm_75"},
    {"nvidia/quadro-rtx-", "4000 5000 6000 8000", kNvidia, "-arch=sm_75"},
    {"nvidia/", "nvidia-t4 nvidia-titan-rtx", kNvidia, "-arch=sm_75"},
    {"nvidia/", "nvidia-a30", kNvidia, "-arch=sm_80"},
    {"nvidia/", "nvidia-a100", kNvidia, "-arch=sm_80 -l2_cache_size_bytes=41943040"},
    {"nvidia/geforce-rtx-", "3060 3070 3070-ti 3080 3080-ti 3090 3090-ti", kNvidia, "-arch=sm_86"},
    {"nvidia/", "nvidia-a2 nvidia-a10 nvidia-a10g nvidia-a16 nvidia-a40 rtx-a6000", kNvidia,
     "-arch=sm_86"},
    {"nvidia/", "geforce-rtx-4090", kNvidia, "-arch=sm_89 -l2_cache_size_bytes=75497472"},
    {"nvidia/", "nvidia-h100", kNvidia, "-arch=sm_90a -l2_cache_size_bytes=52428800"},
    {"nvidia/", "nvidia-b100", kNvidia, "-arch=sm_100a -l2_cache_size_bytes=52428800"},
    {"nvidia/", "geforce-rtx-5060-ti", kNvidia, "-arch=sm_120 -l2_cache_size_bytes=33554432"},
    {"apple/", "m1-gpu", kApple, "", kAppleM1},
    {"apple/", "m1-gpu-restricted", kApple, "-max_threads_per_block=256", kAppleM1},
    {"apple/", "m2-gpu", kApple, "", "llvm -mtriple=arm64-apple-macos -mcpu=apple-m2"},
    {"qcom/adreno-", "opencl", "opencl", "-device=adreno"},
    {"qcom/adreno-", "opencl-clml", "opencl", "-device=adreno -keys=adreno,opencl,gpu,clml"},
    {"qcom/adreno-", "opencl-texture", "opencl", "-device=adreno -keys=adreno,opencl,gpu,texture"},
    {"qcom/adreno-", "vulkan", "vulkan", "-device=adreno"},
    {"qcom/adreno-", "vulkan-texture", "vulkan", "-device=adreno -keys=adreno,vulkan,gpu,texture"},
    {"aws/cpu/c5.", "large", kAws, "-num-cores=1"},
    {"aws/cpu/c5.", "xlarge", kAws, "-num-cores=2"},
    {"aws/cpu/c5.", "2xlarge", kAws, "-num-cores=4"},
    {"aws/cpu/c5.", "4xlarge", kAws, "-num-cores=8"},
    {"aws/cpu/c5.", "9xlarge", kAws, "-num-cores=18"},
    {"aws/cpu/c5.", "12xlarge", kAws, "-num-cores=24 -mcpu=cascadelake"},
    {"aws/cpu/c5.", "18xlarge", kAws, "-num-cores=36"},
    {"aws/cpu/c5.", "24xlarge", kAws, "-num-cores=48 -mcpu=cascadelake"},
});

/// The row of `tables` that has `name` in `version`. Otherwise null, with a suggestion in `hint`.
template <class Row>
const Row* Find(std::initializer_list<std::span<const Row>> tables, std::string_view name,
                Version version, std::string& hint) {
  std::vector<std::string_view> others;
  for (const auto table : tables) {
    for (const Row& row : table) {
      if (!row.versions.Contains(version)) continue;
      if (row.name == name) return &row;
      others.push_back(row.name);
    }
  }
  hint = DidYouMean(name, others);
  return nullptr;
}

}  // namespace

const TargetKind& GetKind(std::string_view name, Version version) {
  std::string hint;
  if (const auto* kind = Find<TargetKind>({kKinds}, name, version, hint)) return *kind;
  Fail(codes::kInvalidCall, "`{}` is no kind of target{}", name, hint);
}

const Option& GetOption(const TargetKind& kind, std::string_view name, Version version) {
  std::string hint;
  if (const auto* option = Find<Option>({kCommon, kind.options}, name, version, hint)) {
    return *option;
  }
  Fail(codes::kInvalidCall, "a `{}` target has no option `{}`{}", kind.name, name, hint);
}

ir::Map ExpandTag(std::string_view tag, Version version) {
  for (const Tags& row : kTags) {
    if (!tag.starts_with(row.prefix)) continue;
    if (std::ranges::count(Split(row.names, ' '), tag.substr(row.prefix.size())) == 0) continue;
    ir::Map config = ParseCommandLine(fmt::format("{} {}", row.base, row.options), version);
    if (!row.host.empty()) config.Set("host", ir::Finish(ParseCommandLine(row.host, version)));
    return config;
  }
  Fail(codes::kUnsupported,
       "the options of the target tag `{}` are not known here; describe it with a dict", tag);
}

}  // namespace tvmscript::dialect::targets

// The names under which TVM registers the TIR operators.

#include <algorithm>
#include <array>

#include "tvmscript/dialect/device_intrinsics.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/ptx.h"

namespace tvmscript::dialect {
namespace {

/// The TIR operators that are not registered under the name that they print with.
constexpr auto kRegisteredAs = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"call_cpacked", "tvm_call_cpacked"},
    {"call_cpacked_lowered", "tvm_call_cpacked_lowered"},
    {"call_packed", "tvm_call_packed"},
    {"call_packed_lowered", "tvm_call_packed_lowered"},
    {"cuda.mma_fill", "mma_fill"},
    {"cuda.mma_fill_legacy", "mma_fill_legacy"},
    {"cuda.mma_store", "mma_store"},
    {"cuda.mma_store_legacy", "mma_store_legacy"},
    {"cuda.timer_end", "timer_end_cuda"},
    {"cuda.timer_finalize", "timer_finalize_cuda"},
    {"cuda.timer_init", "timer_init_cuda"},
    {"cuda.timer_start", "timer_start_cuda"},
    {"metal.make_filled_simdgroup_matrix", "make_filled_simdgroup_matrix"},
    {"metal.simdgroup_load", "simdgroup_load"},
    {"metal.simdgroup_multiply_accumulate", "simdgroup_multiply_accumulate"},
    {"metal.simdgroup_store", "simdgroup_store"},
    {"ptx.cp_async", "ptx.cp_async_raw"},
    {"ptx.cp_async.bulk.s2c", "ptx.cp_async_bulk_shared_to_cluster"},
});

/// From 0.27 on these belong to no dialect.
constexpr auto kShared =
    std::to_array<std::string_view>({"ceil", "clz", "if_then_else", "likely", "log2", "vscale"});

/// What follows the dialect's prefix.
std::string BareName(const Intrinsic& intrinsic) {
  std::string name(intrinsic.name);
  for (const auto& [printed, registered] : kRegisteredAs) {
    if (printed == intrinsic.name) name = registered;
  }
  // Only the outermost group is part of the name: `cuda.iket.mark` is `cuda.iket_mark`.
  if (const size_t dot = name.find('.'); dot != std::string::npos) {
    std::replace(name.begin() + static_cast<ptrdiff_t>(dot) + 1, name.end(), '.', '_');
  }
  return name;
}

/// Scripts may also join the outermost group with an underscore: `cuda_cta_sync`.
bool IsCalled(const Intrinsic& row, std::string_view name, Version version) {
  const bool is_operator = row.nature < Intrinsic::Nature::kShorthand;
  return is_operator && row.versions.Contains(version) &&
         std::ranges::equal(BareName(row), name, [](char own, char given) {
           return own == given || (own == '.' && given == '_');
         });
}

}  // namespace

std::string RegisteredName(const Intrinsic& intrinsic, Version version) {
  const bool shared = HasPrimOperators(version) && std::ranges::count(kShared, intrinsic.name) > 0;
  return (shared ? "prim." : HasTirxOperators(version) ? "tirx." : "tir.") + BareName(intrinsic);
}

const Intrinsic* FindRegisteredIntrinsic(std::string_view name, Version version) {
  const std::string_view prefix = name.substr(0, name.find('.') + 1);
  if (prefix != "tir." && prefix != "tirx." && prefix != "prim.") return nullptr;
  name.remove_prefix(prefix.size());
  const Intrinsic* namesake = FindIntrinsic(name);
  if (namesake != nullptr && namesake->versions.Contains(version)) return namesake;
  for (const PtxForm& form : PtxForms()) {
    if (form.name == name && form.versions.Contains(version)) return &form;
  }
  for (const std::span<const Intrinsic> table : {Intrinsics(), DeviceIntrinsics()}) {
    for (const Intrinsic& row : table) {
      if (IsCalled(row, name, version)) return &row;
    }
  }
  return namesake;
}

}  // namespace tvmscript::dialect

#include "json/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::json {
namespace {

using dialect::Version;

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
});

/// From 0.27 on these belong to no dialect.
constexpr auto kShared =
    std::to_array<std::string_view>({"ceil", "clz", "if_then_else", "likely", "log2", "vscale"});

/// The types in a schema that TVM stores as plain members. With a `?` they are nodes.
constexpr auto kInlineTypes = std::to_array<std::pair<std::string_view, ir::Kind>>({
    {"bool", ir::Kind::kBool},
    {"int", ir::Kind::kInt},
    {"float", ir::Kind::kFloat},
    {"dtype", ir::Kind::kDataTypeValue},
});

/// The schemas whose `custom` fields are integers.
constexpr auto kCustomIntegers =
    std::to_array<std::string_view>({"relax.attrs.HintOnDeviceAttrs", "relax.attrs.TopKAttrs"});

}  // namespace

std::string RegisteredName(const ir::Op& op, Version version) {
  if (op.family == ir::Op::Family::kRelax) return fmt::format("relax.{}", op.name);
  if (version >= Version::k27 && std::ranges::count(kShared, op.name) > 0) {
    return fmt::format("prim.{}", op.name);
  }
  std::string name(op.name);
  for (const auto& [printed, registered] : kRegisteredAs) {
    if (printed == op.name) name = registered;
  }
  // Only the outermost group is part of the name: `cuda.iket.mark` is `cuda.iket_mark`.
  if (const size_t dot = name.find('.'); dot != std::string::npos) {
    std::replace(name.begin() + static_cast<ptrdiff_t>(dot) + 1, name.end(), '.', '_');
  }
  return (version == Version::k23 ? "tir." : "tirx.") + name;
}

const ir::Op* OperatorRegistry::Find(std::string_view name) {
  if (constexpr std::string_view kRelax = "relax."; name.starts_with(kRelax)) {
    return dialect::FindRelaxOperator(name.substr(kRelax.size()), version_);
  }
  if (intrinsics_.empty()) {
    for (const dialect::Intrinsic& row : dialect::Intrinsics()) {
      const ir::Op*& slot = intrinsics_[RegisteredName(row, version_)];
      if (slot == nullptr || row.versions.Contains(version_)) slot = &row;
    }
  }
  const auto found = intrinsics_.find(std::string(name));
  return found != intrinsics_.end() ? found->second : nullptr;
}

const dialect::AttrsSchema* SchemaOfAttrs(const ir::Call& call) {
  static constexpr dialect::AttrsSchema kKernelLaunch{"tirx.CallFFIKernelAttr", "launch_params"};
  if (const dialect::RelaxOperator* op = dialect::RelaxOperatorOf(call)) return op->attrs;
  return call.Calls(ir::Op::Family::kTir, "call_ffi_kernel") ? &kKernelLaunch : nullptr;
}

std::vector<AttrField> FieldsOfAttrs(const dialect::AttrsSchema& schema) {
  std::vector<AttrField> fields;
  for (const dialect::Parameter& parameter : dialect::ParseSignature(schema.fields)) {
    fields.push_back({parameter.name});
    if (parameter.type == "custom" && std::ranges::count(kCustomIntegers, schema.type_key) > 0) {
      fields.back().inline_kind = ir::Kind::kInt;
    }
    for (const auto& [type, kind] : kInlineTypes) {
      if (parameter.type == type) fields.back().inline_kind = kind;
    }
  }
  return fields;
}

}  // namespace tvmscript::json

#include "vocabulary.h"

#include <array>

namespace tvmscript::lint {
namespace {

constexpr auto kAttributes = std::to_array<std::string_view>({
    "Codegen",
    "Composite",
    "Primitive",
    "WorkspaceSize",
    "async_commit_queue_scope",
    "async_scope",
    "async_wait_inflight_count",
    "async_wait_queue_scope",
    "auto_copy",
    "buffer_dim_align",
    "calling_conv",
    "compute_scope",
    "device_scope",
    "double_buffer_scope",
    "external_mods",
    "fragment_layout",
    "fragment_shape",
    "global_symbol",
    "layout_free_buffers",
    "layout_free_placeholders",
    "meta_schedule.auto_tensorize",
    "meta_schedule.auto_tensorize_init",
    "meta_schedule.cooperative_fetch",
    "meta_schedule.parallel",
    "meta_schedule.thread_extent_high_inclusive",
    "meta_schedule.thread_extent_low_inclusive",
    "meta_schedule.tiling_structure",
    "meta_schedule.unroll_explicit",
    "meta_schedule.unroll_implicit",
    "meta_schedule.vectorize",
    "num_input",
    "num_inputs",
    "op_pattern",
    "operator_name",
    "permuted_layout",
    "pragma_auto_unroll_max_step",
    "pragma_import_c",
    "pragma_import_llvm",
    "pragma_loop_partition_hint",
    "pragma_unroll",
    "pragma_unroll_explicit",
    "pragma_vectorize",
    "reduce_scope",
    "relax.force_pure",
    "relax.memory_plan_dynamic_func_output",
    "relax.rewrite_cuda_graph.capture_symbolic_vars",
    "schedule_rule",
    "software_pipeline_async_stages",
    "software_pipeline_order",
    "software_pipeline_stage",
    "storage_alignment",
    "system_lib_prefix",
    "target",
    "thread_extent",
    "tir_non_negative_var",
    "tir_var_lower_bound",
    "tir_var_upper_bound",
    "tirx.device_entry",
    "tirx.dyn_smem_bytes",
    "tirx.is_entry_func",
    "tirx.is_global_func",
    "tirx.is_host_func",
    "tirx.is_scheduled",
    "tirx.kernel_launch_params",
    "tirx.manifest_shared_memory_local_stage",
    "tirx.noalias",
    "tirx.persistent_kernel",
    "tirx.use_dyn_shared_memory",
    "tirx.volatile",
    "vector_bytes",
    "virtual_thread",
    "volatile_scope",
    "warp_execution",
});

constexpr auto kScopes = std::to_array<std::string_view>({
    "global",
    "global.texture",
    "global.vtcm",
    "local",
    "m16n8k8.matrixA",
    "m16n8k8.matrixB",
    "m16n8k8.matrixC",
    "metal.simdgroup",
    "shared",
    "shared.dyn",
    "tmem",
    "trn.psum",
    "trn.sbuf",
    "warp",
    "wmma.accumulator",
    "wmma.matrix_a",
    "wmma.matrix_b",
});

constexpr auto kThreads = std::to_array<std::string_view>({
    "blockIdx.x",
    "blockIdx.y",
    "blockIdx.z",
    "clusterCtaIdx.x",
    "clusterCtaIdx.y",
    "clusterCtaIdx.z",
    "cthread",
    "threadIdx.x",
    "threadIdx.y",
    "threadIdx.z",
    "vthread",
    "vthread.x",
    "vthread.y",
    "vthread.z",
});

}  // namespace

Vocabulary VocabularyOf(const eval::Facts::Text& text) {
  const std::string_view parameter = text.parameter;
  if (parameter == "attrs" || parameter == "annotations" || parameter == "attr_key" ||
      parameter == "node_or_dict") {
    return Vocabulary::kAttribute;
  }
  if (parameter == "scope" || parameter == "storage_scope")
    return text.callee.starts_with("T.") ? Vocabulary::kScope : Vocabulary::kNone;
  const bool is_thread = parameter == "thread" || parameter == "thread_tag" ||
                         (parameter == "stop" && text.callee == "T.thread_binding");
  return is_thread ? Vocabulary::kThread : Vocabulary::kNone;
}

std::span<const std::string_view> Words(Vocabulary vocabulary) {
  switch (vocabulary) {
    case Vocabulary::kNone:
      break;
    case Vocabulary::kAttribute:
      return kAttributes;
    case Vocabulary::kScope:
      return kScopes;
    case Vocabulary::kThread:
      return kThreads;
  }
  return {};
}

}  // namespace tvmscript::lint

#include "tvmscript/dialect/device_intrinsics.h"

#include <algorithm>
#include <array>

namespace tvmscript::dialect {
namespace {

using enum Intrinsic::Result;
using enum Version;
using ir::DataType;
using Nature = Intrinsic::Nature;

constexpr DataType kVoid = DataType::Void();
constexpr DataType kI8 = DataType::Int(8);
constexpr DataType kI32 = DataType::Int(32);
constexpr DataType kI64 = DataType::Int(64);
constexpr DataType kU32 = DataType::UInt(32);
constexpr DataType kU64 = DataType::UInt(64);
constexpr DataType kF32 = DataType::Float(32);

/// The type of a call: a rule, a dtype, or both.
struct Gives {
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Gives(Intrinsic::Result rule, DataType dtype = {}) : rule(rule), dtype(dtype) {}
  constexpr Gives(DataType dtype) : rule(kFixed), dtype(dtype) {}
  // NOLINTEND(google-explicit-constructor)
  Intrinsic::Result rule;
  DataType dtype;
};

constexpr Versions Only(Version version) { return {version, version}; }

constexpr Intrinsic Row(std::string_view name, std::string_view signature, Gives gives,
                        Versions versions = {}, Nature nature = Nature::kDevice) {
  return {{{ir::Object::Immortal(ir::Kind::kOp), nullptr}, ir::Op::Family::kTir, name},
          signature,
          gives.rule,
          {std::max(versions.first, k25), versions.last},
          nature,
          gives.dtype};
}

constexpr Intrinsic Pure(std::string_view name, std::string_view signature, Gives gives,
                         Versions versions = {}) {
  return Row(name, signature, gives, versions, Nature::kPureDevice);
}

constexpr Intrinsic Shorthand(std::string_view name, std::string_view signature, Gives gives,
                              Versions versions = {}) {
  return Row(name, signature, gives, versions, Nature::kShorthand);
}

constexpr Intrinsic Unmodelled(std::string_view name, Versions versions) {
  return Row(name, "*args, **keywords", kVoid, versions, Nature::kUnmodelled);
}

// tools/compare_intrinsics.py reads what follows, so each definition keeps to one line.
// clang-format off
constexpr std::string_view kTakesMma = "shape, a_layout, b_layout, a_dtype, b_dtype, c_dtype, a_ptr, a_offset, b_ptr, b_offset, c_ptr, c_offset, saturate, operator = None";
constexpr std::string_view kTakesMatrix = "trans, num, type, local_ptr, local_offset, smem_ptr, smem_offset";
constexpr std::string_view kTakesCopy = "dst_ptr, dst_offset, src_ptr, src_offset, size";
constexpr std::string_view kTakesTile = "d, index, ptr, stride, col = 8, row = 8, transpose_matrix = False";
constexpr std::string_view kTakesTransfer = "dst, src, nelems, pe";
constexpr std::string_view kTakesSignal = "dst, src, nelems, sig_addr, signal, sig_op, pe";
constexpr std::string_view kTakesTimer = "event_type, profiler_buffer, profiler_tag, profiler_write_offset, profiler_write_stride, leader_cond";
constexpr std::string_view kTakesDescriptor = "desc, *, d_dtype, a_dtype, b_dtype, M, N, K, trans_a, trans_b, n_cta_groups: [1 2] = 1, neg_a = False, neg_b = False, sat_d = False, is_sparse = False";
constexpr std::string_view kTakesScaledDescriptor = "desc, *, d_dtype, a_dtype, b_dtype, sfa_dtype, sfb_dtype, sfa_tmem_addr, sfb_tmem_addr, M, N, K, trans_a, trans_b, n_cta_groups: [1 2] = 1, neg_a = False, neg_b = False, is_sparse = False";

// NOLINTNEXTLINE(modernize-avoid-c-arrays): too many for a `std::array` to deduce.
constexpr Intrinsic kTable[] = {
    Pure("cuda.__activemask", "", kU32),
    Row("cuda.__shfl_down_sync", "mask, var: element, delta, width", kSecondArg),
    Row("cuda.__shfl_sync", "mask, var: element, lane, width", kSecondArg),
    Row("cuda.__shfl_up_sync", "mask, var: element, delta, width", kSecondArg),
    Row("cuda.__shfl_xor_sync", "mask, var: element, lane_mask, width", kSecondArg),
    Pure("cuda.any_sync", "mask, pred", kI32, Since(k27)),
    Row("cuda.atomic_add", "res_addr, value: expr", kSecondArg),
    Row("cuda.atomic_cas", "ptr, old_val: expr, new_val", kSecondArg),
    Row("cuda.ballot_sync", "mask, pred", kU32),
    Row("cuda.bfloat1622float2", "packed", kU64),
    Row("cuda.bfloat162float", "src", kF32),
    Row("cuda.clock64", "", kU64),
    Row("cuda.cluster_sync", "", kVoid),
    Unmodelled("cuda.copy_128b", Until(k25)),
    Unmodelled("cuda.copy_16b", Until(k25)),
    Unmodelled("cuda.copy_32b", Until(k25)),
    Unmodelled("cuda.copy_64b", Until(k25)),
    Unmodelled("cuda.copy_8b", Until(k25)),
    Unmodelled("cuda.copy_bytes", Until(k25)),
    Shorthand("cuda.cta_max", "value, num_warps, scratch", kFirstArg),
    Shorthand("cuda.cta_min", "value, num_warps, scratch", kFirstArg),
    Row("cuda.cta_reduce", "value, op, num_warps, scratch", kFirstArg),
    Shorthand("cuda.cta_sum", "value, num_warps, scratch", kFirstArg),
    Row("cuda.cta_sync", "", kVoid),
    Row("cuda.cvta_generic_to_shared", "ptr", kU32),
    Row("cuda.elect_sync", "", kU32, Since(k27)),
    Row("cuda.fadd2_rn", "a, b", kU64),
    Pure("cuda.fdividef", "x, y", kF32, Since(k26)),
    Row("cuda.ffs_u32", "value", kI32),
    Row("cuda.float22bfloat162_rn", "v0, v1", kU32),
    Row("cuda.float22bfloat162_rn_from_float2", "packed", kU32),
    Row("cuda.float22half2", "dst, src", kVoid),
    Row("cuda.float2_x", "packed", kF32),
    Row("cuda.float2_y", "packed", kF32),
    Row("cuda.float8tohalf8", "src_addr, dst_addr", kVoid),
    Row("cuda.float_as_uint", "x", kU32),
    Row("cuda.fmul2_rn", "a, b", kU64),
    Row("cuda.fp8x4_e4m3_from_float4", "x, y, z, w", kU32),
    Row("cuda.func_call", "func_name, *args, source_code, return_type: type = 'void'", kSpelt, Until(k26)),
    Row("cuda.func_call", "func_name, *args, source_code, return_type: type = 'void', lazy_args = ()", kSpelt, Since(k27)),
    Row("cuda.get_tmem_addr", "addr, row_offset, col_offset", kU32),
    Row("cuda.grid_sync", "", kVoid),
    Row("cuda.half2float", "src", kF32),
    Row("cuda.half8tofloat8", "src_addr, dst_addr", kVoid),
    Row("cuda.hmax2", "a, b", kU32),
    Row("cuda.hmin2", "a, b", kU32),
    Row("cuda.iket.mark", "name, payload = None", kVoid, Since(k26)),
    Row("cuda.iket.official_event", "event_id, source_code = '', payload = None", kU32, Since(k26)),
    Row("cuda.iket.range_end", "token, payload = None", kVoid, Since(k26)),
    Row("cuda.iket.range_pop", "", kVoid, Since(k26)),
    Row("cuda.iket.range_push", "name, payload = None", kVoid, Since(k26)),
    Row("cuda.iket.range_start", "name, payload = None", kU32, Since(k26)),
    Row("cuda.iket.sentinel_token", "name", kU32, Since(k26)),
    Row("cuda.ldg", "addr, dtype", kSpelt, Until(k25)),
    Row("cuda.ldg", "addr, dtype, *, dst = None, vec: ['' v2 v4] = ''", kSpelt, Since(k26)),
    Row("cuda.make_float2", "x, y", kU64),
    Row("cuda.mbarrier_wait", "bar, phase", kVoid, Since(k27)),
    Row("cuda.mbarrier_wait_acquire_cluster", "bar, phase", kVoid, Since(k27)),
    Row("cuda.mma_fill", "local_size, local_ptr, offset", kLeadingType),
    Row("cuda.mma_fill_legacy", "local_size, local_ptr, offset", {kOptionalType, kVoid}),
    Row("cuda.mma_store", "m, n, dst_ptr, src_ptr, src_offset, dst_stride", kLeadingType),
    Row("cuda.mma_store_legacy", "m, n, dst_ptr, src_ptr, src_offset, dst_stride", {kOptionalType, kVoid}),
    Pure("cuda.mov_sreg", "bits: int, reg_name", kSpelt, Since(k27)),
    Row("cuda.nano_sleep", "time", kVoid),
    Row("cuda.printf", "fmt, *args", kVoid),
    Row("cuda.reduce_add_sync_u32", "mask, value", kU32),
    Row("cuda.reduce_min_sync_u32", "mask, value", kU32),
    Row("cuda.runtime_instr_desc", "desc, sf_id", kVoid),
    Row("cuda.sm100_2sm_leader_smem_addr", "ptr", kU32, Since(k26)),
    Unmodelled("cuda.sm100_tma_2sm_mbarrier_addr", Until(k25)),
    Row("cuda.smem_addr_from_uint64", "cluster_addr", kU32),
    Row("cuda.syncthreads_and", "cond", kI64),
    Row("cuda.syncthreads_or", "cond", kI64),
    Row("cuda.tcgen05.encode_instr_descriptor", kTakesDescriptor, kVoid, Since(k27)),
    Row("cuda.tcgen05.encode_instr_descriptor_block_scaled", kTakesScaledDescriptor, kVoid, Since(k27)),
    Row("cuda.tcgen05.encode_matrix_descriptor", "desc, addr, ldo, sdo, swizzle", kVoid, Since(k27)),
    Row("cuda.thread_fence", "", kVoid),
    Pure("cuda.thread_rank", "", kI32),
    Row("cuda.timer_end", kTakesTimer, kNothing),
    Row("cuda.timer_finalize", "profiler_buffer, profiler_tag, profiler_write_offset, profiler_write_stride, leader_cond", kNothing),
    Row("cuda.timer_init", "profiler_buffer, profiler_tag, profiler_write_offset, num_groups, group_id", kNothing),
    Row("cuda.timer_start", kTakesTimer, kNothing),
    Row("cuda.trap_when_assert_failed", "cond", kVoid),
    Row("cuda.uint_as_float", "bits", kF32),
    Row("cuda.wait_until", "dst: element, ptr, predicate, scope: [cta cluster gpu sys] = 'gpu', space: [global] = 'global', ptx_type: ['' b32 s32 u32 b64 s64 u64] = None, backoff_ns = None", kVoid, Since(k27)),
    Shorthand("cuda.warp_max", "value, width = 32", kFirstArg),
    Shorthand("cuda.warp_min", "value, width = 32", kFirstArg),
    Row("cuda.warp_reduce", "value, op, width = 32", kFirstArg),
    Shorthand("cuda.warp_sum", "value, width = 32", kFirstArg),
    Row("cuda.warp_sync", "", kVoid),
    Row("cuda.warpgroup_sync", "bar_no", kVoid),
    Row("cuda.wgmma.encode_matrix_descriptor", "desc, addr, ldo, sdo, swizzle", kVoid, Since(k27)),
    Row("cuda.wgmma.noop_barrier", "reg", kVoid, Since(k27)),
    Row("metal.make_filled_simdgroup_matrix", "d, index, value, col = 8, row = 8", kNothing),
    Row("metal.simd_shuffle", "var: element, lane", kFirstArg),
    Row("metal.simd_shuffle_down", "var: element, delta", kFirstArg),
    Row("metal.simd_shuffle_up", "var: element, delta", kFirstArg),
    Row("metal.simdgroup_load", kTakesTile, kNothing),
    Row("metal.simdgroup_multiply_accumulate", "d, index_d, a, index_a, b, index_b, c, index_c", kNothing),
    Row("metal.simdgroup_store", kTakesTile, kNothing),
    Row("nki.activation", "result, data, opcode, bias = 0.0, scale = 1.0", kVoid),
    Row("nki.activation_reduce", "reduce_res, act_res, data, opcode, reduce_opcode, bias = 0.0, scale = 1.0", kVoid),
    Row("nki.affine_select", "result, pred, true_value, false_value", kVoid),
    Row("nki.identity", "result, size", kVoid),
    Row("nki.load", "res, data", kVoid),
    Row("nki.matmul", "res, lhs, rhs, accum = True", kVoid),
    Row("nki.memset", "result, value", kVoid),
    Row("nki.reciprocal", "result, data", kVoid),
    Row("nki.scalar_tensor_scalar", "result, data, operand0, operand1, opcode0, opcode1, reverse0 = False, reverse1 = False", kVoid),
    Row("nki.scalar_tensor_tensor", "result, data, operand0, operand1, opcode0, opcode1, reverse0 = False, reverse1 = False", kVoid),
    Row("nki.store", "res, data", kVoid),
    Row("nki.tensor_copy", "res, data", kVoid),
    Row("nki.tensorreduce", "result, data, opcode, negate, *axes", kVoid),
    Row("nki.tensorscalar", "result, operand0, operand1, opcode, reverse = False", kVoid),
    Row("nki.tensorscalar_reduce", "reduce_res, tensorscalar_res, operand0, operand1, opcode, reduce_opcode, reverse = False", kVoid),
    Row("nki.tensortensor", "result, operand0, operand1, opcode", kVoid),
    Row("nvshmem.barrier_all", "", kVoid),
    Row("nvshmem.fence", "", kVoid),
    Row("nvshmem.getmem_nbi", kTakesTransfer, kVoid),
    Row("nvshmem.getmem_nbi.block", kTakesTransfer, kVoid),
    Row("nvshmem.getmem_nbi.warp", kTakesTransfer, kVoid),
    Row("nvshmem.my_pe", "", kI32),
    Row("nvshmem.n_pes", "", kI32),
    Row("nvshmem.putmem_nbi", kTakesTransfer, kVoid),
    Row("nvshmem.putmem_nbi.block", kTakesTransfer, kVoid),
    Row("nvshmem.putmem_nbi.warp", kTakesTransfer, kVoid),
    Row("nvshmem.putmem_signal_nbi", kTakesSignal, kVoid),
    Row("nvshmem.putmem_signal_nbi.block", kTakesSignal, kVoid),
    Row("nvshmem.putmem_signal_nbi.warp", kTakesSignal, kVoid),
    Row("nvshmem.quiet", "", kVoid),
    Row("nvshmem.signal_op", "sig_addr, signal, sig_op: [set add], pe", kVoid),
    Row("nvshmem.wait_until", "ivar, cmp: [eq ne gt ge lt le], cmp_value, type = 'uint64_t'", kVoid),
    Row("print_buffer", "buffer_var, dtype: dtype, is_string: bool, is_scalar: bool, dim_num: int, *shape", kSpelt),
    Unmodelled("ptx.add_f32", Until(k26)),
    Unmodelled("ptx.add_f32x2", Until(k26)),
    Unmodelled("ptx.add_f64", Until(k26)),
    Row("ptx.add_rn_f32_bf16", "acc, x", kF32, Until(k26)),
    Pure("ptx.addr", "base, byte_offset", kFirstArg, Since(k27)),
    Pure("ptx.any_sync", "mask, pred", kI32, Until(k26)),
    Unmodelled("ptx.atom_scalar", Until(k26)),
    Row("ptx.bar.arrive", "name_bar_id, thread_count", kVoid, Until(k26)),
    Row("ptx.bar.sync", "name_bar_id, thread_count", kVoid, Until(k26)),
    Row("ptx.barrier.cluster.arrive", "sem: ['' release relaxed] = '', aligned = True", kVoid, Until(k26)),
    Row("ptx.barrier.cluster.wait", "acquire = False, aligned = True", kVoid, Until(k26)),
    Row("ptx.barrier.sync", "name_bar_id, thread_count", kVoid, Only(k26)),
    Unmodelled("ptx.clc_query_cancel", Until(k26)),
    Row("ptx.clc_try_cancel", "handle, mbar", kVoid, Until(k26)),
    Row("ptx.cp_async", kTakesCopy, kLeadingType, Until(k26)),
    Unmodelled("ptx.cp_async.bulk", Until(k26)),
    Row("ptx.cp_async.bulk.commit_group", "", kVoid, Until(k26)),
    Row("ptx.cp_async.bulk.s2c", "dst_ptr, src_ptr, size, mbar", kVoid, Until(k26)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2c", Until(k25)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2c_bar_addr", Until(k25)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2c_prefetch", Until(k25)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2c_tile_gather4", Until(k25)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2c_tile_gather4_bar_addr", Until(k25)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2s_cluster", Only(k26)),
    Unmodelled("ptx.cp_async.bulk.tensor.g2s_cta", Only(k26)),
    Unmodelled("ptx.cp_async.bulk.tensor.prefetch", Only(k26)),
    Unmodelled("ptx.cp_async.bulk.tensor.s2g", Until(k26)),
    Unmodelled("ptx.cp_async.bulk.tensor.s2g_reduce", Until(k26)),
    Row("ptx.cp_async.bulk.wait_group", "n = 0, read = True", kVoid, Until(k26)),
    Row("ptx.cp_async.commit_group", "", kVoid, Until(k26)),
    Unmodelled("ptx.cp_async.legacy", Until(k26)),
    Unmodelled("ptx.cp_async.mbarrier.arrive", Until(k26)),
    Unmodelled("ptx.cp_async.mbarrier.arrive.noinc", Only(k26)),
    Row("ptx.cp_async.wait_group", "num = 0", kVoid, Until(k26)),
    Unmodelled("ptx.cp_async_bulk_g2s_cluster", Until(k26)),
    Unmodelled("ptx.cp_async_bulk_g2s_cta", Until(k26)),
    Unmodelled("ptx.cp_async_bulk_s2g", Until(k26)),
    Row("ptx.cp_async_bulk_s2s_cluster", "dst_ptr, src_ptr, num_bytes, mbarrier", kVoid, Until(k26)),
    Unmodelled("ptx.cvt", Only(k26)),
    Row("ptx.elect_sync", "", kU32, Until(k26)),
    Pure("ptx.exp2", "x", kF32, Until(k26)),
    Row("ptx.fence", "sem: [sc acq_rel], scope: [cta cluster gpu sys]", kVoid, Until(k26)),
    Row("ptx.fence.mbarrier_init", "", kVoid, Until(k26)),
    Row("ptx.fence.proxy_async", "space: ['' global shared::cta shared::cluster] = ''", kVoid, Until(k26)),
    Pure("ptx.fetch_register", "bits: int, reg_name", kSpelt, Until(k26)),
    Unmodelled("ptx.fma_f32", Until(k26)),
    Unmodelled("ptx.fma_f32x2", Until(k26)),
    Unmodelled("ptx.fma_f64", Until(k26)),
    Row("ptx.fns_b32", "mask, base, offset", kU32, Until(k26)),
    Row("ptx.griddepcontrol.launch_dependents", "", kVoid, Until(k26)),
    Row("ptx.griddepcontrol.wait", "", kVoid, Until(k26)),
    Unmodelled("ptx.ld", Until(k26)),
    Unmodelled("ptx.ld_acquire", Until(k26)),
    Row("ptx.ld_global_acquire", "res, addr", kVoid, Until(k26)),
    Unmodelled("ptx.ld_global_nc", Only(k26)),
    Unmodelled("ptx.ld_mmio", Only(k26)),
    Unmodelled("ptx.ld_relaxed", Only(k26)),
    Unmodelled("ptx.ld_volatile", Until(k26)),
    Pure("ptx.ldg32", "reg, guard, addr: element, local_addr", kFirstArg, Until(k26)),
    Unmodelled("ptx.ldmatrix", Until(k26)),
    Row("ptx.ldmatrix_legacy", kTakesMatrix, {kOptionalType, kI8}, Until(k26)),
    Unmodelled("ptx.map_shared_rank", Until(k26)),
    Unmodelled("ptx.mapa", Until(k26)),
    Unmodelled("ptx.max_f32", Until(k26)),
    Unmodelled("ptx.mbarrier.arrive", Until(k26)),
    Unmodelled("ptx.mbarrier.arrive.cluster_count", Until(k25)),
    Unmodelled("ptx.mbarrier.arrive.expect_tx", Until(k26)),
    Unmodelled("ptx.mbarrier.arrive.no_complete", Only(k26)),
    Unmodelled("ptx.mbarrier.complete_tx", Only(k26)),
    Row("ptx.mbarrier.init", "bar, thread_count", kVoid, Until(k26)),
    Row("ptx.mbarrier.try_wait", "bar, phase", kVoid, Until(k26)),
    Row("ptx.mbarrier.try_wait_acquire_cluster", "bar, phase", kVoid, Until(k26)),
    Row("ptx.mbarrier.try_wait_once", "bar, phase, ticks", kU32, Until(k26)),
    Unmodelled("ptx.mbarrier_test_wait_parity", Until(k26)),
    Unmodelled("ptx.mma", Until(k26)),
    Row("ptx.mma.legacy", kTakesMma, kVoid, Until(k26)),
    Unmodelled("ptx.mma.sp", Until(k26)),
    Unmodelled("ptx.mul_f32", Until(k26)),
    Unmodelled("ptx.mul_f32x2", Until(k26)),
    Unmodelled("ptx.mul_f64", Until(k26)),
    Shorthand("ptx.pred", "value: any", kU32, Since(k27)),
    Row("ptx.prefetch_tensormap", "tensormap_addr, space: ['' const param] = ''", kVoid, Until(k26)),
    Pure("ptx.rcp", "x", kF32, Until(k26)),
    Unmodelled("ptx.red_scalar", Until(k26)),
    Row("ptx.reduce3_max_f32", "a, b, c", kF32, Until(k26)),
    Row("ptx.reduce3_min_f32", "a, b, c", kF32, Until(k26)),
    Row("ptx.setmaxnreg", "inc, reg_count", kVoid, Until(k26)),
    Unmodelled("ptx.st", Until(k26)),
    Unmodelled("ptx.st_bulk", Until(k26)),
    Unmodelled("ptx.st_mmio", Only(k26)),
    Unmodelled("ptx.st_relaxed", Only(k26)),
    Unmodelled("ptx.st_release", Only(k26)),
    Unmodelled("ptx.st_volatile", Only(k26)),
    Unmodelled("ptx.stmatrix", Until(k26)),
    Unmodelled("ptx.sub_f32", Until(k26)),
    Unmodelled("ptx.sub_f32x2", Until(k26)),
    Unmodelled("ptx.sub_f64", Until(k26)),
    Row("ptx.tcgen05.alloc", "dst_ptr, n_cols, cta_group: [1 2] = 1", kVoid, Until(k26)),
    Row("ptx.tcgen05.commit", "bar, cta_group: [1 2] = 1, cta_mask = 0, *, pred = None", kVoid, Until(k26)),
    Unmodelled("ptx.tcgen05.cp", Until(k26)),
    Row("ptx.tcgen05.dealloc", "taddr, n_cols, cta_group: [1 2] = 1", kVoid, Until(k26)),
    Row("ptx.tcgen05.encode_instr_descriptor", kTakesDescriptor, kVoid, Until(k26)),
    Row("ptx.tcgen05.encode_instr_descriptor_block_scaled", kTakesScaledDescriptor, kVoid, Until(k26)),
    Row("ptx.tcgen05.encode_matrix_descriptor", "desc, addr, ldo, sdo, swizzle", kVoid, Until(k26)),
    Row("ptx.tcgen05.fence.after_thread_sync", "", kVoid, Until(k26)),
    Row("ptx.tcgen05.fence.before_thread_sync", "", kVoid, Until(k26)),
    Unmodelled("ptx.tcgen05.ld", Until(k26)),
    Unmodelled("ptx.tcgen05.mma", Until(k26)),
    Unmodelled("ptx.tcgen05.mma.block_scale", Until(k26)),
    Unmodelled("ptx.tcgen05.mma.sp", Until(k26)),
    Unmodelled("ptx.tcgen05.mma.sp.block_scale", Until(k26)),
    Row("ptx.tcgen05.relinquish_alloc_permit", "cta_group: [1 2] = 1", kVoid, Until(k26)),
    Row("ptx.tcgen05.shift", "taddr, cta_group: [1 2] = 1", kVoid, Until(k26)),
    Unmodelled("ptx.tcgen05.st", Until(k26)),
    Row("ptx.tcgen05.wait.ld", "", kVoid, Until(k26)),
    Row("ptx.tcgen05.wait.st", "", kVoid, Until(k26)),
    Row("ptx.wgmma.commit_group", "", kVoid, Until(k26)),
    Row("ptx.wgmma.encode_matrix_descriptor", "desc, addr, ldo, sdo, swizzle", kVoid, Until(k26)),
    Row("ptx.wgmma.fence", "", kVoid, Until(k26)),
    Unmodelled("ptx.wgmma.mma_async.rs", Until(k26)),
    Unmodelled("ptx.wgmma.mma_async.ss", Until(k26)),
    Row("ptx.wgmma.noop_barrier", "reg", kVoid, Until(k26)),
    Row("ptx.wgmma.wait_group", "n", kVoid, Until(k26)),
    Row("ptx_legacy.ldmatrix", kTakesMatrix, {kOptionalType, kI8}, Since(k27)),
    Row("ptx_legacy.mma", kTakesMma, kVoid, Since(k27)),
    Row("s_tir.cp_async_raw", kTakesCopy, kLeadingType, Since(k27)),
    Shorthand("s_tir.cp_async_raw.legacy", kTakesCopy, {kOptionalType, kI8}, Since(k27)),
    Pure("s_tir.ldg32", "reg, guard, addr: element, local_addr", kFirstArg, Since(k27)),
    Row("tensormap_encode_tiled", "*args, descriptor_dtype: dtype, rank: int, interleave: int = 0, swizzle: int = 0, l2_promotion: int = 0, oob_fill: int = 0, force_cu_dtype: int = -1, span: ignored = None", kI32, Since(k27)),
    Row("webgpu.subgroup_shuffle", "var: element, lane", kFirstArg),
    Row("webgpu.subgroup_shuffle_down", "var: element, delta", kFirstArg),
    Row("webgpu.subgroup_shuffle_up", "var: element, delta", kFirstArg),
};
// clang-format on
static_assert(std::ranges::is_sorted(kTable, {}, &Intrinsic::name));

}  // namespace

std::span<const Intrinsic> DeviceIntrinsics() { return kTable; }

std::span<const Intrinsic> DeviceIntrinsicsFrom(std::string_view prefix) {
  const auto start = [&](const Intrinsic& row) { return row.name.substr(0, prefix.size()); };
  return {std::ranges::lower_bound(kTable, prefix, {}, start),
          std::ranges::upper_bound(kTable, prefix, {}, start)};
}

const Intrinsic* FindDeviceIntrinsic(std::string_view name, Version version) {
  for (const Intrinsic& row : DeviceIntrinsicsFrom(name)) {
    if (row.name == name && row.versions.Contains(version)) return &row;
  }
  return nullptr;
}

}  // namespace tvmscript::dialect

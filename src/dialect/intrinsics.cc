#include "tvmscript/dialect/intrinsics.h"

#include <algorithm>
#include <array>

#include "tvmscript/arith/construct.h"

namespace tvmscript::dialect {
namespace {

using enum Intrinsic::Result;
using enum Version;

constexpr Intrinsic Row(std::string_view name, std::string_view signature, Intrinsic::Result result,
                        Versions versions = {}) {
  return {{{ir::Object::Immortal(ir::Kind::kOp), nullptr}, ir::Op::Family::kTir, name},
          signature,
          result,
          versions};
}

constexpr std::string_view kMma =
    "fragment_d, index_d, fragment_a, index_a, fragment_b, index_b, fragment_c, index_c";
constexpr std::string_view kMatrixAccess = "fragment, m, n, k, index, buffer_ptr, stride, layout";
constexpr std::string_view kSimdAccess =
    "d, index, ptr, stride, col = 8, row = 8, transpose_matrix = False";
constexpr std::string_view kCooperativeAccess =
    "d, index, ptr, stride, rows, cols, transpose_matrix = False, mma_M = 0, mma_N = 0, mma_K = 0, "
    "operand_role = 0";
constexpr std::string_view kShuffleBy = "mask, value, offset, width, warp_size";

// clang-format off
constexpr std::array kTable{
    Row("TVMBackendAllocWorkspace", "device_type, device_id, nbytes, dtype_code_hint, dtype_bits_hint", kHandle),
    Row("TVMBackendFreeWorkspace", "device_type, device_id, ptr", kInt32),
    Row("acos", "x", kFirstArg),
    Row("acosh", "x", kFirstArg),
    Row("address_of", "obj", kPointer),
    Row("anylist_getitem", "list_handle, index", kHandle),
    Row("anylist_resetitem", "list_handle, index", kInt32),
    Row("anylist_setitem_call_cpacked", "list_handle, index, func_name, *args", kInt32),
    Row("anylist_setitem_call_packed", "list_handle, index, func_name, *args", kInt32),
    Row("asin", "x", kFirstArg),
    Row("asinh", "x", kFirstArg),
    Row("assume", "cond", kBool),
    Row("atan", "x", kFirstArg),
    Row("atan2", "x1, x2", kFirstArg),
    Row("atanh", "x", kFirstArg),
    Row("break_loop", "", kNothing),
    Row("buffer_data", "buffer", kPointer, Since(k26)),
    Row("buffer_offset", "element", kInt32, Since(k25)),
    Row("call_cpacked", "*args", kInt32),
    Row("call_cpacked_lowered", "*args", kInt32),
    Row("call_extern", "func_name, *args", kLeadingType),
    Row("call_ffi_kernel", "*args", kInt32, Since(k27)),
    Row("call_llvm_intrin", "name, *args", kLeadingType),
    Row("call_llvm_pure_intrin", "name, *args", kLeadingType),
    Row("call_packed", "*args", kInt32),
    Row("call_packed_lowered", "*args", kInt32),
    Row("call_pure_extern", "func_name, *args", kLeadingType),
    Row("ceil", "x", kFirstArg),
    Row("clz", "x", kInt32),
    Row("continue_loop", "", kNothing),
    Row("cooperative_tensor_fill", "d, index, value, rows, cols", kNothing, Since(k25)),
    Row("cooperative_tensor_load", kCooperativeAccess, kNothing, Since(k25)),
    Row("cooperative_tensor_multiply_accumulate", "d, index_d, a, index_a, b, index_b, c, index_c, M, N, K, transpose_a = False, transpose_b = False", kNothing, Since(k25)),
    Row("cooperative_tensor_store", kCooperativeAccess, kNothing, Since(k25)),
    Row("copysign", "x1, x2", kFirstArg),
    Row("cos", "x", kFirstArg),
    Row("cosh", "x", kFirstArg),
    Row("create_barriers", "barrier_count", kNothing, Until(k24)),
    Row("dp4a", "vec1, vec2, acc = 0", kInt32),
    Row("end_profile_intrinsic", "id", kNothing),
    Row("erf", "x", kFirstArg),
    Row("exp", "x", kFirstArg),
    Row("exp10", "x", kFirstArg),
    Row("exp2", "x", kFirstArg),
    Row("fabs", "x", kFirstArg),
    Row("filter", "var, pred", kBool, Since(k25)),
    Row("floor", "x", kFirstArg),
    Row("fma", "x, y, z", kFirstArg),
    Row("fmod", "x, y", kFirstArg),
    Row("get_active_lane_mask", "base, limit", kLeadingType),
    Row("handle_add_byte_offset", "handle, offset", kPointer),
    Row("hypot", "x1, x2", kFirstArg),
    Row("if_then_else", "cond, t, f", kSecondArg),
    Row("ignore_loop_partition", "predicate", kBool),
    Row("isnan", "x", kBool),
    Row("isnullptr", "x", kBool),
    Row("ldexp", "x1, x2", kFirstArg),
    Row("likely", "cond", kFirstArg),
    Row("log", "x", kFirstArg),
    Row("log10", "x", kFirstArg),
    Row("log1p", "x", kFirstArg),
    Row("log2", "x", kFirstArg),
    Row("lookup_param", "param_name", kHandle),
    Row("make_filled_simdgroup_matrix", "d, index, value, col = 8, row = 8", kNothing, Until(k24)),
    Row("masked_load", "buffer, *indices_and_mask", kLeadingType, Since(k27)),
    Row("masked_store", "buffer, value, *indices_and_mask", kNothing, Since(k27)),
    Row("mma_fill", "local_size, local_ptr, offset", kLeadingType, Until(k24)),
    Row("mma_store", "m, n, dst_ptr, src_ptr, src_offset, dst_stride", kLeadingType, Until(k24)),
    Row("nearbyint", "x", kFirstArg),
    Row("nextafter", "x1, x2", kFirstArg),
    Row("popcount", "x", kFirstArg),
    Row("pow", "x, y", kFirstArg),
    Row("ptr_byte_offset", "data, byte_offset, dtype", kPointer, Since(k25)),
    Row("ptx_arrive_barrier", "barrier_id", kNothing, Until(k24)),
    Row("ptx_arrive_barrier_expect_tx", "barrier_id, byte_count", kNothing, Until(k24)),
    Row("ptx_commit_group", "", kNothing, Until(k24)),
    Row("ptx_cp_async", "shared_ptr, shared_offset, global_ptr, global_offset, bytes, *predicate", kLeadingType, Until(k24)),
    Row("ptx_cp_async_barrier", "barrier_id", kNothing, Until(k24)),
    Row("ptx_cp_async_bulk", "shared_ptr, shared_offset, global_ptr, global_offset, bytes, barrier_id", kLeadingType, Until(k24)),
    Row("ptx_init_barrier_thread_count", "barrier_id, thread_count", kNothing, Until(k24)),
    Row("ptx_ldmatrix", "trans, num, type, local_ptr, local_offset, smem_ptr, smem_offset", kLeadingType, Until(k24)),
    Row("ptx_mma", "shape, A_layout, B_layout, A_dtype, B_dtype, C_dtype, multiplicand_a, a_index, multiplicand_b, b_index, accumulator, c_index, saturate, operator = None", kLeadingType, Until(k24)),
    Row("ptx_mma_sp", "shape, A_layout, B_layout, A_dtype, B_dtype, C_dtype, multiplicand_a, a_index, multiplicand_b, b_index, accumulator, c_index, metadata, meta_index, sparse_selector, saturate", kLeadingType, Until(k24)),
    Row("ptx_wait_barrier", "barrier_id", kNothing, Until(k24)),
    Row("ptx_wait_group", "num", kNothing, Until(k24)),
    Row("q_multiply_shift", "x, y, q, s", kInt32),
    Row("q_multiply_shift_per_axis", "x, y, ls, rs, q, is_lshift_required, is_rshift_required", kInt32),
    Row("reinterpret", "value", kLeadingType),
    Row("round", "x", kFirstArg),
    Row("rsqrt", "x", kFirstArg),
    Row("selector", "var, pred", kFirstArg, Since(k25)),
    Row("sigmoid", "x", kFirstArg),
    Row("simdgroup_load", kSimdAccess, kNothing, Until(k24)),
    Row("simdgroup_multiply_accumulate", "d, index_d, a, index_a, b, index_b, c, index_c", kNothing, Until(k24)),
    Row("simdgroup_store", kSimdAccess, kNothing, Until(k24)),
    Row("sin", "x", kFirstArg),
    Row("sinh", "x", kFirstArg),
    Row("sqrt", "x", kFirstArg),
    Row("start_profile_intrinsic", "id", kNothing),
    Row("tan", "x", kFirstArg),
    Row("tanh", "x", kFirstArg),
    Row("thread_return", "", kNothing),
    Row("trunc", "x", kFirstArg),
    Row("tvm_access_ptr", "ptype, data, offset, extent, rw_mask", kPointer),
    Row("tvm_bmma_sync", kMma, kNothing),
    Row("tvm_context_id", "", kInt32),
    Row("tvm_fill_fragment", "fragment, m, n, k, index, value", kNothing),
    Row("tvm_global_barrier_kinit", "", kNothing),
    Row("tvm_kernel_replace_point", "", kNothing, Since(k25)),
    Row("tvm_load_matrix_sync", kMatrixAccess, kNothing),
    Row("tvm_mma_sync", kMma, kNothing),
    Row("tvm_stack_alloca", "dtype_str, num", kPointer),
    Row("tvm_stack_make_array", "data, shape, strides, ndim, arr_dtype, elem_offset", kHandle),
    Row("tvm_stack_make_shape", "*args", kPointer),
    Row("tvm_storage_sync", "storage_scope, is_load = None, num_blocks = None", kNothing),
    Row("tvm_store_matrix_sync", kMatrixAccess, kNothing),
    Row("tvm_struct_get", "arr, index, field", kTrailingType),
    Row("tvm_struct_set", "arr, index, field, value", kInt32),
    Row("tvm_thread_allreduce", "*freduce_args", kNothing),
    Row("tvm_thread_invariant", "cond", kFirstArg),
    Row("tvm_throw_last_error", "", kNothing),
    Row("tvm_tuple", "*value", kNothing),
    Row("tvm_warp_activemask", "", kUInt32),
    Row("tvm_warp_shuffle", "mask, value, warp_id, width, warp_size", kSecondArg),
    Row("tvm_warp_shuffle_down", kShuffleBy, kSecondArg),
    Row("tvm_warp_shuffle_up", kShuffleBy, kSecondArg),
    Row("tvm_warp_shuffle_xor", "mask, value, lane_mask, width, warp_size", kSecondArg, Since(k25)),
    Row("type_annotation", "", kLeadingType),
    Row("undef", "", kInt32),
    Row("vectorcombine", "vec1, vec2", kLeadingType),
    Row("vectorhigh", "vec", kLeadingType),
    Row("vectorlow", "vec", kLeadingType),
    Row("vscale", "", kInt32),
};
// clang-format on
static_assert(std::ranges::is_sorted(kTable, {}, &Intrinsic::name));

}  // namespace

std::span<const Intrinsic> Intrinsics() { return kTable; }

const Intrinsic* FindIntrinsic(std::string_view name) {
  const auto* row = std::ranges::lower_bound(kTable, name, {}, &Intrinsic::name);
  return row != kTable.end() && row->name == name ? row : nullptr;
}

const Intrinsic& IntrinsicOf(const ir::Op& op) {
  // The arithmetic layer has nodes of its own for the two operators that it builds.
  const bool is_row = &op != &arith::IfThenElseOp() && &op != &arith::VScaleOp();
  return is_row ? static_cast<const Intrinsic&>(op) : *FindIntrinsic(op.name);
}

}  // namespace tvmscript::dialect

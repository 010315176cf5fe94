#include "tvmscript/eval/respelling.h"

#include <fmt/core.h>

#include <array>

namespace tvmscript::eval {
namespace {

using dialect::Version;
using enum dialect::Version;

constexpr Respelling::Kind kReused = Respelling::Kind::kReused;
constexpr Respelling::Kind kReplaced = Respelling::Kind::kReplaced;

// clang-format off
constexpr auto kChanges = std::to_array<Respelling>({
    {k23, "T.e4m3_float8",         "T.float8_e4m3fn"},
    {k23, "T.e5m2_float8",         "T.float8_e5m2"},

    {k24, "tvm.script.tir",        "tvm.script.tirx"},
    {k24, "tvm.tir",               "tvm.tirx"},
    {k24, "tvm.script.parser.tir", "tvm.script.parser.tirx"},
    {k24, "tvm.script.ir_builder.tir", "tvm.script.ir_builder.tirx"},
    {k24, "T.block",               "T.sblock"},
    {k24, "T.block_attr",          "T.sblock_attr"},
    {k24, "T.alloc_buffer",        "T.sblock_alloc_buffer", kReused},
    {k24, "T.LetStmt",             "T.bind"},
    {k24, "T.allocate",            "T.alloc_buffer", kReplaced},

    {k25, "T.ptx_mma",             "T.ptx.mma.legacy"},
    {k25, "T.ptx_ldmatrix",        "T.ptx.ldmatrix_legacy"},
    {k25, "T.ptx_cp_async",        "T.ptx.cp_async"},
    {k25, "T.ptx_commit_group",    "T.ptx.cp_async.commit_group"},
    {k25, "T.ptx_wait_group",      "T.ptx.cp_async.wait_group"},
    {k25, "T.mma_fill",            "T.cuda.mma_fill_legacy"},
    {k25, "T.mma_store",           "T.cuda.mma_store_legacy"},
    {k25, "T.make_filled_simdgroup_matrix",  "T.metal.make_filled_simdgroup_matrix"},
    {k25, "T.simdgroup_load",      "T.metal.simdgroup_load"},
    {k25, "T.simdgroup_store",     "T.metal.simdgroup_store"},
    {k25, "T.simdgroup_multiply_accumulate", "T.metal.simdgroup_multiply_accumulate"},

    {k26, "out_sinfo=",            "out_ty="},
    {k26, "sinfo_args=",           "ty_args="},
    {k26, "struct_info=",          "ty="},
    {k26, "annotate_struct_info=", "annotate_ty="},
    {k26, "R.emit_with_sinfo",     "R.emit_with_ty"},
    {k26, "R.func_ret_struct_info", "R.func_ret_ty"},
    {k26, "R.Object",              "R.Any", kReused},
    {k26, "T.meta_var",            "I.meta_var", kReused},
    {k26, "tir_vars=",             "args=", kReplaced},
    {k26, "T.ret",                 "return", kReplaced},
    {k26, "T.SizeVar",             "T.int32()", kReplaced},

    {k27, "T.StringImm",           "I.StringImm"},
    {k27, "T.ptx.mma.legacy",      "T.ptx_legacy.mma"},
    {k27, "T.ptx.ldmatrix_legacy", "T.ptx_legacy.ldmatrix"},
    {k27, "T.ptx.cp_async",        "T.s_tir.cp_async_raw"},
    {k27, "T.ptx.ldg32",           "T.s_tir.ldg32"},
    {k27, "T.ptx.mbarrier.try_wait", "T.cuda.mbarrier_wait"},
    {k27, "T.ptx.mbarrier.try_wait_acquire_cluster", "T.cuda.mbarrier_wait_acquire_cluster"},
    {k27, "T.ptx.tcgen05.encode_instr_descriptor", "T.cuda.tcgen05.encode_instr_descriptor"},
    {k27, "T.ptx.tcgen05.encode_instr_descriptor_block_scaled",
          "T.cuda.tcgen05.encode_instr_descriptor_block_scaled"},
    {k27, "T.ptx.tcgen05.encode_matrix_descriptor", "T.cuda.tcgen05.encode_matrix_descriptor"},
    {k27, "T.ptx.wgmma.encode_matrix_descriptor", "T.cuda.wgmma.encode_matrix_descriptor"},
    {k27, "T.ptx.wgmma.noop_barrier", "T.cuda.wgmma.noop_barrier"},
    {k27, "T.ptx.any_sync",        "T.cuda.any_sync"},
    {k27, "T.ptx.fetch_register",  "T.cuda.mov_sreg"},
    {k27, "T.ptx.elect_sync",      "T.cuda.elect_sync"},
    {k27, "T.ptx.cp_async.commit_group", "T.ptx.cp.async_.commit_group"},
    {k27, "T.ptx.cp_async.wait_group",   "T.ptx.cp.async_.wait_group"},
    {k27, "predicate=",            "T.masked_load` or `T.masked_store", kReplaced},
});
// clang-format on

}  // namespace

std::span<const Respelling> Respellings() { return kChanges; }

std::string UsesInstead(std::string_view name, Version version) {
  std::string_view current = name;
  for (const Respelling& change : kChanges) {
    if (change.since <= version && change.before == current) current = change.after;
  }
  for (auto change = kChanges.rbegin(); change != kChanges.rend(); ++change) {
    if (change->since > version && change->after == current && change->kind != kReplaced)
      current = change->before;
  }
  return current == name ? "" : fmt::format("; it uses `{}`", current);
}

std::string_view RespeltKeyword(std::string_view keyword, Version version) {
  const auto bare = [](std::string_view name) { return name.substr(0, name.size() - 1); };
  for (const Respelling& change : kChanges) {
    if (change.kind == kReplaced || !change.before.ends_with('=')) continue;
    if (keyword == bare(change.before) || keyword == bare(change.after))
      return bare(version >= change.since ? change.after : change.before);
  }
  return keyword;
}

}  // namespace tvmscript::eval

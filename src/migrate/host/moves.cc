#include "moves.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "tvmscript/base/strings.h"

namespace tvmscript::migrate::host {
namespace {

using dialect::Version;
using enum dialect::Version;

/// A row applies to the result of other rows, so `tvm.tir.Schedule` goes by way of
/// `tvm.tirx.Schedule`. That also finishes a file in which `tir` was replaced throughout.
/// tools/compare_moves.py checks the rows against real releases.
struct Move {
  Version release;
  std::string_view from;
  std::string_view to;
  /// Separated by spaces, each as `name` or `old>new`. Empty for `from` itself.
  std::string_view members = {};
  /// The old name lives on with another meaning.
  bool is_reused = false;
};

struct Removal {
  Version release;
  std::string_view from;
  std::string_view members;
  std::string_view advice = "there is no counterpart, so do without it";
};

// clang-format off
constexpr std::string_view kBlockAnalyses =
    "OOBChecker assert_pure_function calculate_allocated_bytes detect_buffer_access_lca "
    "estimate_tir_flops get_vtcm_compaction_passes is_pure_function verify_gpu_code "
    "find_anchor_block>find_anchor_sblock get_block_access_region>get_sblock_access_region "
    "get_block_read_write_region>get_sblock_read_write_region";
constexpr std::string_view kBlockPasses =
    "AnnotateIrregularLoop CanonicalizeLoop CompactBufferAllocation ConvertBlocksToOpaque "
    "DecorateDeviceScope DefaultGPUSchedule HoistExpression HoistIfThenElse InferFragment "
    "InjectDoubleBuffer InjectDoubleBufferConfig InjectPTXAsyncCopy InjectPTXLDG32 "
    "InjectPermutedLayout InjectSoftwarePipeline InjectVirtualThread InstrumentBoundCheckers "
    "InstrumentProfileIntrinsics LiftThreadBinding LoopPartition LoopPartitionConfig "
    "LowerAsyncDMA LowerAutoCopy LowerCrossThreadReduction LowerInitBlock LowerMatchBuffer "
    "LowerOpaqueBlock LowerThreadAllreduce LowerVtcmAlloc ManifestSharedMemoryLocalStage "
    "MergeSharedMemoryAllocations PlanAndUpdateBufferAllocationLocation RemoveStoreUndef "
    "RemoveWeightLayoutRewriteBlock RenormalizeSplitPattern RewriteUnsafeSelect ThreadSync "
    "TransformMmaBufferLayout UnifyThreadBinding UseAssumeToReduceBranches VerifyVTCMLimit";
constexpr std::string_view kTypeAnalyses =
    "definable_tir_vars_in_struct_info>definable_tir_vars_in_type struct_info_lca>type_lca "
    "derive_call_ret_struct_info>derive_call_ret_type struct_info_base_check>type_base_check "
    "tir_vars_in_struct_info>tir_vars_in_type";

constexpr auto kMoves = std::to_array<Move>({
    {k24, "tvm.tir", "tvm.tirx"},
    {k24, "tvm", "tvm.s_tir", "dlight meta_schedule"},
    {k24, "tvm.tir", "tvm.s_tir", "layout Layout pipeline"},
    {k24, "tvm.tir.stmt_functor", "tvm.s_tir", "renew_defs"},
    {k24, "tvm.tirx", "tvm.s_tir",
     "schedule tensor_intrin data_layout Schedule ScheduleError ScheduleState StmtSRef "
     "BijectiveLayout bijective_layout BlockScope>SBlockScope block_scope>sblock_scope "
     "BlockDependenceInfo>SBlockDependenceInfo block_dependence_info>sblock_dependence_info"},
    {k24, "tvm.tirx", "tvm.tirx", "Block>SBlock BlockRealize>SBlockRealize"},
    {k24, "tvm.tirx.stmt", "tvm.tirx.stmt", "Block>SBlock BlockRealize>SBlockRealize"},
    {k24, "tvm.s_tir.schedule", "tvm.s_tir.schedule", "BlockRV>SBlockRV BlockScope>SBlockScope"},
    {k24, "tvm.s_tir.schedule.schedule", "tvm.s_tir.schedule.schedule", "BlockRV>SBlockRV"},
    {k24, "tvm.s_tir.sblock_scope", "tvm.s_tir.sblock_scope", "BlockScope>SBlockScope"},
    {k24, "tvm.s_tir.sblock_dependence_info", "tvm.s_tir.sblock_dependence_info",
     "BlockDependenceInfo>SBlockDependenceInfo"},
    {k24, "tvm.tirx.analysis", "tvm.s_tir.analysis", kBlockAnalyses},
    {k24, "tvm.tirx.analysis.analysis", "tvm.s_tir.analysis", kBlockAnalyses},
    {k24, "tvm.tirx.transform", "tvm.s_tir.transform", kBlockPasses},
    {k24, "tvm.tirx.transform.transform", "tvm.s_tir.transform", kBlockPasses},
    {k24, "tvm.ir.container", "tvm_ffi", "Array Map"},
    {k24, "tvm.runtime.container", "tvm_ffi", "ShapeTuple>Shape"},
    {k24, "tvm.runtime", "tvm_ffi", "PackedFunc>Function"},

    {k25, "tvm", "builtins", "TVMError>Exception"},
    {k25, "tvm.base", "builtins", "TVMError>Exception"},
    {k25, "tvm.contrib", "tvm.support", "cc clang emcc ndk nvcc popen_pool rocm tar utils xcode"},
    {k25, "tvm.ir", "tvm_ffi", "structural_equal structural_hash"},
    {k25, "tvm.ir.base", "tvm_ffi",
     "structural_equal structural_hash get_first_structural_mismatch"},
    {k25, "tvm.s_tir", "tvm.s_tir",
     "Layout>SLayout BijectiveLayout>SBijectiveLayout layout>slayout "
     "bijective_layout>sbijective_layout"},
    {k25, "tvm.s_tir.data_layout", "tvm.s_tir.data_layout",
     "Layout>SLayout BijectiveLayout>SBijectiveLayout layout>slayout "
     "bijective_layout>sbijective_layout"},
    {k25, "tvm.s_tir.meta_schedule", "tvm.ir.utils", "derived_object"},
    {k25, "tvm.s_tir.meta_schedule.utils", "tvm.ir.utils", "derived_object"},
    {k25, "tvm.tirx.pipeline", "tvm.tirx.compilation_pipeline"},
    {k25, "tvm.tirx.transform", "tvm.tirx.transform",
     "Simplify>StmtSimplify SimplifyConfig>StmtSimplifyConfig"},
    {k25, "tvm.tirx.transform.transform", "tvm.tirx.transform.transform",
     "Simplify>StmtSimplify SimplifyConfig>StmtSimplifyConfig"},

    {k26, "tvm.backend.cuda.operator", "tvm.backend.cuda", "intrinsics tile_primitive"},
    {k26, "tvm.backend.trn.operator", "tvm.backend.trn", "tile_primitive"},
    {k26, "tvm.tirx.operator.tile_primitive.dispatch_context", "tvm.tirx.tile_primitive"},
    {k26, "tvm.ir", "tvm.ir", "BaseExpr>Expr"},
    {k26, "tvm.ir.expr", "tvm.ir.expr", "BaseExpr>Expr"},
    {k26, "tvm.relax", "tvm.relax",
     "StructInfo>Type ObjectStructInfo>AnyType ShapeStructInfo>ShapeType FuncStructInfo>FuncType "
     "TensorStructInfo>TensorType TupleStructInfo>TupleType struct_info>type"},
    {k26, "tvm.relax.type", "tvm.relax.type",
     "StructInfo>Type ObjectStructInfo>AnyType ShapeStructInfo>ShapeType FuncStructInfo>FuncType "
     "TensorStructInfo>TensorType TupleStructInfo>TupleType"},
    {k26, "tvm.relax", "tvm.ir", "PrimStructInfo>PrimType"},
    {k26, "tvm.relax.type", "tvm.ir", "PrimStructInfo>PrimType"},
    {k26, "tvm.relax.expr", "tvm.relax", "Call StructInfo>Type"},
    {k26, "tvm.relax.expr", "tvm.relax.expr", "_update_struct_info>_update_type"},
    {k26, "tvm.relax.analysis", "tvm.relax.analysis", kTypeAnalyses},
    {k26, "tvm.relax.analysis.analysis", "tvm.relax.analysis", kTypeAnalyses},
    {k26, "tvm.relax.distributed", "tvm.relax.distributed",
     "DTensorStructInfo>DTensorType struct_info>type"},
    {k26, "tvm.relax.distributed.type", "tvm.relax.distributed.type",
     "DTensorStructInfo>DTensorType"},
    {k26, "tvm.relax.dpl", "tvm.relax.dpl", "StructInfoPattern>TypePattern"},
    {k26, "tvm.relax.dpl.pattern", "tvm.relax.dpl.pattern", "StructInfoPattern>TypePattern"},
    {k26, "tvm.relax.transform", "tvm.relax.transform", "UpdateParamStructInfo>UpdateParamType"},

    {k27, "tvm.arith", "tvm.sym"},
    {k27, "tvm.s_tir.analysis", "tvm.tirx", "BufferRegion"},
    {k27, "tvm.sym._ffi_api", "tvm.s_tir._ffi_api", "DomainTouched DomainTouchedAccessMap"},
    {k27, "tvm.ir", "tvm.relax", "DummyGlobalInfo VDevice"},
    {k27, "tvm.ir.global_info", "tvm.relax", "DummyGlobalInfo VDevice"},
    {k27, "tvm.ir", "tvm.tirx", "register_intrin_lowering"},
    {k27, "tvm.ir.op", "tvm.tirx", "register_intrin_lowering"},
    {k27, "tvm.ir.type", "tvm.tirx", "TensorMapType"},
    {k27, "tvm.relax", "tvm.ir", "StringImm"},
    {k27, "tvm.relax.expr", "tvm.ir", "StringImm"},
    {k27, "tvm.tirx", "tvm.ir", "StringImm"},
    {k27, "tvm.tirx.expr", "tvm.ir", "StringImm"},
    {k27, "tvm.tirx", "tvm.s_tir", "MatchBufferRegion SBlock SBlockRealize TensorIntrin"},
    {k27, "tvm.tirx.stmt", "tvm.s_tir", "MatchBufferRegion SBlock SBlockRealize"},
    {k27, "tvm.tirx.function", "tvm.s_tir", "TensorIntrin"},
    {k27, "tvm.tirx.stmt_functor", "tvm.s_tir", "renew_defs"},
    {k27, "tvm.tirx.analysis", "tvm.ir.prim", "expr_deep_equal"},
    // The one that stays behind rejects blocks.
    {k27, "tvm.tirx.analysis", "tvm.s_tir.analysis", "verify_well_formed", true},
});

constexpr std::string_view kFlatten =
    "its successor has no body, so put that and the body in a `SeqStmt`";
constexpr std::string_view kWiderExpr =
    "use `tvm.ir.Expr`, which covers both dialects, and test with `tvm.ir.is_prim_expr`";
constexpr std::string_view kPlainVar = "use a plain variable, which is not known to be positive";
constexpr std::string_view kCommonCall = "use `tvm.ir.Call(op, args, ret_ty=dtype)`";
constexpr std::string_view kPrimValue = "use the scalar itself, or call `relax.prim_value`";
constexpr std::string_view kConstant = "call `relax.const`, and test for `tvm.ir.GenericConst`";
constexpr std::string_view kMarks = "use pytest's marks, with a test from `tvm.testing.env`";
constexpr std::string_view kOperator = "use Python's operator";
constexpr std::string_view kDeviceOperator = "look for it under `tvm.backend`";
constexpr std::string_view kDeviceOperators =
    "ptx_mma ptx_mma_sp mma_store mma_fill ptx_ldmatrix ptx_cp_async ptx_cp_async_bulk "
    "ptx_commit_group ptx_wait_group ptx_cp_async_barrier ptx_init_barrier_thread_count "
    "ptx_arrive_barrier ptx_arrive_barrier_expect_tx ptx_wait_barrier create_barriers "
    "make_filled_simdgroup_matrix simdgroup_load simdgroup_multiply_accumulate simdgroup_store";

constexpr auto kRemovals = std::to_array<Removal>({
    // These names live on under `tirx`, with other parameters.
    {k24, "tvm.tir", "LetStmt AssertStmt DeclBuffer", kFlatten},
    {k24, "tvm.tir.stmt", "LetStmt AssertStmt DeclBuffer", kFlatten},
    {k24, "tvm.tirx", "Allocate", "use `AllocBuffer`, which has no body"},
    {k24, "tvm.tirx", "AllocateConst BufferRealize"},
    {k24, "tvm.tirx.stmt", "Allocate AllocateConst BufferRealize"},
    {k24, "tvm.tirx", "ir_builder", "build with `tvm.script.ir_builder`"},
    {k24, "tvm.tirx.transform", "CommonSubexprElimTIR", "use `CommonSubexprElim`"},
    {k24, "tvm.tirx.transform", "MakeUnpackedAPI"},
    {k24, "tvm.contrib", "rocblas tflite_runtime"},
    {k24, "tvm.ir", "container", "its classes are in `tvm_ffi`"},
    {k24, "tvm.relax.testing", "relay_translator"},
    {k24, "tvm.relax.utils", "args_converter", "convert the arguments yourself"},
    {k24, "tvm.runtime", "String", "use `str`"},
    {k24, "tvm.runtime.container", "String", "use `str`"},
    {k24, "tvm.target", "adreno arm_cpu cuda hexagon intel_graphics mali rocm",
     "give `tvm.target.Target` a tag or a dict"},
    {k24, "tvm.target.Target", "canon_multi_target_and_host canon_target_and_host",
     "call `tvm.target.Target(target, host)`"},

    {k25, "tvm.error", "TVMError", "use `RuntimeError`, which catches more"},
    {k25, "tvm.base", "py_str", "call `decode`"},
    {k25, "tvm.contrib", "rpc spirv"},
    {k25, "tvm.contrib.hexagon",
     "build hexagon_profiler meta_schedule profiling pytest_plugin session"},
    {k25, "tvm.ir", "analysis diagnostics"},
    {k25, "tvm.ir.module.IRModule", "replace_global_vars"},
    {k25, "tvm.ir.supply", "NameSupply GlobalVarSupply", "use `UniqueNameSupply`"},
    {k25, "tvm.ir.transform", "ApplyPassToFunction"},
    {k25, "tvm.libinfo", "find_lib_path get_dll_directories"},
    {k25, "tvm.runtime", "support"},
    {k25, "tvm.target", "datatype x86"},
    {k25, "tvm.testing", "Feature requires_* uses_* skip_parameterizations xfail_parameterizations",
     kMarks},
    {k25, "tvm.testing.utils", "Feature requires_* uses_*", kMarks},
    {k25, "tvm.tirx.backend", "adreno", "look for it under `tvm.s_tir.backend`"},
    {k25, "tvm.tirx", kDeviceOperators, kDeviceOperator},
    {k25, "tvm.tirx.op", kDeviceOperators, kDeviceOperator},
    {k25, "tvm.tirx.transform", "AnnotateDeviceRegions LowerCustomDatatypes LowerDeviceKernelLaunch"},

    {k26, "tvm.ir", "PrimExpr RelaxExpr", kWiderExpr},
    {k26, "tvm.ir.expr", "PrimExpr RelaxExpr", kWiderExpr},
    {k26, "tvm.tirx", "PrimExpr", kWiderExpr},
    {k26, "tvm.tirx.expr", "PrimExpr PrimExprWithOp", kWiderExpr},
    {k26, "tvm.tirx.stmt", "PrimExpr", kWiderExpr},
    {k26, "tvm.relax.expr", "PrimExpr", kWiderExpr},
    {k26, "tvm.relax.dpl", "PrimExpr", kWiderExpr},
    {k26, "tvm.tirx.analysis", "PrimExpr", kWiderExpr},
    {k26, "tvm.relax", "PrimValue", kPrimValue},
    {k26, "tvm.relax.expr", "PrimValue", kPrimValue},
    {k26, "tvm.relax", "Id"},
    {k26, "tvm.relax.expr", "Id"},
    {k26, "tvm.relax.ty", "ObjectType ShapeType TensorType FuncType TupleType",
     "use the class in `tvm.relax`, which takes the arguments of the old struct info"},
    {k26, "tvm.te", "size_var", kPlainVar},
    {k26, "tvm.tirx", "SizeVar", kPlainVar},
    {k26, "tvm.tirx.expr", "SizeVar", kPlainVar},
    {k26, "tvm.tirx", "Call", kCommonCall},
    {k26, "tvm.tirx.expr", "Call", kCommonCall},
    {k26, "tvm.tirx", "ret", "use the statement `Return`"},
    {k26, "tvm.tirx.op", "ret", "use the statement `Return`"},
    {k26, "tvm.te", "add multiply subtract", kOperator},
    {k26, "tvm.tirx", "add multiply subtract generic", kOperator},
    {k26, "tvm.te", "AXIS_SEPARATOR"},
    {k26, "tvm.tirx", "Predicate SwizzleLayout predicate"},
    {k26, "tvm.tirx.layout", "SwizzleLayout", "use `ComposeLayout`"},
    {k26, "tvm.tirx.Buffer", "READ WRITE", R"(write "r" or "w")"},
    {k26, "tvm.tirx.IndexMap", "AXIS_SEPARATOR from_func_with_separators"},
    {k26, "tvm.tirx.function.IndexMap", "AXIS_SEPARATOR from_func_with_separators"},
    {k26, "tvm.testing", "exclude_targets known_failing_targets parameters parametrize_targets",
     "use `pytest.mark.parametrize`"},
    {k26, "tvm.testing", "get_dtype_range plugin skip_if_no_reference_system"},

    {k27, "tvm.backend.cuda", "intrinsics"},
    {k27, "tvm.relax", "Constant", kConstant},
    {k27, "tvm.relax.expr", "Constant", kConstant},
    {k27, "tvm.relax", "DataTypeImm", "use `tvm.ir.GenericConst`"},
    {k27, "tvm.relax.expr", "DataTypeImm", "use `tvm.ir.GenericConst`"},
    {k27, "tvm.sym", "int_solver solve_linear_equations solve_linear_inequalities"},
    {k27, "tvm.sym._ffi_api", "SolveInequalitiesAsCondition"},
    {k27, "tvm.target", "VirtualDevice virtual_device"},
    {k27, "tvm.testing", "check_int_constraints_trans_consistency"},
    {k27, "tvm.tirx", "DataProducer ProducerLoad"},
    {k27, "tvm.tirx.expr", "ConstExpr ProducerLoad"},
    {k27, "tvm.tirx", "call_tir", "call the global variable itself"},
    {k27, "tvm.tirx.op", "call_tir", "call the global variable itself"},
    {k27, "tvm.tirx",
     "ExprFunctor PyStmtExprMutator PyStmtExprVisitor expr_functor functor stmt_functor",
     "use `tvm_ffi.structural_walk` or `tvm_ffi.structural_map`"},
});

constexpr auto kKeys = std::to_array<Move>({
    {k24, "tir", "tirx",
     "RemoveNoOp Simplify UnrollLoop add_lower_pass debug_keep_trivial_loop disable_assert "
     "disable_cse_tir disable_storage_rewrite disable_vectorize enable_buffer_level_predication "
     "enable_debug instrument_bound_checkers instrument_lwp is_entry_func is_global_func "
     "is_host_func is_scheduled kernel_launch_params merge_static_smem noalias use_async_copy "
     "use_dyn_shared_memory vtcm_capacity"},
    {k24, "tir", "tirx",
     "acos acosh address_of asin asinh assume atan atan2 atanh call_extern call_llvm_intrin "
     "call_llvm_pure_intrin call_pure_extern ceil clz copysign cos cosh erf exp exp10 exp2 fabs "
     "floor fma fmod hypot if_then_else isnan ldexp likely log log10 log1p log2 nearbyint "
     "nextafter popcount pow reinterpret round rsqrt sigmoid sin sinh sqrt tan tanh trunc "
     "tvm_access_ptr tvm_call_packed tvm_storage_sync vscale"},
    {k24, "tir", "s_tir",
     "HoistExpression HoistIfThenElse InjectDoubleBuffer LoopPartition instr_siblings "
     "lwp_disable_func_prof lwp_max_depth lwp_min_height reset_start_id"},
    {k25, "tirx", "tirx", "Simplify>StmtSimplify"},
    {k27, "tirx", "prim", "ceil clz if_then_else likely log2 vscale"},
});
// clang-format on

/// One name of a row.
struct Rule {
  Version release;
  /// Empty for a removal.
  std::string to;
  std::string_view advice;
  bool is_reused = false;
};

/// A dotted name that has a rule, or leads to one.
struct Branch {
  std::optional<Rule> rule;
  /// By their last parts, of which `requires_*` stands for all that start so.
  std::map<std::string_view, Branch> members;
};

Branch& Grow(Branch& root, std::string_view name) {
  Branch* branch = &root;
  while (!name.empty()) branch = &branch->members[TakeUntil(name, '.')];
  return *branch;
}

Branch MakeRules(std::span<const Move> moves, std::span<const Removal> removals) {
  Branch root;
  for (const Move& move : moves) {
    Branch& from = Grow(root, move.from);
    if (move.members.empty()) from.rule = {move.release, std::string(move.to), {}};
    for (const std::string_view member : Split(move.members, ' ')) {
      const size_t arrow = member.find('>');
      const auto renamed = arrow == std::string_view::npos ? member : member.substr(arrow + 1);
      from.members[member.substr(0, arrow)].rule = {
          move.release, std::string(move.to).append(".").append(renamed), {}, move.is_reused};
    }
  }
  for (const Removal& removal : removals) {
    Branch& from = Grow(root, removal.from);
    for (const std::string_view member : Split(removal.members, ' '))
      from.members[member].rule = {removal.release, {}, removal.advice};
  }
  return root;
}

const Branch* FindMember(const Branch& owner, std::string_view part) {
  auto found = owner.members.upper_bound(part);
  if (found == owner.members.begin()) return nullptr;
  const std::string_view name = (--found)->first;
  const bool matches =
      name.ends_with('*') ? part.starts_with(name.substr(0, name.size() - 1)) : name == part;
  return matches ? &found->second : nullptr;
}

struct Match {
  const Rule* rule = nullptr;
  size_t length = 0;
};

/// Of the rules for `name` and the modules above it: the earliest, and of those the longest.
Match FirstMatch(const Branch& root, std::string_view name, dialect::Versions releases) {
  Match first;
  const Branch* branch = &root;
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view part = TakeUntil(rest, '.');
    branch = FindMember(*branch, part);
    if (branch == nullptr) break;
    const Rule* rule = branch->rule ? &*branch->rule : nullptr;
    if (rule == nullptr || rule->release > releases.last) continue;
    if (rule->is_reused && rule->release <= releases.first) continue;
    if (first.rule == nullptr || rule->release <= first.rule->release)
      first = {rule, static_cast<size_t>(part.end() - name.begin())};
  }
  return first;
}

}  // namespace

bool IsUnder(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && (name.size() == prefix.size() || name[prefix.size()] == '.');
}

Destination Follow(std::string_view name, dialect::Versions releases) {
  static const Branch kRules = MakeRules(kMoves, kRemovals);
  Destination destination{std::string(name), {}};
  if (IsUnder(name, "tvm.tir")) releases.first = k23;
  while (true) {
    const auto [rule, length] = FirstMatch(kRules, destination.name, releases);
    if (rule == nullptr) return destination;
    if (rule->to.empty()) {
      destination.problem = "TVM " + dialect::Name(rule->release) + " dropped `" +
                            destination.name.substr(0, length) + "`; " + std::string(rule->advice);
      return destination;
    }
    destination.name.replace(0, length, rule->to);
  }
}

Destination FollowAnnotation(std::string_view name, dialect::Versions releases) {
  Destination destination = Follow(name, releases);
  const bool is_kind_of_expr =
      destination.name.ends_with(".PrimExpr") || destination.name.ends_with(".RelaxExpr");
  if (is_kind_of_expr && !destination.problem.empty()) return {"tvm.ir.Expr", {}};
  return destination;
}

bool IsSplit(std::string_view module) {
  return module == "tvm.tir" || module == "tvm.tir.analysis" || module == "tvm.tir.transform";
}

std::optional<std::string> FollowKey(std::string_view key, Version release) {
  static const Branch kRules = MakeRules(kKeys, {});
  std::optional<std::string> followed;
  while (true) {
    const auto [rule, length] = FirstMatch(kRules, key, {k23, release});
    if (rule == nullptr || length != key.size()) break;
    followed = key = rule->to;
  }
  return followed;
}

}  // namespace tvmscript::migrate::host

#pragma once

#include <array>
#include <string_view>

#include "tvmscript/ir/stmt.h"

/// The statements of TIRx, the GPU dialect of 0.25 and later. Its layouts are in layout.h.
namespace tvmscript::ir {

/// The threads that run a tile primitive together.
struct ExecScope : Object {
  static constexpr KindRange kKinds{Kind::kExecScope};
  /// From the widest down. The first two run no primitive, and only keep TVM's numbers.
  enum class Level : uint8_t { kWorld, kKernel, kCluster, kCta, kWarpgroup, kWarp, kThread };
  static constexpr std::array<std::string_view, 7> kNames{"world",     "kernel", "cluster", "cta",
                                                          "warpgroup", "warp",   "thread"};
  Level level = Level::kThread;
  static void Fields(auto& list) { list.Field("kind", &ExecScope::level); }
};

/// The position of one scope within a wider one, in as many dimensions as it has variables.
struct ScopeIdDef : Object {
  static constexpr KindRange kKinds{Kind::kScopeIdDef};
  /// The wider scope, then the one that is numbered.
  enum class Binding : uint8_t {
    kKernelCluster,
    kKernelCta,
    kClusterCta,
    kCtaWarpgroup,
    kCtaWarp,
    kWarpgroupWarp,
    kWarpThread,
    kCtaThread,
    kWarpgroupThread,
    kClusterCtaPair,
  };
  /// The functions of `T` that define them.
  static constexpr std::array<std::string_view, 10> kFunctions{
      "cluster_id",    "cta_id",  "cta_id_in_cluster", "warpgroup_id",    "warp_id",
      "warp_id_in_wg", "lane_id", "thread_id",         "thread_id_in_wg", "cta_id_in_pair"};

  List<Var> def_ids;
  /// One for each variable, or none for one variable whose extent follows from the other ids.
  List<Expr> extents;
  Binding scope = Binding::kCtaThread;
  List<Expr> preferred_extents;
  static void Fields(auto& list) {
    list.Field("extents", &ScopeIdDef::extents)
        .Field("preferred_extents", &ScopeIdDef::preferred_extents)
        .Binder("def_ids", &ScopeIdDef::def_ids)
        .Field("scope", &ScopeIdDef::scope);
  }
};

/// `bx, by = T.cta_id([4, 2])`
struct ScopeIdDefStmt : Stmt {
  static constexpr KindRange kKinds{Kind::kScopeIdDefStmt};
  Ref<ScopeIdDef> def;
  static void Fields(auto& list) { list.Field("def", &ScopeIdDefStmt::def); }
};

/// `lambda i, j: i < j`, as the condition of `T.tile.select`.
struct LambdaExpr : Object {
  static constexpr KindRange kKinds{Kind::kLambdaExpr};
  List<Var> vars;
  Ref<Expr> pred;
  static void Fields(auto& list) {
    list.Binder("vars", &LambdaExpr::vars).Field("pred", &LambdaExpr::pred);
  }
};

/// `T.warp.copy(B[0:8], A[0:8], dispatch="vec")`. dialect/tile_primitives.h describes the operands.
struct TilePrimitiveCall : Stmt {
  static constexpr KindRange kKinds{Kind::kTilePrimitiveCall};
  Ref<Op> op;
  /// Regions, expressions and plain data; null for `None`.
  List<Object> args;
  Ref<Map> workspace;    ///< Scratch buffers by name, or null.
  Ref<Map> config;       ///< The other keywords, or null.
  Ref<String> dispatch;  ///< May be null.
  Ref<ExecScope> scope;
  static void Fields(auto& list) {
    list.Field("op", &TilePrimitiveCall::op)
        .Field("args", &TilePrimitiveCall::args)
        .Field("workspace", &TilePrimitiveCall::workspace)
        .Field("config", &TilePrimitiveCall::config)
        .Field("dispatch", &TilePrimitiveCall::dispatch)
        .Field("scope", &TilePrimitiveCall::scope);
  }
};

/// `T.Break()`, `T.Continue()`. Python's own keywords build calls of intrinsics.
struct Jump : Stmt {
  static constexpr KindRange kKinds{Kind::kBreak, Kind::kContinue};
};

}  // namespace tvmscript::ir

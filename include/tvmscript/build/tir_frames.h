#pragma once

#include <variant>

#include "tvmscript/ir/stmt.h"

/// Statements that wait for their bodies. The functions that make them throw `Error`.
namespace tvmscript::build {

/// One loop, or the nest of a `T.grid`, from the outside in.
struct LoopsFrame {
  std::vector<ir::For> loops;
};

struct BlockFrame {
  ir::SBlock block;
  ir::List<ir::Expr> iter_values;
  ir::Ref<ir::Expr> predicate;
  ir::Map annotations;
  bool realized = true;
  bool has_reads = false;
  bool has_writes = false;
};

struct InitFrame {};

/// One attribute or several, from the outside in.
struct AttrsFrame {
  std::vector<ir::AttrStmt> attrs;
};

/// Holds a `ThenFrame`, and perhaps an `ElseFrame`.
struct IfFrame {
  ir::IfThenElse branch;
};
struct ThenFrame {};
struct ElseFrame {};

/// Flat statements that 0.23 gives a body: `with T.allocate(...) as p:`.
struct ScopeFrame {
  ir::List<ir::Stmt> opening;
};

/// A frame that the script does not tell. It might be a block, and accepts what one would.
struct UnknownFrame {
  BlockFrame ignored;
};

using Frame = std::variant<LoopsFrame, BlockFrame, InitFrame, AttrsFrame, IfFrame, ThenFrame,
                           ElseFrame, ScopeFrame, ir::While, ir::BufferRealize, UnknownFrame>;

/// A loop over `[start, start + extent)` with a new variable. `dtype` is the variable's, or void to
/// follow the bounds; `step` may be null.
ir::For Loop(ir::For::LoopKind kind, ir::Ref<ir::Expr> start, ir::Ref<ir::Expr> extent,
             ir::Ref<ir::Expr> step, ir::DataType dtype);
/// A serial loop over `[min, min + extent)`.
ir::For CountedLoop(ir::Ref<ir::Expr> min, ir::Ref<ir::Expr> extent, ir::DataType dtype);

/// An axis with a new variable, at least as wide as `dtype`.
ir::Ref<ir::IterVar> Axis(ir::IterVar::IterType type, ir::Ref<ir::Range> domain,
                          ir::DataType dtype);
/// `var = value`, if their types agree.
ir::Ref<ir::Stmt> Bind(ir::Ref<ir::Var> var, ir::Ref<ir::Expr> value);

}  // namespace tvmscript::build

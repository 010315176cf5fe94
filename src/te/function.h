#pragma once

#include <map>
#include <string>

#include "tvmscript/build/tir_builder.h"
#include "tvmscript/te/schedule.h"

namespace tvmscript::te {

/// What stands for each of some variables.
using Renaming = std::map<const ir::Var*, Ref<Expr>>;

/// The values that a stage's axes take in its open loops.
struct Iteration {
  Renaming values;
  /// Whether the iteration counts.
  Ref<Expr> guard = ir::IntImm::Get(ir::kBool, 1);

  void Require(Ref<Expr> condition);
};

/// The prim_func that is being built from a schedule: its parameters, buffers and block names.
class Function {
 public:
  explicit Function(std::span<const Argument> args);

  build::TirBuilder& builder() { return builder_; }

  /// Null if the tensor has no buffer at this point.
  [[nodiscard]] Ref<ir::Var> FindBuffer(const Tensor& tensor) const;
  /// The tensor's buffer, which is allocated if it has none yet.
  Ref<ir::Var> Provide(const Tensor& tensor);
  /// Lets the tensor live in `buffer`, or in none if that is null.
  void Assign(const Tensor& tensor, Ref<ir::Var> buffer);

  /// `expr` of the operation `user`, with buffers for tensors and with its axes renamed. Refuses a
  /// tensor or variable that the function does not have.
  [[nodiscard]] Ref<Expr> Translate(const Expr& expr, const Renaming& axes,
                                    const Operation& user) const;
  /// The axis's range, translated and simplified.
  [[nodiscard]] Ref<ir::Range> RangeOf(const IterVar& axis, const Renaming& axes,
                                       const Operation& user) const;

  /// Opens one loop, and gives its variable.
  Ref<ir::Var> OpenLoop(const Stage::Loop& loop, const ir::Range& range);
  Iteration OpenLoops(const Stage& stage);
  /// A name like `wanted` that no block has yet.
  std::string BlockName(std::string wanted);

  Ref<ir::PrimFunc> Finish(std::string_view name);

 private:
  void AddParam(const Argument& argument);

  build::TirBuilder builder_{dialect::kNewest, true};
  std::map<std::pair<const ir::Object*, size_t>, Ref<ir::Var>> buffers_;
  /// The variables that the parameters define.
  Renaming declared_;
  /// With the last suffix that each has been given, to make another name of it.
  std::map<std::string, size_t> block_names_;
};

}  // namespace tvmscript::te

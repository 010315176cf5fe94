#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "tvmscript/assist/analysis.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::arith {
class Analyzer;
}  // namespace tvmscript::arith

namespace tvmscript::assist {

/// What is inferred about a value of the IR. A part that is not known is empty.
struct Description {
  /// `T.int32`, `R.Tensor((n, 4), "float32")`
  std::string type;
  /// A buffer's sizes, as the type has them: `n, 4`.
  std::string sizes;
  /// Of a loop variable, an axis or a thread index: `[0, n)`.
  std::string range;
  /// `a parallel loop over [0, n)`
  std::string remark;
};

/// Reads the ranges of variables from the functions that were built.
class Describer {
 public:
  /// For the values of the names in `span`.
  Describer(const Analysis& analysis, Span span);

  [[nodiscard]] Description Describe(const ir::Object& value) const;
  /// The range in which an integer is sure to lie, or empty.
  [[nodiscard]] std::string Bounds(const ir::Object& value) const;

 private:
  struct Domain {
    std::string role;
    ir::Ref<ir::Expr> min;
    ir::Ref<ir::Expr> extent;
    ir::Ref<ir::Expr> step;
  };

  void Note(const ir::Object& node);
  [[nodiscard]] std::string Size(const ir::Expr& size) const;
  [[nodiscard]] std::string Range(const Domain& domain) const;
  [[nodiscard]] Description Buffer(const ir::BufferType& buffer,
                                   const ir::List<ir::Expr>& shape) const;
  void Assume(const ir::Expr& expr, arith::Analyzer& analyzer,
              std::unordered_set<const ir::Var*>& seen) const;

  const eval::Facts& facts_;
  std::unordered_map<const ir::Var*, Domain> domains_;
  /// Of the variables that `T.let` binds.
  std::unordered_map<const ir::Var*, const ir::Expr*> values_;
};

}  // namespace tvmscript::assist

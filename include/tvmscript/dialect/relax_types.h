#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {
class Analyzer;
}  // namespace tvmscript::arith

/// How Relax types relate, and the type of a call. An unknown type or dtype is never at fault.
namespace tvmscript::dialect {

/// What is known at some point of a Relax function. By itself it knows nothing.
class RelaxTypeContext {
 public:
  explicit RelaxTypeContext(Version version) : version_(version) {}
  RelaxTypeContext(const RelaxTypeContext&) = delete;
  RelaxTypeContext& operator=(const RelaxTypeContext&) = delete;
  virtual ~RelaxTypeContext() = default;

  [[nodiscard]] Version version() const { return version_; }
  /// The value that a binding gave `var`, or null.
  [[nodiscard]] virtual const ir::Expr* BoundValue(const ir::Var& /*var*/) const { return nullptr; }
  /// What is known about the symbols, or null. Asked for only when plain comparison does not tell.
  [[nodiscard]] virtual arith::Analyzer* analyzer() const { return nullptr; }

 private:
  Version version_;
};

/// Whether a value of one type can stand where another is declared, from worst to best.
enum class Subtyping : uint8_t {
  kDisjoint,  ///< Never. TVM's `kFailL0`.
  kWider,     ///< The value's type leaves open a rank, dtype or the like. TVM's `kFailL1`.
  kUnproven,  ///< Only if some symbolic sizes turn out equal. TVM's `kFailL2`.
  kAlways,
};

Subtyping CheckSubtype(const ir::Type& declared, const ir::Type& actual,
                       const RelaxTypeContext& context);

/// The narrowest type that holds both, as for the branches of an `if`.
ir::Ref<ir::Type> CommonAncestor(const ir::Type& a, const ir::Type& b,
                                 const RelaxTypeContext& context);

/// `type` as seen outside a scope. `outside` gives what a symbol or a shape variable is there
/// (often itself), or null if it is not defined; a shape that uses such a one keeps only its rank.
ir::Ref<ir::Type> EraseToWellDefined(const ir::Type& type,
                                     FunctionRef<ir::Ref<ir::Expr>(const ir::Var&)> outside,
                                     const RelaxTypeContext& context);

/// The type of calling a function of type `callee`, whose symbols are matched to the arguments'.
/// Throws `Error` if the arguments cannot fit.
ir::Ref<ir::Type> CallResultType(const ir::FuncType& callee, const ir::Call& call,
                                 const RelaxTypeContext& context);

/// The type of a call whose callee and arguments have types. Throws `Error` where TVM rejects it.
ir::Ref<ir::Type> InferCallType(const ir::Call& call, const RelaxTypeContext& context);

/// What TVM puts in place of a call whose arguments are normalized: `R.call_tir` spells out an
/// argument tuple that is a variable, and a known property of a tensor is its value. Null if the
/// call stays as it is; otherwise the result must be normalized in turn.
ir::Ref<ir::Expr> RewriteCall(const ir::Call& call, const RelaxTypeContext& context);

/// What only TVM's well-formedness check asks of a call: that `R.call_tir` and its relatives fit
/// the signature of their callee. Throws `Error` if not.
void ValidateCall(const ir::Call& call, const RelaxTypeContext& context);

/// The type of a Relax function with this signature.
ir::Ref<ir::FuncType> FunctionType(std::span<const ir::Ref<ir::Var>> params, ir::Ref<ir::Type> ret,
                                   bool pure);
/// The type that Relax sees in a `T.prim_func`: buffers are tensors. `ret` may be null, for void.
ir::Ref<ir::FuncType> PrimFuncType(std::span<const ir::Ref<ir::Var>> params, const ir::Type* ret,
                                   bool pure, Version version);
/// An opaque, impure function whose calls have the type in their `ty_args`.
ir::Ref<ir::FuncType> ExternFuncType();

/// The type of the scalar `value` in Relax: until 0.25 `R.Prim(value=...)`, then its own.
ir::Ref<ir::Type> ScalarTypeOf(const ir::Expr& value, Version version);

/// Calls `visit` on each size in `type` that matching a value against it would tell.
void ForEachSize(const ir::Type& type, FunctionRef<void(const ir::Expr&)> visit);

/// Whether the call is known to have side effects.
bool IsImpure(const ir::Call& call);

/// For messages: `R.Tensor((n, 4), "float32")`, `n * 2`.
std::string Describe(const ir::Type& type);
std::string Describe(const ir::Expr& size);

}  // namespace tvmscript::dialect

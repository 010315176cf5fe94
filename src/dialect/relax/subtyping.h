#pragma once

#include <utility>
#include <vector>

#include "dialect/relax/sizes.h"

namespace tvmscript::dialect::relax {

/// Compares declared types with actual ones.
class TypeMatcher : public Prover {
 public:
  /// With `kBind`, a declared symbol stands for the first size that it meets, as in a call.
  enum class Symbols : uint8_t { kCompare, kBind };

  TypeMatcher(const RelaxTypeContext& context, Symbols symbols)
      : Prover(context), symbols_(symbols) {}

  Subtyping Match(const Type& declared, const Type& actual);
  /// `type` with the symbols that were bound, and without the sizes that use any other.
  [[nodiscard]] Ref<Type> Instantiate(const Type& type) const;

 private:
  Subtyping MatchSameKind(const Type& declared, const Type& actual);
  Subtyping MatchAll(const List<Type>& declared, const List<Type>& actual);
  Subtyping MatchShapeType(const ShapeType& declared, const ShapeType& actual);
  Subtyping MatchScalar(const ir::ScalarType& declared, const ir::ScalarType& actual);
  Subtyping MatchTensor(const TensorType& declared, const TensorType& actual);
  Subtyping MatchDistributed(const ir::DTensorType& declared, const ir::DTensorType& actual);
  Subtyping MatchFunction(const ir::FuncType& declared, const ir::FuncType& actual);
  Subtyping MatchShape(const Expr& declared, const Expr& actual);
  Subtyping MatchSizes(const Sizes& declared, const Sizes& actual);
  Subtyping MatchSize(const Size& declared, const Size& actual);
  /// What `declared` stands for, after binding it to `actual` if it is a new symbol.
  const Expr& Bind(const Expr& declared, const Expr& actual);
  [[nodiscard]] const Expr* Binding(const Expr& symbol) const;

  Symbols symbols_;
  bool met_unknown_ = false;
  std::vector<std::pair<const Expr*, const Expr*>> bindings_;
};

}  // namespace tvmscript::dialect::relax

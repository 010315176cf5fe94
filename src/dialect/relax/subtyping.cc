#include "dialect/relax/subtyping.h"

#include <algorithm>

#include "tvmscript/dialect/differences.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

using enum Subtyping;

Subtyping MatchRank(int64_t declared, int64_t actual) {
  if (declared == kAnyRank || declared == actual) return kAlways;
  return actual == kAnyRank ? kWider : kDisjoint;
}

Subtyping MatchDataType(const PrimType* declared, const PrimType* actual) {
  if (declared != nullptr && actual == nullptr) return declared->partial() ? kAlways : kWider;
  return Conflict(declared, actual) ? kDisjoint : kAlways;
}

Subtyping MatchDevice(const ir::VDevice* declared, const ir::VDevice* actual) {
  if (declared == nullptr) return kAlways;
  if (actual == nullptr || (declared->target && !actual->target)) return kWider;
  return !declared->target || SameDevice(declared, actual) ? kAlways : kDisjoint;
}

}  // namespace

Subtyping TypeMatcher::Match(const Type& declared, const Type& actual) {
  if (declared.Is<ir::UnknownType>() || actual.Is<ir::UnknownType>()) {
    met_unknown_ = true;
    return kAlways;
  }
  if (declared.Is<ir::AnyType>()) return kAlways;
  if (&declared == &actual && symbols_ == Symbols::kCompare) return kAlways;
  if (declared.kind() == actual.kind()) return MatchSameKind(declared, actual);
  const bool is_any =
      actual.Is<ir::AnyType>() || (actual.Is<ir::StringType>() && !HasStringType(version()));
  return is_any ? kWider : kDisjoint;
}

Subtyping TypeMatcher::MatchSameKind(const Type& declared, const Type& actual) {
  if (const auto* tensor = declared.As<TensorType>()) {
    return MatchTensor(*tensor, actual.To<TensorType>());
  }
  if (const auto* tuple = declared.As<TupleType>()) {
    return MatchAll(tuple->fields, actual.To<TupleType>().fields);
  }
  if (const auto* shape = declared.As<ShapeType>()) {
    return MatchShapeType(*shape, actual.To<ShapeType>());
  }
  if (const auto* scalar = declared.As<PrimType>()) {
    return MatchDataType(scalar, &actual.To<PrimType>());
  }
  if (const auto* scalar = declared.As<ir::ScalarType>()) {
    return MatchScalar(*scalar, actual.To<ir::ScalarType>());
  }
  if (const auto* tensor = declared.As<ir::DTensorType>()) {
    return MatchDistributed(*tensor, actual.To<ir::DTensorType>());
  }
  if (const auto* function = declared.As<ir::FuncType>()) {
    return MatchFunction(*function, actual.To<ir::FuncType>());
  }
  return ir::StructuralEqual(declared, actual) ? kAlways : kDisjoint;
}

Subtyping TypeMatcher::MatchAll(const List<Type>& declared, const List<Type>& actual) {
  if (declared.size() != actual.size()) return kDisjoint;
  Subtyping worst = kAlways;
  for (size_t i = 0; i < declared.size(); ++i) {
    worst = std::min(worst, Match(*declared[i], *actual[i]));
  }
  return worst;
}

Subtyping TypeMatcher::MatchShapeType(const ShapeType& declared, const ShapeType& actual) {
  const Subtyping rank = MatchRank(declared.ndim, actual.ndim);
  if (rank != kAlways || !declared.has_values) return rank;
  return actual.has_values ? MatchSizes(declared.values, actual.values) : kUnproven;
}

Subtyping TypeMatcher::MatchScalar(const ir::ScalarType& declared, const ir::ScalarType& actual) {
  if (Conflict(declared.dtype.get(), actual.dtype.get())) return kDisjoint;
  if (!declared.value) return kAlways;
  return actual.value ? MatchSize(declared.value, actual.value) : kUnproven;
}

Subtyping TypeMatcher::MatchTensor(const TensorType& declared, const TensorType& actual) {
  // The first of these that fails decides, even if a later one is worse.
  for (const Subtyping part : {MatchDataType(declared.dtype.get(), actual.dtype.get()),
                               MatchRank(declared.ndim, actual.ndim),
                               MatchDevice(declared.vdevice.get(), actual.vdevice.get())}) {
    if (part != kAlways) return part;
  }
  if (!declared.shape) return kAlways;
  return actual.shape ? MatchShape(*declared.shape, *actual.shape) : kUnproven;
}

Subtyping TypeMatcher::MatchDistributed(const ir::DTensorType& declared,
                                        const ir::DTensorType& actual) {
  const bool placed_alike = declared.placement->dim_specs == actual.placement->dim_specs &&
                            ir::StructuralEqual(*declared.device_mesh, *actual.device_mesh);
  return std::min(MatchTensor(*declared.tensor_ty, *actual.tensor_ty),
                  placed_alike ? kAlways : kWider);
}

Subtyping TypeMatcher::MatchFunction(const ir::FuncType& declared, const ir::FuncType& actual) {
  if (declared.purity && !actual.purity) return kDisjoint;
  if (declared.opaque) {
    if (declared.derive_func.empty()) return Match(*declared.ret, *actual.ret);
    return declared.derive_func == actual.derive_func ? kAlways : kUnproven;
  }
  if (actual.opaque) return kUnproven;
  if (ir::StructuralEqual(declared, actual)) return kAlways;
  // The symbols of these parameters are the function's own.
  Subtyping params =
      TypeMatcher(context(), Symbols::kCompare).MatchAll(declared.params, actual.params);
  if (params == kWider) params = kUnproven;
  return std::min(params, Match(*declared.ret, *actual.ret));
}

Subtyping TypeMatcher::MatchShape(const Expr& declared, const Expr& actual) {
  const auto* left = declared.As<ir::ShapeExpr>();
  const auto* right = actual.As<ir::ShapeExpr>();
  if (left != nullptr && right != nullptr) return MatchSizes(left->values(), right->values());
  if (declared.Is<ir::UnknownExpr>() || actual.Is<ir::UnknownExpr>()) return kAlways;
  return SameShape(Bind(declared, actual), actual) ? kAlways : kUnproven;
}

Subtyping TypeMatcher::MatchSizes(const Sizes& declared, const Sizes& actual) {
  if (declared.size() != actual.size()) return kDisjoint;
  Subtyping worst = kAlways;
  for (size_t i = 0; i < declared.size(); ++i) {
    worst = std::min(worst, MatchSize(declared[i], actual[i]));
  }
  return worst;
}

Subtyping TypeMatcher::MatchSize(const Size& declared, const Size& actual) {
  const Expr& expected = Bind(*declared, *actual);
  if (&expected == actual.get() || !MayDiffer(&expected, actual)) return kAlways;
  return declared->Is<ir::IntImm>() && actual->Is<ir::IntImm>() ? kDisjoint : kUnproven;
}

const Expr& TypeMatcher::Bind(const Expr& declared, const Expr& actual) {
  if (symbols_ == Symbols::kCompare || !declared.Is<ir::Var>()) return declared;
  if (const Expr* bound = Binding(declared)) return *bound;
  bindings_.emplace_back(&declared, &actual);
  return actual;
}

const Expr* TypeMatcher::Binding(const Expr& symbol) const {
  for (const auto& [bound, value] : bindings_) {
    if (bound == &symbol) return value;
  }
  return nullptr;
}

Ref<Type> TypeMatcher::Instantiate(const Type& type) const {
  const auto outside = [this](const ir::Var& symbol) -> Ref<Expr> {
    if (const Expr* value = Binding(symbol)) return value;
    // An argument of unknown type might have told it.
    return met_unknown_ ? Make<ir::UnknownExpr>(symbol.ty) : nullptr;
  };
  return EraseToWellDefined(type, outside, context());
}

}  // namespace relax

Subtyping CheckSubtype(const ir::Type& declared, const ir::Type& actual,
                       const RelaxTypeContext& context) {
  return relax::TypeMatcher(context, relax::TypeMatcher::Symbols::kCompare).Match(declared, actual);
}

}  // namespace tvmscript::dialect

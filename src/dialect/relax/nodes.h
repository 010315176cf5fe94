#pragma once

#include <span>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"

/// The IR's names that Relax's rules use most, and shorthands for making and reading types.
namespace tvmscript::dialect::relax {

using ir::DataType;
using ir::Expr;
using ir::kAnyRank;
using ir::Kind;
using ir::List;
using ir::Make;
using ir::Object;
using ir::PrimType;
using ir::Ref;
using ir::ShapeType;
using ir::TensorType;
using ir::TupleType;
using ir::Type;

/// One dimension of a shape.
using Size = Ref<Expr>;
using Sizes = List<Expr>;

inline int64_t Rank(const Sizes& sizes) { return static_cast<int64_t>(sizes.size()); }

/// An open rank stays open.
inline int64_t RankPlus(int64_t rank, int64_t more) {
  return rank == kAnyRank ? kAnyRank : rank + more;
}

inline void Insert(List<Expr>& list, size_t position, Ref<Expr> item) {
  list.insert(list.begin() + static_cast<ptrdiff_t>(position), std::move(item));
}

inline void Append(List<Expr>& list, std::span<const Ref<Expr>> items) {
  list.insert(list.end(), items.begin(), items.end());
}

/// The sizes that a tensor's type spells out, or null.
inline const Sizes* WrittenSizes(const TensorType& tensor) {
  const auto* shape = tensor.shape.As<ir::ShapeExpr>();
  return shape != nullptr ? &shape->values() : nullptr;
}

inline const Sizes* KnownSizes(const ShapeType& shape) {
  return shape.has_values ? &shape.values : nullptr;
}

/// Also those of a shape variable whose type tells them.
inline const Sizes* KnownSizes(const TensorType& tensor) {
  const auto* shape = tensor.shape ? tensor.shape->ty.As<ShapeType>() : nullptr;
  return shape != nullptr ? KnownSizes(*shape) : nullptr;
}

/// What a tensor holds and where, from which types of any shape are made.
struct Element {
  const PrimType* dtype = nullptr;
  const ir::VDevice* vdevice = nullptr;

  static Element Of(const TensorType& tensor) { return {tensor.dtype.get(), tensor.vdevice.get()}; }
  /// A null `other` changes nothing.
  [[nodiscard]] Element As(const PrimType* other) const {
    return {other != nullptr ? other : dtype, vdevice};
  }
  [[nodiscard]] Element As(DataType other) const { return {PrimType::Get(other), vdevice}; }

  [[nodiscard]] Ref<TensorType> Ranked(int64_t rank) const {
    return Make<TensorType>(nullptr, dtype, vdevice, rank);
  }
  /// Constants become `int64`; throws `Error` if another size has a different dtype.
  [[nodiscard]] Ref<TensorType> Sized(Sizes sizes) const;
  /// `shape` is a `ShapeExpr` or a variable of `ShapeType`.
  [[nodiscard]] Ref<TensorType> Shaped(const Expr& shape) const {
    const auto* type = shape.ty.As<ShapeType>();
    return Make<TensorType>(&shape, dtype, vdevice, type != nullptr ? type->ndim : kAnyRank);
  }
  /// With all that `model` says about its shape.
  [[nodiscard]] Ref<TensorType> Like(const TensorType& model) const {
    if (model.dtype.get() == dtype && model.vdevice.get() == vdevice) return &model;
    return Make<TensorType>(model.shape, dtype, vdevice, model.ndim);
  }
  /// Likewise, but a shape variable is forgotten.
  [[nodiscard]] Ref<TensorType> LikeWritten(const TensorType& model) const {
    return WrittenSizes(model) != nullptr ? Like(model) : Ranked(model.ndim);
  }
};

inline Ref<Type> TupleOf(List<Type> fields) { return Make<TupleType>(std::move(fields)); }

/// The only type of a list of one, or else their tuple.
inline Ref<Type> OneOrTuple(List<Type> types) {
  return types.size() == 1 ? std::move(types[0]) : TupleOf(std::move(types));
}

/// The dtype of a scalar in any version, or null for another type.
inline const PrimType* ScalarDataType(const Type& type) {
  const auto* scalar = type.As<ir::ScalarType>();
  return scalar != nullptr ? scalar->dtype.get() : type.As<PrimType>();
}

/// Likewise, or that of a tensor.
inline const PrimType* ElementDataType(const Type& type) {
  const auto* tensor = type.As<TensorType>();
  return tensor != nullptr ? tensor->dtype.get() : ScalarDataType(type);
}

/// The TIR expression that a Relax scalar is known to be, or null.
inline const Expr* ScalarValue(const Expr& scalar) {
  if (const auto* type = scalar.ty.As<ir::ScalarType>()) return type->value.get();
  return scalar.is_prim() ? &scalar : nullptr;
}

/// The type of a Relax scalar of which only the dtype is known.
inline Ref<Type> AnyScalar(DataType dtype, Version version) {
  if (HasUnifiedTypes(version)) return PrimType::Get(dtype);
  return Make<ir::ScalarType>(PrimType::Get(dtype));
}

/// `dtype` as a tensor's or an attribute's. Until 0.25 `void` leaves it open.
inline const PrimType* OpenIfVoid(DataType dtype, Version version) {
  return dtype.is_void() && !HasUnifiedTypes(version) ? nullptr : PrimType::Get(dtype);
}

/// Whether both dtypes are given and known to differ.
inline bool Conflict(const PrimType* a, const PrimType* b) {
  return a != nullptr && b != nullptr && !a->dtype.Agrees(b->dtype);
}

bool SameDevice(const ir::VDevice* a, const ir::VDevice* b);
/// The one device that any of the tensors is on, or null.
const ir::VDevice* AgreedDevice(const std::vector<const TensorType*>& tensors);

}  // namespace tvmscript::dialect::relax

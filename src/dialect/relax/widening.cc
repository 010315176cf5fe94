// Types that say less than others: the common ancestor of two, and one outside its symbols' scope.

#include "dialect/relax/sizes.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

class Unifier : public Prover {
 public:
  using Prover::Prover;

  [[nodiscard]] Ref<Type> Unify(const Type& a, const Type& b) const {
    if (&a == &b) return &a;
    if (a.partial() || b.partial()) return ir::UnknownType::Get();
    if (a.kind() != b.kind()) return ir::AnyType::Get();
    if (const auto* tensor = a.As<TensorType>()) return Tensors(*tensor, b.To<TensorType>());
    if (const auto* shape = a.As<ShapeType>()) return Shapes(*shape, b.To<ShapeType>());
    if (const auto* scalar = a.As<ir::ScalarType>())
      return Scalars(*scalar, b.To<ir::ScalarType>());
    if (const auto* function = a.As<ir::FuncType>())
      return Functions(*function, b.To<ir::FuncType>());
    if (const auto* tuple = a.As<TupleType>()) {
      if (auto fields = Lists(tuple->fields, b.To<TupleType>().fields))
        return TupleOf(std::move(*fields));
    } else if (ir::StructuralEqual(a, b)) {
      return &a;
    }
    return ir::AnyType::Get();
  }

 private:
  [[nodiscard]] std::optional<List<Type>> Lists(const List<Type>& a, const List<Type>& b) const {
    if (a.size() != b.size()) return std::nullopt;
    List<Type> types;
    for (size_t i = 0; i < a.size(); ++i) types.push_back(Unify(*a[i], *b[i]));
    return types;
  }

  [[nodiscard]] Ref<Type> Tensors(const TensorType& a, const TensorType& b) const {
    const Element element{a.dtype == b.dtype ? a.dtype.get() : nullptr,
                          SameDevice(a.vdevice.get(), b.vdevice.get()) ? a.vdevice.get() : nullptr};
    if (a.ndim != b.ndim) return element.Ranked(kAnyRank);
    if (a.shape && b.shape && SameShape(*a.shape, *b.shape)) return element.Like(a);
    return element.Ranked(a.ndim);
  }

  [[nodiscard]] Ref<Type> Shapes(const ShapeType& a, const ShapeType& b) const {
    if (a.has_values && b.has_values && Equal(a.values, b.values)) return &a;
    return Make<ShapeType>(a.ndim == b.ndim ? a.ndim : kAnyRank);
  }

  [[nodiscard]] Ref<Type> Scalars(const ir::ScalarType& a, const ir::ScalarType& b) const {
    if (a.dtype != b.dtype) return ir::AnyType::Get();
    if (a.value && b.value && Equal(a.value, b.value)) return &a;
    return Make<ir::ScalarType>(a.dtype);
  }

  [[nodiscard]] Ref<Type> Functions(const ir::FuncType& a, const ir::FuncType& b) const {
    const bool pure = a.purity && b.purity;
    if (!a.derive_func.empty()) {
      if (a.derive_func == b.derive_func) return &a;
      return Make<ir::FuncType>(List<Type>(), ir::AnyType::Get(), pure, true);
    }
    if (ir::StructuralEqual(a, b)) return &a;
    auto params = a.opaque || b.opaque ? std::nullopt : Lists(a.params, b.params);
    const bool opaque = !params;
    return Make<ir::FuncType>(std::move(params).value_or(List<Type>()), Unify(*a.ret, *b.ret), pure,
                              opaque);
  }
};

class Eraser : public Prover {
 public:
  Eraser(const RelaxTypeContext& context, FunctionRef<Ref<Expr>(const ir::Var&)> outside)
      : Prover(context), outside_(outside) {}

  [[nodiscard]] Ref<Type> Erase(const Type& type) const {
    if (const auto* tensor = type.As<TensorType>()) return Tensor(*tensor);
    if (const auto* shape = type.As<ShapeType>()) return Shape(*shape);
    if (const auto* scalar = type.As<ir::ScalarType>(); scalar != nullptr && scalar->value) {
      Size value = Outside(scalar->value);
      return value == scalar->value ? scalar
                                    : Make<ir::ScalarType>(scalar->dtype, std::move(value));
    }
    // A function's type defines its own symbols.
    if (!type.Is<TupleType>() && !type.Is<ir::DTensorType>()) return &type;
    const auto erase = [this](const Object& child) -> Ref<Object> {
      return child.Is<Type>() ? Erase(child.To<Type>()) : Ref<Object>(&child);
    };
    return ir::MapChildren(type, erase).To<Type>();
  }

 private:
  /// Null if `size` uses a symbol that is not defined outside.
  [[nodiscard]] Size Outside(const Size& size) const {
    if (size->Is<ir::IntImm>()) return size;
    bool defined = true;
    Size result = ir::Substitute(*size, [&](const ir::Var& symbol) -> Size {
      Size value = Outside(symbol);
      defined = defined && value;
      if (!value || value->dtype().Agrees(symbol.dtype())) return value;
      return arith::CastTo(symbol.dtype(), std::move(value));
    });
    if (!defined) return nullptr;
    return result == size ? size : Simplify(std::move(result));
  }

  [[nodiscard]] Ref<Expr> Outside(const ir::Var& var) const {
    return var.kind() == Kind::kDataflowVar ? nullptr : outside_(var);
  }

  [[nodiscard]] Ref<ShapeType> Shape(const ShapeType& shape) const {
    Sizes sizes;  // Stays empty while nothing changes.
    for (size_t i = 0; i < shape.values.size(); ++i) {
      Size size = Outside(shape.values[i]);
      if (!size) return Make<ShapeType>(shape.ndim);
      if (size == shape.values[i]) continue;
      if (sizes.empty()) sizes = shape.values;
      sizes[i] = std::move(size);
    }
    return sizes.empty() ? &shape : Make<ShapeType>(shape.ndim, true, std::move(sizes));
  }

  [[nodiscard]] Ref<Type> Tensor(const TensorType& tensor) const {
    Ref<Expr> shape = tensor.shape;
    if (const auto* var = shape.As<ir::Var>()) {
      shape = Outside(*var);
    } else if (shape.As<ir::ShapeExpr>() != nullptr) {
      Ref<ShapeType> sizes = Shape(shape->ty->To<ShapeType>());
      if (sizes != shape->ty)
        shape = sizes->has_values ? Make<ir::ShapeExpr>(std::move(sizes)) : nullptr;
    }
    if (shape == tensor.shape) return &tensor;
    return shape ? Element::Of(tensor).Shaped(*shape) : Element::Of(tensor).Ranked(tensor.ndim);
  }

  FunctionRef<Ref<Expr>(const ir::Var&)> outside_;
};

}  // namespace
}  // namespace relax

ir::Ref<ir::Type> CommonAncestor(const ir::Type& a, const ir::Type& b,
                                 const RelaxTypeContext& context) {
  return relax::Unifier(context).Unify(a, b);
}

ir::Ref<ir::Type> EraseToWellDefined(const ir::Type& type,
                                     FunctionRef<ir::Ref<ir::Expr>(const ir::Var&)> outside,
                                     const RelaxTypeContext& context) {
  return relax::Eraser(context, outside).Erase(type);
}

}  // namespace tvmscript::dialect

#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/relax.h"

namespace tvmscript::dialect {

using ir::Expr;
using ir::Ref;
using ir::Type;

void ForEachSize(const Type& type, FunctionRef<void(const Expr&)> visit) {
  if (const auto* tensor = type.As<ir::TensorType>()) {
    if (const auto* shape = tensor->shape.As<ir::ShapeExpr>()) ForEachSize(*shape->ty, visit);
  } else if (const auto* shape = type.As<ir::ShapeType>()) {
    for (const Ref<Expr>& size : shape->values) visit(*size);
  } else if (const auto* tuple = type.As<ir::TupleType>()) {
    for (const Ref<Type>& field : tuple->fields) ForEachSize(*field, visit);
  } else if (const auto* distributed = type.As<ir::DTensorType>()) {
    ForEachSize(*distributed->tensor_ty, visit);
  } else if (const auto* scalar = type.As<ir::ScalarType>(); scalar != nullptr && scalar->value) {
    visit(*scalar->value);
  }
}

}  // namespace tvmscript::dialect

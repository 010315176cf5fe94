#pragma once

#include "tvmscript/dialect/version.h"
#include "tvmscript/library/node.h"

/// Changes to a node that keep it fit for the printer and the other readers of IR.
namespace tvmscript {

/// `ir::Update`, then the fields that follow from the others, then the checks.
ir::Ref<ir::Object> Revise(ir::Ref<ir::Object> node, dialect::Version version,
                           FunctionRef<void(ir::Object&)> change);

/// `value` as what `field` of a `kind` can hold. A number takes the dtype `like`, if that is a
/// number's. Throws if it does not fit.
ir::Ref<ir::Object> Fitted(ir::Kind kind, const ir::FieldInfo& field, Node value,
                           ir::DataType like);

/// Void for what is no scalar or vector.
ir::DataType DTypeOf(const ir::Object* node);

}  // namespace tvmscript

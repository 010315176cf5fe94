#pragma once

#include "json/document.h"
#include "tvmscript/ir/data_type.h"
#include "tvmscript/ir/reflection.h"

/// The plain values of a graph, read as what a field expects. Each throws `Error` for another.
namespace tvmscript::json {

int64_t AsInt(const Scalar& value);
std::string_view AsText(const Scalar& value);
ir::DataType AsDataType(const Scalar& value);

/// Fills a field that is a bool, a number or a dtype, in an unfinished node of `kind`.
void ReadInline(ir::Kind kind, const ir::FieldInfo& field, const Scalar& value, ir::Object& node);
/// A `Bool`, `Int`, `Float` or `DataTypeValue`.
ir::Ref<ir::Object> Box(ir::Kind kind, const Scalar& value);

}  // namespace tvmscript::json

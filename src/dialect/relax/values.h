#pragma once

#include <optional>
#include <string>

#include "dialect/relax/table.h"

/// From boxed Python values to operands and attributes.
namespace tvmscript::dialect::relax {

/// A Python integer or boolean, or a TIR integer constant.
std::optional<int64_t> IntegerOf(const Object* value);
/// Likewise, or a float of either kind.
std::optional<double> NumberOf(const Object* value);
/// The items of a tuple, or else `value` alone.
std::span<const Ref<Object>> ItemsOf(const Ref<Object>& value);

/// For messages: `a string`, `` `None` ``.
std::string DescribeValue(const Object* value);
/// For messages: what `coercion` accepts.
std::string DescribeFormat(Format format);

/// Each gives null if `value` does not fit.
Ref<Expr> CoerceOperand(Coercion coercion, const Object& value, Version version);
Ref<Object> CoerceAttribute(Format format, const Ref<Object>& value,
                            const RelaxCallContext& context);

Ref<Expr> MakeExternFunc(std::string_view symbol);

}  // namespace tvmscript::dialect::relax

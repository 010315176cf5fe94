#pragma once

#include <optional>
#include <vector>

#include "../interpreter.h"

/// Where the evaluator meets the objects of a running program. Each gives nothing, or an unbound
/// value, unless such an object is involved.
namespace tvmscript::eval {

/// Whether the definitions are read for a running program, and so are never a dump.
bool IsLive(const Options& options);

/// `right` is unbound for a unary operator.
Value ForeignOperator(syntax::Op op, const Value& left, const Value& right);
/// Also of a container that is the copy of one of the program's, whose methods act on that.
Value ForeignAttribute(Interpreter& in, const Value& value, std::string_view name);
std::optional<bool> ForeignTruth(const Value& value);
std::optional<std::vector<Value>> ForeignItems(const Value& value);
/// `format` is a format specification, `!s` or `!r`.
std::optional<std::string> ForeignText(const Value& value, std::string_view format);
/// The IR that the object stands for, such as the tensor of a NumPy array.
ir::Ref<ir::Object> ForeignNode(const Value& value);

/// The positional parameters of a function, the script's own or the program's.
std::optional<std::vector<std::string_view>> ParametersOf(const Value& function);

}  // namespace tvmscript::eval

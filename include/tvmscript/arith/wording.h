#pragma once

#include <string>

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {

/// For a message about a value of the wrong type: its dtype in backticks. A string is called that,
/// since its dtype `handle` would tell the reader nothing.
std::string DescribeType(const ir::Expr& value);

}  // namespace tvmscript::arith

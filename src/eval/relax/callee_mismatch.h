#pragma once

#include "eval/interpreter.h"

namespace tvmscript::eval {

/// Reports that a call in the main file disagrees with its callee, at the argument and with the
/// parameter. Type inference knows neither's text.
Value ReportCalleeMismatch(Interpreter& in, const Error& error);

}  // namespace tvmscript::eval

#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// Reads each macro of the main file that no definition has called, with unknown arguments, and
/// adds it to the facts. For after the definitions.
void ReadIdleMacros(Interpreter& in);

}  // namespace tvmscript::eval

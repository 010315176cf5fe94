#pragma once

#include "interpreter.h"

namespace tvmscript::eval {

/// Notes each `T.prim_func(f)` of the main file that no definition has led to, since `f` is then
/// not read. For after the definitions, in the scope of the module.
void NoteUndecorated(Interpreter& in);

}  // namespace tvmscript::eval

#pragma once

#include <string_view>

#include "printer.h"

namespace tvmscript::print {

/// A function of any kind, as it stands in a module or alone.
void PrintFunction(Printer& p, const ir::BaseFunc& function, std::string_view name);

void PrintModule(Printer& p, const ir::IRModule& module);

/// The same text, for which other threads print the functions before the first Relax one. False,
/// with `p` of no more use, if the text of one function turns out to depend on another.
bool PrintModuleShared(Printer& p, const ir::IRModule& module, size_t threads);

}  // namespace tvmscript::print

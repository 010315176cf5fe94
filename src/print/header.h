#pragma once

#include <string>
#include <string_view>

#include "printer.h"

namespace tvmscript::print {

/// What stands before a definition, whose text starts with a line break: its imports, as code or as
/// comments, the line of its metadata `table` if there is one, and its type variables.
std::string Header(const Printer& p, bool imports, std::string_view table = {});

}  // namespace tvmscript::print

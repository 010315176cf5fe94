#pragma once

#include <string>
#include <string_view>

#include "printer.h"

namespace tvmscript::print {

/// What stands before a definition, whose text starts with a line break: the line of its metadata
/// `table` if there is one, its imports, and its type variables.
std::string Header(const Printer& p, std::string_view table);
/// The same for a function inside a function, with the imports that are needed so far as comments.
std::string LocalHeader(const Printer& p);

}  // namespace tvmscript::print

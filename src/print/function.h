#pragma once

#include <span>

#include "printer.h"

/// What the headers of both kinds of function share.
namespace tvmscript::print {

/// Writes `def name(` for a function whose frame is open. `symbols` are the signature's type
/// variables: this defines them, and lists them here or has them declared at the top.
void PrintDef(Printer& p, std::string_view name, std::span<const ir::Var* const> symbols);

/// The `func_attr` statement, if it has anything to say: the decorator says `flags`, and a
/// `global_symbol` that is `name` goes without saying.
void PrintAttributes(Printer& p, const ir::BaseFunc& function, std::string_view name,
                     std::span<const std::string_view> flags = {});
/// The name of a module's function. A graph may give it any, so in a script this throws
/// `Error` for one that Python would not read as a name.
void PrintGlobalName(Printer& p, std::string_view name);

/// Whether text that Python is to load must turn TVM's checks off for this function.
bool NeedsChecksOff(const Printer& p, const ir::BaseFunc& function);

inline bool IsPrivate(const ir::BaseFunc& function) {
  return !function.attrs || function.attrs->Find("global_symbol") == nullptr;
}

}  // namespace tvmscript::print

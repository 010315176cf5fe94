#pragma once

#include <span>

#include "printer.h"

/// What the headers of both kinds of function share.
namespace tvmscript::print {

/// Writes `def name(` for a function whose frame is open. `symbols` are the signature's type
/// variables: this defines them, and lists them here or has them declared at the top.
void PrintDef(Printer& p, std::string_view name, std::span<const ir::Var* const> symbols);

/// Whether a function's attribute needs printing: `global_symbol` does not if it is the name.
bool ShowsAttribute(const ir::Map& attrs, std::string_view key, std::string_view name);

/// Whether text that Python is to load must turn TVM's checks off for this function.
bool NeedsChecksOff(const Printer& p, const ir::BaseFunc& function);

inline bool IsPrivate(const ir::BaseFunc& function) {
  return !function.attrs || function.attrs->Find("global_symbol") == nullptr;
}

}  // namespace tvmscript::print

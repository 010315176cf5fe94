#include "header.h"

#include <fmt/format.h>

namespace tvmscript::print {
namespace {

std::string Imports(const Printer& p, bool as_code) {
  const std::string_view from = as_code ? "from " : "# from ";
  const Printer::Needs& needs = p.needs;
  std::string text;
  // An annotation may mention a parameter or compute with a symbol, which Python cannot evaluate.
  if (needs.type_params || (as_code && HasUnifiedTypes(p.version))) {
    text += "from __future__ import annotations\n\n";
  }
  if (!needs.type_vars.empty()) text += fmt::format("{}typing import TypeVar\n", from);
  if (needs.ir) text += fmt::format("{}tvm.script import ir as {}\n", from, p.options.ir_prefix);
  if (needs.tir) {
    const std::string_view module = HasFlatStatements(p.version) ? "tirx" : "tir";
    text += fmt::format("{}tvm.script import {} as {}\n", from, module, p.options.tir_prefix);
    if (HasMutableScalars(p.version)) text += fmt::format("{}tvm.tirx.layout import Axis\n", from);
  }
  if (needs.relax)
    text += fmt::format("{}tvm.script import relax as {}\n", from, p.options.relax_prefix);
  return text;
}

}  // namespace

std::string Header(const Printer& p, bool imports, std::string_view table) {
  std::string text = Imports(p, imports);
  if (!table.empty()) {
    // An import from `__future__` must come first.
    const bool follows = imports || p.needs.type_params;
    text.insert(follows ? text.size() : 0,
                fmt::format("{}{}", imports ? "import tvm\n\n" : "", table));
  }
  for (const std::string& name : p.needs.type_vars)
    text += fmt::format("\n{0} = TypeVar(\"{0}\")", name);
  return text;
}

}  // namespace tvmscript::print

#include "header.h"

#include <fmt/format.h>

namespace tvmscript::print {
namespace {

std::string Imports(const Printer& p, bool as_code) {
  const std::string_view from = as_code ? "from " : "# from ";
  const Printer::Needs& needs = p.needs;
  std::string text;
  if (needs.typing || !needs.type_vars.empty())
    text += fmt::format("{}typing import TypeVar\n", from);
  if (needs.ir) text += fmt::format("{}tvm.script import ir as {}\n", from, p.options.ir_prefix);
  if (needs.tir) {
    const std::string_view module = HasFlatStatements(p.version) ? "tirx" : "tir";
    text += fmt::format("{}tvm.script import {} as {}\n", from, module, p.options.tir_prefix);
    if (HasMutableScalars(p.version)) text += fmt::format("{}tvm.tirx.layout import Axis\n", from);
  }
  // Only the parser's own module has `R.DTensor` and `R.device_mesh`.
  const bool is_distributed = as_code && p.module != nullptr && p.module->global_infos &&
                              p.module->global_infos->Find("mesh") != nullptr;
  if (needs.relax)
    text += fmt::format("{}tvm.script{} import relax as {}\n", from,
                        is_distributed ? ".parser" : "", p.options.relax_prefix);
  return text;
}

std::string TypeVars(const Printer& p) {
  std::string text;
  std::unordered_set<std::string_view> seen;
  for (const std::string_view name : p.needs.type_vars) {
    if (seen.insert(name).second) text += fmt::format("\n{0} = TypeVar(\"{0}\")", name);
  }
  return text;
}

}  // namespace

std::string Header(const Printer& p, std::string_view table) {
  const bool as_code = p.options.imports;
  // An annotation may mention a parameter or compute with a symbol, which Python cannot evaluate.
  const bool postpones = p.needs.type_params || (as_code && HasUnifiedTypes(p.version));
  return fmt::format("{}{}{}{}{}", postpones ? "from __future__ import annotations\n\n" : "",
                     as_code && !table.empty() ? "import tvm\n" : "", table, Imports(p, as_code),
                     TypeVars(p));
}

std::string LocalHeader(const Printer& p) { return Imports(p, false) + TypeVars(p); }

}  // namespace tvmscript::print

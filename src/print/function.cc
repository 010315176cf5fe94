#include "function.h"

#include <algorithm>

#include "tvmscript/verify/well_formed.h"

namespace tvmscript::print {

void PrintDef(Printer& p, std::string_view name, std::span<const ir::Var* const> symbols) {
  std::vector<std::string_view> names;
  for (const ir::Var* symbol : symbols) names.push_back(p.Define(*symbol));
  p.out << "def " << name;
  std::ranges::sort(names);
  if (!p.options.type_params) {
    p.needs.type_vars.insert(p.needs.type_vars.end(), names.begin(), names.end());
  } else if (!names.empty()) {
    p.needs.type_params = true;
    Bracketed(p.out, names, [&](std::string_view symbol) { p.out << symbol; });
  }
  p.out << '(';
}

bool NeedsChecksOff(const Printer& p, const ir::BaseFunc& function) {
  if (!p.options.imports) return false;
  if (const auto* relax = function.As<ir::Function>()) return !verify::Verify(*relax, "").empty();
  return function.Is<ir::PrimFunc>() &&
         !verify::Verify(function.To<ir::PrimFunc>(), p.version).empty();
}

bool ShowsAttribute(const ir::Map& attrs, std::string_view key, std::string_view name) {
  const auto* symbol = key == "global_symbol" ? attrs.Get<ir::String>(key) : nullptr;
  return symbol == nullptr || symbol->value != name;
}

}  // namespace tvmscript::print

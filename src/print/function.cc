#include "function.h"

#include <algorithm>

#include "expr.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/verify/well_formed.h"

namespace tvmscript::print {

void PrintDef(Printer& p, std::string_view name, std::span<const ir::Var* const> symbols) {
  std::vector<std::string_view> names;
  for (const ir::Var* symbol : symbols) names.push_back(p.Define(*symbol));
  p.out << "def ";
  PrintGlobalName(p, name);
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

void PrintAttributes(Printer& p, const ir::BaseFunc& function, std::string_view name,
                     std::span<const std::string_view> flags) {
  if (!function.attrs) return;
  const ir::Map& attrs = *function.attrs;
  const auto shown = [&](std::string_view key) {
    const auto* symbol = key == "global_symbol" ? attrs.Get<ir::String>(key) : nullptr;
    return symbol != nullptr ? symbol->value != name : std::ranges::count(flags, key) == 0;
  };
  if (std::ranges::none_of(attrs.keys, [&](const auto& key) { return shown(key->value); })) return;
  p.Statement();
  function.Is<ir::PrimFunc>() ? p.T("func_attr(") : p.R("func_attr(");
  PrintDict(p, attrs, shown);
  p.out << ')';
}

void PrintGlobalName(Printer& p, std::string_view name) {
  if (p.is_script && !MayBeName(name))
    Fail(codes::kUnsupported, "a function cannot be called `{:.80}` in Python", name);
  p.out << name;
}

}  // namespace tvmscript::print

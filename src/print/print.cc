// The whole text: the header, a module or one definition, and the footer.

#include "tvmscript/print/print.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "buffer.h"
#include "expr.h"
#include "function.h"
#include "header.h"
#include "relax.h"
#include "stmt.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/print/excerpt.h"

namespace tvmscript::print {
namespace {

void PrintFunction(Printer& p, const ir::BaseFunc& function, std::string_view name) {
  if (const auto* prim_func = function.As<ir::PrimFunc>())
    return PrintPrimFunc(p, *prim_func, name);
  if (const auto* relax = function.As<ir::Function>()) return PrintRelaxFunction(p, *relax, name);
  p.Statement() << name << " = ";
  PrintRelaxExpr(p, function);
}

void PrintModuleMap(Printer& p, std::string_view function, const ir::Ref<ir::Map>& map) {
  if (!map) return;
  p.Statement();
  p.I(function) << '(';
  PrintDict(p, *map);
  p.out << ')';
}

/// By kind and then by name, with `main` last.
std::vector<size_t> PrintingOrder(const ir::IRModule& module) {
  std::vector<size_t> order(module.functions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return std::pair(module.globals[i]->name_hint == "main", module.functions[i]->kind());
  });
  return order;
}

void PrintModule(Printer& p, const ir::IRModule& module) {
  p.module = &module;
  p.module_name = p.options.name.empty() ? std::string_view("Module") : p.options.name;
  p.names.Reserve(p.module_name);
  p.Statement() << '@';
  // The prefix counts as used only at the end, which the headers of local functions show.
  p.out << p.options.ir_prefix << ".ir_module";
  if (std::ranges::any_of(module.functions, [&](const auto& f) { return NeedsChecksOff(p, *f); }))
    p.out << "(check_well_formed=False)";
  p.out.Line() << "class " << p.module_name;
  p.Open(module);
  p.BeginBody();
  PrintModuleMap(p, "module_attrs", module.attrs);
  PrintModuleMap(p, "module_global_infos", module.global_infos);
  bool after_def = false;
  for (const size_t i : PrintingOrder(module)) {
    if (after_def) p.out << '\n';
    PrintFunction(p, *module.functions[i], module.globals[i]->name_hint);
    p.needs.typing = p.needs.typing || !p.needs.type_vars.empty();
    after_def = !module.functions[i]->Is<ir::ExternFunc>();
  }
  if (module.functions.empty() && !module.attrs && !module.global_infos) p.Statement() << "pass";
  p.Close();
  p.needs.ir = true;
}

std::string_view StandaloneName(const Printer& p, const ir::BaseFunc& function) {
  if (!p.options.name.empty()) return p.options.name;
  const auto* symbol = function.attrs ? function.attrs->Get<ir::String>("global_symbol") : nullptr;
  return symbol != nullptr && IsIdentifier(symbol->value) ? std::string_view(symbol->value)
                                                          : "main";
}

/// The empty line that follows a function inside a definition has no number.
std::string WithLineNumbers(std::string_view text) {
  size_t rows = static_cast<size_t>(std::ranges::count(text, '\n')) + 1;
  constexpr std::string_view kGap = "\n\n ";
  for (size_t at = text.find(kGap); at != std::string_view::npos; at = text.find(kGap, at + 1))
    --rows;
  const size_t width = std::to_string(rows).size();
  std::string numbered;
  for (size_t row = 1;; ++row) {
    const size_t end = text.find('\n');
    fmt::format_to(std::back_inserter(numbered), "{:>{}} {}", row, width, text.substr(0, end));
    if (end == std::string_view::npos) return numbered;
    const size_t breaks = text.substr(end).starts_with(kGap) ? 2 : 1;
    numbered.append(breaks, '\n');
    text.remove_prefix(end + breaks);
  }
}

/// Returns whether `root` is a definition, which gets a header.
bool PrintRoot(Printer& p, const ir::Object& root) {
  p.SetRoot(root);
  if (const auto* module = root.As<ir::IRModule>()) {
    PrintModule(p, *module);
    return true;
  }
  if (const auto* function = root.As<ir::BaseFunc>();
      function != nullptr && !root.Is<ir::ExternFunc>()) {
    const std::string_view name = StandaloneName(p, *function);
    if (!p.options.name.empty()) p.names.Reserve(name);
    PrintFunction(p, *function, name);
    return true;
  }
  if (const auto* statement = root.As<ir::Stmt>()) {
    PrintStatements(p, StatementsOf(statement));
  } else if (!PrintRelaxFragment(p, root)) {
    p.Statement();
    PrintValue(p, &root);
  }
  return false;
}

std::string ExcerptBy(const Setting& setting, const ir::Object& node,
                      FunctionRef<void(Printer&)> print) {
  if (node.partial()) Fail(codes::kUnknownValue, "only what is fully known can be printed");
  const bool is_definition = node.Is<ir::BaseFunc>() || node.Is<ir::IRModule>();
  const Options options{.version = setting.version, .inferred_types = is_definition};
  Printer p(options);
  p.SetRoot(node);
  p.module = setting.module;
  p.in_relax = setting.function != nullptr && setting.function->Is<ir::Function>();
  p.in_prim_func = setting.function != nullptr && setting.function->Is<ir::PrimFunc>();
  p.in_s_tir = p.in_prim_func && setting.function->attrs &&
               setting.function->attrs->Find("s_tir") != nullptr;
  p.module_name = p.in_relax && !is_definition ? "cls" : "Module";
  p.declares = is_definition;
  if (!is_definition) p.names.AllowClashes();
  print(p);
  std::string text = std::move(p.out).Finish();
  text.erase(text.find_last_not_of('\n') + 1);
  return text.erase(0, text.find_first_not_of('\n'));
}

}  // namespace

std::string Excerpt(const ir::Object& node, const Setting& setting, std::string_view name) {
  return ExcerptBy(setting, node, [&](Printer& p) {
    if (const auto* function = node.As<ir::BaseFunc>(); function != nullptr && !name.empty()) {
      PrintFunction(p, *function, name);
    } else if (const auto* type = node.As<ir::Type>(); type != nullptr && p.in_relax) {
      PrintRelaxType(p, *type);
    } else if (p.in_prim_func && node.Is<ir::Expr>() && function == nullptr) {
      PrintValue(p, &node);
    } else {
      PrintRoot(p, node);
    }
  });
}

std::string Declaration(const ir::Var& var, const Setting& setting) {
  return ExcerptBy(setting, var, [&](Printer& p) {
    p.out << p.Define(var) << ": ";
    if (!var.is_buffer()) return p.in_relax ? PrintRelaxType(p, *var.ty) : PrintType(p, *var.ty);
    p.T("Buffer(");
    PrintBufferArguments(p, var, p.frame(), {.always_dtype = true});
    p.out << ')';
  });
}

void CheckOptions(const Options& options) {
  std::set<std::string_view> taken;
  for (const std::string* name : {&options.name, &options.module_alias, &options.ir_prefix,
                                  &options.tir_prefix, &options.relax_prefix}) {
    const bool may_be_empty = name == &options.name || name == &options.module_alias;
    if (name->empty() ? !may_be_empty : !IsIdentifier(*name)) {
      Fail(codes::kInvalidCall, "`{}` is not a Python identifier", *name);
    }
    if (!name->empty() && !taken.insert(*name).second)
      Fail(codes::kInvalidCall, "`{}` cannot name two things", *name);
  }
  if (options.indent < 1) Fail(codes::kInvalidCall, "the indentation must be at least 1");
}

std::string Print(const ir::Object& root, const Options& options) {
  CheckOptions(options);
  if (root.partial())
    Fail(codes::kUnknownValue, "only a definition that is fully known can be printed");
  Printer p(options);

  const bool is_definition = PrintRoot(p, root);
  if (p.needs.omitted_metadata) {
    p.out << "\n\n# Metadata omitted. Use show_meta=True in script() method to show it.";
  }
  if (is_definition) p.out.Insert(0, Header(p, MetadataTable(p)));
  std::string text = std::move(p.out).Finish();
  if (!is_definition) text.erase(0, 1);
  return options.line_numbers ? WithLineNumbers(text) : std::move(text);
}

}  // namespace tvmscript::print

// A module, on one thread or on several.

#include "module.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "expr.h"
#include "function.h"
#include "relax.h"
#include "stmt.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/parallel.h"

namespace tvmscript::print {
namespace {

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

/// From `class` to the first function.
void OpenClass(Printer& p, const ir::IRModule& module) {
  p.module = &module;
  p.module_name = p.options.name.empty() ? std::string_view("Module") : p.options.name;
  p.names.Reserve(p.module_name);
  p.out.Line() << "class " << p.module_name;
  p.Open(module);
  p.BeginBody();
  PrintModuleMap(p, "module_attrs", module.attrs);
  PrintModuleMap(p, "module_global_infos", module.global_infos);
}

void BeginModule(Printer& p, const ir::IRModule& module) {
  p.Statement() << '@';
  // The prefix counts as used only at the end, which the headers of local functions show.
  p.out << p.options.ir_prefix << ".ir_module";
  if (std::ranges::any_of(module.functions, [&](const auto& f) { return NeedsChecksOff(p, *f); }))
    p.out << "(check_well_formed=False)";
  OpenClass(p, module);
}

void EndModule(Printer& p, const ir::IRModule& module) {
  if (module.functions.empty() && !module.attrs && !module.global_infos) p.Statement() << "pass";
  p.Close();
  p.needs.ir = true;
}

/// Prints the functions of `order` from `begin` to `end`. Between two of them nothing refers to a
/// position in the text any more, so there the buffer is emptied, and stays small.
void PrintFunctions(Printer& p, std::span<const size_t> order, size_t begin, size_t end) {
  constexpr size_t kPieceBytes = size_t{32} << 10;
  const ir::IRModule& module = *p.module;
  for (size_t i = begin; i < end; ++i) {
    if (i > 0 && !module.functions[order[i - 1]]->Is<ir::ExternFunc>()) p.out << '\n';
    p.data_owners.clear();
    PrintFunction(p, *module.functions[order[i]], module.globals[order[i]]->name_hint);
    p.needs.typing = p.needs.typing || !p.needs.type_vars.empty();
    if (p.out.position() >= kPieceBytes) p.out.Seal();
  }
}

/// Neighbouring functions, as a printer of their own writes them.
struct Run {
  std::vector<std::string> pieces;
  Printer::Needs needs;
  /// False if they read or change what a printer keeps from one function to the next.
  bool is_independent = false;
};

/// Takes what `p` has written and needed so far.
Run TakeRun(Printer& p) {
  // Whether a variable may keep such a name depends on the whole text.
  const bool has_bare_name = std::ranges::any_of(
      kBareNames, [&](std::string_view name) { return p.names.WasGiven(name); });
  return {p.out.FinishInPieces(), std::exchange(p.needs, {}), !p.has_shown_needs && !has_bare_name};
}

Run PrintRun(const Options& options, const ir::IRModule& module, std::span<const size_t> order,
             size_t begin, size_t end) {
  Printer p(options);
  p.is_script = true;
  p.SetRoot(module);
  OpenClass(p, module);
  TakeRun(p);
  const size_t constants = p.metadata.size();
  PrintFunctions(p, order, begin, end);
  return p.metadata.size() == constants ? TakeRun(p) : Run();
}

}  // namespace

void PrintFunction(Printer& p, const ir::BaseFunc& function, std::string_view name) {
  if (const auto* prim_func = function.As<ir::PrimFunc>())
    return PrintPrimFunc(p, *prim_func, name);
  if (const auto* relax = function.As<ir::Function>()) return PrintRelaxFunction(p, *relax, name);
  p.Statement();
  PrintGlobalName(p, name);
  p.out << " = ";
  PrintRelaxExpr(p, function);
}

void PrintModule(Printer& p, const ir::IRModule& module) {
  BeginModule(p, module);
  PrintFunctions(p, PrintingOrder(module), 0, module.functions.size());
  EndModule(p, module);
}

bool PrintModuleShared(Printer& p, const ir::IRModule& module, size_t threads) {
  constexpr size_t kRunsPerThread = 8;
  const std::vector<size_t> order = PrintingOrder(module);
  const auto is_relax = [&](size_t i) { return module.functions[i]->Is<ir::Function>(); };
  const size_t shared = std::ranges::find_if(order, is_relax) - order.begin();
  const size_t parts = std::min(shared, kRunsPerThread * threads);
  std::vector<Run> runs(parts + 2);
  // Relax functions number the constants and reserve names, so they stay with `p`. They start
  // first, since they may take longest.
  const auto print = [&](size_t task) {
    if (task == 0) {
      PrintFunctions(p, order, shared, order.size());
      runs.back() = TakeRun(p);
    } else {
      runs[task] =
          PrintRun(p.options, module, order, shared * (task - 1) / parts, shared * task / parts);
    }
  };
  p.is_script = true;
  p.SetRoot(module);
  BeginModule(p, module);
  runs.front() = TakeRun(p);
  try {
    ForEachInParallel(parts + 1, threads, print);
  } catch (const Error&) {
    // Of several, the first in the text is the one to report.
    return false;
  }
  if (!std::ranges::all_of(runs, &Run::is_independent)) return false;
  for (Run& run : runs) {
    p.out.Append(std::move(run.pieces));
    p.needs.Add(run.needs);
  }
  EndModule(p, module);
  return true;
}

}  // namespace tvmscript::print

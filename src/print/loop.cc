#include <algorithm>
#include <array>

#include "expr.h"
#include "stmt.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {
namespace {

using LoopKind = ir::For::LoopKind;

constexpr std::array<std::string_view, 5> kLoopFunctions{"serial", "parallel", "vectorized",
                                                         "unroll", "thread_binding"};

bool HasStep(const ir::For& loop) { return loop.step && !ir::IsConstant(*loop.step, 1); }

/// The nest from `loop` inwards that one `T.grid` can say.
std::vector<const ir::For*> GridOf(const ir::For& loop) {
  std::vector<const ir::For*> grid;
  const auto is_of_grid = [&](const ir::Var& var) {
    return std::ranges::any_of(grid,
                               [&](const ir::For* outer) { return outer->loop_var.get() == &var; });
  };
  for (const ir::For* inner = &loop; inner != nullptr; inner = inner->body.As<ir::For>()) {
    if (inner->loop_kind != LoopKind::kSerial || !ir::IsConstant(*inner->min, 0) ||
        inner->annotations || HasStep(*inner) ||
        (!inner->extent->Is<ir::IntImm>() && ir::UsesVar(*inner->extent, is_of_grid))) {
      break;
    }
    grid.push_back(inner);
  }
  return grid;
}

/// `unroll=`, where the annotations say nothing else. False otherwise.
bool PrintUnrollKeyword(Printer& p, const ir::For& loop) {
  const ir::Map& annotations = *loop.annotations;
  if (!HasMutableScalars(p.version) || loop.loop_kind != LoopKind::kSerial ||
      annotations.size() != 1)
    return false;
  const std::string& key = annotations.keys[0]->value;
  const auto* flag = annotations.values[0].As<ir::Bool>();
  const auto* count = annotations.values[0].As<ir::Int>();
  if (flag != nullptr && flag->value && (key == "pragma_unroll" || key == "disable_unroll")) {
    (p.out << ", unroll=").Boolean(key == "pragma_unroll");
  } else if (count != nullptr && count->value > 0 && key == "pragma_unroll" &&
             HasTypeVars(p.version)) {
    p.out << ", unroll=" << count->value;
  } else {
    return false;
  }
  return true;
}

void PrintIterable(Printer& p, const ir::For& loop) {
  const bool is_range = loop.loop_kind == LoopKind::kSerial && !loop.annotations;
  (is_range ? p.out << "range" : p.T(kLoopFunctions[static_cast<size_t>(loop.loop_kind)])) << '(';
  if (ir::IsConstant(*loop.min, 0) && !HasStep(loop)) {
    PrintExpr(p, *loop.extent);
  } else {
    PrintExpr(p, *loop.min);
    p.out << ", ";
    PrintEnd(p, *loop.min, *loop.extent);
  }
  if (loop.thread_binding) (p.out << ", thread=").Quoted(loop.thread_binding->thread_tag);
  if (loop.annotations && !PrintUnrollKeyword(p, loop)) PrintAnnotations(p, loop.annotations);
  if (HasStep(loop)) {
    p.out << (is_range ? ", " : ", step=");
    PrintExpr(p, *loop.step);
  }
  p.out << ')';
}

}  // namespace

void PrintLoop(Printer& p, const ir::For& loop) {
  const bool may_nest = p.options.sugar && loop.body->Is<ir::For>();
  const std::vector<const ir::For*> grid = may_nest ? GridOf(loop) : std::vector<const ir::For*>();
  p.Statement() << "for ";
  p.Open(loop);
  if (grid.size() < 2) {
    p.out << p.Define(*loop.loop_var) << " in ";
    PrintIterable(p, loop);
    return PrintBodyAndClose(p, loop.body);
  }
  Join(p.out, grid, [&](const ir::For* inner) { p.out << p.Define(*inner->loop_var); });
  p.out << " in ";
  Join(p.T("grid("), grid, [&](const ir::For* inner) { PrintExpr(p, *inner->extent); });
  p.out << ')';
  PrintBodyAndClose(p, grid.back()->body);
}

}  // namespace tvmscript::print

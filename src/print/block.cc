#include "buffer.h"
#include "expr.h"
#include "stmt.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::print {
namespace {

using IterType = ir::IterVar::IterType;

std::string_view AxisFunction(IterType type) {
  if (type == IterType::kDataPar) return "axis.spatial";
  if (type == IterType::kCommReduce) return "axis.reduce";
  if (type == IterType::kOrdered) return "axis.scan";
  if (type == IterType::kOpaque) return "axis.opaque";
  Fail(codes::kUnsupported, "a block's axis cannot be `{}`",
       ir::IterVar::kTypeNames[static_cast<size_t>(type)]);
}

/// The enclosing loop over `value`, or null.
const ir::For* LoopOver(const Printer& p, const ir::Expr& value) {
  if (!value.Is<ir::Var>()) return nullptr;
  for (auto frame = p.frames().rbegin(); frame != p.frames().rend(); ++frame) {
    const ir::For* loop = frame->owner != nullptr ? frame->owner->As<ir::For>() : nullptr;
    for (; loop != nullptr; loop = loop->body.As<ir::For>()) {
      if (loop->loop_var.get() == &value) return loop;
    }
  }
  return nullptr;
}

/// Whether `T.axis.remap` would give the axis its domain.
bool FollowsLoop(const Printer& p, const ir::IterVar& axis, const ir::Expr& value) {
  if (axis.iter_type != IterType::kDataPar && axis.iter_type != IterType::kCommReduce) return false;
  const ir::For* loop = LoopOver(p, value);
  return loop != nullptr && ir::StructuralEqual(*loop->min, *axis.dom->min) &&
         ir::StructuralEqual(*loop->extent, *axis.dom->extent);
}

void PrintAxis(Printer& p, const ir::IterVar& axis, const ir::Expr* value) {
  p.Statement() << p.Define(*axis.var) << " = ";
  p.T(AxisFunction(axis.iter_type)) << '(';
  if (ir::IsConstant(*axis.dom->min, 0)) {
    PrintExpr(p, *axis.dom->extent);
  } else {
    p.out << '(';
    PrintExpr(p, *axis.dom->min);
    p.out << ", ";
    PrintEnd(p, *axis.dom->min, *axis.dom->extent);
    p.out << ')';
  }
  if (value != nullptr) {
    p.out << ", ";
    PrintExpr(p, *value);
  }
  p.out << ')';
}

void PrintRemap(Printer& p, std::span<const ir::Ref<ir::IterVar>> axes,
                std::span<const ir::Ref<ir::Expr>> values) {
  Join(p.Statement(), axes, [&](const auto& axis) { p.out << p.Define(*axis->var); });
  p.out << " = ";
  p.T("axis.remap(\"");
  for (const auto& axis : axes) p.out << (axis->iter_type == IterType::kDataPar ? 'S' : 'R');
  Bracketed(p.out << "\", ", values, [&](const auto& value) { PrintExpr(p, *value); });
  p.out << ')';
}

void PrintAxes(Printer& p, const ir::SBlock& block, const ir::SBlockRealize* realize) {
  const std::span axes(block.iter_vars);
  for (size_t first = 0; first < axes.size();) {
    size_t end = first;
    while (realize != nullptr && p.options.sugar && end < axes.size() &&
           FollowsLoop(p, *axes[end], *realize->iter_values[end])) {
      ++end;
    }
    if (end - first >= 2) {
      PrintRemap(p, axes.subspan(first, end - first),
                 std::span(realize->iter_values).subspan(first, end - first));
      first = end;
    } else {
      PrintAxis(p, *axes[first], realize != nullptr ? realize->iter_values[first].get() : nullptr);
      ++first;
    }
  }
}

void PrintRegions(Printer& p, std::string_view function,
                  const ir::List<ir::TensorRegion>& regions) {
  p.Statement();
  Join(p.T(function) << '(', regions, [&](const auto& region) { PrintRegion(p, *region); });
  p.out << ')';
}

}  // namespace

std::string_view BlockFunction(const Printer& p) {
  return HasFlatStatements(p.version) ? "sblock" : "block";
}

void PrintBlockAllocations(Printer& p, const ir::SBlock& block) {
  for (const ir::Ref<ir::Var>& buffer : block.alloc_buffers) {
    PrintBufferDefinition(p, *buffer,
                          HasFlatStatements(p.version) ? "sblock_alloc_buffer" : "alloc_buffer");
  }
}

void PrintBlock(Printer& p, const ir::SBlock& block, const ir::SBlockRealize* realize) {
  p.Statement() << "with ";
  (p.T(BlockFunction(p)) << '(').Quoted(block.name_hint)
      << (realize != nullptr ? ")" : ", no_realize=True)");
  p.Open(block);
  p.BeginBody();
  PrintAxes(p, block, realize);
  if (realize != nullptr && !ir::IsConstant(*realize->predicate, 1)) {
    p.Statement();
    p.T("where(");
    PrintExpr(p, *realize->predicate);
    p.out << ')';
  }
  PrintRegions(p, "reads", block.reads);
  PrintRegions(p, "writes", block.writes);
  if (block.annotations) {
    p.Statement();
    p.T(BlockFunction(p)) << "_attr(";
    PrintDict(p, *block.annotations);
    p.out << ')';
  }
  PrintBlockAllocations(p, block);
  for (const ir::Ref<ir::MatchBufferRegion>& match : block.match_buffers) {
    PrintBufferDefinition(p, *match->buffer, "match_buffer", match->source.get());
  }
  if (block.init) {
    p.Statement() << "with ";
    p.T("init()");
    p.Open(*block.init);
    PrintBodyAndClose(p, block.init);
  }
  PrintStatements(p, StatementsOf(block.body));
  p.Close();
}

}  // namespace tvmscript::print

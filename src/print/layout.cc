
#include "expr.h"
#include "tirx.h"

namespace tvmscript::print {
namespace {

/// `value @ Axis.laneid`. Along memory it is the bare value, as tight as `least`.
void PrintOnAxis(Printer& p, const ir::Expr& value, std::string_view axis,
                 Precedence least = Precedence::kAny) {
  if (axis == "m") return PrintExpr(p, value, least);
  PrintExpr(p, value, Precedence::kProduct);
  p.out << " @ ";
  if (IsIdentifier(axis)) {
    p.Bare("Axis") << '.' << axis;
  } else {
    (p.Bare("Axis") << ".get(").Quoted(axis) << ')';
  }
}

/// `T.S[(8, 4):(4, 1)]`
void PrintSteps(Printer& p, std::string_view head, const ir::List<ir::Iter>& iters) {
  const auto print_all = [&](const auto& print) {
    iters.size() == 1 ? print(iters[0]) : Parenthesized(p.out, iters, print);
  };
  p.T(head) << '[';
  print_all([&](const ir::Ref<ir::Iter>& iter) { PrintExpr(p, *iter->extent); });
  p.out << ':';
  print_all([&](const ir::Ref<ir::Iter>& iter) { PrintOnAxis(p, *iter->stride, iter->axis); });
  p.out << ']';
}

/// One operand of `+`, with the axes in the order of their names.
void PrintOffsets(Printer& p, const ir::Map& offsets) {
  const std::vector<size_t> order = SortedEntries(offsets);
  if (order.size() > 1) p.out << '(';
  for (const size_t i : order) {
    const bool leads = i == order[0] && order.size() > 1;
    if (i != order[0]) p.out << " + ";
    PrintOnAxis(p, offsets.values[i]->To<ir::Expr>(), offsets.keys[i]->value,
                leads ? Precedence::kSum : Precedence::kProduct);
  }
  if (order.size() > 1) p.out << ')';
}

void PrintTile(Printer& p, const ir::TileLayout& layout) {
  if (layout.shard.empty() && layout.replica.empty()) {
    p.T("TileLayout.from_iters(");
    if (layout.offset) {
      p.out << "offset=";
      PrintDict(p, *layout.offset);
    }
    p.out << ')';
    return;
  }
  p.T("TileLayout(");
  if (!layout.shard.empty()) PrintSteps(p, "S", layout.shard);
  if (!layout.replica.empty()) {
    if (!layout.shard.empty()) p.out << " + ";
    PrintSteps(p, "R", layout.replica);
  }
  if (layout.offset) {
    p.out << " + ";
    PrintOffsets(p, *layout.offset);
  }
  p.out << ')';
}

}  // namespace

void PrintLayout(Printer& p, const ir::Layout& layout) {
  const auto* swizzle = layout.As<ir::ComposeLayout>();
  if (swizzle == nullptr) return PrintTile(p, layout.To<ir::TileLayout>());
  p.T("ComposeLayout(") << swizzle->per_element << ", " << swizzle->swizzle_len << ", "
                        << swizzle->atom_len << ", ";
  PrintTile(p, *swizzle->tile_layout);
  p.out << (swizzle->swizzle_inner ? ")" : ", swizzle_inner=False)");
}

void PrintIter(Printer& p, const ir::Iter& iter) {
  p.T("Iter(");
  PrintExprs(p, {iter.extent, iter.stride});
  (p.out << ", ").Quoted(iter.axis) << ')';
}

}  // namespace tvmscript::print

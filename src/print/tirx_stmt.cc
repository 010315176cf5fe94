// Scope ids, tile primitives and hints. TVM prints some tile calls in a form that it cannot read;
// a file that is to be imported gets the form that it can.

#include <algorithm>

#include "buffer.h"
#include "expr.h"
#include "tirx.h"
#include "tvmscript/dialect/tile_primitives.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::print {
namespace {

bool IsOneElement(const ir::TensorRegion& region) {
  return std::ranges::all_of(region.region,
                             [](const auto& range) { return ir::IsConstant(*range->extent, 1); });
}

void PrintOperand(Printer& p, const ir::Object* value, const dialect::TileOperand& operand) {
  const auto* region = value != nullptr ? value->As<ir::TensorRegion>() : nullptr;
  const auto* op = value != nullptr ? value->As<ir::Op>() : nullptr;
  if (region != nullptr) {
    // Without a slice it would read back as a load, wherever one may stand.
    const bool takes_load = operand.type != "in" && operand.type != "out";
    PrintRegion(p, *region, (takes_load || p.options.imports) && IsOneElement(*region));
  } else if (op != nullptr && op->family == ir::Op::Family::kTile) {
    p.options.imports ? p.out.Quoted(op->name)
                      : p.I("Op(\"") << dialect::kTilePrefix << op->name << "\")";
  } else {
    PrintValue(p, value);
  }
}

/// How many of the operands are written: not the trailing `None`s, and not a source that is the
/// destination.
size_t CountShown(const Printer& p, const ir::List<ir::Object>& args,
                  std::span<const dialect::TileOperand> operands) {
  size_t count = args.size();
  while (count > 0 && !args[count - 1] && operands[count - 1].is_optional) --count;
  const bool is_in_place = count == 2 && operands[1].type == "in" && args[0] && args[1] &&
                           (operands[1].is_optional || !p.options.imports) &&
                           ir::StructuralEqual(*args[0], *args[1]);
  return is_in_place ? 1 : count;
}

}  // namespace

void PrintScopeIds(Printer& p, const ir::ScopeIdDef& ids) {
  Join(p.Statement(), ids.def_ids, [&](const ir::Ref<ir::Var>& id) { p.out << p.Define(*id); });
  p.out << " = ";
  p.T(ir::ScopeIdDef::kFunctions[static_cast<size_t>(ids.scope)]) << '(';
  Comma comma;
  if (!ids.extents.empty() && ids.scope != ir::ScopeIdDef::Binding::kClusterCtaPair) {
    p.out << comma;
    PrintExprList(p, ids.extents);
  }
  if (!ids.preferred_extents.empty()) {
    p.out << comma << "preferred=";
    PrintExprList(p, ids.preferred_extents);
  }
  if (const ir::DataType dtype = ids.def_ids[0]->dtype(); dtype != ir::kInt32) {
    p.out << comma << "dtype=";
    PrintDType(p, dtype);
  }
  p.out << ')';
}

void PrintTileCall(Printer& p, const ir::TilePrimitiveCall& call) {
  const auto operands = dialect::OperandsOf(dialect::PrimitiveOf(call), call.args.size());
  p.Statement();
  p.T(dialect::NamespaceOf(call.scope->level)) << '.' << call.op->name << '(';
  Comma comma;
  bool by_keyword = false;
  for (size_t i = 0, count = CountShown(p, call.args, operands); i < count; ++i) {
    by_keyword = by_keyword || (p.options.imports && operands[i].position != i);
    p.out << comma;
    if (by_keyword) p.out << operands[i].name << '=';
    PrintOperand(p, call.args[i].get(), operands[i]);
  }
  if (call.workspace) {
    p.out << comma;
    PrintKeyword(p, "workspace", call.workspace.get());
  }
  if (call.dispatch) (p.out << comma << "dispatch=").Quoted(call.dispatch->value);
  for (const size_t i : call.config ? SortedEntries(*call.config) : std::vector<size_t>()) {
    p.out << comma;
    PrintKeyword(p, call.config->keys[i]->value, call.config->values[i].get());
  }
  p.out << ')';
}

const ir::Map* HintOf(const ir::AttrStmt& attr) {
  const bool is_hint = attr.attr_key == "tirx_hint" && ir::IsConstant(*attr.value, 1);
  return is_hint ? attr.node.As<ir::Map>() : nullptr;
}

void PrintHint(Printer& p, const ir::Map& hint) {
  Comma comma;
  p.T("hint(");
  const auto* message = hint.Get<ir::String>("message");
  if (message != nullptr) (p.out << comma).Quoted(message->value);
  for (size_t i = 0; i < hint.size(); ++i) {
    if (message != nullptr && hint.keys[i]->value == "message") continue;
    p.out << comma;
    PrintKeyword(p, hint.keys[i]->value, hint.values[i].get());
  }
  p.out << ')';
}

}  // namespace tvmscript::print

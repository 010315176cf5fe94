#include "tiles.h"

#include "tvmscript/dialect/tile_primitives.h"
#include "tvmscript/ir/layout.h"

namespace tvmscript::lint {
namespace {

bool IsRead(const ir::TilePrimitiveCall& call, const dialect::TileOperand& operand) {
  const dialect::TilePrimitive& primitive = dialect::PrimitiveOf(call);
  if (primitive.form != dialect::TilePrimitive::Form::kProduct || operand.name != "C")
    return primitive.name != "zero";
  const auto* beta = call.args.back().As<ir::FloatImm>();
  return beta != nullptr && beta->value != 0;
}

}  // namespace

std::vector<Tile> TilesOf(const ir::TilePrimitiveCall& call) {
  const dialect::TilePrimitive& primitive = dialect::PrimitiveOf(call);
  const std::vector<dialect::TileOperand> operands =
      dialect::OperandsOf(primitive, call.args.size());
  std::vector<Tile> tiles;
  for (const bool is_out : {false, true}) {
    for (size_t i = 0; i < std::min(operands.size(), call.args.size()); ++i) {
      const auto* region = call.args[i].As<ir::TensorRegion>();
      if (region == nullptr || is_out != (operands[i].type == "out")) continue;
      const Tile::Use use = IsRead(call, operands[i]) ? Tile::Use::kRead : Tile::Use::kOther;
      tiles.push_back({*region, operands[i].name, is_out ? Tile::Use::kWrite : use});
    }
  }
  return tiles;
}

void ForEachLaidOutBuffer(const Kernel& kernel, FunctionRef<void(const ir::Var&)> visit) {
  const auto offer = [&](const ir::Var& var) {
    if (var.is_buffer() && var.buffer().layout && !var.buffer().layout->partial()) visit(var);
  };
  for (const ir::Ref<ir::Var>& parameter : kernel.function.params) offer(*parameter);
  kernel.ForEach<ir::Stmt>([&](const ir::Stmt& statement) {
    if (const auto* allocation = statement.As<ir::AllocBuffer>()) offer(*allocation->buffer);
    if (const auto* declaration = statement.As<ir::DeclBuffer>()) offer(*declaration->buffer);
  });
}

}  // namespace tvmscript::lint

// The members of TIRx's namespaces that follow from the dialect's tables.

#include <algorithm>
#include <array>

#include "layout_terms.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/layouts.h"
#include "tvmscript/dialect/tile_primitives.h"

namespace tvmscript::eval {
namespace {

constexpr std::string_view kLayoutModule = "tvm.tirx.layout";
/// What that module shares with `T`.
constexpr auto kLayoutNames =
    std::to_array<std::string_view>({"ComposeLayout", "Iter", "R", "S", "TileLayout"});

/// The members of `T` that hold the tile primitives, and the other names for them.
constexpr auto kTileSpaces =
    std::to_array<std::string_view>({"cluster", "cta", "tile", "warp", "wg"});
std::string_view Unaliased(std::string_view space) {
  if (space == "thread") return "tile";
  return space == "warpgroup" ? "wg" : space;
}

bool Lists(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// TVM prints `I.Op("tirx.tile.add")`, although it has no such function.
constexpr BuiltinRow kOperatorByName{
    "I.Op", "name: str", [](Call& call) -> Value {
      const std::string_view name = call[0].text();
      const ir::Op* op = name.starts_with(dialect::kTilePrefix)
                             ? dialect::FindTilePrimitive(name.substr(dialect::kTilePrefix.size()))
                             : nullptr;
      if (op == nullptr)
        Fail(codes::kUnsupported, "the operator `{}` is not supported as a value", name);
      return ir::Ref<ir::Op>(op);
    }};

bool IsTileSpace(std::string_view path) {
  return path.starts_with("T.") && Lists(kTileSpaces, path.substr(2));
}

}  // namespace

Value FindTirxName(Interpreter& in, std::string_view space, std::string_view name) {
  if (!kTirx.Contains(in.version)) return {};
  Library& library = in.library();
  if ((space == "T" || space == "T.tile") && Lists(kTileSpaces, Unaliased(name)))
    return Value::Of(library.Space("T." + std::string(Unaliased(name))));
  if (space == "I" && name == "Op" && in.is_dump)
    return Value::Of(library.Prepare(kOperatorByName));
  if (IsTileSpace(space)) return FindTileCall(in, space.substr(2), name);
  const bool is_axis = Lists(dialect::AxisNames(), name);
  // TVM prints an axis of any name as a member.
  if (space == "Axis" && (is_axis || in.is_dump)) return NewAxis(name);
  if (space != kLayoutModule) return {};
  if (name == "Axis") return Value::Of(library.Space(name));
  if (is_axis) return library.Find(library.Space("Axis"), name);
  return Lists(kLayoutNames, name) ? library.Find(library.Space("T"), name) : Value();
}

void ListTirxNames(std::string_view space, std::vector<std::string_view>& names) {
  if (space == "Axis")
    names.insert(names.end(), dialect::AxisNames().begin(), dialect::AxisNames().end());
  if (space == "T" || space == "T.tile")
    names.insert(names.end(), kTileSpaces.begin(), kTileSpaces.end());
  if (!IsTileSpace(space)) return;
  for (const dialect::TilePrimitive& primitive : dialect::TilePrimitives())
    names.push_back(primitive.name);
}

}  // namespace tvmscript::eval

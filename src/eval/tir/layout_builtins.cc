// Layouts in memory: `T.TileLayout(T.S[(4, 4):(4, 1)])`.

#include <array>

#include "../convert.h"
#include "buffers.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"

namespace tvmscript::eval {
namespace {

/// `T.S`, which is indexed with extents, or with `extents:strides`.
class Shards final : public Cell {
 public:
  [[nodiscard]] std::string Describe() const override { return "`T.S`"; }

  Value Subscript(Interpreter& in, const Value& index) override {
    if (const Origin* origin = FindUnknown(index)) return Value::Unknown(*origin);
    const auto* slice = index.As<Slice>();
    ir::List<ir::Expr> extents;
    for (const Value& extent : ItemsOf(slice != nullptr ? slice->lower : index))
      extents.push_back(ToExpr(in, extent));
    if (slice == nullptr) return dialect::DefaultLayout(extents);
    const std::span<const Value> strides = ItemsOf(slice->upper);
    if (strides.size() != extents.size()) {
      Fail(codes::kInvalidCall, "`T.S` gets {} extents and {} strides", extents.size(),
           strides.size());
    }
    ir::List<ir::Iter> shard;
    for (size_t i = 0; i < extents.size(); ++i)
      shard.push_back(ir::Make<ir::Iter>(extents[i], ToExpr(in, strides[i])));
    return ir::Make<ir::TileLayout>(std::move(shard));
  }
};

Value TileLayout(Call& call) {
  if (call[0].As<ir::TileLayout>() == nullptr)
    Fail(codes::kTypeMismatch, "`T.TileLayout` takes `T.S[...]`, not {}", call[0].Describe());
  return call[0];
}

constexpr dialect::Versions kLayouts = dialect::Since(dialect::Version::k25);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.S", "=", [](Call&) { return Value::New<Shards>(); }, kLayouts},
    {"T.TileLayout", "spec", TileLayout, kLayouts},
});

}  // namespace

std::span<const BuiltinRow> TirLayoutBuiltins() { return kRows; }

}  // namespace tvmscript::eval

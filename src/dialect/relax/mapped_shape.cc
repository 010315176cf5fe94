#include "dialect/relax/mapped_shape.h"

#include <algorithm>

#include "tvmscript/arith/interval.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect::relax {
namespace {

class ShapeMapper {
 public:
  ShapeMapper(const Prover& prover, const ir::IndexMap& map, const Sizes& sizes)
      : prover_(prover), map_(map), sizes_(sizes) {}

  /// For an index that only splits and fuses axes, where `i % 4` spans 4 even if `i` stays below.
  /// Null for any other.
  [[nodiscard]] Size PaddedExtent(const Expr& index) const {
    if (ir::IsConstant(index, 0)) return Constant(1);
    if (const auto* var = index.As<ir::Var>()) return SizeOf(*var);
    const auto* binary = index.As<ir::Binary>();
    if (binary == nullptr) return nullptr;
    const Kind op = index.kind();
    if (op == Kind::kAdd) {
      const bool outer_first = !!StepOf(*binary->a);
      return outer_first ? FusedExtent(*binary->a, *binary->b)
                         : FusedExtent(*binary->b, *binary->a);
    }
    const bool swap = op == Kind::kMul && !Varies(*binary->a);
    Size extent = PaddedExtent(swap ? *binary->b : *binary->a);
    const Size& other = swap ? binary->a : binary->b;
    if (!extent || Varies(*other)) return nullptr;
    if (op == Kind::kMul) return extent * other;
    if (op == Kind::kFloorDiv) {
      const Size padding = arith::Apply(Kind::kFloorMod, arith::Negate(extent), other);
      return arith::FloorDiv(extent + padding, other);
    }
    return op == Kind::kFloorMod ? other : nullptr;
  }

  [[nodiscard]] arith::Interval Covered(const Expr& index) const {
    arith::Domains domains;
    for (size_t i = 0; i < sizes_.size(); ++i) {
      domains.emplace_back(map_.initial_indices[i].get(),
                           arith::Interval::From(Constant(0), sizes_[i]));
    }
    return arith::Relax(index, domains);
  }

 private:
  /// For `outer + inner`, if `inner` just fills the steps of `outer`.
  [[nodiscard]] Size FusedExtent(const Expr& outer, const Expr& inner) const {
    const Size step = StepOf(outer);
    const Size filled = step ? PaddedExtent(inner) : nullptr;
    return filled && prover_.Equal(step, filled) ? PaddedExtent(outer) : nullptr;
  }

  /// The factor of a product, or of a sum's last term. Null if there is none.
  [[nodiscard]] Size StepOf(const Expr& index) const {
    const auto* binary = index.As<ir::Binary>();
    if (index.kind() == Kind::kAdd) return StepOf(*binary->b);
    if (index.kind() != Kind::kMul) return nullptr;
    return Varies(*binary->a) ? binary->b : binary->a;
  }

  [[nodiscard]] Size SizeOf(const ir::Var& var) const {
    const auto found = std::ranges::find(map_.initial_indices, &var, &Ref<ir::Var>::get);
    if (found == map_.initial_indices.end()) return nullptr;
    return sizes_[static_cast<size_t>(found - map_.initial_indices.begin())];
  }

  [[nodiscard]] bool Varies(const Expr& expr) const {
    return ir::UsesVar(expr, [this](const ir::Var& var) { return !!SizeOf(var); });
  }

  const Prover& prover_;
  const ir::IndexMap& map_;
  const Sizes& sizes_;
};

}  // namespace

Sizes MappedShape(const Inference& in, const ir::IndexMap& map, const Sizes& sizes) {
  const ShapeMapper mapper(in, map, sizes);
  Sizes shape;
  for (const Size& index : map.final_indices) shape.push_back(mapper.PaddedExtent(*index));
  const bool regular = std::ranges::all_of(shape, [](const Size& size) { return !!size; });
  for (size_t i = 0; !regular && i < shape.size(); ++i) {
    const arith::Interval covered = mapper.Covered(*map.final_indices[i]);
    if (!covered.is_bounded() || in.MayDiffer(covered.min, Constant(0))) {
      in.Reject("needs indices that start at 0, not `{}`", Describe(*map.final_indices[i]));
    }
    shape[i] = covered.max + 1;
  }
  // TVM does not use what is known about the symbols here.
  const RelaxTypeContext nothing_known(in.version());
  for (Size& size : shape) size = arith::CastTo(ir::kInt64, Prover(nothing_known).Simplify(size));
  return shape;
}

}  // namespace tvmscript::dialect::relax

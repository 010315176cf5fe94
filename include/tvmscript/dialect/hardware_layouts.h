#pragma once

#include "tvmscript/dialect/layouts.h"

/// The layouts that particular hardware dictates, under the names of TVM's functions for them. Each
/// throws `Error` for a shape that the hardware lacks.
namespace tvmscript::dialect {

/// Every count below must lie between 0 and this.
inline constexpr int64_t kLargestCount = int64_t{1} << 20;

/// `TileLayout.trainium("PF", shape)`: a letter for each dimension, partition or free.
ir::Ref<ir::TileLayout> TrainiumLayout(std::string_view letters, const Shape& shape);
/// `layout.to_psum()`: with the free axis cut into the banks of the accumulator.
ir::Ref<ir::TileLayout> InPsumBanks(const ir::TileLayout& layout);

/// `wg_local_layout`: a row for each thread of a warpgroup.
ir::Ref<ir::TileLayout> WarpgroupLayout(ir::Ref<ir::Expr> rows, ir::Ref<ir::Expr> columns);
/// `tcgen05_atom_layout`: the registers that a `tcgen05.ld` of this shape fills.
ir::Ref<ir::TileLayout> FragmentLayout(std::string_view instruction, int64_t rows, int64_t columns,
                                       int64_t bits);

/// Tensor memory, with a lane for each row.
ir::Ref<ir::TileLayout> LaneLayout(int64_t rows, int64_t columns);
/// `tmem_datapath_layout`, where `datapath` is one of PTX's letters `A` to `G`.
ir::Ref<ir::TileLayout> DatapathLayout(std::string_view datapath, int64_t rows, int64_t columns,
                                       int64_t sub_slab = 0);

/// One form of `tcgen05.mma`.
struct MmaForm {
  int64_t rows = 0;
  int64_t cta_group = 1;
  bool weight_stationary = false;
};
/// `tmem_mma_operand_layout`, of the accumulator or else of the left operand.
ir::Ref<ir::Layout> MmaOperandLayout(bool is_accumulator, const std::vector<int64_t>& shape,
                                     const MmaForm& form);
/// `sf_tmem_layout`: the scale factors of a block-scaled product. `stages` is 0 for no pipeline.
ir::Ref<ir::Layout> ScaleFactorLayout(int64_t rows, int64_t factors, int64_t per_mma, int64_t reuse,
                                      int64_t stages);

/// `mma_atom_shape`, `mma_atom_layout` and `mma_shared_layout`: shared memory under a swizzle of
/// `mode` bits, from 0 to 3. An atom has the last two of `rank` dimensions.
Shape SwizzleAtomShape(int64_t bits, int64_t mode, size_t rank);
ir::Ref<ir::Layout> SwizzleAtomLayout(int64_t bits, int64_t mode);
ir::Ref<ir::Layout> SharedOperandLayout(int64_t bits, int64_t mode, const Shape& shape);
/// Throws if constant rows or columns would end inside an atom, and names a mode that fits.
void RequireWholeAtoms(int64_t bits, int64_t mode, const Shape& shape);

}  // namespace tvmscript::dialect

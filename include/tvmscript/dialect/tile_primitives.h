#pragma once

#include <span>
#include <string_view>

#include "tvmscript/ir/tirx.h"

namespace tvmscript::dialect {

/// An operation on whole regions: `T.tile.copy`, `T.warp.sum`.
///
/// The signature (signature.h) lists the operands as a script writes them, each with its type:
///
///   out      a region that is written; a buffer stands for all of itself
///   in       the same, which is read
///   either   such a region or a scalar
///   axes     a tuple of ints, or one alone
///   op       another primitive, by its name
///   lambda   a condition on the indices
///   (none)   anything; a float becomes a `float32`
///
/// An `in` whose default is `dst` repeats the first operand.
struct TilePrimitive : ir::Op {
  /// How the operands' shapes relate.
  enum class Form : uint8_t {
    kCopy,         ///< They have the same extents, apart from those of one.
    kAsyncCopy,    ///< The same, but the hardware may convert elements, and clips at an edge.
    kPermutation,  ///< They have as many elements.
    kReduction,    ///< The destination lacks the source's `axes`.
    kProduct,      ///< `D = A @ B + C`, followed by whether `A` and `B` are transposed.
    kElementwise,  ///< The sources may also be broadcast.
    kOther,
  };

  std::string_view signature;
  Form form = Form::kOther;
  /// For a primitive whose calls hold their operands in another order: their names, in that order.
  std::string_view held = {};

  [[nodiscard]] bool copies() const { return form == Form::kCopy || form == Form::kAsyncCopy; }
};

inline constexpr std::string_view kTilePrefix = "tirx.tile.";

std::span<const TilePrimitive> TilePrimitives();
/// Null if there is none.
const TilePrimitive* FindTilePrimitive(std::string_view name);
inline const TilePrimitive& PrimitiveOf(const ir::TilePrimitiveCall& call) {
  return static_cast<const TilePrimitive&>(*call.op);
}

/// One of `TilePrimitiveCall::args`.
struct TileOperand {
  std::string_view name;
  std::string_view type;
  bool is_optional = false;
  /// Its place in the signature.
  size_t position = 0;
};

/// What each operand of a call that holds `count` of them is. `gemm_async` holds its scale factors
/// only if it has them.
std::vector<TileOperand> OperandsOf(const TilePrimitive& primitive, size_t count);

/// The extents of a region that are not one.
ir::List<ir::Expr> SqueezedExtents(const ir::TensorRegion& region);

/// `tile`, `warp` and so on: the member of `T` whose primitives run in `level`.
std::string_view NamespaceOf(ir::ExecScope::Level level);

}  // namespace tvmscript::dialect

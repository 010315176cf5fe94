#include "tvmscript/arith/counts.h"

#include <gtest/gtest.h>

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/error.h"

namespace tvmscript::arith {
namespace {

TEST(Counts, WidenAndNarrowAsPythonNumbersDo) {
  const Ref<Expr> side = Literal(int64_t{1} << 20);
  const Ref<Expr> square = ProductAsPython({side, side});
  EXPECT_TRUE(ir::IsConstant(*square, int64_t{1} << 40));
  EXPECT_EQ(square->dtype(), ir::kInt64);
  EXPECT_EQ(ApplyAsPython(Kind::kFloorDiv, square, side)->dtype(), ir::kInt32);
  EXPECT_EQ(ApplyAsPython(Kind::kAdd, IntImm(ir::kInt64, 1), side)->dtype(), ir::kInt64);
  EXPECT_THROW(ProductAsPython({square, square}), Error);
  EXPECT_EQ(ConstantProduct({side, side}), int64_t{1} << 40);
  EXPECT_EQ(ConstantProduct({square, square}), std::nullopt);
}

}  // namespace
}  // namespace tvmscript::arith

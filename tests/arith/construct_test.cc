#include <gtest/gtest.h>

#include <limits>

#include "arith/notation.h"
#include "tvmscript/base/error.h"

namespace tvmscript::arith::notation {
namespace {

constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();

DataType Type(std::string_view name) { return DataType::Parse(name).value_or(DataType::Void()); }
Formula Int(std::string_view dtype, int64_t value) { return IntImm(Type(dtype), value); }
Formula Real(std::string_view dtype, double value) { return FloatImm(Type(dtype), value); }
Formula Of(std::string_view dtype) { return Variable("v", Type(dtype)); }
Formula VScale() { return ir::Make<ir::Call>(ir::PrimType::Get(ir::kInt32), &VScaleOp()); }

TEST(Folding, WrapsIntegersAround) {
  EXPECT_EQ(Text(Formula(2147483647) + 1), "-2147483648");
  EXPECT_EQ(Text(Int("uint8", 200) * Int("uint8", 2)), "uint8(144)");
  EXPECT_TRUE(ir::IsConstant(Int("int64", kLeast) / Int("int64", -1), kLeast));
}

TEST(Folding, RoundsEachDivisionItsOwnWay) {
  EXPECT_EQ(Text(Formula(-7) / 2), "-4");
  EXPECT_EQ(Text(Formula(-7) % 2), "1");
  EXPECT_EQ(Text(*Apply(Kind::kDiv, Formula(-7), Formula(2))), "-3");
  EXPECT_EQ(Text(*Apply(Kind::kMod, Formula(-7), Formula(2))), "-1");
  EXPECT_EQ(Text(*CeilDiv(Int("int8", 7), Int("int8", 2))), "int8(4)");
}

TEST(Folding, TreatsLargeUnsignedValuesAsPositive) {
  const Formula largest = MaxValue(Type("uint64"));
  EXPECT_EQ(Text(Int("uint64", 1) < largest), "bool(1)");
  EXPECT_EQ(Text(largest % Int("uint64", 10)), "uint64(5)");
}

TEST(Folding, ComputesInTheOperandsPrecision) {
  EXPECT_EQ((Real("float32", 0.1) + Real("float32", 0.2))->To<ir::FloatImm>().value, 0.1F + 0.2F);
  EXPECT_EQ((Real("float64", 0.1) + Real("float64", 0.2))->To<ir::FloatImm>().value, 0.1 + 0.2);
  EXPECT_EQ(Text(Real("float16", 2) + Real("float16", 3)), "float16(2) + float16(3)");
}

TEST(Folding, AppliesIdentities) {
  const Formula x = Variable("x");
  EXPECT_EQ(Text((0 + x - 0) * 1 / 1), "x");
  EXPECT_EQ(Text(x * 0 + x % 1), "0");
  EXPECT_EQ(Text(0 - x), "0 - x");
  EXPECT_EQ(Text(Min(x, x)), "x");
  EXPECT_EQ(Text(Int("bool", 1) && x < 2), "x < 2");
  EXPECT_EQ(Text(*Apply(Kind::kLShift, x, Formula(0))), "x");
  EXPECT_EQ(Text(*Apply(Kind::kBitwiseOr, x, Formula(0))), "x | 0");
  EXPECT_TRUE(Folds(Exact(Kind::kAdd, x, Formula(0))->To<ir::Binary>()));
  EXPECT_TRUE(Folds(*ir::MakeKind<ir::Binary>(Kind::kAdd, x->ty, x, Int("int64", 2))));
  EXPECT_FALSE(Folds((x + 1)->To<ir::Binary>()));
}

TEST(Folding, RefusesWhatHasNoValue) {
  EXPECT_THROW(Of("int32") / 0, Error);
  EXPECT_THROW(Int("uint32", 0) - Int("uint32", 1), Error);
  EXPECT_THROW(Apply(Kind::kLShift, Of("int32"), Formula(32)), Error);
  EXPECT_THROW(Apply(Kind::kLShift, Formula(1), Formula(31)), Error);
}

TEST(Promotion, PicksTheCommonType) {
  const auto common = [](const char* a, const char* b) { return (Of(a) + Of(b))->dtype().Name(); };
  EXPECT_EQ(common("int32", "int64"), "int64");
  EXPECT_EQ(common("int32", "uint32"), "uint32");
  EXPECT_EQ(common("uint8", "int16"), "int16");
  EXPECT_EQ(common("bool", "int8"), "int8");
  EXPECT_EQ(common("int64", "float16"), "float16");
  EXPECT_EQ(common("bfloat16", "float8_e5m2"), "bfloat16");
  EXPECT_EQ(Text(Of("float32x4") * 2), "v * all float32(2)");
  EXPECT_EQ((Of("int8x4") < 2)->dtype().Name(), "boolx4");
}

TEST(Promotion, RefusesOperandsThatDoNotFit) {
  EXPECT_THROW(Of("int32x4") + Of("int32x8"), Error);
  EXPECT_THROW(Of("float8_e5m2") + Of("float8_e4m3fn"), Error);
  EXPECT_THROW(Of("float32") / 2, Error);
  EXPECT_THROW(Of("int32") && Of("bool"), Error);
  EXPECT_THROW(Exact(Kind::kAdd, Of("int32"), Of("int64")), Error);
}

TEST(Promotion, LetsUnknownTypesAndHandlesThrough) {
  const Formula unknown = ir::Make<ir::UnknownExpr>(ir::UnknownType::Get());
  EXPECT_TRUE((unknown / 2 + Of("float32"))->dtype().is_unknown());
  EXPECT_EQ((unknown && unknown < 1)->dtype(), ir::kBool);
  EXPECT_TRUE(Broadcast(Of("int32"), unknown)->dtype().is_unknown());
  const Formula pointer =
      ir::Make<ir::Var>(ir::Make<ir::PointerType>(ir::PrimType::Get(ir::kInt32)), "p");
  EXPECT_EQ(Equal(pointer, Of("handle"))->dtype(), ir::kBool);
}

TEST(Constants, MustFitTheirType) {
  EXPECT_THROW(Int("int8", 128), Error);
  EXPECT_THROW(Int("uint8", -1), Error);
  EXPECT_THROW(Real("float16", 70000), Error);
  EXPECT_THROW(CastTo(ir::kInt32, Real("float32", 1e30)), Error);
  EXPECT_EQ(Text(*CastTo(ir::kInt32, Real("float32", -2.5))), "-2");
  EXPECT_EQ(Literal(int64_t{1} << 31)->dtype(), ir::kInt64);
  EXPECT_EQ(Literal(1e39)->dtype(), ir::kFloat64);
  EXPECT_EQ(Text(*MinValue(Type("int4"))), "int4(-8)");
  EXPECT_EQ(Text(*MaxValue(Type("float16"))), "float16(65504)");
}

TEST(Vectors, HaveFixedOrScalableLanes) {
  const Ref<Expr> ramp = Ramp(Of("int64"), Formula(1), 4 * VScale());
  EXPECT_EQ(ramp->dtype(), ir::kInt64.WithLanes(-4));
  EXPECT_EQ(Text(*ramp->To<ir::Ramp>().stride), "int64(1)");
  EXPECT_EQ((Formula(ramp) + 1)->dtype(), ramp->dtype());
  EXPECT_EQ(Shuffle({Of("int8x4"), Of("int8")}, {Formula(0), Formula(4)})->dtype(), Type("int8x2"));
  EXPECT_THROW(Broadcast(Of("int32"), Formula(1)), Error);
  EXPECT_THROW(Broadcast(Of("int32"), Of("int32")), Error);
  EXPECT_THROW(Cast(Type("int8x4"), Of("int8")), Error);
}

}  // namespace
}  // namespace tvmscript::arith::notation

#include "tvmscript/ir/data_type.h"

#include <gtest/gtest.h>

#include "tvmscript/ir/type.h"

namespace tvmscript::ir {
namespace {

TEST(DataType, NamesComeBack) {
  for (const char* name : {"int1",
                           "int4x8",
                           "uint128",
                           "float16",
                           "float32x4",
                           "bfloat16x2",
                           "bool",
                           "boolx4",
                           "handle",
                           "void",
                           "int8xvscalex16",
                           "float8_e3m4",
                           "float8_e4m3",
                           "float8_e4m3fn",
                           "float8_e4m3fnx2",
                           "float8_e4m3fnuz",
                           "float8_e4m3b11fnuz",
                           "float8_e5m2",
                           "float8_e5m2fnuz",
                           "float8_e8m0fnu",
                           "float6_e2m3fn",
                           "float6_e3m2fn",
                           "float4_e2m1fn"}) {
    EXPECT_EQ(DataType::Parse(name).value_or(DataType::Unknown()).Name(), name);
  }
}

TEST(DataType, ShortNamesHaveDefaults) {
  EXPECT_EQ(DataType::Parse("int"), kInt32);
  EXPECT_EQ(DataType::Parse("floatx4"), kFloat32.WithLanes(4));
  EXPECT_EQ(DataType::Parse("int32x1"), kInt32);
  EXPECT_EQ(DataType::Parse(""), DataType::Void());
}

TEST(DataType, RejectsWhatIsNoName) {
  for (const char* name : {"i32", "int0", "int-8", "int256", "int32x", "int32x0", "int32x-4",
                           "int32x40000", "int32xvscalex", "float32 ", "bool8x", "Float32",
                           "float8_e4m3f", "voidx4", "unknown", "int32x4x4"}) {
    EXPECT_FALSE(DataType::Parse(name)) << name;
  }
}

TEST(DataType, Classifies) {
  const DataType scalable = kFloat32.WithLanes(-4);
  EXPECT_TRUE(scalable.is_vector() && scalable.is_scalable() && !scalable.is_scalar());
  EXPECT_EQ(scalable.element(), kFloat32);
  EXPECT_FALSE(kBool.is_integer() || kBool.is_floating());
  EXPECT_TRUE(DataType::Handle().is_handle() && !DataType::Handle().is_void());
  EXPECT_TRUE(DataType::Void().element().is_void() && !DataType::Void().is_handle());
  const DataType small = DataType::Parse("float4_e2m1fn").value_or(kInt32);
  EXPECT_TRUE(small.is_floating() && !small.is_float() && small.bits == 4);
}

TEST(DataType, UnknownAgreesWithAll) {
  EXPECT_TRUE(DataType::Unknown().Agrees(kInt32) && kInt32.Agrees(DataType::Unknown()));
  EXPECT_FALSE(kInt32.Agrees(kInt64));
  EXPECT_FALSE(DataType::Unknown().is_floating());
}

TEST(PrimType, ThereIsOneForEachDataType) {
  for (const DataType dtype : {kInt32, kBool, DataType::Int(4), DataType::UInt(128),
                               kFloat32.WithLanes(-8), DataType::Void(), DataType::Unknown()}) {
    EXPECT_EQ(PrimType::Get(dtype), PrimType::Get(dtype));
    EXPECT_EQ(PrimType::Get(dtype)->dtype, dtype);
    EXPECT_EQ(PrimType::Get(dtype)->partial(), dtype.is_unknown());
  }
}

}  // namespace
}  // namespace tvmscript::ir

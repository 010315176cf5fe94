#include "tvmscript/dialect/tensors.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "tvmscript/base/error.h"

namespace tvmscript::dialect {
namespace {

ir::Tensor Holding(std::string_view dtype, Number number) {
  ir::Tensor tensor;
  tensor.dtype = ir::DataType::Parse(dtype).value_or(ir::DataType());
  AppendElement(tensor, number);
  return tensor;
}

Number Stored(std::string_view dtype, Number number) {
  return ReadElement(Holding(dtype, number), 0);
}

TEST(Tensors, IntegersKeepTheirWholeRange) {
  EXPECT_EQ(Stored("int8", int64_t{-128}), Number(int64_t{-128}));
  EXPECT_EQ(Stored("int64", INT64_MIN), Number(INT64_MIN));
  EXPECT_EQ(Stored("uint64", UINT64_MAX), Number(UINT64_MAX));
  EXPECT_EQ(Stored("int32", -2.7), Number(int64_t{-2}));
  EXPECT_EQ(Stored("bool", 0.5), Number(int64_t{1}));
  EXPECT_EQ(Holding("int16", int64_t{0x0102}).bytes, "\x02\x01");
}

TEST(Tensors, WhatDoesNotFitIsRejected) {
  EXPECT_THROW(Holding("int8", int64_t{128}), Error);
  EXPECT_THROW(Holding("int8", int64_t{-129}), Error);
  EXPECT_THROW(Holding("uint8", int64_t{-1}), Error);
  EXPECT_THROW(Holding("int64", 1e30), Error);
  EXPECT_THROW(Holding("int32", std::nan("")), Error);
  EXPECT_THROW(Holding("float32x4", 1.0), Error);
  EXPECT_THROW(ReadElement(Holding("int8", int64_t{1}), 1), Error);
}

TEST(Tensors, HalvesRoundToEvenAndOverflow) {
  EXPECT_EQ(Stored("float16", 2049.0), Number(2048.0));
  EXPECT_EQ(Stored("float16", 2051.0), Number(2052.0));
  EXPECT_EQ(Stored("float16", 65519.0), Number(65504.0));
  EXPECT_EQ(Stored("float16", 65520.0), Number(HUGE_VAL));
  EXPECT_EQ(Stored("float16", 1e-7), Number(0x1p-23));
  EXPECT_EQ(Stored("bfloat16", 257.0), Number(256.0));
  EXPECT_TRUE(std::signbit(std::get<double>(Stored("float16", -0.0))));
  EXPECT_TRUE(std::isnan(std::get<double>(Stored("bfloat16", std::nan("")))));
}

TEST(Tensors, SinglesAgreeWithTheProcessor) {
  std::mt19937_64 random(7);
  for (int i = 0; i < 20000; ++i) {
    const double number =
        std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 280) - 210);
    ASSERT_EQ(Stored("float32", number), Number(static_cast<double>(static_cast<float>(number))))
        << number;
  }
}

}  // namespace
}  // namespace tvmscript::dialect

#include <gtest/gtest.h>

#include "tvmscript/base/error.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::dialect {
namespace {

TEST(CallIntrinsic, RefusesAPointerWithTooFewOperands) {
  for (const Intrinsic& row : Intrinsics()) {
    if (row.result != Intrinsic::Result::kPointer || row.signature.starts_with('*')) continue;
    EXPECT_THROW(CallIntrinsic(row, {}, nullptr, kNewest), Error) << row.name;
  }
}

TEST(RegisteredName, LeadsBackToItsRow) {
  for (const Version version : {kOldest, kNewest}) {
    for (const Intrinsic& row : Intrinsics()) {
      if (!row.versions.Contains(version)) continue;
      EXPECT_EQ(FindRegisteredIntrinsic(RegisteredName(row, version), version), &row) << row.name;
    }
  }
  EXPECT_EQ(FindRegisteredIntrinsic("exp", kNewest), nullptr);
  EXPECT_EQ(FindRegisteredIntrinsic("relax.exp", kNewest), nullptr);
}

TEST(CallByName, MayHaveAnyType) {
  const Intrinsic& row = *FindIntrinsic("tvm_context_id");
  const auto is_unusual = [&](ir::DataType dtype) {
    return HasUnusualType(*ir::Make<ir::Call>(ir::PrimType::Get(dtype), &row), row, kNewest);
  };
  EXPECT_FALSE(is_unusual(ir::kInt32));
  EXPECT_TRUE(is_unusual(ir::kInt64));
}

TEST(CallByName, MayLackItsOperands) {
  EXPECT_EQ(OwnerOf(*ir::Make<ir::Call>(HandleType(kNewest), FindIntrinsic("buffer_data"))),
            nullptr);
}

}  // namespace
}  // namespace tvmscript::dialect

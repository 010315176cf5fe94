#include "tvmscript/dialect/ptx.h"

#include <gtest/gtest.h>

#include "../../src/dialect/ptx/grammar.h"
#include "tvmscript/dialect/device_intrinsics.h"

namespace tvmscript::dialect {
namespace {

using ptx::Operand;

/// The values that a field can take, whatever the modifiers.
std::vector<std::string_view> ValuesOf(const ptx::Field& field, const ptx::Grammar& grammar) {
  std::vector<std::string_view> values;
  for (const auto& [condition, value] : field.cases) {
    if (!value.starts_with('@')) values.push_back(value);
    for (const ptx::Slot& slot : grammar.slots) {
      if (value.starts_with('@') && value.substr(1) == slot.name)
        values.insert(values.end(), slot.tokens.begin(), slot.tokens.end());
    }
  }
  EXPECT_FALSE(values.empty());
  EXPECT_TRUE(field.cases.back().first.tests.empty());
  return values;
}

void ExpectWellFormed(const Operand& operand, const ptx::Grammar& grammar) {
  EXPECT_LE(operand.role, Operand::Role::kOffsetAddress);
  for (const std::string_view count : ValuesOf(operand.count, grammar))
    EXPECT_GE(ParseInteger(count), 0);
  if (operand.role > Operand::Role::kInOut) return;
  for (const std::string_view type : ValuesOf(operand.type, grammar)) {
    for (const std::string_view dtype : ptx::RegisterDTypes(type))
      EXPECT_TRUE(ir::DataType::Parse(dtype)) << dtype;
  }
}

TEST(PtxForms, KeepToTheirNotationAndItsBounds) {
  for (const PtxForm& form : PtxForms()) {
    SCOPED_TRACE(form.name);
    const ptx::Grammar grammar(form);
    ASSERT_LE(grammar.slots.size(), ptx::kMostSlots);
    for (const ptx::Slot& slot : grammar.slots) {
      EXPECT_LT(slot.tokens.size(), 64);
      for (const std::string_view token : slot.tokens)
        EXPECT_EQ(PtxToken(PtxAttribute(token)), token);
    }
    for (const Operand& operand : grammar.operands) ExpectWellFormed(operand, grammar);
  }
}

TEST(PtxForms, AreFoundByTheirRegisteredNames) {
  for (const PtxForm& form : PtxForms()) {
    EXPECT_EQ(FindRegisteredIntrinsic(RegisteredName(form, kNewest), kNewest), &form) << form.name;
  }
}

TEST(PtxAttribute, AvoidsWhatPythonReserves) {
  EXPECT_EQ(PtxAttribute("global"), "global_");
  EXPECT_EQ(PtxAttribute("sp::2:4"), "sp__2__colon__4");
}

TEST(DeviceIntrinsics, HaveOneRowInEachVersionAndLeadBackToIt) {
  for (const Version version : {Version::k25, Version::k26, Version::k27}) {
    for (const Intrinsic& row : DeviceIntrinsics()) {
      if (!row.versions.Contains(version)) continue;
      EXPECT_EQ(FindDeviceIntrinsic(row.name, version), &row) << row.name;
      if (row.nature >= Intrinsic::Nature::kShorthand) continue;
      EXPECT_EQ(FindRegisteredIntrinsic(RegisteredName(row, version), version), &row) << row.name;
    }
  }
  EXPECT_EQ(FindDeviceIntrinsic("cuda.cta_sync", Version::k24), nullptr);
  EXPECT_EQ(FindRegisteredIntrinsic("tirx.cuda_cta_sync", kNewest),
            FindDeviceIntrinsic("cuda.cta_sync", kNewest));
}

}  // namespace
}  // namespace tvmscript::dialect

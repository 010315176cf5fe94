#include <gtest/gtest.h>

#include "dialect/relax_support.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect::testing {
namespace {

constexpr RelaxCallContext kOld{Version::k23};

const ir::Call& AsCall(const Ref<ir::Expr>& expr) { return expr->To<ir::Call>(); }

bool HasAttribute(const Ref<ir::Expr>& call, std::string_view name, const Py& expected) {
  const Ref<ir::Object>& value = *AsCall(call).attrs->fields->Find(name);
  return value && expected.boxed ? ir::StructuralEqual(*value, *expected.boxed)
                                 : value == expected.boxed;
}

std::string_view NameOf(const Ref<ir::Expr>& call) { return RelaxOperatorOf(AsCall(call))->name; }

TEST(RelaxTable, EachNameHasOneRowWhoseParametersAreTyped) {
  for (const Version version : {Version::k23, Version::k25, Version::k26, Version::k27}) {
    const std::vector<std::string_view> names = RelaxOperatorNames(version);
    EXPECT_GT(names.size(), 215U);
    EXPECT_EQ(std::ranges::adjacent_find(names), names.end());
    for (const std::string_view name : names) {
      const RelaxOperator& op = *FindRelaxOperator(name, version);
      EXPECT_TRUE(op.infer != nullptr || op.adjust != nullptr) << name;
      for (const Parameter& parameter : ParametersOf(op)) EXPECT_NE(parameter.type, "") << name;
      const size_t dot = name.find('.');
      EXPECT_TRUE(dot == name.npos || IsRelaxNamespace(name.substr(0, dot))) << name;
    }
  }
}

TEST(RelaxTable, NamesFollowTheVersion) {
  EXPECT_EQ(FindRelaxOperator("atan2", Version::k23), nullptr);
  EXPECT_NE(FindRelaxOperator("atan2", Version::k27), nullptr);
  EXPECT_EQ(FindRelaxOperator("matmull", Version::k27), nullptr);
  EXPECT_EQ(ParametersOf(*FindRelaxOperator("call_tir", Version::k25))[2].name, "out_sinfo");
  EXPECT_EQ(ParametersOf(*FindRelaxOperator("call_tir", Version::k26))[2].name, "out_ty");
}

TEST(RelaxCall, ExpandsWindowsAndFillsDefaults) {
  const auto call =
      Call("nn.conv2d", {Tensor({}), Tensor({}), 2, Items({1, 3})}, {{"data_layout", "NHWC"}});
  EXPECT_EQ(AsCall(call).attrs->type_key, "relax.attrs.Conv2DAttrs");
  EXPECT_TRUE(HasAttribute(call, "strides", Items({2, 2})));
  EXPECT_TRUE(HasAttribute(call, "padding", Items({1, 3, 1, 3})));
  EXPECT_TRUE(HasAttribute(call, "out_layout", "NHWC"));
  EXPECT_TRUE(HasAttribute(call, "out_dtype", nullptr));
  EXPECT_FALSE(call->ty);
}

TEST(RelaxCall, AnOpenDtypeIsVoidInOldVersions) {
  const auto call = Call("matmul", {Tensor({}), Tensor({})}, {}, kOld);
  EXPECT_TRUE(HasAttribute(call, "out_dtype", Make<ir::DataTypeValue>(ir::DataType::Void())));
}

TEST(RelaxCall, ScalarsAreWrappedOnlyInOldVersions) {
  EXPECT_TRUE(AsCall(Call("tril", {Tensor({}), 1})).args[1]->Is<ir::IntImm>());
  EXPECT_TRUE(AsCall(Call("tril", {Tensor({}), 1}, {}, kOld)).args[1]->Is<ir::PrimValue>());
  EXPECT_EQ(Describe(*ToRelax(Py(true).boxed.get(), kNewest)->ty), "T.int64");
  EXPECT_EQ(Describe(*ToRelaxScalar(Py(true).boxed.get(), kNewest)->ty), "T.bool");
  EXPECT_THROW(ToRelax(nullptr, kNewest), Error);
}

TEST(RelaxCall, AliasesBuildOtherOperators) {
  const auto x = Tensor({2, 2});
  EXPECT_EQ(NameOf(Call("nn.relu6", {x})), "clip");
  EXPECT_EQ(NameOf(Call("linear", {x, x})), "matmul");
  EXPECT_EQ(NameOf(Call("linear", {x, x, x})), "add");
  EXPECT_EQ(NameOf(Call("nn.attention", {x, x, x, x})), "nn.attention_bias");
  EXPECT_EQ(NameOf(Call("stop_lift_params", {x})), "builtin.stop_lift_params");
}

TEST(RelaxCall, PackedCallsKeepFreeFormAttributes) {
  ir::Map keywords{};
  keywords.Set("fast", Py(true).boxed);
  const auto call = Call("call_packed", {"f", Items({1, "s"})}, {{"kwargs", ir::Finish(keywords)}});
  EXPECT_EQ(AsCall(call).op->To<ir::ExternFunc>().global_symbol, "f");
  EXPECT_EQ(AsCall(call).args.size(), 2U);
  EXPECT_EQ(AsCall(call).attrs->type_key, ir::Attrs::kFreeForm);
  EXPECT_TRUE(HasAttribute(call, "fast", true));
  EXPECT_TRUE(IsImpure(AsCall(call)));
}

TEST(RelaxCall, PrintedSpellingsGiveTheWrittenCall) {
  const auto x = Tensor({2});
  const auto y = Tensor({});
  const auto same = [](const Ref<ir::Expr>& a, const Ref<ir::Expr>& b) {
    return ir::StructuralEqual(*a, *b);
  };
  EXPECT_TRUE(same(Call("assert_op", {y, Items({Items({x, y}), "text"})}),
                   Call("assert_op", {y, Items({x, y})}, {{"format", "text"}})));
  EXPECT_TRUE(
      same(Call("call_py_func", {"f", Items({x})}, {{"out_ty", x->ty}}),
           Call("call_py_func", {"f", Items({Items({x})})}, {{"ty_args", Items({x->ty})}})));
  EXPECT_TRUE(same(Call("nn.attention_var_len", {x, x, x, x, y}),
                   Call("nn.attention_var_len", {x, x, x, x, x, y, y})));
  EXPECT_EQ(AsCall(Call("exp", {x}, {{"ty_args", Items({x->ty})}})).ty_args.size(), 1U);
}

TEST(RelaxCall, SaysWhatIsWrongWithAnArgument) {
  const auto x = Tensor({2});
  EXPECT_EQ(Infer("add", {x}), "`R.add` needs the argument `x2`");
  EXPECT_EQ(Infer("nn.softmax", {x, "last"}),
            "`R.nn.softmax` needs an integer for `axis`, not `\"last\"`");
  EXPECT_EQ(Infer("nn.max_pool2d", {x}, {{"padding", Items({1, 2, 3})}}),
            "`R.nn.max_pool2d` needs 1, 2 or 4 integers for `padding`, not a sequence of 3");
  EXPECT_EQ(Infer("exp", {x}, {{"sinfo_args", x->ty}}),
            "`R.exp` has no parameter `sinfo_args` in TVM 0.27; write `ty_args`");
}

TEST(RelaxDevices, CountsDevicesOfAKind) {
  const auto device = [](const char* kind, int64_t id) {
    return Make<ir::VDevice>(MakeTarget(*Py(kind).boxed, nullptr, kNewest), id, "global");
  };
  const std::vector devices = {device("llvm", 0), device("c", 0), device("llvm", 7)};
  ir::Map infos{};
  infos.Set("vdevice", Items({devices[0], devices[1], devices[2]}));
  EXPECT_EQ(FindVDevice("llvm", &infos), devices[0]);
  EXPECT_EQ(FindVDevice("llvm:1:global", &infos), devices[2]);
  EXPECT_EQ(FindVDevice("vdevice:1", &infos), devices[1]);
  for (const char* name : {"llvm:2", "llvm:x", "llvm:99999999999", "metal", ""}) {
    EXPECT_THROW(FindVDevice(name, &infos), Error) << name;
  }
  EXPECT_THROW(FindDeviceMesh("vdevice[0]", &infos), Error);
  EXPECT_THROW(FindDeviceMesh("mesh[0]", nullptr), Error);
}

TEST(RelaxDevices, ReadsPlacements) {
  EXPECT_EQ(PlacementText(*ParsePlacement("S[1],R, S[0]")), "S[1], R, S[0]");
  for (const char* text : {"S", "S[", "S[-1]", "X"})
    EXPECT_THROW(ParsePlacement(text), Error) << text;
}

}  // namespace
}  // namespace tvmscript::dialect::testing

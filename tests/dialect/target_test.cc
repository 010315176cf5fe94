#include "tvmscript/dialect/target.h"

#include <gtest/gtest.h>

#include <map>

#include "tvmscript/base/error.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace {

/// Plain data on one line, with sorted keys.
std::string Show(const ir::Object& value) {
  if (const auto* flag = value.As<ir::Bool>()) return flag->value ? "True" : "False";
  if (const auto* number = value.As<ir::Int>()) return std::to_string(number->value);
  if (const auto* text = value.As<ir::String>()) return text->value;
  std::string result;
  if (const auto* array = value.As<ir::Array>()) {
    for (const auto& item : array->items) result += (result.empty() ? "" : ",") + Show(*item);
    return "[" + result + "]";
  }
  const auto& map = value.To<ir::Map>();
  std::map<std::string, std::string> sorted;
  for (size_t i = 0; i < map.size(); ++i) sorted[map.keys[i]->value] = Show(*map.values[i]);
  for (const auto& [key, item] : sorted) {
    result.append(result.empty() ? "" : " ").append(key).append("=").append(item);
  }
  return "{" + result + "}";
}

ir::Ref<ir::Target> Target(const std::string& text, Version version = kNewest) {
  return MakeTarget(*ir::Make<ir::String>(text), nullptr, version);
}

std::string Config(const std::string& text, Version version = kNewest) {
  return Show(*Target(text, version)->config);
}

std::string Option(const std::string& text, std::string_view name, Version version = kNewest) {
  return Show(**Target(text, version)->config->Find(name));
}

std::string Failure(const std::string& text, Version version = kNewest) {
  try {
    Target(text, version);
  } catch (const Error& error) {
    return std::string(error.code().name()) + ": " + error.what();
  }
  return "no error";
}

TEST(Target, FillsInTheDefaultsOfItsKind) {
  EXPECT_EQ(Config("cuda"),
            "{arch=sm_50 keys=[cuda,gpu] kind=cuda max_num_threads=1024 tag= thread_warp_size=32}");
  EXPECT_EQ(Config("ext_dev"), "{keys=[] kind=ext_dev tag=}");
}

TEST(Target, TakesNothingFromThisMachine) {
  EXPECT_EQ(Config("llvm"), "{keys=[cpu] kind=llvm tag=}");
  EXPECT_EQ(Config("llvm", Version::k23), "{keys=[cpu] kind=llvm mtriple= tag=}");
  EXPECT_EQ(Config(R"({"kind": "c", "from_device": 0})"), Config("c"));
}

TEST(Target, ReadsCommandLinesOnlyInTheOldestVersion) {
  EXPECT_EQ(Config("llvm  --opt-level 2 -fast-math -mattr=+a,-b -model='x y'", Version::k23),
            "{fast-math=True keys=[cpu] kind=llvm mattr=[+a,-b] model=x y mtriple= opt-level=2 "
            "tag=}");
  EXPECT_NE(Failure("llvm -opt-level=2").find("give a dict"), std::string::npos);
}

TEST(Target, OrdersKeys) {
  EXPECT_EQ(Option(R"({"kind": "opencl", "device": "mali"})", "keys"), "[mali,opencl,gpu]");
  EXPECT_EQ(Option(R"({"kind": "cuda", "keys": ["a", "a"], "device": "d"})", "keys"), "[a,d]");
  EXPECT_EQ(Option("llvm -mtriple=aarch64-linux-gnu", "keys", Version::k23), "[arm_cpu,cpu]");
}

TEST(Target, DerivesArmFeatures) {
  const std::string text =
      R"({"kind": "llvm", "mtriple": "aarch64-linux-gnu", "mattr": ["+v8.6a", "-dotprod", "+sve2"]})";
  EXPECT_EQ(Option(text, "feature.has_matmul_i8"), "True");
  EXPECT_EQ(Option(text, "feature.has_dotprod"), "False");
  EXPECT_EQ(Option(text, "feature.has_sve"), "True");
  EXPECT_EQ(Target(text, Version::k23)->config->Find("feature.has_sve"), nullptr);
}

TEST(Target, ExpandsTags) {
  EXPECT_EQ(Option("nvidia/geforce-rtx-3080", "arch"), "sm_86");
  EXPECT_EQ(Option("nvidia/jetson-tx2", "registers_per_block"), "32768");
  EXPECT_EQ(Option(R"({"tag": "nvidia/nvidia-a100", "arch": "sm_90"})", "arch"), "sm_90");
  EXPECT_TRUE(Failure("vendor/board").starts_with("unsupported"));
}

TEST(Target, AnExplicitHostReplacesTheGivenOne) {
  const auto target = MakeTarget(*Target("apple/m1-gpu"), ir::Make<ir::String>("c").get(), kNewest);
  EXPECT_EQ(Show(**target->config->Find("host")), "{keys=[cpu] kind=c tag=}");
}

TEST(Target, ACompleteConfigurationComesBackUnchanged) {
  for (const Version version : {kOldest, kNewest}) {
    for (const char* text :
         {"llvm", "rocm", "vulkan", "webgpu", "test", "apple/m2-gpu", "qcom/adreno-opencl-clml",
          "aws/cpu/c5.24xlarge", R"({"kind": "llvm", "mtriple": "armv7l-linux", "device": "pi"})",
          R"({"kind": "composite", "devices": ["c", {"kind": "cuda"}]})"}) {
      const auto target = Target(text, version);
      EXPECT_TRUE(ir::StructuralEqual(*target, *MakeTarget(*target->config, nullptr, version)))
          << text;
    }
  }
}

TEST(Target, ExplainsMistakes) {
  EXPECT_EQ(Failure("cudaa"), "invalid-call: `cudaa` is no kind of target; did you mean `cuda`?");
  EXPECT_EQ(Failure(R"({"kind": "llvm", "mcpuu": "x"})"),
            "invalid-call: a `llvm` target has no option `mcpuu`; did you mean `mcpu`?");
  EXPECT_EQ(Failure(R"({"kind": "llvm", "mattr": ["a", 1]})"),
            "type-mismatch: the target option `mattr` takes a list of strings");
  for (const char* text : {"", "{", "{}", R"({"kind": 1})", R"({"kind": "cuda", "arch": "80"})",
                           R"({"kind": "c", "mcpu": null})", "c -", "c x", "c -mcpu='", "c -=1",
                           "llvm -opt-level=99999999999999999999"}) {
    EXPECT_NE(Failure(text, Version::k23), "no error") << text;
  }
}

}  // namespace
}  // namespace tvmscript::dialect

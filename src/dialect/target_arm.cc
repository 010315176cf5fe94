// What TVM derives for Arm processors.

#include <algorithm>
#include <array>

#include "dialect/target_table.h"

namespace tvmscript::dialect::targets {
namespace {

/// A feature, the attribute that turns it on or off, and the others that turn it on.
struct Feature {
  std::string_view key;
  std::string_view attribute;
  std::string_view implied_by;
};

constexpr auto kFeatures = std::to_array<Feature>({
    {"feature.has_dotprod", "dotprod",
     "v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v9a v9.1a v9.2a v9.3a v9.4a v9.5a"},
    {"feature.has_matmul_i8", "i8mm", "v8.6a v8.7a v8.8a v8.9a v9.1a v9.2a v9.3a v9.4a v9.5a"},
    {"feature.has_fp16_simd", "fullfp16", "fp16fml sve sve2 sme sme2"},
    {"feature.has_sve", "sve", "sve2"},
    {"feature.has_sme", "sme", "sme2"},
});

std::string_view Text(const ir::Map& config, std::string_view key) {
  const auto* text = config.Get<ir::String>(key);
  return text != nullptr ? std::string_view(text->value) : "";
}

bool Has(const Feature& feature, const ir::Array* attributes) {
  if (attributes == nullptr) return false;
  bool on = false;
  for (const auto& item : attributes->items) {
    const std::string_view attribute = item->To<ir::String>().value;
    if (attribute.empty()) continue;
    const std::string_view name = attribute.substr(1);
    if (name == feature.attribute) {
      on = attribute[0] == '+';
    } else if (attribute[0] == '+' &&
               std::ranges::count(Split(feature.implied_by, ' '), name) > 0) {
      on = true;
    }
  }
  return on;
}

}  // namespace

bool IsArm(const ir::Map& config) {
  const std::string_view triple = Text(config, "mtriple");
  return triple.starts_with("aarch64") || triple.starts_with("arm") ||
         Text(config, "mcpu").starts_with("cortex-m");
}

void AddArmFeatures(ir::Map& config) {
  const std::string_view cpu = Text(config, "mcpu");
  if ((!cpu.empty() && cpu != "generic") || config.Find("feature.is_aarch64") != nullptr) return;
  const bool is_aarch64 = Text(config, "mtriple").starts_with("aarch64");
  const auto* attributes = config.Get<ir::Array>("mattr");
  config.Set("feature.is_aarch64", ir::Make<ir::Bool>(is_aarch64));
  config.Set("feature.has_asimd", ir::Make<ir::Bool>(true));
  for (const Feature& feature : kFeatures) {
    config.Set(feature.key, ir::Make<ir::Bool>(Has(feature, attributes)));
  }
}

}  // namespace tvmscript::dialect::targets

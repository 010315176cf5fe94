#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/strings.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/value.h"

/// What TVM knows about targets, and the textual forms of a description.
namespace tvmscript::dialect::targets {

enum class OptionType : uint8_t { kBool, kInt, kString, kStrings, kTarget, kTargets };

struct Option {
  std::string_view name;
  OptionType type;
  /// The default, as a command line spells it; null if there is none.
  const char* fallback = nullptr;
  Versions versions = {};
};

struct TargetKind {
  std::string_view name;
  /// The default `keys`, separated by commas.
  std::string_view keys;
  std::span<const Option> options = {};
  Versions versions = {};
};

/// Fails if `version` has no such kind.
const TargetKind& GetKind(std::string_view name, Version version);
/// One of the kind's own options, or of those that all kinds have. Fails if there is none.
const Option& GetOption(const TargetKind& kind, std::string_view name, Version version);
/// The description that a tag such as `nvidia/nvidia-a100` stands for. Fails if we lack it.
ir::Map ExpandTag(std::string_view tag, Version version);

/// The value of `option` that a command line spells as `text`.
ir::Ref<ir::Object> ParseValue(const Option& option, std::string_view text);
/// `cuda -arch=sm_80`
ir::Map ParseCommandLine(std::string_view text, Version version);
/// `{"kind": "cuda"}`
ir::Map ParseJson(std::string_view text);

/// Whether TVM takes the CPU of an `llvm` or `c` target for an Arm processor.
bool IsArm(const ir::Map& config);
/// Adds the `feature.*` entries of an Arm target where they follow from its triple and `mattr`.
/// Those of a named CPU are LLVM's knowledge, and are left for TVM to fill in when it reads ours.
void AddArmFeatures(ir::Map& config);

}  // namespace tvmscript::dialect::targets

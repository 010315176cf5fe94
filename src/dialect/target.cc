// Checks a target's description and completes it.

#include "tvmscript/dialect/target.h"

#include <algorithm>
#include <array>

#include "dialect/target_table.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"

namespace tvmscript::dialect {
namespace {

using ir::Make;
using ir::Ref;
using targets::Option;
using targets::OptionType;
using targets::TargetKind;

/// Hosts and the devices of a composite target nest, also inside strings.
constexpr int kMaxNesting = 16;

class Completer {
 public:
  explicit Completer(Version version, int depth = 0) : version_(version), depth_(depth) {
    if (depth > kMaxNesting) Fail(codes::kLimitExceeded, "targets are nested too deeply");
  }

  [[nodiscard]] ir::Map Complete(const ir::Object& description) const {
    if (const auto* target = description.As<ir::Target>()) return *target->config;
    if (const auto* map = description.As<ir::Map>()) return CompleteMap(*map);
    if (const auto* text = description.As<ir::String>()) return CompleteMap(Parse(text->value));
    if (const auto* text = description.As<ir::StringImm>()) return CompleteMap(Parse(text->value));
    Fail(codes::kTypeMismatch, "a target is described by a string or a dict");
  }

  [[nodiscard]] Ref<ir::Map> Nested(const ir::Object& description) const {
    return ir::Finish(Completer(version_, depth_ + 1).Complete(description));
  }

 private:
  [[nodiscard]] ir::Map Parse(std::string_view text) const {
    if (text.starts_with('{')) return targets::ParseJson(text);
    if (text.find(' ') == std::string_view::npos) {
      if (text.find('/') != std::string_view::npos) return targets::ExpandTag(text, version_);
    } else if (!HasTargetCommandLines(version_)) {
      Fail(codes::kInvalidCall,
           "TVM {} does not read the command line `{}` as a target; give a dict such as "
           "`{{\"kind\": \"cuda\", \"arch\": \"sm_80\"}}`",
           Name(version_), text);
    }
    return targets::ParseCommandLine(text, version_);
  }

  [[nodiscard]] ir::Map CompleteMap(const ir::Map& given) const {
    const auto* kind_name = given.Get<ir::String>("kind");
    if (kind_name == nullptr) return CompleteMap(OverTag(given));
    const TargetKind& kind = targets::GetKind(kind_name->value, version_);
    ir::Map config;
    config.Set("tag", Make<ir::String>());
    for (const Option& option : kind.options) {
      if (option.fallback == nullptr || !option.versions.Contains(version_)) continue;
      config.Set(option.name, targets::ParseValue(option, option.fallback));
    }
    for (size_t i = 0; i < given.size(); ++i) {
      Add(config, kind, given.keys[i]->value, given.values[i]);
    }
    const bool is_arm = (kind.name == "llvm" || kind.name == "c") && targets::IsArm(config);
    config.Set("keys", Keys(config, kind, is_arm));
    if (is_arm && HasFeatureEntries(version_)) targets::AddArmFeatures(config);
    ApplyRulesOfKind(config, kind.name);
    return config;
  }

  /// A dict without a kind overrides the options of its tag.
  [[nodiscard]] ir::Map OverTag(const ir::Map& given) const {
    const auto* tag = given.Get<ir::String>("tag");
    if (tag == nullptr || tag->value.empty() || given.Find("kind") != nullptr) {
      Fail(codes::kInvalidCall, "a target needs a `kind`, such as `\"llvm\"`");
    }
    ir::Map config = targets::ExpandTag(tag->value, version_);
    for (size_t i = 0; i < given.size(); ++i) config.Set(given.keys[i]->value, given.values[i]);
    return config;
  }

  void Add(ir::Map& config, const TargetKind& kind, std::string_view name,
           const Ref<ir::Object>& value) const {
    if (HasFeatureEntries(version_) && name.starts_with("feature.")) {
      config.Set(name, value);
      return;
    }
    const Option& option = targets::GetOption(kind, name, version_);
    // `from_device` asks the machine's own device, which is no part of the script.
    if (name == "from_device" || (name == "host" && !value)) return;
    Ref<ir::Object> converted = value ? Convert(option.type, value) : nullptr;
    if (!converted) {
      static constexpr auto kNames =
          std::to_array<std::string_view>({"a bool", "an integer", "a string", "a list of strings",
                                           "a target", "a list of targets"});
      Fail(codes::kTypeMismatch, "the target option `{}` takes {}", name,
           kNames[static_cast<size_t>(option.type)]);
    }
    config.Set(name, std::move(converted));
  }

  /// Null if `value` does not fit.
  [[nodiscard]] Ref<ir::Object> Convert(OptionType type, const Ref<ir::Object>& value) const {
    switch (type) {
      case OptionType::kBool:
        if (const auto* number = value.As<ir::Int>()) return Make<ir::Bool>(number->value != 0);
        return value.As<ir::Bool>();
      case OptionType::kInt:
        if (const auto* flag = value.As<ir::Bool>()) return Make<ir::Int>(flag->value ? 1 : 0);
        return value.As<ir::Int>();
      case OptionType::kString:
        return value.As<ir::String>();
      case OptionType::kTarget:
        return Nested(*value);
      case OptionType::kStrings:
        return ConvertEach(OptionType::kString, value.As<ir::Array>());
      case OptionType::kTargets:
        return ConvertEach(OptionType::kTarget, value.As<ir::Array>());
    }
    return nullptr;
  }

  [[nodiscard]] Ref<ir::Object> ConvertEach(OptionType type, const ir::Array* array) const {
    if (array == nullptr) return nullptr;
    ir::List<ir::Object> items;
    for (const auto& item : array->items) {
      items.push_back(item ? Convert(type, item) : nullptr);
      if (!items.back()) return nullptr;
    }
    return Make<ir::Array>(std::move(items));
  }

  /// The given keys, Arm's, the device, and the kind's unless there are others; each once.
  static Ref<ir::Array> Keys(const ir::Map& config, const TargetKind& kind, bool is_arm) {
    ir::List<ir::Object> keys;
    const auto add = [&](std::string_view key) {
      const auto same = [&](const auto& other) {
        return other->template To<ir::String>().value == key;
      };
      if (std::ranges::none_of(keys, same)) keys.emplace_back(Make<ir::String>(std::string(key)));
    };
    const auto* given = config.Get<ir::Array>("keys");
    if (given != nullptr) {
      for (const auto& key : given->items) add(key->To<ir::String>().value);
    }
    if (is_arm) std::ranges::for_each(Split("arm_cpu,cpu", ','), add);
    if (const auto* device = config.Get<ir::String>("device")) add(device->value);
    if (given == nullptr) std::ranges::for_each(Split(kind.keys, ','), add);
    return Make<ir::Array>(std::move(keys));
  }

  static void RequirePrefix(const ir::Map& config, std::string_view name, std::string_view prefix) {
    const std::string& value = config.Get<ir::String>(name)->value;
    if (value.starts_with(prefix)) return;
    Fail(codes::kInvalidCall, "the target option `{}` must start with `{}`, but is `{}`", name,
         prefix, value);
  }

  void ApplyRulesOfKind(ir::Map& config, std::string_view kind) const {
    if (kind == "cuda") RequirePrefix(config, "arch", "sm_");
    if (kind == "nvptx") {
      RequirePrefix(config, "mcpu", "sm_");
      RequirePrefix(config, "mtriple", "nvptx64-nvidia-cuda");
    }
    if (kind == "rocm") {
      RequirePrefix(config, "mcpu", "gfx");
      RequirePrefix(config, "mtriple", "amdgcn-amd-amdhsa-hcc");
    }
    if (kind == "test" && HasFeatureEntries(version_)) {
      config.Set("feature.is_test", Make<ir::Bool>(true));
    }
    if (const auto* subgroups = config.Get<ir::Bool>("supports_subgroups")) {
      if (subgroups->value) {
        config.Set("thread_warp_size", Make<ir::Int>(32));
      } else if (config.Get<ir::Int>("thread_warp_size")->value > 1) {
        Fail(codes::kInvalidCall, "a `thread_warp_size` above 1 needs `supports_subgroups`");
      }
    }
  }

  Version version_;
  int depth_;
};

}  // namespace

ir::Map ReadTargetCommandLine(std::string_view text) {
  return targets::ParseCommandLine(text, Version::k23);
}

Ref<ir::Target> MakeTarget(const ir::Object& description, const ir::Object* host, Version version) {
  const Completer completer(version);
  ir::Map config = completer.Complete(description);
  if (host != nullptr) config.Set("host", completer.Nested(*host));
  return Make<ir::Target>(ir::Finish(std::move(config)));
}

}  // namespace tvmscript::dialect

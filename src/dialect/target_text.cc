// The two ways to describe a target in a string: a command line, and JSON.

#include <nlohmann/json.hpp>

#include "dialect/target_table.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect::targets {
namespace {

using ir::Make;
using ir::Ref;

/// The words of a command line. Single quotes and backslashes protect spaces.
std::vector<std::string> Words(std::string_view text) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (text[i] == '\'') {
      quoted = !quoted;
    } else if (text[i] != ' ' || quoted) {
      words.back() += text[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (quoted) Fail(codes::kInvalidCall, "a quote in the target `{}` is not closed", text);
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

int64_t IntegerOption(const Option& option, std::string_view text) {
  if (text == "true" || text == "True") return 1;
  if (text == "false" || text == "False") return 0;
  if (const std::optional<int64_t> value = ParseInteger(text)) return *value;
  Fail(codes::kInvalidCall, "the target option `{}` takes an integer, not `{}`", option.name, text);
}

Ref<ir::Object> FromJson(const nlohmann::json& value);

ir::Map MapFromJson(const nlohmann::json& object) {
  ir::Map map;
  for (const auto& [key, item] : object.items()) map.Set(key, FromJson(item));
  return map;
}

Ref<ir::Object> FromJson(const nlohmann::json& value) {
  if (value.is_boolean()) return Make<ir::Bool>(value.get<bool>());
  const bool is_huge = value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX;
  if (value.is_number_integer() && !is_huge) return Make<ir::Int>(value.get<int64_t>());
  if (value.is_number()) return Make<ir::Float>(value.get<double>());
  if (value.is_string()) return Make<ir::String>(value.get<std::string>());
  if (value.is_object()) return ir::Finish(MapFromJson(value));
  if (value.is_null()) return nullptr;
  ir::List<ir::Object> items;
  for (const auto& item : value) items.push_back(FromJson(item));
  return Make<ir::Array>(std::move(items));
}

}  // namespace

Ref<ir::Object> ParseValue(const Option& option, std::string_view text) {
  switch (option.type) {
    case OptionType::kBool:
      return Make<ir::Bool>(IntegerOption(option, text) != 0);
    case OptionType::kInt:
      return Make<ir::Int>(IntegerOption(option, text));
    case OptionType::kString:
    case OptionType::kTarget:
      return Make<ir::String>(std::string(text));
    case OptionType::kStrings:
    case OptionType::kTargets:
      break;
  }
  ir::List<ir::Object> items;
  for (const auto part : Split(text, ',')) items.emplace_back(Make<ir::String>(std::string(part)));
  return Make<ir::Array>(std::move(items));
}

ir::Map ParseCommandLine(std::string_view text, Version version) {
  const std::vector<std::string> words = Words(text);
  const TargetKind& kind = GetKind(words[0], version);
  ir::Map config;
  config.Set("kind", Make<ir::String>(words[0]));
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const size_t dashes = word.find_first_not_of('-');
    if (dashes == 0 || dashes == std::string_view::npos) {
      Fail(codes::kInvalidCall, "expected an option such as `-mcpu=name` in the target, found `{}`",
           word);
    }
    const size_t equals = word.find('=');
    const Option& option = GetOption(kind, word.substr(dashes, equals - dashes), version);
    std::string_view value = "1";
    if (equals != std::string_view::npos) {
      value = word.substr(equals + 1);
    } else if (i + 1 < words.size() && !words[i + 1].starts_with('-')) {
      value = words[++i];
    }
    config.Set(option.name, ParseValue(option, value));
  }
  return config;
}

ir::Map ParseJson(std::string_view text) {
  const auto bound_depth = [](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > static_cast<int>(limits::kNesting)) {
      Fail(codes::kLimitExceeded, "the target's JSON is nested too deeply");
    }
    return true;
  };
  const auto value = nlohmann::json::parse(text, bound_depth, /*allow_exceptions=*/false);
  if (!value.is_object()) Fail(codes::kInvalidCall, "the target `{}` is not a JSON object", text);
  return MapFromJson(value);
}

}  // namespace tvmscript::dialect::targets

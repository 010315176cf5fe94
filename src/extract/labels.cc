// The names and numbers of dumps, and the choice of one.

#include <algorithm>

#include "extract/lines.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/extract/log.h"

namespace tvmscript::extract {
namespace {

using Moment = DumpLabel::Moment;

std::optional<size_t> ToNumber(std::string_view digits) {
  const std::optional<int64_t> number = ParseInteger(digits);
  return number && !digits.starts_with('-') ? std::optional<size_t>(*number) : std::nullopt;
}

std::string_view WithoutNamespace(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

std::vector<size_t> FindNamed(std::span<const DumpLabel> labels, std::string_view name,
                              bool is_before) {
  std::vector<size_t> exact;
  std::vector<size_t> shortened;
  for (size_t i = 0; i < labels.size(); ++i) {
    if ((labels[i].moment == Moment::kBeforePass) != is_before) continue;
    if (labels[i].name == name) exact.push_back(i);
    // A logger puts its own words before a heading.
    if (WithoutNamespace(labels[i].name) == name ||
        labels[i].name.ends_with(": " + std::string(name)))
      shortened.push_back(i);
  }
  return exact.empty() ? shortened : exact;
}

size_t SelectByName(std::span<const DumpLabel> labels, std::string_view wanted) {
  constexpr size_t kMostListed = 12;
  const bool is_before = wanted.starts_with("before:");
  const bool has_moment = is_before || wanted.starts_with("after:");
  const std::string_view name = wanted.substr(has_moment ? wanted.find(':') + 1 : 0);
  std::vector<size_t> found = FindNamed(labels, name, is_before);
  if (found.empty() && !has_moment) found = FindNamed(labels, name, /*is_before=*/true);
  if (found.size() == 1) return found.front();

  if (found.empty()) {
    std::vector<std::string_view> names;
    for (const DumpLabel& label : labels) names.push_back(WithoutNamespace(label.name));
    Fail(codes::kNoDefinition, "no dump is {} `{}`{}",
         has_moment ? fmt::format("from {}", is_before ? "before" : "after") : "named", name,
         DidYouMean(name, names));
  }
  std::string indexes;
  for (size_t i = 0; i < std::min(found.size(), kMostListed); ++i)
    indexes += fmt::format("{}{}", i == 0 ? "" : ", ", labels[found[i]].index);
  Fail(codes::kNoDefinition, "{} dumps are named `{}`; choose one by its index: {}{}", found.size(),
       name, indexes, found.size() > kMostListed ? ", ..." : "");
}

}  // namespace

std::string Describe(const DumpLabel& label) {
  if (label.name.empty()) return "";
  if (label.moment == Moment::kOther) return fmt::format("`{}`", label.name);
  return fmt::format("{} `{}`", label.moment == Moment::kAfterPass ? "after" : "before",
                     label.name);
}

std::optional<DumpLabel> LabelOfDumpFile(std::string_view name) {
  constexpr size_t kFewestDigits = 3;
  constexpr std::string_view kSuffix = ".py";
  const size_t digits = Leading(name, IsDigit);
  const std::optional<size_t> index = ToNumber(name.substr(0, digits));
  name.remove_prefix(digits);
  if (!index || digits < kFewestDigits || !name.starts_with('_') || !name.ends_with(kSuffix))
    return std::nullopt;
  name.remove_suffix(kSuffix.size());
  return DumpLabel{*index, std::string(name.substr(1)), Moment::kAfterPass};
}

size_t SelectDump(std::span<const DumpLabel> labels, std::string_view wanted) {
  const bool from_end = wanted.starts_with('-');
  const std::optional<size_t> number = ToNumber(wanted.substr(from_end ? 1 : 0));
  if (!number || labels.empty()) return SelectByName(labels, wanted);
  if (from_end && *number >= 1 && *number <= labels.size()) return labels.size() - *number;
  const auto found = std::ranges::find(labels, *number, &DumpLabel::index);
  if (from_end || found == labels.end()) {
    Fail(codes::kNoDefinition, "there is no dump {}; the indexes run from {} to {}", wanted,
         labels.front().index, labels.back().index);
  }
  // A folder that was not emptied holds the files of earlier runs.
  if (std::ranges::count(labels, *number, &DumpLabel::index) > 1)
    Fail(codes::kNoDefinition, "several files have the index {}; name the file itself", wanted);
  return found - labels.begin();
}

}  // namespace tvmscript::extract

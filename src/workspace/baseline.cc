#include "tvmscript/workspace/baseline.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::workspace {
namespace {

using Json = nlohmann::json;
using syntax::Node;

/// Keys are compared as they are, so a change in how they are made is a new version too.
constexpr int kFormatVersion = 1;
constexpr size_t kLongestText = 80;

std::string ScopeAt(const syntax::Tree& tree, uint32_t offset) {
  std::string scope;
  for (const Node* node : PathTo(tree.root(), {offset, offset + 1})) {
    if (!IsDefinition(*node)) continue;
    if (!scope.empty()) scope += '.';
    scope += tree.Spelling((*node)[syntax::kNamePart].symbol());
  }
  return scope;
}

/// A line that ends in a colon starts a block, whose edits should not count.
std::string MarkedText(std::string_view marked) {
  std::string text;
  for (const char c : marked) {
    const bool ends_line = c == '\n' || c == '\r';
    if (ends_line && text.ends_with(':')) break;
    if (text.size() >= kLongestText && !utf8::IsContinuation(c)) break;
    if (!ends_line && c != ' ' && c != '\t') text += c;
  }
  return text.substr(0, utf8::FindInvalid(text));
}

Json ParseJson(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto end = static_cast<uint32_t>(std::min(error.byte, text.size()));
    const bool is_utf8 = std::min(utf8::FindInvalid(text), text.find('\0')) >= text.size();
    throw Error(codes::kInvalidSettings,
                is_utf8 ? "the baseline is not valid JSON" : "the baseline is not UTF-8 text",
                {end - std::min(end, uint32_t{1}), end});
  } catch (const Json::exception&) {
    Fail(codes::kInvalidSettings, "the baseline holds a number that is out of range");
  }
}

/// Null unless `object` is one, and has `key`.
const Json& Member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

void AddEntry(const std::string& file, const Json& entry, Baseline::Counts& counts) {
  const auto string = [&](const char* key) {
    const Json& value = Member(entry, key);
    if (!value.is_string())
      Fail(codes::kInvalidSettings, "an entry of `{}` has no string `{}`", file, key);
    return value.get<std::string>();
  };
  const Baseline::Key key{string("scope"), string("code"), string("text")};
  const Json& count = Member(entry, "count");
  if (!count.is_number_unsigned() || count.get<uint64_t>() > std::numeric_limits<uint32_t>::max())
    Fail(codes::kInvalidSettings, "an entry of `{}` has no valid `count`", file);
  if (count != 0) counts[key] += count.get<uint64_t>();
}

std::string Quoted(const std::string& text) {
  if (utf8::FindInvalid(text) != std::string::npos)
    Fail(codes::kInvalidSettings, "a baseline cannot hold `{}`, which is not UTF-8", text);
  return Json(text).dump();
}

}  // namespace

Baseline::Key KeyOf(const Diagnostic& finding, const syntax::Tree& tree) {
  const bool is_placed = finding.source != nullptr && finding.span != Span{};
  const bool is_own = is_placed && finding.source == &tree.source();
  return {is_own ? ScopeAt(tree, finding.span.begin) : "", std::string(finding.code.name()),
          is_placed ? MarkedText(finding.source->Text(finding.span)) : ""};
}

Baseline ParseBaseline(std::string_view text) {
  const Json document = ParseJson(text);
  const Json& version = Member(document, "tvmscript-baseline");
  if (!version.is_number_integer())
    Fail(codes::kInvalidSettings, "not a baseline: `tvmscript-baseline` gives no version");
  if (version != kFormatVersion) {
    Fail(codes::kInvalidSettings,
         "the baseline is in version {} of the format, and this tvmscript reads only version {}",
         version.dump(), kFormatVersion);
  }
  const Json& files = Member(document, "files");
  if (!files.is_object()) Fail(codes::kInvalidSettings, "the baseline has no object `files`");

  Baseline baseline;
  for (const auto& [file, entries] : files.get_ref<const Json::object_t&>()) {
    if (!entries.is_array()) Fail(codes::kInvalidSettings, "`{}` has no array of entries", file);
    for (const Json& entry : entries) AddEntry(file, entry, baseline.files[file]);
  }
  return baseline;
}

std::string PrintBaseline(const Baseline& baseline) {
  std::string files;
  for (const auto& [file, counts] : baseline.files) {
    if (counts.empty()) continue;
    files += fmt::format("{}\n    {}: [", files.empty() ? "" : ",", Quoted(file));
    for (const auto& [key, count] : counts) {
      files += files.ends_with('[') ? "\n      " : ",\n      ";
      files += fmt::format(R"({{"scope": {}, "code": {}, "text": {}, "count": {}}})",
                           Quoted(key.scope), Quoted(key.code), Quoted(key.text), count);
    }
    files += "\n    ]";
  }
  if (!files.empty()) files += "\n  ";
  return fmt::format("{{\n  \"tvmscript-baseline\": {},\n  \"files\": {{{}}}\n}}\n", kFormatVersion,
                     files);
}

}  // namespace tvmscript::workspace

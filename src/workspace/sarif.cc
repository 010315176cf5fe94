#include "sarif.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "paths.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/source.h"
#include "tvmscript/base/strings.h"
#include "tvmscript/lint/rule.h"
#include "tvmscript/workspace/rule_text.h"

namespace tvmscript::workspace {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

Json Text(std::string_view text) { return Json::object({{"text", text}}); }

/// In a message a single brace starts a placeholder.
Json Message(std::string_view message) {
  std::string text;
  for (const char c : message) text.append(c == '{' || c == '}' ? 2 : 1, c);
  return Text(text);
}

Json Region(const Source& source, Span span) {
  const Position begin = source.Place(span.begin);
  const Position end = source.Place(span.end);
  return {{"startLine", begin.row},
          {"startColumn", begin.column},
          {"endLine", end.row},
          {"endColumn", end.column}};
}

Json Descriptor(const lint::Rule& rule) {
  Json descriptor;
  descriptor["id"] = rule.code.name();
  descriptor["shortDescription"] = descriptor["fullDescription"] = Text(rule.summary);
  descriptor["help"] = Text(rule.explanation.empty() ? rule.summary : rule.explanation);
  descriptor["help"]["markdown"] = RuleText(rule);
  descriptor["defaultConfiguration"]["enabled"] = rule.is_default;
  descriptor["defaultConfiguration"]["level"] = Name(rule.code.severity());
  return descriptor;
}

class Results {
 public:
  [[nodiscard]] Json Of(const Diagnostic& finding) const {
    Json result;
    result["ruleId"] = finding.code.name();
    const auto rule = std::ranges::find(lint::Rules(), finding.code, &lint::Rule::code);
    if (rule != lint::Rules().end()) result["ruleIndex"] = rule - lint::Rules().begin();
    result["level"] = Name(finding.severity);
    result["message"] = Message(finding.message);
    if (finding.source == nullptr) return result;
    result["locations"].push_back(Location(*finding.source, finding.span));
    int id = 0;
    for (const Label& label : finding.related) {
      Json location = label.source == nullptr ? Json() : Location(*label.source, label.span);
      location["id"] = id++;
      location["message"] = Message(label.message);
      result["relatedLocations"].push_back(std::move(location));
    }
    // SARIF knows no cells. A fix at a cell's rows would damage the file.
    const uint32_t cell = finding.source->Place(finding.span.begin).cell;
    if (cell != 0) result["properties"]["cell"] = cell;
    if (cell == 0 && !finding.fix.edits.empty())
      result["fixes"].push_back(FixOf(*finding.source, finding.fix));
    return result;
  }

 private:
  [[nodiscard]] Json Artifact(const Source& source) const {
    return Json::object({{"uri", UriOf(Absolute(working_folder_, source.name()))}});
  }

  /// GitHub wants a line even for what concerns a whole file, and gets the first.
  [[nodiscard]] Json Location(const Source& source, Span span) const {
    Json location;
    location["physicalLocation"]["artifactLocation"] = Artifact(source);
    location["physicalLocation"]["region"] = Region(source, span);
    return location;
  }

  [[nodiscard]] Json FixOf(const Source& source, const Fix& fix) const {
    Json change;
    change["artifactLocation"] = Artifact(source);
    for (const Edit& edit : fix.edits) {
      Json& replacement = change["replacements"].emplace_back();
      replacement["deletedRegion"] = Region(source, edit.span);
      replacement["insertedContent"] = Text(Replacement(source.text(), edit));
    }
    Json record;
    record["description"] = Message(fix.message);
    record["artifactChanges"].push_back(std::move(change));
    return record;
  }

  std::string working_folder_ = Resolve("");
};

}  // namespace

std::string RenderSarif(const Diagnostics& findings, std::string_view version) {
  Json log;
  log["$schema"] = kSchema;
  log["version"] = "2.1.0";
  Json& run = log["runs"].emplace_back();
  Json& driver = run["tool"]["driver"];
  driver["name"] = "tvmscript";
  if (!version.empty()) driver["version"] = version;
  for (const lint::Rule* rule : lint::Rules()) driver["rules"].push_back(Descriptor(*rule));
  run["columnKind"] = "unicodeCodePoints";
  run["newlineSequences"] = Json::array({"\r\n", "\n", "\r"});
  Json& records = run["results"] = Json::array();
  const Results results;
  for (const Diagnostic& finding : findings) records.push_back(results.Of(finding));
  return log.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tvmscript::workspace

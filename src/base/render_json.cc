#include <nlohmann/json.hpp>

#include "tvmscript/base/edits.h"
#include "tvmscript/base/render.h"
#include "tvmscript/base/source.h"

namespace tvmscript {
namespace {

using Json = nlohmann::ordered_json;

void AddRange(const Source* source, Span span, Json& record) {
  for (const auto& [key, offset] :
       {std::pair("location", span.begin), {"end_location", span.end}}) {
    const Position position = source == nullptr ? Position{} : source->Place(offset);
    Json& location = record[key];
    location["row"] = position.row;
    location["column"] = position.column;
  }
}

void AddMessage(const Source* source, Span span, const std::string& message, Json& record) {
  record["message"] = message;
  record["filename"] = source == nullptr ? Json() : Json(source->name());
  if (const uint32_t cell = source == nullptr ? 0 : source->Place(span.begin).cell; cell != 0)
    record["cell"] = cell;
  AddRange(source, span, record);
}

Json FixOf(const Diagnostic& diagnostic) {
  if (diagnostic.fix.edits.empty() || diagnostic.source == nullptr) return nullptr;
  Json fix = {{"applicability", "safe"}, {"message", diagnostic.fix.message}};
  for (const Edit& edit : diagnostic.fix.edits) {
    Json& record = fix["edits"].emplace_back();
    record["content"] = Replacement(diagnostic.source->text(), edit);
    AddRange(diagnostic.source, edit.span, record);
  }
  return fix;
}

}  // namespace

std::string RenderJson(const Diagnostics& diagnostics) {
  Json records = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json& record = records.emplace_back();
    record["code"] = diagnostic.code.name();
    record["severity"] = Name(diagnostic.severity);
    AddMessage(diagnostic.source, diagnostic.span, diagnostic.message, record);
    record["fix"] = FixOf(diagnostic);
    Json& related = record["related"] = Json::array();
    for (const Label& label : diagnostic.related)
      AddMessage(label.source, label.span, label.message, related.emplace_back());
  }
  return records.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tvmscript

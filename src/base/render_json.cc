#include <nlohmann/json.hpp>

#include "tvmscript/base/render.h"
#include "tvmscript/base/source.h"

namespace tvmscript {
namespace {

using Json = nlohmann::ordered_json;

Json Location(const Source* source, uint32_t offset) {
  const Position position = source == nullptr ? Position{} : source->Locate(offset);
  return {{"row", position.row}, {"column", position.column}};
}

}  // namespace

std::string RenderJson(const Diagnostics& diagnostics) {
  Json records = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    const Source* source = diagnostic.source;
    records.push_back({
        {"code", diagnostic.code.name()},
        {"severity", Name(diagnostic.severity)},
        {"message", diagnostic.message},
        {"filename", source == nullptr ? Json() : Json(source->name())},
        {"location", Location(source, diagnostic.span.begin)},
        {"end_location", Location(source, diagnostic.span.end)},
        {"fix", nullptr},
    });
  }
  return records.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tvmscript

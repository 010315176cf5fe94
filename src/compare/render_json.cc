#include <nlohmann/json.hpp>

#include "tvmscript/compare/render.h"

namespace tvmscript::compare {
namespace {

using Json = nlohmann::ordered_json;

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json ToJson(const Quote& quote, const std::string& file) {
  Json record;
  record["text"] = TextOrNull(quote.text);
  record["filename"] = TextOrNull(file);
  Json& location = record["location"];
  if (quote.place) {
    location["row"] = quote.place->row;
    location["column"] = quote.place->column;
    if (quote.place->cell != 0) record["cell"] = quote.place->cell;
  }
  return record;
}

void AddSides(const Entry& entry, const auto& part, Json& record) {
  record["message"] = part.message;
  record["before"] = ToJson(part.before, entry.before.file);
  record["after"] = ToJson(part.after, entry.after.file);
}

Json ToJson(const Entry::Version& version) {
  Json record = ToJson(version.quote, version.file);
  record["name"] = TextOrNull(version.name);
  return record;
}

}  // namespace

std::string RenderJson(const Comparison& comparison) {
  Json records = Json::array();
  for (const Entry& entry : comparison) {
    Json& record = records.emplace_back();
    record["change"] = Name(entry.change);
    record["kind"] = entry.noun;
    record["before"] = entry.change == Change::kAdded ? Json() : ToJson(entry.before);
    record["after"] = entry.change == Change::kRemoved ? Json() : ToJson(entry.after);
    Json& differences = record["differences"] = Json::array();
    for (const Difference& difference : entry.differences) {
      Json& item = differences.emplace_back();
      item["change"] = Name(difference.change);
      item["block"] = TextOrNull(difference.block);
      AddSides(entry, difference, item);
      Json& pieces = item["pieces"] = Json::array();
      for (const Piece& piece : difference.pieces) AddSides(entry, piece, pieces.emplace_back());
    }
  }
  return records.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tvmscript::compare

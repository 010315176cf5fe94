#include "protocol.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

namespace tvmscript::server {
namespace {

constexpr auto kEncodingNames = std::to_array<std::string_view>({"utf-8", "utf-16", "utf-32"});

/// The client lists them by its preference.
Encoding ChooseEncoding(const Field& offered) {
  for (const Field& name : offered.ItemsIfAny()) {
    for (size_t i = 0; i < kEncodingNames.size(); ++i) {
      if (name.Is(kEncodingNames[i])) return static_cast<Encoding>(i);
    }
  }
  return Encoding::kUtf16;
}

}  // namespace

Field Field::operator[](const char* key) const {
  if (value_ == nullptr) return {nullptr, key};
  const auto found = value_->find(key);
  return {found != value_->end() ? &*found : nullptr, key};
}

bool Field::present() const { return value_ != nullptr && !value_->is_null(); }
bool Field::IsTrue() const { return present() && value_->is_boolean() && value_->get<bool>(); }
bool Field::Is(std::string_view text) const {
  return present() && value_->is_string() && Text() == text;
}

std::vector<Field> Field::ItemsIfAny() const {
  std::vector<Field> items;
  if (!present() || !value_->is_array()) return items;
  items.reserve(value_->size());
  for (const Json& item : *value_) items.push_back({&item, key_});
  return items;
}

void Field::Require(bool holds, std::string_view what) const {
  if (!holds)
    throw ProtocolError(Failure::kInvalidParams, fmt::format("`{}` must be {}", key_, what));
}

const std::string& Field::Text() const {
  Require(present() && value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

int64_t Field::Integer() const {
  Require(present() && value_->is_number_integer(), "an integer");
  return value_->get<int64_t>();
}

uint32_t Field::Unsigned() const {
  Require(present() && value_->is_number_unsigned(), "an integer of at least 0");
  return std::min<uint64_t>(value_->get<uint64_t>(), INT32_MAX);
}

std::vector<Field> Field::Items() const {
  Require(present() && value_->is_array(), "an array");
  return ItemsIfAny();
}

Client::Client(const Field& capabilities)
    : encoding(ChooseEncoding(capabilities["general"]["positionEncodings"])) {
  const Field text = capabilities["textDocument"];
  const Field workspace = capabilities["workspace"];
  for (const Field& format : text["hover"]["contentFormat"].ItemsIfAny())
    has_markdown = has_markdown || format.Is("markdown");
  has_nested_outline = text["documentSymbol"]["hierarchicalDocumentSymbolSupport"].IsTrue();
  has_label_offsets =
      text["signatureHelp"]["signatureInformation"]["parameterInformation"]["labelOffsetSupport"]
          .IsTrue();
  has_code_actions = text["codeAction"]["codeActionLiteralSupport"].present();
  has_versioned_edits = workspace["workspaceEdit"]["documentChanges"].IsTrue();
  has_related_information = text["publishDiagnostics"]["relatedInformation"].IsTrue();
  prepares_rename = text["rename"]["prepareSupport"].IsTrue();
  watches_files = workspace["didChangeWatchedFiles"]["dynamicRegistration"].IsTrue();
  refreshes_hints = workspace["inlayHint"]["refreshSupport"].IsTrue();
}

std::string_view NameOf(Encoding encoding) { return kEncodingNames[static_cast<size_t>(encoding)]; }

uint32_t Places::ReadPosition(const Field& position) const {
  return OffsetOf(source_, {position["line"].Unsigned(), position["character"].Unsigned()},
                  encoding_);
}

Span Places::ReadRange(const Field& range) const {
  const Span span{ReadPosition(range["start"]), ReadPosition(range["end"])};
  if (span.end < span.begin)
    throw ProtocolError(Failure::kInvalidParams, "the range ends before it starts");
  return span;
}

Json Places::Position(uint32_t offset) const {
  const Point point = PointAt(source_, offset, encoding_);
  Json position;
  position["line"] = point.line;
  position["character"] = point.character;
  return position;
}

Json Places::Range(Span span) const {
  Json range;
  range["start"] = Position(span.begin);
  range["end"] = Position(span.end);
  return range;
}

Json Places::Location(const std::string& uri, Span span) const {
  return {{"uri", uri}, {"range", Range(span)}};
}

Json Places::TextEdits(const std::vector<Edit>& edits) const {
  Json all = Json::array();
  for (const Edit& edit : edits)
    all.push_back({{"range", Range(edit.span)}, {"newText", edit.text}});
  return all;
}

}  // namespace tvmscript::server

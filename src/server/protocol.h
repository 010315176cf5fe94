#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "positions.h"
#include "tvmscript/base/diagnostic.h"

/// The protocol's values, to and from ours.
namespace tvmscript::server {

using Json = nlohmann::json;

enum class Failure : int {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kServerNotInitialized = -32002,
  kRequestCancelled = -32800,
  kRequestFailed = -32803,
};

class ProtocolError : public std::runtime_error {
 public:
  ProtocolError(Failure failure, const std::string& message)
      : std::runtime_error(message), failure_(failure) {}
  [[nodiscard]] Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

/// A part of a message, which may be missing. It copies no JSON, since a copy recurses as deep as
/// the client has nested it.
class Field {
 public:
  explicit Field(const Json& message) : value_(&message) {}

  /// Missing if this is no object.
  Field operator[](const char* key) const;
  /// `null` is missing too.
  [[nodiscard]] bool present() const;

  // False for a value of another type.
  [[nodiscard]] bool IsTrue() const;
  [[nodiscard]] bool Is(std::string_view text) const;
  /// None if this is no array.
  [[nodiscard]] std::vector<Field> ItemsIfAny() const;

  // These throw `kInvalidParams` for a value of another type.
  [[nodiscard]] const std::string& Text() const;
  [[nodiscard]] int64_t Integer() const;
  [[nodiscard]] uint32_t Unsigned() const;
  [[nodiscard]] std::vector<Field> Items() const;

 private:
  Field(const Json* value, const char* key) : value_(value), key_(key) {}
  void Require(bool holds, std::string_view what) const;

  const Json* value_;
  const char* key_ = "";
};

/// What the editor has said that it understands.
struct Client {
  Client() = default;
  explicit Client(const Field& capabilities);

  Encoding encoding = Encoding::kUtf16;
  bool has_markdown = false;
  bool has_nested_outline = false;
  bool has_label_offsets = false;
  bool has_code_actions = false;
  bool has_versioned_edits = false;
  bool has_related_information = false;
  bool prepares_rename = false;
  bool watches_files = false;
  bool refreshes_hints = false;
};

std::string_view NameOf(Encoding encoding);

/// Places in one text.
class Places {
 public:
  Places(const Source& source, Encoding encoding) : source_(source), encoding_(encoding) {}

  [[nodiscard]] uint32_t ReadPosition(const Field& position) const;
  [[nodiscard]] Span ReadRange(const Field& range) const;
  [[nodiscard]] Json Position(uint32_t offset) const;
  [[nodiscard]] Json Range(Span span) const;
  [[nodiscard]] Json Location(const std::string& uri, Span span) const;
  [[nodiscard]] Json TextEdits(const std::vector<Edit>& edits) const;

 private:
  const Source& source_;
  Encoding encoding_;
};

}  // namespace tvmscript::server

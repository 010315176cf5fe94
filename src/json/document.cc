#include "json/document.h"

#include <array>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/limits.h"

namespace tvmscript::json {
namespace {

/// Like Python, TVM writes `NaN` and `Infinity`, which JSON lacks. This puts them in quotes.
std::string QuoteNonFinite(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  bool in_string = false;
  while (!text.empty()) {
    size_t word = 0;
    for (const std::string_view name : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.starts_with(name)) word = name.size();
    }
    if (word > 0) {
      result.append("\"").append(text.substr(0, word)).append("\"");
    } else {
      word = std::min<size_t>(in_string && text[0] == '\\' ? 2 : 1, text.size());
      in_string ^= text[0] == '"';
      result += text.substr(0, word);
    }
    text.remove_prefix(word);
  }
  return result;
}

/// Takes the parser's events. Members that a graph does not have are passed over.
class Collector final : public nlohmann::json::json_sax_t {
 public:
  explicit Collector(Document& document) : document_(document) {}

  bool null() override { return Value({}); }
  bool boolean(bool value) override { return Value(value); }
  bool number_integer(int64_t value) override { return Value(value); }
  bool number_unsigned(uint64_t value) override {
    if (value > INT64_MAX) return Value(static_cast<double>(value));
    return Value(static_cast<int64_t>(value));
  }
  bool number_float(double value, const std::string& /*text*/) override { return Value(value); }
  bool string(std::string& value) override { return Value(Intern(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    name_ = Intern(name);
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(RawNode::Shape::kObject); }
  bool start_array(size_t /*size*/) override { return Open(RawNode::Shape::kArray); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool parse_error(size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // Between the library's code in brackets, and a token that may be long or not UTF-8.
    std::string_view message = error.what();
    message.remove_prefix(message.find(' ') + 1);
    Fail(codes::kInvalidGraph, "this is not JSON: {}",
         message.substr(0, std::min<size_t>(message.find("; last read"), 200)));
  }

 private:
  enum class Place : uint8_t { kOutside, kGraph, kMetadata, kNodes, kNode, kData, kOther };

  std::string_view Intern(std::string& text) {
    if (const auto known = interned_.find(text); known != interned_.end()) return *known;
    return *interned_.insert(document_.strings.emplace_back(text)).first;
  }

  bool Value(Scalar value) {
    const std::string_view name = std::exchange(name_, {});
    switch (places_.back()) {
      case Place::kOutside:
        Fail(codes::kInvalidGraph, "a graph is a JSON object with `nodes` and a `root_index`");
      case Place::kGraph:
        if (name == "root_index") document_.root_index = value;
        break;
      case Place::kMetadata:
        if (name == "tvm_version") document_.tvm_version = value;
        if (name == "tvmscript_format") document_.format = value;
        break;
      case Place::kNodes:
        Fail(codes::kInvalidGraph, "node {} is not a JSON object", document_.nodes.size());
      case Place::kNode:
        if (const auto* type = std::get_if<std::string_view>(&value); type && name == "type") {
          document_.nodes.back().type = *type;
        } else if (name == "data") {
          StartData(RawNode::Shape::kScalar);
          Add({{}, value});
        }
        break;
      case Place::kData:
        Add({name, value});
        break;
      case Place::kOther:
        break;
    }
    return true;
  }

  bool Open(RawNode::Shape shape) {
    if (places_.size() > limits::kNesting)
      Fail(codes::kLimitExceeded, "the JSON is nested too deeply");
    const Place outer = places_.back();
    const bool is_object = shape == RawNode::Shape::kObject;
    Place inner = Place::kOther;
    if (outer == Place::kOutside && is_object) {
      inner = Place::kGraph;
    } else if (outer == Place::kGraph && name_ == (is_object ? "metadata" : "nodes")) {
      inner = is_object ? Place::kMetadata : Place::kNodes;
    } else if (outer == Place::kNodes && is_object) {
      inner = Place::kNode;
      document_.nodes.emplace_back();
    } else if (outer == Place::kNode && name_ == "data") {
      inner = Place::kData;
      StartData(shape);
    } else {
      Value({});  // Where this matters, it is as wrong as `null`.
    }
    name_ = {};
    places_.push_back(inner);
    return true;
  }

  bool Close() {
    places_.pop_back();
    return true;
  }

  void StartData(RawNode::Shape shape) {
    RawNode& node = document_.nodes.back();
    node = {node.type, shape, static_cast<uint32_t>(document_.entries.size()), 0};
  }

  void Add(Entry entry) {
    document_.entries.push_back(entry);
    ++document_.nodes.back().size;
  }

  Document& document_;
  std::vector<Place> places_{Place::kOutside};
  std::string_view name_;
  std::unordered_set<std::string_view> interned_;
};

}  // namespace

Document Document::Parse(std::string_view text) {
  if (text.size() > limits::kFileBytes) {
    Fail(codes::kLimitExceeded, "the graph is longer than {} bytes", limits::kFileBytes);
  }
  std::string quoted;
  if (text.find("NaN") != std::string_view::npos ||
      text.find("Infinity") != std::string_view::npos) {
    text = quoted = QuoteNonFinite(text);
  }
  Document document;
  Collector collector(document);
  nlohmann::json::sax_parse(text, &collector);
  return document;
}

}  // namespace tvmscript::json

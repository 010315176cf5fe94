#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// The JSON of a graph in flat arrays, which take a tenth of the memory of a general document.
namespace tvmscript::json {

/// A number that is not finite is its name, such as `NaN`.
using Scalar = std::variant<std::monostate, bool, int64_t, double, std::string_view>;

struct Entry {
  std::string_view name;  ///< Empty unless it is the member of an object.
  Scalar value;
};

struct RawNode {
  enum class Shape : uint8_t { kAbsent, kScalar, kArray, kObject };
  std::string_view type;
  /// What its `data` is, and where in `Document::entries`.
  Shape shape = Shape::kAbsent;
  uint32_t first = 0;
  uint32_t size = 0;
};

struct Document {
  std::vector<RawNode> nodes;
  std::vector<Entry> entries;
  Scalar root_index;
  Scalar tvm_version;
  Scalar format;
  /// What the views point into.
  std::deque<std::string> strings;

  /// Throws `Error` if `text` is not JSON, or not laid out as a graph.
  static Document Parse(std::string_view text);

  [[nodiscard]] std::span<const Entry> DataOf(const RawNode& node) const {
    return std::span(entries).subspan(node.first, node.size);
  }
};

}  // namespace tvmscript::json

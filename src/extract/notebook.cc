// The code cells of a Jupyter notebook, with the place of each line in the JSON.

#include <nlohmann/json.hpp>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::extract {
namespace {

/// Tells how far the parser has read, which its events do not.
class TrackedIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  explicit TrackedIterator(const char** at) : at_(at) {}
  reference operator*() const { return **at_; }
  TrackedIterator& operator++() {
    ++*at_;
    return *this;
  }
  bool operator==(const TrackedIterator& other) const { return *at_ == *other.at_; }

 private:
  const char** at_;
};

/// One string of a cell's `source`.
struct Literal {
  std::string value;
  /// Between its quotes.
  Span span;
};

struct Cell {
  bool is_code = false;
  std::vector<Literal> source;
  /// Where the list starts, after its bracket; 0 if `source` is one string.
  uint32_t list = 0;
};

/// Takes the parser's events, and keeps the cells and the language.
class Collector {
 public:
  using Json = nlohmann::json;

  explicit Collector(std::string_view text) : text_(text), at_(text.data()) {}

  void Parse() {
    const char* end = text_.data() + text_.size();
    Json::sax_parse(TrackedIterator(&at_), TrackedIterator(&end), this);
    if (!has_cells_)
      Fail(codes::kSyntaxError, "this is no notebook of format 4: it has no `cells`");
  }

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] bool is_python() const { return is_python_; }

  // NOLINTBEGIN(readability-identifier-naming): the library calls these.
  bool null() { return Other(); }
  bool boolean(bool /*value*/) { return Other(); }
  bool number_integer(int64_t /*value*/) { return Other(); }
  bool number_unsigned(uint64_t /*value*/) { return Other(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return Other(); }
  bool binary(Json::binary_t& /*value*/) { return Other(); }
  bool start_object(size_t /*size*/) {
    if (depth_ == 2 && keys_[0] == "cells") cells_.emplace_back();
    return Other() && Open();
  }
  bool start_array(size_t /*size*/) {
    has_cells_ |= depth_ == 1 && keys_[0] == "cells";
    if (IsInSource() && depth_ == 3) cells_.back().list = offset();
    return (depth_ == 3 || Other()) && Open();
  }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool key(std::string& name) {
    if (depth_ <= keys_.size()) keys_[depth_ - 1] = name;
    if (IsInSource()) cells_.back() = {cells_.back().is_code, {}, 0};
    last_ = offset();
    return true;
  }
  bool string(std::string& value) {
    if (IsInSource()) {
      const auto begin = static_cast<uint32_t>(text_.find('"', last_) + 1);
      cells_.back().source.push_back({value, {begin, offset() - 1}});
      last_ = offset();
    } else if (depth_ == 3 && IsInCell() && keys_[2] == "cell_type") {
      cells_.back().is_code = value == "code";
    } else if (depth_ == 3 && keys_[0] == "metadata" &&
               ((keys_[1] == "kernelspec" && keys_[2] == "language") ||
                (keys_[1] == "language_info" && keys_[2] == "name"))) {
      is_python_ = value.empty() || Has(value, "ython");
    }
    return true;
  }
  bool parse_error(size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) {
    Reject(offset() == text_.size() ? "the notebook ends before its JSON does"
                                    : "the notebook is not valid JSON");
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  [[nodiscard]] uint32_t offset() const { return static_cast<uint32_t>(at_ - text_.data()); }
  [[nodiscard]] bool IsInCell() const { return keys_[0] == "cells" && !cells_.empty(); }
  [[nodiscard]] bool IsInSource() const {
    return depth_ >= 3 && keys_[2] == "source" && IsInCell();
  }

  [[noreturn]] void Reject(const char* message) const {
    throw Error(codes::kSyntaxError, message, {std::max(offset(), 1U) - 1, offset()});
  }
  [[nodiscard]] bool Other() const {
    if (IsInSource()) Reject("the `source` of a cell must be a string or a list of strings");
    return true;
  }
  bool Open() {
    if (depth_ < keys_.size()) keys_[depth_].clear();
    ++depth_;
    return true;
  }
  bool Close() {
    --depth_;
    return true;
  }

  std::string_view text_;
  const char* at_;
  /// The end of the latest key, or string of a `source`.
  uint32_t last_ = 0;
  size_t depth_ = 0;
  /// The latest key at each of the first levels; empty for an array.
  std::array<std::string, 3> keys_;
  std::vector<Cell> cells_;
  bool has_cells_ = false;
  bool is_python_ = true;
};

/// Cuts a cell's strings into lines, which need not be the strings themselves.
class CellReader {
 public:
  CellReader(std::string_view text, uint32_t number) : text_(text), number_(number) {}

  Block Read(const Cell& cell) && {
    for (const Literal& literal : cell.source) Read(literal);
    block_.separator = line_end_;
    if (cell.list != 0 && !cell.source.empty()) {
      // With their quotes: what joins the first two strings, or would.
      const Span first = cell.source[0].span;
      block_.separator +=
          cell.source.size() > 1
              ? std::string(text_.substr(first.end, cell.source[1].span.begin - first.end))
              : "\"," + std::string(text_.substr(cell.list, first.begin - cell.list));
    }
    return std::move(block_);
  }

 private:
  /// The bytes with which the file writes `c`, at the start of `raw`.
  static size_t WrittenLength(std::string_view raw, utf8::Character c) {
    constexpr size_t kUnitEscape = 6;
    if (raw.front() != '\\') return c.bytes;
    if (raw[1] != 'u') return 2;
    return c.code_point > 0xFFFF ? 2 * kUnitEscape : kUnitEscape;
  }

  void Read(const Literal& literal) {
    uint32_t at = literal.span.begin;
    for (std::string_view rest = literal.value; !rest.empty();) {
      // Most characters stand for themselves.
      const std::string_view raw = text_.substr(at, literal.span.end - at);
      const size_t plain = std::min(raw.find('\\'), raw.size());
      const utf8::Character c = utf8::Decode(rest);
      const size_t bytes = plain > 0 ? plain : c.bytes;
      const auto written = static_cast<uint32_t>(plain > 0 ? plain : WrittenLength(raw, c));
      if (plain == 0 && (raw[1] == 'u' || raw[1] == '/'))
        block_.escapes[c.code_point] = raw.substr(0, written);
      Add(rest.substr(0, bytes), {at, at + written});
      rest.remove_prefix(bytes);
      at += written;
    }
  }

  /// `text` is one line end, or has none.
  void Add(std::string_view text, Span span) {
    const bool follows_return = std::exchange(follows_return_, text == "\r");
    if (follows_return && text == "\n") {
      line_end_ = R"(\r\n)";
      return;
    }
    if (!is_in_line_) {
      const auto row = static_cast<uint32_t>(block_.lines.size() + 1);
      block_.lines.push_back({"", {row, 1, number_}, {span.begin, span.begin}});
    }
    is_in_line_ = text != "\n" && text != "\r";
    if (!is_in_line_) return;
    block_.lines.back().text += text;
    block_.lines.back().in_file.end = span.end;
  }

  std::string_view text_;
  uint32_t number_;
  Block block_{.is_json = true, .is_run = true};
  std::string_view line_end_ = R"(\n)";
  bool is_in_line_ = false;
  bool follows_return_ = false;
};

}  // namespace

std::vector<Block> ReadNotebook(std::string_view text) {
  Collector collector(text);
  collector.Parse();
  std::vector<Block> blocks;
  uint32_t number = 0;
  for (const Cell& cell : collector.cells()) {
    ++number;
    if (!cell.is_code || !collector.is_python()) continue;
    Block block = CellReader(text, number).Read(cell);
    if (!block.lines.empty()) blocks.push_back(std::move(block));
  }
  return blocks;
}

std::string Escaped(const Block& cell, std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [c, bytes] = utf8::Decode(text);
    const std::string_view character = text.substr(0, std::max<size_t>(bytes, 1));
    if (const auto known = cell.escapes.find(c); known != cell.escapes.end()) {
      escaped += known->second;
    } else if (bytes == 1 && (c < ' ' || c == '"' || c == '\\')) {
      const std::string quoted = nlohmann::json(character).dump();
      escaped.append(quoted, 1, quoted.size() - 2);
    } else {
      escaped += character;
    }
    text.remove_prefix(character.size());
  }
  return escaped;
}

}  // namespace tvmscript::extract

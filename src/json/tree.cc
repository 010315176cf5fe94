#include "tvmscript/json/tree.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "json/binary.h"
#include "json/node_numbers.h"
#include "json/output.h"
#include "json/schema.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::json {
namespace {

using ir::FieldInfo;
using ir::FieldType;
using ir::Object;

/// `Source::Locate` for offsets that mostly lie near the one before, on its line.
class Locator {
 public:
  explicit Locator(const Source& source) : source_(source) {}

  Position Locate(uint32_t offset) {
    constexpr uint32_t kNearBytes = 256;
    const bool is_near = std::max(offset, offset_) - std::min(offset, offset_) <= kNearBytes;
    if (!is_near || line_.empty() || offset < line_.begin || offset > line_.end) {
      position_ = source_.Locate(offset);
      line_ = source_.Line(position_.row);
      offset = std::clamp(offset, line_.begin, line_.end);
    } else if (offset >= offset_) {
      position_.column += utf8::Length(source_.Text({offset_, offset}));
    } else {
      position_.column -= utf8::Length(source_.Text({offset, offset_}));
    }
    offset_ = offset;
    return position_;
  }

 private:
  const Source& source_;
  Span line_;
  uint32_t offset_ = 0;
  Position position_;
};

class TreeWriter {
 public:
  TreeWriter(const Source* source, Sink sink) : source_(source), out_(sink) {
    if (source != nullptr) locator_.emplace(*source);
  }

  void Write(const Object& root) {
    out_ << R"({"format":)" << kTreeFormat << R"(,"source":)";
    if (source_ != nullptr) {
      String(source_->name());
    } else {
      out_ << "null";
    }
    out_ << R"(,"root":)";
    Node(&root);
    out_ << "}\n";
    out_.Flush();
  }

 private:
  void Node(const Object* node) {
    if (node == nullptr) {
      out_ << "null";
    } else if (IsJsonValue(*node)) {
      Value(ir::FieldsOf(node->kind())[0], *node);
    } else {
      out_ << R"({"type":")" << ir::KindName(node->kind()) << '"';
      if (!IsLaterUse(*node)) Members(*node);
      out_ << '}';
    }
  }

  /// Whether JSON has a form of its own for the node.
  static bool IsJsonValue(const Object& node) {
    if (const auto* number = node.As<ir::Float>()) return std::isfinite(number->value);
    return node.Is<ir::Bool>() || node.Is<ir::Int>() || node.Is<ir::String>() ||
           node.Is<ir::Array>();
  }

  /// Writes the `id` of a variable, and all that there is to say if it was met before.
  bool IsLaterUse(const Object& node) {
    const auto* var = node.As<ir::Var>();
    if (var == nullptr && !node.Is<ir::GlobalVar>()) return false;
    const uint32_t id = ids_.Find(node);
    if (id == 0) {
      ids_.Add(node, ids_.size() + 1);
      out_ << R"(,"id":)" << ids_.size();
      return false;
    }
    out_ << R"(,"id":)" << id << (var != nullptr ? R"(,"name":)" : R"(,"name_hint":)");
    String(var != nullptr ? var->name : node.To<ir::GlobalVar>().name_hint);
    return true;
  }

  void Members(const Object& node) {
    const Span span = node.span();
    if (source_ != nullptr && !span.empty() && span.end <= source_->text().size()) {
      const Position begin = source_->InFile(locator_->Locate(span.begin));
      const Position end = source_->InFile(locator_->Locate(span.end));
      out_ << R"(,"span":[)" << begin.row << ',' << begin.column << ',' << end.row << ','
           << end.column << ']';
    }
    for (const FieldInfo& field : ir::FieldsOf(node.kind())) {
      if (field.role == ir::FieldRole::kLegacy && IsUnusedLegacy(field, node)) continue;
      out_ << ",\"" << field.name << "\":";
      Value(field, node);
    }
  }

  void Value(const FieldInfo& field, const Object& node) {
    switch (field.type) {
      case FieldType::kNode:
        return Child(field, field.Child(node));
      case FieldType::kNodes:
        return List(field.ChildCount(node), [&](size_t i) { Child(field, field.Child(node, i)); });
      case FieldType::kBool:
        return out_.Bool(field.Read<bool>(node));
      case FieldType::kEnum:
        return Enum(field, node);
      case FieldType::kInt:
        return Int(field.Read<int64_t>(node), node);
      case FieldType::kInts: {
        const auto& numbers = field.Read<std::vector<int64_t>>(node);
        return List(numbers.size(), [&](size_t i) { out_ << numbers[i]; });
      }
      case FieldType::kFloat:
        return Float(field.Read<double>(node));
      case FieldType::kString:
        if (node.Is<ir::Tensor>()) return Bytes(field.Read<std::string>(node));
        return String(field.Read<std::string>(node));
      case FieldType::kName:
        return String(field.Read<std::string_view>(node));
      case FieldType::kDataType:
        return out_.Quoted(field.Read<ir::DataType>(node).Name());
    }
  }

  /// Where only a type can stand, a scalar type is its dtype.
  void Child(const FieldInfo& field, const Object* child) {
    const auto* type = child != nullptr ? child->As<ir::PrimType>() : nullptr;
    if (type == nullptr || field.access->kinds.Contains(ir::Kind::kString)) return Node(child);
    if (type != last_type_) last_type_name_ = type->dtype.Name();
    last_type_ = type;
    out_ << '"' << last_type_name_ << '"';
  }

  void List(size_t count, const auto& write) {
    out_ << '[';
    for (size_t i = 0; i < count; ++i) {
      if (i > 0) out_ << ',';
      write(i);
    }
    out_ << ']';
  }

  void Enum(const FieldInfo& field, const Object& node) {
    const auto names = EnumNames(node.kind(), field.name);
    const uint32_t value = field.Read<uint8_t>(node);
    if (value < names.size()) return out_.Quoted(names[value]);
    out_ << value;
  }

  void Int(int64_t value, const Object& node) {
    if (value < 0 && node.Is<ir::IntImm>() && node.To<ir::IntImm>().dtype().is_uint()) {
      out_ << static_cast<uint64_t>(value);
    } else {
      out_ << value;
    }
  }

  void Float(double value) {
    const std::string_view quote = std::isfinite(value) ? "" : "\"";
    (out_ << quote).Float(value);
    out_ << quote;
  }

  void String(std::string_view text) {
    if (utf8::FindInvalid(text) != std::string_view::npos) return Bytes(text);
    out_.Quoted(text);
  }

  void Bytes(std::string_view bytes) {
    out_ << R"({"type":"Bytes","base64":")" << EncodeBase64(bytes) << "\"}";
  }

  const Source* source_;
  std::optional<Locator> locator_;
  Output out_;
  NodeNumbers ids_;
  const ir::PrimType* last_type_ = nullptr;
  std::string last_type_name_;
};

}  // namespace

void WriteTree(const Object& root, const Source* source, Sink sink) {
  TreeWriter(source, sink).Write(root);
}

std::string SaveTree(const Object& root, const Source* source) {
  std::string text;
  WriteTree(root, source, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace tvmscript::json

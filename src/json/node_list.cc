#include "json/node_list.h"

#include "json/binary.h"
#include "json/schema.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::json {
namespace {

using ir::Kind;

void WriteNumbers(Output& out, const auto& numbers) {
  out << '[';
  for (const auto& number : numbers) {
    if (&number != numbers.data()) out << ',';
    out << number;
  }
  out << ']';
}

}  // namespace

NodeList::NodeList(Output& out, dialect::Version version) : out_(out) {
  out_ << R"({"metadata":{"tvm_version":")" << dialect::Name(version)
       << R"(.0","tvmscript_format":)" << kGraphFormat << "},\n"
       << R"("nodes":[)" << '\n'
       << R"({"type":"None"})";
}

void NodeList::Finish(Index root) {
  out_ << "\n],\n"
       << R"("root_index":)" << root << "}\n";
  out_.Flush();
}

void NodeList::OpenEscaped(std::string_view type_key) {
  (out_ << ",\n{\"type\":").Quoted(type_key);
  out_ << R"(,"data":)";
}

Index NodeList::String(std::string_view text) {
  Index& index = strings_[text];
  if (index != kNone) return index;
  if (utf8::FindInvalid(text) != std::string_view::npos)
    return index = Named(key::kBytes, EncodeBase64(text));
  return index = Named(ir::TypeKey(Kind::kString), text);
}

Index NodeList::Int(int64_t value) {
  Index& index = ints_[value];
  if (index != kNone) return index;
  Open(ir::TypeKey(Kind::kInt));
  out_ << value;
  return index = Close();
}

Index NodeList::Shape(std::span<const int64_t> extents) {
  Open(key::kShape);
  WriteNumbers(out_, extents);
  return Close();
}

Index NodeList::Sequence(Kind kind, std::span<const Index> items) {
  Index& empty = kind == Kind::kArray ? empty_array_ : empty_map_;
  if (items.empty() && empty != kNone) return empty;
  Open(ir::TypeKey(kind));
  WriteNumbers(out_, items);
  return items.empty() ? empty = Close() : Close();
}

Index NodeList::Named(std::string_view type_key, std::string_view name) {
  Open(type_key);
  out_.Quoted(name);
  return Close();
}

Index NodeList::Struct(std::string_view type_key,
                       const std::vector<std::pair<std::string_view, Index>>& fields) {
  Open(type_key);
  out_ << '{';
  for (const auto& field : fields)
    out_ << (&field == fields.data() ? "\"" : ",\"") << field.first << "\":" << field.second;
  out_ << '}';
  return Close();
}

Index NodeList::Unit(std::string_view type_key) {
  Index& index = units_[type_key];
  if (index == kNone) index = Struct(type_key, {});
  return index;
}

}  // namespace tvmscript::json

// String literals, which the tree has joined and decoded, so that we read them from the text.

#include <vector>

#include "format/line_builder.h"

namespace tvmscript::format {

using syntax::Kind;

namespace {

/// The parts of an f-string from its first field that starts at `offset` or later.
std::span<const Node> FieldsFrom(uint32_t offset, std::span<const Node> parts) {
  while (!parts.empty() && (parts[0].kind != Kind::kField || parts[0].span.begin < offset))
    parts = parts.subspan(1);
  return parts;
}

}  // namespace

Quoted LineBuilder::ReadString(Nodes fields) {
  const uint32_t begin = cursor_.NextToken();
  uint32_t open = begin;
  while (!syntax::IsQuote(cursor_[open])) ++open;
  const bool is_triple = cursor_[open + 1] == cursor_[open] && cursor_[open + 2] == cursor_[open];
  const uint32_t body = open + (is_triple ? 3 : 1);
  const std::string_view quotes = cursor_.Text({open, body});
  const auto is_closed = [&](uint32_t at) {
    return cursor_[at] == quotes[0] &&
           cursor_.Text({at, at + static_cast<uint32_t>(quotes.size())}) == quotes;
  };
  uint32_t end = body;
  while (!is_closed(end)) {
    fields = FieldsFrom(end, fields);
    if (!fields.empty() && fields[0].span.begin == end) {
      end = fields[0].span.end;
    } else {
      end += cursor_[end] == '\\' && cursor_[end + 1] != '{' ? 2 : 1;
    }
  }
  cursor_.MoveTo(end + quotes.size());
  return {cursor_.Text({begin, open}), quotes, cursor_.Text({body, end})};
}

std::optional<Quoted> LineBuilder::SoleString(const Node& node) const {
  Cursor ahead = cursor_;
  ahead.MoveTo(node.span.begin);
  const Quoted string = LineBuilder(ahead, layout_).ReadString(node.children());
  return ahead.at() == node.span.end ? std::optional(string) : std::nullopt;
}

void LineBuilder::AppendField(const Node& field, std::string& out) const {
  Cursor cursor = cursor_;
  cursor.MoveTo(field.span.begin + 1);
  const bool starts_with_brace = cursor.Peek() == '{';
  Layout layout;
  layout.BeginAtom();
  LineBuilder(cursor, layout).Expression(field[0]);
  // `{x = }` shows its own spaces, and `{ {` needs one.
  if (starts_with_brace || cursor.Peek() == '=') {
    out += cursor_.Text(field.span);
    return;
  }
  out += '{';
  out += layout.flat();
  out += cursor.Text({cursor.NextToken(), field.span.end});
}

std::string LineBuilder::Spell(const Quoted& string, Nodes fields) {
  const uint32_t body_end = cursor_.at() - string.quotes.size();
  const Span body{body_end - static_cast<uint32_t>(string.body.size()), body_end};
  if (HasComments(body)) layout_.GiveUp();
  std::vector<const Node*> own;
  bool is_delicate = false;
  for (const Node& field : fields) {
    if (field.kind != Kind::kField) continue;
    if (!body.Contains(field.span)) break;
    own.push_back(&field);
    is_delicate |= cursor_.Text(field.span).find_first_of("'\"\\#\r\n") != std::string_view::npos;
  }
  std::string spelt = SpellPrefix(string);
  // What may stand in a field depends on the quotes around it, and on the release of Python.
  if (is_delicate) return spelt.append(string.quotes).append(string.body).append(string.quotes);

  const char quote = ChooseQuote(string, string.body);
  spelt.append(string.quotes.size(), quote);
  uint32_t copied = body.begin;
  for (const Node* field : own) {
    AppendText(string, cursor_.Text({copied, field->span.begin}), quote, spelt);
    AppendField(*field, spelt);
    copied = field->span.end;
  }
  AppendText(string, cursor_.Text({copied, body.end}), quote, spelt);
  return spelt.append(string.quotes.size(), quote);
}

std::vector<Quoted> LineBuilder::ReadStrings(const Node& node) const {
  Cursor ahead = cursor_;
  ahead.MoveTo(node.span.begin);
  std::vector<Quoted> strings;
  for (Nodes fields = node.children(); ahead.at() < node.span.end;
       fields = FieldsFrom(ahead.at(), fields))
    strings.push_back(LineBuilder(ahead, layout_).ReadString(fields));
  return strings;
}

std::string LineBuilder::Joined(const Node& node, std::span<const Quoted> strings) const {
  return strings.size() == 1 || HasComments(node.span) ? "" : JoinStrings(strings);
}

bool LineBuilder::IsOneString(const Node& node) const {
  return SoleString(node) || (joins_all_ && !Joined(node, ReadStrings(node)).empty());
}

void LineBuilder::String(const Node& node, bool may_join) {
  const std::string_view text = cursor_.Text(node.span);
  const auto is_special = [](char c) { return c == '"' || c == '\\'; };
  if (text[0] == '"' && std::ranges::count_if(text, is_special) == 2 && text.back() == '"')
    return Copy(node);

  const std::vector<Quoted> strings = ReadStrings(node);
  // A value's parentheses depend on whether it is one string, so here it joins only if all do.
  may_join = may_join && (joins_all_ || !layout_.in_value());
  const std::string joined = may_join ? Joined(node, strings) : "";
  if (joins_all_ && !joined.empty()) {
    has_joined_ = true;
    cursor_.MoveTo(node.span.end);
    return layout_.Word(joined);
  }
  cursor_.MoveTo(node.span.begin);
  layout_.BeginGroup();
  layout_.IfFlat(joined);
  Nodes fields = node.children();
  for (size_t i = 0; i < strings.size(); ++i) {
    if (i > 0) {
      CommentsBefore(cursor_.NextToken());
      const Span between{cursor_.at(), cursor_.NextToken()};
      if (joined.empty() && HasLineEnd(cursor_.Text(between))) layout_.Force();
      layout_.Break(joined.empty() ? " " : "");
    }
    fields = FieldsFrom(cursor_.at(), fields);
    const std::string spelt = Spell(ReadString(fields), fields);
    if (joined.empty()) layout_.Lines(spelt);
    if (!joined.empty()) layout_.IfBroken(spelt);
  }
  layout_.EndGroup();
}

void LineBuilder::Docstring(const Node& node, std::string_view margin) {
  const std::optional<Quoted> string = SoleString(node);
  std::string spelt = string ? SpellDocstring(*string, margin) : "";
  if (spelt.empty()) return String(node, /*may_join=*/false);
  layout_.Lines(spelt);
  cursor_.MoveTo(node.span.end);
}

}  // namespace tvmscript::format

#include "editing.h"

#include <algorithm>

#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;

/// Removes `span` and the spaces after it, and its lines if that leaves them blank.
void Erase(Subject& subject, Span span) {
  const std::string_view text = subject.text();
  span.end = syntax::SkipBlanks(text, span.end);
  if (syntax::StartsLine(text, span.begin) && span.end < text.size() &&
      syntax::IsLineEnd(text[span.end]))
    span = {syntax::LineStart(text, span.begin), syntax::NextLine(text, span.end)};
  subject.Replace(span, {});
}

/// The offset after `separator`, if that comes next; else `offset`.
uint32_t Past(const Subject& subject, uint32_t offset, char separator) {
  const uint32_t next = syntax::SkipBlanks(subject.text(), offset);
  return subject.text().substr(next).starts_with(separator) ? next + 1 : offset;
}

}  // namespace

const Node* Keyword(const Subject& subject, const Node& call, std::string_view name) {
  for (const Node& argument : call.children()) {
    if (argument.kind == Kind::kKeyword && subject.Spelling(argument[0]) == name) return &argument;
  }
  return nullptr;
}

const Node* Argument(const Subject& subject, const Node& call, size_t position,
                     std::string_view name) {
  const auto is_positional = [](const Node& argument) {
    return argument.kind < Kind::kKeyword || argument.kind > Kind::kDoubleStarred;
  };
  const std::span<const Node> arguments = call.children().subspan(1);
  if (position < arguments.size() &&
      std::ranges::all_of(arguments.first(position + 1), is_positional))
    return &arguments[position];
  return Keyword(subject, call, name);
}

bool IsSliced(const Node& node) {
  if (node.kind != Kind::kSubscript) return false;
  const Node& index = node[1];
  return index.kind == Kind::kSlice ||
         (index.kind == Kind::kTuple &&
          std::ranges::count(index.children(), Kind::kSlice, &Node::kind) > 0);
}

Span Whole(const Subject& subject, const Node& parent, const Node& item) {
  const std::string_view text = subject.text();
  Span span = item.span;
  while (item.Has(Node::kParenthesized)) {
    const uint32_t close = syntax::TokenAfter(text, span.end);
    const size_t open = text.find_last_not_of(" \t\f\r\n\\", span.begin - 1);
    if (close + 1 >= parent.span.end || text[close] != ')' || text[open] != '(') break;
    span = {static_cast<uint32_t>(open), close + 1};
  }
  return span;
}

Pieces AsOperand(const Node& expression) {
  if (expression.kind <= Kind::kCall) return {expression.span};
  return {"(", expression.span, ")"};
}

Piece Dialect(const Subject& subject, std::string_view dialect, Span place) {
  const std::string_view alias = subject.outline.AliasOf(dialect, place.begin);
  if (!alias.empty()) return alias;
  const Node* function = nullptr;
  for (const Node* around : syntax::PathTo(subject.tree.root(), place)) {
    if (around->kind == Kind::kFunction) function = around;
  }
  if (function == nullptr) return dialect;
  // `@tvm.script.tir.prim_func`
  for (const Node& decorator : (*function)[syntax::kDecoratorsPart].children()) {
    const Node& name = decorator.kind == Kind::kCall ? decorator[0] : decorator;
    if (name.kind == Kind::kAttribute && subject.outline.PathOf(name[0]) == dialect)
      return name[0].span;
  }
  return dialect;
}

bool RenameTail(Subject& subject, const Node& name, size_t parts, std::string_view tail) {
  const Node* first = &name;
  while (--parts > 0 && first->kind == Kind::kAttribute) first = &(*first)[0];
  if (first->kind != Kind::kAttribute) return false;
  subject.Replace({(*first)[1].span.begin, name.span.end}, {tail});
  return true;
}

void ReplaceString(Subject& subject, const Node& literal, std::string_view text) {
  const Span span = literal.span;
  if (span.end - span.begin == literal.count + 2)
    return subject.Replace({span.begin + 1, span.end - 1}, {text});
  subject.Replace(span, {"\"", text, "\""});
}

void RenameKeyword(Subject& subject, std::string_view path, std::string_view before,
                   std::string_view after) {
  for (const Use& use : subject.outline.Uses(path)) {
    if (use.call == nullptr) continue;
    for (const Node& argument : use.call->children()) {
      if (argument.kind == Kind::kKeyword && subject.Spelling(argument[0]) == before)
        subject.Replace(argument[0].span, {after});
    }
  }
}

void AppendArgument(Subject& subject, const Node& call, Pieces argument) {
  if (call.count == 1) return subject.Insert(call.span.end - 1, std::move(argument));
  const Span last = Whole(subject, call, call.back());
  const uint32_t comma = Past(subject, last.end, ',');
  const Span indent{syntax::LineStart(subject.text(), last.begin), last.begin};
  if (comma == last.end || !syntax::StartsLine(subject.text(), last.begin)) {
    argument.insert(argument.begin(), ", ");
    return subject.Insert(last.end, std::move(argument));
  }
  // Each argument has a line.
  const uint32_t line_end = syntax::LineEnd(subject.text(), comma);
  argument.insert(argument.begin(), {"\n", subject.Text(indent)});
  argument.emplace_back(",");
  subject.Insert(line_end < call.span.end ? line_end : comma, std::move(argument));
}

void RemoveArgument(Subject& subject, const Node& call, const Node& argument) {
  const Span span = Whole(subject, call, argument);
  if (&argument != &call[1]) {
    const Span with_comma{Whole(subject, call, *(&argument - 1)).end, span.end};
    if (subject.Text(with_comma).find('#') == std::string_view::npos)
      return subject.Replace(with_comma, {});
  }
  Erase(subject, {span.begin, Past(subject, span.end, ',')});
}

void RemoveStatement(Subject& subject, const Node& statement) {
  Erase(subject, {statement.span.begin, Past(subject, statement.span.end, ';')});
}

}  // namespace tvmscript::migrate

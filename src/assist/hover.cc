// What is inferred, on request and beside the names.

#include <fmt/core.h>

#include <algorithm>

#include "callable.h"
#include "describer.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::assist {
namespace {

using syntax::Kind;
using syntax::Node;

/// A parameter a line, unless one line holds them all.
std::string Wrapped(const Signature& signature) {
  constexpr size_t kWidth = 80;
  const std::string_view text = signature.text;
  if (text.size() <= kWidth || signature.parameters.empty()) return Show(text).text;
  std::string lines;
  size_t done = 0;
  for (const Span parameter : signature.parameters) {
    std::string_view before = text.substr(done, parameter.begin - done);
    if (before.ends_with(' ')) before.remove_suffix(1);
    lines += Show(before).text + "\n    ";
    done = parameter.begin;
  }
  const size_t end = signature.parameters.back().end;
  return lines + Show(text.substr(done, end - done)).text + ",\n" + Show(text.substr(end)).text;
}

std::string NodeLine(const Describer& describer, std::string_view name, const ir::Object& node) {
  if (const auto* type = node.As<ir::Type>())
    return fmt::format("{} = {}", name, dialect::Describe(*type));
  const Description description = describer.Describe(node);
  std::string remark = description.remark;
  if (remark.empty()) {
    if (const std::string bounds = describer.Bounds(node); !bounds.empty()) remark = "in " + bounds;
  }
  if (description.type.empty() && remark.empty()) return "";
  return fmt::format("{}: {}{}{}", name, description.type.empty() ? "?" : description.type,
                     remark.empty() ? "" : "  # ", remark);
}

/// Empty if there is nothing to tell, or nothing that Python's own server would not.
std::string Line(const Describer& describer, std::string_view name, const Meaning& meaning) {
  switch (meaning.kind) {
    case Meaning::Kind::kUnknown:
      return meaning.text.empty() ? "" : fmt::format("{}: ?  # {}", name, meaning.text);
    case Meaning::Kind::kConstant:
      return fmt::format("{} = {}", name, meaning.text);
    case Meaning::Kind::kDType:
      return name == meaning.text ? "" : fmt::format("{} = T.{}", name, meaning.text);
    case Meaning::Kind::kNode:
      return NodeLine(describer, name, *meaning.node);
    case Meaning::Kind::kModule:
      return "class " + meaning.text;
    case Meaning::Kind::kOther:
    case Meaning::Kind::kNamespace:
    case Meaning::Kind::kBuiltin:
    case Meaning::Kind::kFunction:
      break;
  }
  return "";
}

/// Without the differences of layout and quotes.
std::string Squeezed(std::string_view code) {
  std::string squeezed;
  for (const char c : code) {
    if (std::string_view(" \t\r\n").find(c) != std::string_view::npos) continue;
    if ((c == ')' || c == ']') && squeezed.ends_with(',')) squeezed.pop_back();
    squeezed += c == '\'' ? '"' : c;
  }
  return squeezed;
}

class HintSearch {
 public:
  HintSearch(const Analysis& analysis, Span span)
      : analysis_(analysis), describer_(analysis, span), span_(span) {}

  std::vector<Hint> Run() && {
    for (const Node* script : analysis_.names().scripts)
      Walk(*script, [&](const Node& node) { return Visit(node); });
    return std::move(hints_);
  }

 private:
  bool Visit(const Node& node) {
    if (node.span.end < span_.begin || node.span.begin > span_.end) return false;
    if (node.kind == Kind::kAssign) AddTarget(node[0], node.back());
    if (node.kind == Kind::kFor) AddTarget(node[0], node[1]);
    if (node.kind == Kind::kWithItem) AddTarget(node[1], node[0]);
    return node.kind >= Kind::kBlock;
  }

  void AddTarget(const Node& target, const Node& value) {
    if (target.kind == Kind::kTuple || target.kind == Kind::kList) {
      for (const Node& item : target.children()) AddTarget(item, value);
    }
    if (target.kind != Kind::kName || !span_.Contains({target.span.end, target.span.end})) return;
    std::optional<std::string> agreed;
    for (const Mention& mention : analysis_.MentionsIn(target.span)) {
      if (mention.role != Mention::Role::kBinding) continue;
      std::string text = Text(analysis_.MeaningOf(mention), analysis_.source().Text(value.span));
      if (agreed && *agreed != text) return;
      agreed = std::move(text);
    }
    if (agreed && !agreed->empty()) hints_.push_back({target.span.end, ": " + Show(*agreed).text});
  }

  /// Empty if the value is `written` with all that the hint would say.
  [[nodiscard]] std::string Text(const Meaning& meaning, std::string_view written) const {
    if (!meaning.node) return "";
    const Description description = describer_.Describe(*meaning.node);
    if (!description.range.empty()) return description.range;
    const auto has = [code = Squeezed(written)](const std::string& part) {
      return code.find(Squeezed(part)) != std::string::npos;
    };
    const std::string& sizes = description.sizes;
    const bool is_written = has("(" + sizes + ")") || has("[" + sizes + "]");
    if (meaning.node->Is<ir::Var>() && !sizes.empty() && is_written) return "";
    return has(description.type) ? "" : description.type;
  }

  const Analysis& analysis_;
  const Describer describer_;
  Span span_;
  std::vector<Hint> hints_;
};

}  // namespace

std::optional<Hover> HoverAt(const Analysis& analysis, uint32_t cursor) {
  const std::span<const Mention> mentions = analysis.MentionsAt(cursor);
  if (mentions.empty()) return std::nullopt;
  Hover hover{mentions.front().span};
  const Describer describer(analysis, hover.span);
  std::vector<std::string> lines;
  for (const Mention& mention : mentions) {
    const Meaning& meaning = analysis.MeaningOf(mention);
    const std::optional<Callable> callable = AsCallable(analysis, meaning);
    std::string line =
        callable ? Wrapped(callable->Spelt())
                 : Show(Line(describer, analysis.source().Text(hover.span), meaning)).text;
    if (line.empty() || std::ranges::count(lines, line) != 0) continue;
    hover.code += (lines.empty() ? "" : "\n") + line;
    lines.push_back(std::move(line));
  }
  return lines.empty() ? std::nullopt : std::optional(std::move(hover));
}

std::vector<Hint> HintsIn(const Analysis& analysis, Span span) {
  return HintSearch(analysis, span).Run();
}

}  // namespace tvmscript::assist

#include "syntax/dump.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "tvmscript/base/file.h"

namespace tvmscript::syntax {
namespace {

// clang-format off
constexpr std::array kKinds = {
    "Absent", "Error", "Name", "Integer", "Float", "Imaginary", "String", "Bytes", "True", "False",
    "None", "Ellipsis", "FString", "Field", "Attribute", "Subscript", "Slice", "Call", "Keyword",
    "Starred", "DoubleStarred", "Unary", "Binary", "Boolean", "Compare", "Comparison",
    "Conditional", "Lambda", "Named", "Tuple", "List", "Set", "Dict", "Pair", "ListComprehension",
    "SetComprehension", "DictComprehension", "Generator", "ForClause", "Await", "Yield",
    "YieldFrom", "Parameters", "Parameter", "TypeParameters", "Decorators", "Arguments", "Block",
    "WithItem", "Alias", "DottedName", "Handler", "Case", "AsPattern", "Module", "Expression",
    "Assign", "Annotated", "Augmented", "Function", "Class", "TypeAlias", "Return", "If", "For",
    "While", "With", "Match", "Try", "Raise", "Assert", "Delete", "Import", "ImportFrom", "Global",
    "Nonlocal", "Pass", "Break", "Continue",
};
constexpr std::array kOps = {
    "", "+", "-", "*", "@", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "and", "or",
    "not", "~", "+", "-", "==", "!=", "<", "<=", ">", ">=", "is", "is-not", "in", "not-in",
    "positional-only", "positional", "*", "keyword-only", "**", "!r", "!s", "!a",
};
// clang-format on
static_assert(kKinds.size() == static_cast<size_t>(Kind::kContinue) + 1);
static_assert(kOps.size() == static_cast<size_t>(Op::kAscii) + 1);

/// Children lie inside their parent, in order.
void ExpectSpansNest(const Node& node) {
  uint32_t done = node.span.begin;
  for (const Node& child : node.children()) {
    if (!child.present() || child.span == Span{}) continue;
    EXPECT_TRUE(done <= child.span.begin && node.span.Contains(child.span))
        << kKinds[static_cast<size_t>(child.kind)] << " at byte " << child.span.begin;
    done = child.span.end;
    ExpectSpansNest(child);
  }
}

}  // namespace

std::string Dump(const Tree& tree, const Node& node) {
  switch (node.kind) {
      // clang-format off
    case Kind::kAbsent:    return "_";
    case Kind::kName:      return std::string(tree.Spelling(node.symbol()));
    case Kind::kInteger:   return node.Has(Node::kHuge) ? "huge" : std::to_string(node.integer());
    case Kind::kFloat:     return fmt::format("{}f", node.real());
    case Kind::kImaginary: return fmt::format("{}j", node.real());
    case Kind::kString:    return fmt::format("'{}'", node.string());
    case Kind::kBytes:     return fmt::format("b'{}'", node.string());
    default:               break;
      // clang-format on
  }
  std::string text = kKinds[static_cast<size_t>(node.kind)];
  if (node.Has(Node::kAsync)) text += " async";
  if (node.Has(Node::kGroup)) text += " group";
  if (node.op != Op::kNone) text += fmt::format(" {}", kOps[static_cast<size_t>(node.op)]);
  for (const Node& child : node.children()) text += " " + Dump(tree, child);
  return "(" + text + ")";
}

std::string Statements(std::string_view text) {
  const Source source("test.py", std::string(text));
  const Tree tree = Parse(source);
  ExpectSpansNest(tree.root());
  std::string dump;
  for (const Node& statement : tree.root().children()) {
    dump += (dump.empty() ? "" : " ") + Dump(tree, statement);
  }
  return dump;
}

std::string Mistakes(std::string_view text) {
  const Source source("test.py", std::string(text));
  const Tree tree = Parse(source);
  std::string lines;
  for (const Diagnostic& diagnostic : tree.diagnostics()) {
    const Position place = source.Locate(diagnostic.span.begin);
    lines += fmt::format("{}{}:{} [{}] {}", lines.empty() ? "" : "\n", place.row, place.column,
                         source.Text(diagnostic.span), diagnostic.message);
  }
  return lines;
}

std::string Fixture(std::string_view name) {
  return ReadSource(fmt::format("{}/tests/syntax/fixtures/{}", TVMSCRIPT_SOURCE_DIR, name))->text();
}

std::string Repeat(std::string_view text, size_t count) {
  std::string repeated;
  for (size_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

}  // namespace tvmscript::syntax

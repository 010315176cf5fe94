// Compares a formatted file with what it was.

#include <algorithm>

#include "format/writer.h"
#include "tvmscript/format/format.h"

namespace tvmscript::format {
namespace {

using syntax::Node;
using syntax::Symbol;
using enum syntax::Kind;

/// With one space between them.
std::string Words(std::string_view text) {
  std::string words;
  bool is_apart = false;
  for (const char c : text) {
    const bool is_space = syntax::IsBlank(c) || syntax::IsLineEnd(c);
    if (!is_space && is_apart && !words.empty()) words += ' ';
    if (!is_space) words += c;
    is_apart = is_space;
  }
  return words;
}

bool HaveSameWords(std::string_view a, std::string_view b) {
  return a == b || Words(a) == Words(b);
}

class Comparison {
 public:
  /// A name's number tells when it first appears, so equal code has equal numbers.
  Comparison(const syntax::Tree& a, const syntax::Tree& b)
      : common_names_(std::mismatch(a.spellings().begin(), a.spellings().end(),
                                    b.spellings().begin(), b.spellings().end())
                          .first -
                      a.spellings().begin()) {}

  /// The first node of `a` that `b` does not match, or null.
  [[gnu::always_inline]] const Node* FindDifference(const Node& a, const Node& b) {
    if (a.kind != b.kind || a.op != b.op || ((a.flags ^ b.flags) & ~Node::kParenthesized) != 0)
      return &a;
    if (a.kind == kName)
      return a.symbol() == b.symbol() && a.symbol() < common_names_ ? nullptr : &a;
    if (a.kind == kString || a.kind == kBytes) return a.string() == b.string() ? nullptr : &a;
    if (a.kind == kInteger) return a.integer() == b.integer() ? nullptr : &a;
    if (a.kind == kFloat || a.kind == kImaginary) return a.real() == b.real() ? nullptr : &a;
    if (a.count != b.count) return &a;
    return a.count == 0 ? nullptr : FindInChildren(a, b);
  }

 private:
  const Node* FindInChildren(const Node& a, const Node& b) {
    if (IsDefinition(a)) first_statement_ = &a.back()[0];
    if (&a == first_statement_ && a.kind == kExpression && a[0].kind == kString &&
        b[0].kind == kString)
      return HaveSameWords(a[0].string(), b[0].string()) ? nullptr : &a;
    for (size_t i = 0; i < a.count; ++i) {
      if (const Node* found = FindDifference(a[i], b[i])) return found;
    }
    return nullptr;
  }

  Symbol common_names_;
  /// That of the latest definition, where its docstring would stand.
  const Node* first_statement_ = nullptr;
};

}  // namespace

std::string FindFault(const syntax::Tree& before, const syntax::Tree& after) {
  const auto on_line = [&](Span span) {
    return " on line " + std::to_string(before.source().Locate(span.begin).row);
  };
  if (const Node* node = Comparison(before, after).FindDifference(before.root(), after.root()))
    return "would change the code" + on_line(node->span);
  const std::span<const Span> old = before.comments();
  const std::span<const Span> now = after.comments();
  for (size_t i = 0; i < old.size(); ++i) {
    if (i == now.size() || !HaveSameWords(before.source().Text(old[i]).substr(1),
                                          after.source().Text(now[i]).substr(1)))
      return "would change the comment" + on_line(old[i]);
  }
  return now.size() > old.size() ? "would add a comment" : "";
}

}  // namespace tvmscript::format

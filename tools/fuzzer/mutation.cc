#include "mutation.h"

#include <array>
#include <random>
#include <vector>

#include "tvmscript/syntax/search.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::fuzz {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr auto kAwkward = std::to_array<std::string_view>(
    {"0", "1", "-1", "2147483648", "9223372036854775807", "-9223372036854775808",
     "18446744073709551615", "1e999", "-0.0", "None", "null", "True", "\"\"", R"("é\n\\\"")", "()",
     "[]", "{}", "unknown"});

bool IsStatement(const Node& node) { return node.kind > Kind::kModule; }
bool IsExpression(const Node& node) {
  return node.kind >= Kind::kName && node.kind < Kind::kParameters;
}

class Parsed {
 public:
  explicit Parsed(const std::string& text) : source_("", text), tree_(syntax::Parse(source_)) {}

  /// Null if none `fits`.
  const Node* Pick(std::minstd_rand& random, FunctionRef<bool(const Node&)> fits) const {
    std::vector<const Node*> nodes;
    syntax::Walk(tree_.root(), [&](const Node& node) {
      if (fits(node)) nodes.push_back(&node);
      return true;
    });
    return nodes.empty() ? nullptr : nodes[random() % nodes.size()];
  }

  /// A line end, and the indentation of `node`.
  [[nodiscard]] std::string Margin(const Node& node) const {
    return '\n' + std::string(source_.Locate(node.span.begin).column - 1, ' ');
  }

  /// The text of `node`, with `margin` in place of its own.
  [[nodiscard]] std::string Moved(const Node& node, const std::string& margin) const {
    std::string text(source_.Text(node.span));
    const std::string own = Margin(node);
    for (size_t at = 0; (at = text.find(own, at)) != std::string::npos; at += margin.size())
      text.replace(at, own.size(), margin);
    return text;
  }

 private:
  Source source_;
  syntax::Tree tree_;
};

}  // namespace

std::string Graft(const std::string& text, const std::string& donor, unsigned seed) {
  std::minstd_rand random(seed);
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  const auto is_wanted = one_in(3) ? IsStatement : IsExpression;
  const Parsed host(text);
  const Node* old = host.Pick(random, [&](const Node& node) { return is_wanted(node); });
  if (old == nullptr) return donor;

  const bool keeps_kind = !IsStatement(*old) && !one_in(3);
  const Parsed other(donor);
  const Node* graft = other.Pick(random, [&](const Node& node) {
    return keeps_kind ? node.kind == old->kind : is_wanted(node);
  });
  std::string replacement = graft == nullptr || (IsExpression(*old) && one_in(6))
                                ? std::string(kAwkward[random() % kAwkward.size()])
                                : other.Moved(*graft, host.Margin(*old));
  Span place = old->span;
  if (one_in(IsStatement(*old) ? 2 : 12)) {
    replacement += IsStatement(*old) ? host.Margin(*old) : ", ";
    place.end = place.begin;
  }
  return std::string(text).replace(place.begin, place.end - place.begin, replacement);
}

}  // namespace tvmscript::fuzz

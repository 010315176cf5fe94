#include <algorithm>
#include <bit>
#include <functional>

#include "format/writer.h"
#include "tvmscript/format/format.h"

namespace tvmscript::format {
namespace {

using syntax::Node;
using enum syntax::Kind;

/// For either argument fixed, no two values of the other give one result.
uint64_t Mix(uint64_t hash, uint64_t value) {
  return std::rotl((hash ^ value) * 0x9E3779B97F4A7C15, 29);
}

uint64_t HashText(std::string_view text) { return std::hash<std::string_view>()(text); }

uint64_t HashWords(std::string_view text) {
  const auto is_space = [](char c) { return syntax::IsBlank(c) || syntax::IsLineEnd(c); };
  uint64_t hash = 1;
  for (const auto* word = text.begin();;) {
    word = std::find_if_not(word, text.end(), is_space);
    if (word == text.end()) return hash;
    const auto* end = std::find_if(word, text.end(), is_space);
    hash = Mix(hash, HashText({word, end}));
    word = end;
  }
}

}  // namespace

class Fingerprint::Hasher {
 public:
  Hasher(const syntax::Tree& tree, std::vector<Part>& statements) : statements_(statements) {
    names_.reserve(tree.spellings().size());
    for (const std::string_view name : tree.spellings()) names_.push_back(HashText(name));
  }

  /// A statement's hash leaves out the statements inside it.
  void AddStatements(const Node& block, bool may_have_docstring) {
    for (const Node& statement : block.children()) {
      const bool is_docstring = may_have_docstring && &statement == &block[0] &&
                                statement.kind == kExpression && statement[0].kind == kString;
      const size_t index = statements_.size();
      statements_.push_back({0, statement.span.begin});
      const uint64_t hash = is_docstring ? HashWords(statement[0].string()) : Add(0, statement);
      statements_[index].hash = hash;
    }
  }

 private:
  [[gnu::always_inline]] uint64_t Add(uint64_t hash, const Node& node) {
    const uint64_t head = static_cast<uint64_t>(node.kind) | static_cast<uint64_t>(node.op) << 8 |
                          static_cast<uint64_t>(node.flags & ~Node::kParenthesized) << 16 |
                          uint64_t{node.count} << 32;
    hash = Mix(hash, head);
    if (node.kind == kName) return Mix(hash, names_[node.symbol()]);
    if (node.kind == kString || node.kind == kBytes) return Mix(hash, HashText(node.string()));
    if (node.kind == kInteger) return Mix(hash, node.integer());
    if (node.kind == kFloat || node.kind == kImaginary)
      return Mix(hash, std::bit_cast<uint64_t>(node.real()));
    return AddChildren(hash, node);
  }

  uint64_t AddChildren(uint64_t hash, const Node& node) {
    for (const Node& child : node.children()) {
      if (child.kind == kBlock) {
        hash = Mix(hash, uint64_t{child.count} << 32);
        AddStatements(child, IsDefinition(node));
      } else {
        hash = Add(hash, child);
      }
    }
    return hash;
  }

  std::vector<Part>& statements_;
  /// By symbol.
  std::vector<uint64_t> names_;
};

Fingerprint::Fingerprint(const syntax::Tree& tree) : source_(&tree.source()) {
  constexpr size_t kUsualStatementBytes = 64;
  statements_.reserve(source_->text().size() / kUsualStatementBytes);
  Hasher(tree, statements_).AddStatements(tree.root(), /*may_have_docstring=*/false);
  comments_.reserve(tree.comments().size());
  for (const Span comment : tree.comments())
    comments_.push_back({HashWords(source_->Text(comment).substr(1)), comment.begin});
}

std::string Fingerprint::FindFault(const syntax::Tree& after) const {
  const Fingerprint now(after);
  const auto compare = [&](const std::vector<Part>& old, const std::vector<Part>& made,
                           const char* changed, const char* added) -> std::string {
    const auto lost = std::ranges::mismatch(old, made, {}, &Part::hash, &Part::hash).in1;
    if (lost == old.end()) return made.size() > old.size() ? added : "";
    return changed + (" on line " + std::to_string(source_->Locate(lost->offset).row));
  };
  const std::string fault =
      compare(statements_, now.statements_, "would change the code", "would add a statement");
  return !fault.empty()
             ? fault
             : compare(comments_, now.comments_, "would change the comment", "would add a comment");
}

}  // namespace tvmscript::format

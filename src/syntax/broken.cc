#include "tvmscript/syntax/broken.h"

#include <algorithm>

#include "tvmscript/syntax/characters.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::syntax {

std::unordered_set<std::string_view> BrokenWords(const Tree& tree, const Node& root) {
  std::unordered_set<std::string_view> words;
  if (tree.diagnostics().empty()) return words;
  Walk(root, [&](const Node& node) {
    if (node.kind != Kind::kError) return node.kind >= Kind::kBlock;
    const std::string_view text = tree.source().Text(node.span);
    for (const auto* end = text.begin(); end != text.end();) {
      const auto* begin = std::find_if(end, text.end(), IsWordByte);
      end = std::find_if_not(begin, text.end(), IsWordByte);
      if (begin != end) words.emplace(begin, end);
    }
    return false;
  });
  return words;
}

bool BrokenStatementMentions(const Tree& tree, const Node& root, std::string_view name) {
  return BrokenWords(tree, root).contains(name);
}

}  // namespace tvmscript::syntax

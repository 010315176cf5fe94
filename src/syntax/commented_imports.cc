#include "tvmscript/syntax/commented_imports.h"

namespace tvmscript::syntax {
namespace {

/// Takes `keyword` and the word behind it off `text`. Empty if it starts otherwise.
std::string_view TakeWordAfter(std::string_view keyword, std::string_view& text) {
  if (!text.starts_with(keyword)) return {};
  text.remove_prefix(keyword.size());
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

void ForEachCommentedImport(const Tree& tree, FunctionRef<void(const CommentedImport&)> visit) {
  const Node& root = tree.root();
  for (const Span comment : tree.comments()) {
    if (root.count > 0 && comment.begin > root.back().span.begin) break;
    std::string_view text = tree.source().Text(comment);
    const std::string_view module = TakeWordAfter("# from ", text);
    const std::string_view name = TakeWordAfter(" import ", text);
    if (!module.empty() && !name.empty())
      visit({module, name, TakeWordAfter(" as ", text), comment});
  }
}

}  // namespace tvmscript::syntax

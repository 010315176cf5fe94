#include "sources.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Node;
using syntax::Op;
using enum ObjectSource::Way;

/// The functions and methods of the standard library whose results have their operands' parts.
constexpr auto kCopying = std::to_array<std::string_view>(
    {"chain", "copy", "dict", "enumerate", "filter", "items", "iter", "list", "product", "reversed",
     "sorted", "tuple", "values", "zip"});
/// Those whose result is one such part.
constexpr auto kSelecting = std::to_array<std::string_view>(
    {"cast", "choice", "get", "getattr", "max", "min", "next", "pop", "setdefault"});

ObjectSource AsPart(ObjectSource path) {
  path.is_part = true;
  return path;
}

ObjectSource ThroughCopy(ObjectSource path) {
  if (path.way == kSame) path.way = path.is_part ? kItem : kCopy;
  return path;
}

class Search {
 public:
  Search(const syntax::Tree& tree, FunctionRef<void(const ObjectSource&)> visit)
      : tree_(tree), visit_(visit) {}

  /// `path` is how the whole expression comes from `node`.
  void Follow(const Node& node, ObjectSource path) const {
    switch (node.kind) {
      case Kind::kName:
        path.name = node.symbol();
        return visit_(path);
      case Kind::kAttribute:
      case Kind::kSubscript:
      case Kind::kStarred:
        return Follow(node[0], AsPart(path));
      case Kind::kKeyword:
      case Kind::kPair:
      case Kind::kNamed:
        return Follow(node[1], path);
      case Kind::kTuple:
      case Kind::kList:
      case Kind::kDict:
      case Kind::kBoolean:
      case Kind::kConditional:
        return FollowEach(node.children(), path);
      case Kind::kBinary:
        if (node.op == Op::kAdd || node.op == Op::kMul || node.op == Op::kBitOr)
          FollowEach(node.children(), ThroughCopy(path));
        return;
      case Kind::kDoubleStarred:
      case Kind::kListComprehension:
      case Kind::kDictComprehension:
      case Kind::kGenerator:
        return Follow(node[0], ThroughCopy(path));
      case Kind::kCall:
        return FollowCall(node, path);
      default:
        return;
    }
  }

 private:
  void FollowEach(std::span<const Node> nodes, const ObjectSource& path) const {
    for (const Node& node : nodes) Follow(node, path);
  }

  void FollowCall(const Node& call, const ObjectSource& path) const {
    const Node& callee = call[0];
    const Node* last = LastName(call);
    const std::string_view name = last != nullptr ? tree_.Spelling(last->symbol()) : "_";
    const std::span<const Node> arguments = call.children().subspan(1);
    // A method is known by its name alone.
    if (last != nullptr) visit_({last->symbol(), kCalled, path.is_part});
    const bool selects = std::ranges::count(kSelecting, name) > 0;
    if (selects || std::ranges::count(kCopying, name) > 0) {
      const ObjectSource inner = ThroughCopy(selects ? AsPart(path) : path);
      if (callee.kind == Kind::kAttribute) Follow(callee[0], inner);
      return FollowEach(arguments, inner);
    }
    // By convention this is a class, whose object keeps what it is given.
    const bool is_class = std::isupper(static_cast<unsigned char>(name.front())) != 0;
    FollowEach(arguments,
               is_class ? ThroughCopy(path) : ObjectSource{0, kResult, path.is_part, &callee});
  }

  const syntax::Tree& tree_;
  FunctionRef<void(const ObjectSource&)> visit_;
};

}  // namespace

void ForEachSource(const syntax::Tree& tree, const Node& expression,
                   FunctionRef<void(const ObjectSource&)> visit, bool of_items) {
  Search(tree, visit).Follow(expression, {.is_part = of_items});
}

}  // namespace tvmscript::eval

#include "factory_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "builtin.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/base/words.h"
#include "tvmscript/syntax/search.h"
#include "unmodelled.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// How a file binds each identifier, in whatever scope and branch.
class FileBindings {
 public:
  /// A module is listed if we know all its members.
  enum class How : uint8_t { kNever, kAsListedModule, kOtherwise };

  explicit FileBindings(const syntax::Tree& tree)
      : tree_(tree), how_(tree.spellings().size(), How::kNever) {
    Walk(tree.root(), [&](const Node& node) { return Visit(node); });
  }

  [[nodiscard]] How Of(const Node& name) const { return how_[name.symbol()]; }
  [[nodiscard]] std::vector<std::string_view> Names() const {
    std::vector<std::string_view> names;
    for (size_t symbol = 0; symbol < how_.size(); ++symbol) {
      if (how_[symbol] != How::kNever) names.push_back(tree_.spellings()[symbol]);
    }
    return names;
  }

 private:
  void Add(const Node& target) {
    Walk(target, [&](const Node& node) {
      if (node.kind == Kind::kName) how_[node.symbol()] = How::kOtherwise;
      return node.kind != Kind::kAttribute && node.kind != Kind::kSubscript;
    });
  }

  void AddImports(const Node& statement) {
    const bool is_from = statement.kind == Kind::kImportFrom;

    for (const Node& alias : statement.children().subspan(is_from ? 2 : 0)) {
      if (alias[0].count == 0) continue;
      const bool is_listed = tree_.source().Text((is_from ? statement[1] : alias[0]).span) ==
                             (is_from ? "tvm.script" : "math");
      How& how = how_[(alias[1].present() ? alias[1] : alias[0][0]).symbol()];
      how = is_listed && how == How::kNever ? How::kAsListedModule : How::kOtherwise;
    }
  }

  bool Visit(const Node& node) {
    switch (node.kind) {
      case Kind::kAssign:
        for (const Node& target : node.children().first(node.count - 1)) Add(target);
        break;
      case Kind::kAnnotated:
      case Kind::kCase:
      case Kind::kFor:
      case Kind::kForClause:
      case Kind::kNamed:
      case Kind::kParameter:
      case Kind::kTypeAlias:
        Add(node[0]);
        break;
      case Kind::kClass:
      case Kind::kFunction:
      case Kind::kHandler:
      case Kind::kWithItem:
        Add(node[1]);
        break;
      case Kind::kImport:
      case Kind::kImportFrom:
        AddImports(node);
        break;
      default:
        break;
    }
    return node.count != 0;
  }

  const syntax::Tree& tree_;
  std::vector<How> how_;
};

class Sweep {
 public:
  Sweep(Interpreter& in, const FileBindings& bindings, const Node& factory,
        const Diagnostics& reported)
      : in_(in), tree_(*in.main_file().tree), bindings_(bindings), factory_(factory) {
    for (const Diagnostic& diagnostic : reported) {
      if (diagnostic.source == &tree_.source() && factory.span.Contains(diagnostic.span))
        settled_.insert(tree_.source().Text(diagnostic.span));
    }
    // Code that asks what there is, or may fail, can serve several TVM versions.
    Visit(factory.back(), /*may_fail=*/tree_.Find("hasattr").has_value());
  }

 private:
  void Visit(const Node& node, bool may_fail) {
    if (node.kind == Kind::kName) return CheckName(node);
    if (node.kind == Kind::kImport || node.kind == Kind::kImportFrom) return;
    if (node.kind == Kind::kKeyword) return Visit(node[1], may_fail);
    if (node.kind == Kind::kAttribute) {
      if (!may_fail) Namespace(node);
      return Visit(node[0], /*may_fail=*/node[0].kind == Kind::kAttribute || may_fail);
    }
    for (const Node& child : node.children()) Visit(child, may_fail || node.kind == Kind::kTry);
  }

  /// The listed module, or the namespace in one, that `node` names; else unbound.
  Value Namespace(const Node& node) {
    Value value;
    if (node.kind == Kind::kName && bindings_.Of(node) == FileBindings::How::kAsListedModule) {
      value = in_.Lookup(in_.Id(node));
    } else if (const Value space = node.kind == Kind::kAttribute ? Namespace(node[0]) : Value();
               space.is_bound()) {
      const std::string_view name = in_.Spelling(node[1]);
      value = in_.library().Find(space.space(), name);
      if (!value.is_bound() && !name.starts_with('_') && !settled_.contains(name) &&
          !IsUnmodelled(fmt::format("{}.{}", space.space().path, name), in_.version)) {
        in_.library().Member(space.space(), node[1]);
      }
    }
    return value.tag() == Value::Tag::kNamespace ? value : Value();
  }

  /// A signature may define a size by naming it in quotes.
  [[nodiscard]] bool IsQuoted(std::string_view name) const {
    bool found = false;
    Walk(factory_, [&](const Node& node) {
      if (node.kind != Kind::kParameter) return !found;
      Walk(node, [&](const Node& part) {
        found = found || (part.kind == Kind::kString && HasWord(part.string(), name));
        return true;
      });
      return false;
    });
    return found;
  }

  void CheckName(const Node& name) {
    if (bindings_.Of(name) != FileBindings::How::kNever) return;
    const std::string_view spelling = in_.Spelling(name);
    if (!settled_.insert(spelling).second || IsPythonBuiltin(spelling)) return;
    if (spelling.starts_with("__") || spelling == "metadata") return;
    if (in_.Lookup(in_.Id(name)).is_bound() || IsQuoted(spelling)) return;
    in_.Report(
        codes::kUndefinedName, name.span,
        fmt::format("`{}` is not defined{}", spelling, DidYouMean(spelling, bindings_.Names())));
  }

  Interpreter& in_;
  const syntax::Tree& tree_;
  const FileBindings& bindings_;
  const Node& factory_;
  /// The names that need no more thought.
  std::unordered_set<std::string_view> settled_;
};

}  // namespace

void CheckFactoryNames(Interpreter& in, std::span<const Span> scripts,
                       const Diagnostics& reported) {
  const syntax::Tree& tree = *in.main_file().tree;
  // What did not parse, and what `globals()` is given, may bind any name.
  if (in.is_dump || !tree.diagnostics().empty() || tree.Find("globals")) return;
  std::set<const Node*> factories;
  for (const Span script : scripts) {
    const std::vector<const Node*> path = PathTo(tree.root(), script);
    const auto outermost = std::ranges::find(path, Kind::kFunction, &Node::kind);
    if (outermost != path.end() && (*outermost)->span != script) factories.insert(*outermost);
  }
  if (factories.empty()) return;
  const FileBindings bindings(tree);
  for (const Node* factory : factories) Sweep(in, bindings, *factory, reported);
}

}  // namespace tvmscript::eval

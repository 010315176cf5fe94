#include "edit_recording.h"

#include <algorithm>
#include <array>

#include "contexts.h"
#include "python/world.h"
#include "tvmscript/syntax/commented_imports.h"
#include "tvmscript/syntax/search.h"
#include "version_imports.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// A project's own module may hand these on.
constexpr std::array<std::string_view, 3> kDialects{"I", "R", "T"};

std::string PathOf(const Value& value) {
  if (value.tag() == Value::Tag::kNamespace) return value.space().path;
  return value.tag() == Value::Tag::kBuiltin ? value.builtin().name : "";
}

class MeaningSearch {
 public:
  MeaningSearch(Interpreter& in, EditFacts& facts) : in_(in), meanings_(facts.meanings) {}

  void Run() {
    const syntax::Tree& tree = *in_.main_file().tree;
    const Span file{0, static_cast<uint32_t>(tree.source().text().size())};
    std::vector<std::string_view> prefixes(kDialects.begin(), kDialects.end());
    ForEachCommentedImport(tree, [&](const syntax::CommentedImport& imported) {
      if (in_.is_dump && std::ranges::count(prefixes, imported.alias) == 0)
        prefixes.push_back(imported.alias);
    });
    for (const std::string_view dialect : prefixes) {
      const std::optional<syntax::Symbol> symbol = tree.Find(dialect);
      if (!symbol) continue;
      std::string path = PathOf(in_.Lookup(in_.Id(dialect)));
      if (!path.empty()) meanings_.push_back({*symbol, file, std::move(path)});
    }
    Visit(tree.root(), file, /*hides=*/true);
  }

 private:
  /// `scope` is the body of the innermost function, or the file. A binding there does not surely
  /// hide an import if it stands in a class, or in a branch of the top level, as a fallback does.
  void Visit(const Node& node, Span scope, bool hides) {
    if (node.kind == Kind::kImport || node.kind == Kind::kImportFrom)
      return Import(node, scope, hides);
    if (hides) HideTargets(node, scope);
    if (node.kind == Kind::kFunction) {
      scope = node.back().span;
      hides = true;
      for (const Node& parameter : node[syntax::kParametersPart].children())
        Hide(parameter[0], scope, scope.begin);
    }
    const bool is_branch = node.kind == Kind::kIf || node.kind == Kind::kTry;
    if (node.kind == Kind::kClass || (is_branch && scope.begin == 0)) hides = false;
    for (const Node& child : node.children()) {
      if (child.kind >= Kind::kBlock) Visit(child, scope, hides);
    }
  }

  void Import(const Node& statement, Span scope, bool hides) {
    const bool is_from = statement.kind == Kind::kImportFrom;
    const bool is_tvm = IsTvmImport(*in_.main_file().tree, statement);
    for (const Node& alias : statement.children().subspan(is_from ? 2 : 0)) {
      if (alias[0].count == 0) continue;
      const Node& name = alias[1].present() ? alias[1] : alias[0][0];
      if (std::ranges::count(kDialects, in_.Spelling(name)) > 0) {
        meanings_.push_back({name.symbol(), scope, PathOf(EvalImport(in_, statement, alias))});
      } else if (is_tvm) {
        meanings_.push_back({name.symbol(), scope, PathOf(ImportBuiltIn(in_, statement, alias))});
      } else if (hides) {
        Hide(name, scope, statement.span.end);
      }
    }
  }

  /// Those of a statement, or of a clause of one.
  void HideTargets(const Node& node, Span scope) {
    if (node.kind == Kind::kAssign) {
      for (const Node& target : node.children().first(node.count - 1))
        Hide(target, scope, node.span.end);
    } else if (node.kind == Kind::kAnnotated && node[2].present()) {
      Hide(node[0], scope, node.span.end);
    } else if (node.kind == Kind::kFor) {
      Hide(node[0], scope, node[1].span.end);
    } else if (node.kind == Kind::kWithItem || node.kind == Kind::kHandler) {
      Hide(node[1], scope, node[1].span.begin);
    } else if (IsDefinition(node)) {
      Hide(node[syntax::kNamePart], scope, node.span.end);
    }
  }

  /// From the offset `from` on. At the top level, the evaluator knows what the name then is.
  void Hide(const Node& target, Span scope, uint32_t from) {
    if (target.kind == Kind::kTuple || target.kind == Kind::kList ||
        target.kind == Kind::kStarred) {
      for (const Node& item : target.children()) Hide(item, scope, from);
    } else if (target.kind == Kind::kName &&
               std::ranges::count(meanings_, target.symbol(), &EditFacts::Meaning::symbol) > 0) {
      meanings_.push_back({target.symbol(),
                           {from, scope.end},
                           scope.begin == 0 ? PathOf(in_.Lookup(in_.Id(target))) : ""});
    }
  }

  Interpreter& in_;
  std::vector<EditFacts::Meaning>& meanings_;
};

}  // namespace

void RecordMeanings(Interpreter& in, EditFacts& facts) {
  const Interpreter::Enter quietly(in, Quiet(in));
  MeaningSearch(in, facts).Run();
}

void RecordAssignment(const Interpreter& in, const Node& name, Effect effect, const Value& given,
                      const Value& bound) {
  if (EditFacts* facts = EditSink(in))
    facts->assignments.push_back({&name, effect, given.As<ir::Expr>(), bound.As<ir::Expr>()});
}

void RecordSteppedLoad(const Interpreter& in, const Node& subscript, const Value& value) {
  const auto* load = value.As<ir::TensorLoad>();
  const Node& last = subscript[1].kind == Kind::kTuple && subscript[1].count > 0
                         ? subscript[1].back()
                         : subscript[1];
  if (load == nullptr || last.kind != Kind::kSlice) return;
  if (EditFacts* facts = EditSink(in)) facts->slice_loads.push_back({subscript.span, load});
}

void RecordOwner(const Interpreter& in, const Node& attribute, const Value& owner) {
  const auto* expr = owner.As<ir::Expr>();
  if (expr == nullptr || expr->ty.As<ir::BufferType>() != nullptr) return;
  if (EditFacts* facts = EditSink(in)) facts->owners.push_back({attribute.span, expr});
}

void RecordExpansion(const Interpreter& in, const File& file, const Node& definition) {
  EditFacts* facts = EditSink(in);
  if (facts != nullptr && &file == &in.main_file() && definition.kind == Kind::kFunction)
    facts->expansions.push_back({in.call_sites.front().span, &definition});
}

}  // namespace tvmscript::eval

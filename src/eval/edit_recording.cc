#include "edit_recording.h"

#include <algorithm>
#include <array>

#include "python/world.h"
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
    for (const std::string_view dialect : kDialects) {
      const std::optional<syntax::Symbol> symbol = tree.Find(dialect);
      if (!symbol) continue;
      std::string path = PathOf(in_.Lookup(in_.Id(dialect)));
      if (!path.empty()) meanings_.push_back({*symbol, file, std::move(path)});
    }
    Visit(tree.root(), file);
  }

 private:
  void Visit(const Node& node, Span scope) {
    if (node.kind == Kind::kImport || node.kind == Kind::kImportFrom) return Import(node, scope);
    if (node.kind == Kind::kFunction) {
      scope = node.back().span;
      for (const Node& parameter : node[syntax::kParametersPart].children())
        Hide(parameter[0], scope);
    }
    // What the file's top level binds to these has been looked up.
    if ((node.kind == Kind::kAssign || node.kind == Kind::kAnnotated) && scope.begin != 0)
      Hide(node[0], {node.span.end, scope.end});
    for (const Node& child : node.children()) {
      if (child.kind >= Kind::kBlock) Visit(child, scope);
    }
  }

  void Import(const Node& statement, Span scope) {
    const bool is_from = statement.kind == Kind::kImportFrom;
    const bool is_tvm = IsTvmImport(*in_.main_file().tree, statement);
    for (const Node& alias : statement.children().subspan(is_from ? 2 : 0)) {
      if (alias[0].count == 0) continue;
      const Node& name = alias[1].present() ? alias[1] : alias[0][0];
      if (!is_tvm && std::ranges::count(kDialects, in_.Spelling(name)) == 0) continue;
      meanings_.push_back({name.symbol(), scope, PathOf(EvalImport(in_, statement, alias))});
    }
  }

  void Hide(const Node& target, Span scope) {
    if (target.kind == Kind::kTuple) {
      for (const Node& item : target.children()) Hide(item, scope);
    } else if (target.kind == Kind::kName &&
               std::ranges::count(meanings_, target.symbol(), &EditFacts::Meaning::symbol) > 0) {
      meanings_.push_back({target.symbol(), scope, ""});
    }
  }

  Interpreter& in_;
  std::vector<EditFacts::Meaning>& meanings_;
};

}  // namespace

void RecordMeanings(Interpreter& in, EditFacts& facts) {
  const Interpreter::Enter quietly(
      in, {.file = in.context.file, .scope = in.context.scope, .is_host = true});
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

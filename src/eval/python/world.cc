#include "world.h"

#include <algorithm>

#include "host_scope.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/eval/detect_version.h"
#include "tvmscript/syntax/commented_imports.h"
#include "tvmscript/syntax/script_decorators.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

void BindUsualNames(Interpreter& in, Scope& scope) {
  Library& library = in.library();
  for (const std::string_view name : {"I", "T", "R", "Axis", "tvm"})
    scope.Bind(in.Id(name), Value::Of(library.Space(name)));
  scope.Bind(in.Id("Tx"), Value::Of(library.Space("T.tile")));
  scope.Bind(in.Id("TypeVar"), library.Find(library.Space("typing"), "TypeVar"));
}

/// A dump that was printed with other prefixes names them in its header.
void BindPrefixes(Interpreter& in, Scope& scope) {
  ForEachCommentedImport(*in.main_file().tree, [&](const syntax::CommentedImport& imported) {
    const std::string path = fmt::format("{}.{}", imported.module, imported.name);
    if (const std::string_view dialect = DialectOf(path);
        !dialect.empty() && !imported.alias.empty())
      scope.Bind(in.Id(imported.alias), Value::Of(in.library().Space(dialect)));
  });
}

/// Whether `expression` is a literal, or starts from TVM's names, as `T.int64(4)` does.
bool IsSetting(const syntax::Tree& tree, const Node& expression) {
  switch (expression.kind) {
    case Kind::kName: {
      const std::string_view name = tree.Spelling(expression.symbol());
      return name == "T" || name == "tvm";
    }
    case Kind::kAttribute:
      return IsSetting(tree, expression[0]);
    case Kind::kKeyword:
      return IsSetting(tree, expression[1]);
    case Kind::kInteger:
    case Kind::kFloat:
    case Kind::kString:
    case Kind::kTrue:
    case Kind::kFalse:
    case Kind::kNone:
    case Kind::kUnary:
    case Kind::kTuple:
    case Kind::kList:
    case Kind::kDict:
    case Kind::kPair:
    case Kind::kCall:
      return std::ranges::all_of(expression.children(),
                                 [&](const Node& part) { return IsSetting(tree, part); });
    default:
      return false;
  }
}

Value EvalSetting(Interpreter& in, const Define& define) {
  const File* file = nullptr;
  try {
    file = &in.ParseExpression(define.value);
  } catch (const Error&) {
    return Value::Text(define.value);
  }
  const Node& expression = file->tree->root()[0][0];
  if (expression.kind == Kind::kName || !IsSetting(*file->tree, expression))
    return Value::Text(define.value);
  const Label place{&in.main_file().tree->source(), {}, {}};
  const auto scope = std::make_shared<Scope>(nullptr);
  BindUsualNames(in, *scope);
  const Interpreter::Enter enter(in, {.file = file, .scope = scope, .quoted_at = &place});
  return Eval(in, expression);
}

}  // namespace

std::shared_ptr<Scope> World::NewScope(Interpreter& in) {
  auto scope = std::make_shared<Scope>(nullptr);
  // A page need not show its imports.
  const bool is_excerpt = !in.main_file().tree->source().origins().empty();
  if (in.is_dump || is_excerpt) BindUsualNames(in, *scope);
  if (in.is_dump) BindPrefixes(in, *scope);
  scope->lazy = std::make_unique<World>(in, scope);
  in.ClearAtEnd(scope);
  return scope;
}

World& World::Of(const Interpreter& in) {
  const Scope* scope = in.context.scope.get();
  while (scope->parent) scope = scope->parent.get();
  return dynamic_cast<World&>(*scope->lazy);
}

World::World(Interpreter& in, const std::shared_ptr<Scope>& scope)
    : in_(in), scope_(scope), unindexed_{&in.main_file()} {
  for (const Define& define : in.options.defines)
    settings_[in.Id(define.name)] = {EvalSetting(in, define)};
}

Value World::Defined(NameId name) {
  const auto found = settings_.find(name);
  if (found == settings_.end()) return {};
  found->second.used = true;
  return found->second.value;
}

void World::Offer(NameId name, bool is_parameter) {
  if (settings_.empty()) return;
  offered_.push_back(in_.Spelling(name));
  if (is_parameter) Defined(name);
}

void World::ReportUnusedDefines() {
  std::string names;
  std::string suggestion;
  for (const Define& define : in_.options.defines) {
    if (std::exchange(settings_.at(in_.Id(define.name)).used, true)) continue;
    names += fmt::format("{}`{}`", names.empty() ? "" : ", ", define.name);
    std::erase(offered_, define.name);
    if (suggestion.empty()) suggestion = DidYouMean(define.name, offered_);
  }
  if (names.empty()) return;
  in_.Report(codes::kUndefinedName, {},
             fmt::format("`-D` sets {}, which no definition uses{}", names, suggestion));
}

const std::shared_ptr<Scope>& World::ModuleScope(const syntax::Tree& tree) {
  std::shared_ptr<Scope>& scope = modules_[&tree];
  if (scope) return scope;
  unindexed_.push_back(&in_.AddFile(tree));
  return scope = HostScope::New(in_, *unindexed_.back(), tree.root(), scope_.lock());
}

std::vector<World::ClassStatement> World::ClassesWith(std::string_view name) {
  for (const File* file : std::exchange(unindexed_, {})) IndexClasses(*file, file->tree->root());
  const auto found = classes_.find(name);
  return found != classes_.end() ? found->second : std::vector<ClassStatement>();
}

void World::IndexClasses(const File& file, const Node& block) {
  for (const Node& statement : block.children()) {
    if (LooksLikeScript(*file.tree, statement)) continue;
    ForEachBlock(statement, [&](const Node& inner) { IndexClasses(file, inner); });
    if (statement.kind != Kind::kClass) continue;
    const auto add = [&](const Node& definition) {
      const Node& name = definition[syntax::kNamePart];
      classes_[file.tree->Spelling(name.symbol())].push_back({&file, &statement});
    };
    add(statement);
    for (const Node& member : statement.back().children()) {
      if (member.kind == Kind::kFunction) add(member);
    }
  }
}

}  // namespace tvmscript::eval

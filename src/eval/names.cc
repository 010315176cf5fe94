#include "names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "builtin.h"
#include "definition.h"
#include "fixes.h"
#include "free_globals.h"
#include "relax/relax.h"
#include "symbols.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/syntax/broken.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

std::vector<NameId> VisibleNames(const Interpreter& in) {
  std::vector<NameId> names;
  for (const Scope* scope = in.context.scope.get(); scope != nullptr; scope = scope->parent.get())
    scope->List(names);
  // An undefined name is bound once it is reported, but is nothing to suggest.
  std::erase_if(names, [&](NameId name) {
    const Value* value = in.context.scope->Find(name);
    return value != nullptr && value->is_unknown() && value->origin().reported;
  });
  return names;
}

/// How the function being read can say "the module" by an alias of its own, or empty.
std::string_view ModuleAlias(Interpreter& in, const ModuleMembers& module) {
  const File& file = *in.context.file;
  if (!file.aliases) {
    auto& aliases = file.aliases.emplace();
    Walk(file.tree->root(), [&](const Node& node) {
      if (node.kind == syntax::Kind::kAssign && node[0].kind == syntax::Kind::kName &&
          node.back().kind == syntax::Kind::kName)
        aliases[in.Id(node.back())].insert(in.Id(node[0]));
      return node.kind >= syntax::Kind::kBlock;
    });
  }
  // `cls` also stands for the module once its lack has been reported.
  std::set<NameId>& names = (*file.aliases)[in.Id(module.name)];
  names.insert(in.Id("cls"));
  for (const NameId name : names) {
    const Value* value = in.context.scope->Find(name);
    if (value != nullptr && value->cell() == &module) return in.Spelling(name);
  }
  return "";
}

/// Whether the module's own name means the module here.
bool IsVisible(Interpreter& in, const ModuleMembers& module) {
  return in.Lookup(in.Id(module.name)).cell() == &module;
}

Role RoleOf(const Interpreter& in, const Node& name, const ModuleMembers::Member& member) {
  const std::vector<const Node*> path = PathTo(in.context.file->tree->root(), name.span);
  // `relu(x)` in a function `relu` is more likely an operator than a recursion.
  const auto is_itself = [&](const Node* node) {
    return node->kind == syntax::Kind::kFunction &&
           (*node)[syntax::kNamePart].span == member.name_span;
  };
  return std::ranges::any_of(path, is_itself) ? Role::kOther : RoleAtEnd(in, path);
}

Value ReportBareGlobal(Interpreter& in, const Node& name, ModuleMembers& module,
                       const ModuleMembers::Member& member) {
  const std::string_view spelling = in.Spelling(name);
  const std::string_view alias = ModuleAlias(in, module);
  const std::string cure = !alias.empty() ? fmt::format("`{}.{}`", alias, spelling)
                                          : fmt::format("`{0}.{1}`, or `cls.{1}` after `cls = {0}`",
                                                        module.name, spelling);
  const Role role = RoleOf(in, name, member);
  const bool has_fix = role != Role::kOther && (!alias.empty() || IsVisible(in, module));
  Value unknown = in.Report(
      codes::kBareGlobal, name.span,
      fmt::format("`{}` is a function of module `{}`; write {}", spelling, module.name, cure),
      {in.At(member.name_span, "defined here")},
      has_fix ? QualifyName(in, name, alias.empty() ? module.name : alias) : Fix());
  return role != Role::kOther ? member.global : unknown;
}

Value ReportUndefined(Interpreter& in, const Node& name) {
  const std::string_view spelling = in.Spelling(name);
  ModuleMembers* module = in.context.module;
  if (const auto* member = module != nullptr ? module->Find(spelling) : nullptr) {
    return ReportBareGlobal(in, name, *module, *member);
  }
  Value stand_in;
  if (module != nullptr && spelling == "cls") {
    in.Report(
        codes::kUnboundAlias, name.span,
        in.context.tir != nullptr
            ? fmt::format("`cls` is not bound; a prim_func calls its module `{}`", module->name)
            : fmt::format("`cls` is not bound; add `cls = {}` to the function", module->name),
        {}, IsVisible(in, *module) ? BindModuleAlias(in, name, module->name) : Fix());
    stand_in = Value::Share(*module);
  } else if (in.context.scope->WasBound(in.Id(name))) {
    stand_in = in.Report(
        codes::kScopeEscape, name.span,
        fmt::format(
            "`{}` is not defined here, because the block that binds it has ended{}", spelling,
            in.context.relax != nullptr ? "; a dataflow block must list it in `R.output`" : ""));
  } else {
    const std::string suggestion = SuggestAmong(in, spelling, [&] {
      std::vector<std::string_view> candidates;
      for (const NameId visible : VisibleNames(in)) candidates.push_back(in.Spelling(visible));
      candidates.insert(candidates.end(), {"range", "min", "max", "len", "True", "False"});
      return candidates;
    });
    stand_in = in.Report(codes::kUndefinedName, name.span,
                         fmt::format("`{}` is not defined{}", spelling, suggestion));
  }
  // The function's other uses of the name are the same mistake.
  if (!in.context.is_host && in.context.quoted_at == nullptr)
    in.context.scope->BindOutermost(in.Id(name), stand_in);
  return stand_in;
}

}  // namespace

std::string SuggestAmong(Interpreter& in, std::string_view name,
                         FunctionRef<std::vector<std::string_view>()> list) {
  // Listing has a cost of its own, even where it finds few.
  constexpr size_t kLeastComparisons = 200;
  if (in.compared_names > limits::kComparedNames) return "";
  const std::vector<std::string_view> candidates = list();
  in.compared_names += std::max(candidates.size(), kLeastComparisons);
  return DidYouMean(name, candidates);
}

Value EvalName(Interpreter& in, const Node& name) {
  const NameId id = in.Id(name);
  Value value = in.Lookup(id);
  if (value.is_bound() && value.As<TypeVar>() == nullptr) return value;
  if (in.context.symbols != nullptr) {
    if (Value symbol = in.context.symbols->Resolve(id, value); symbol.is_bound()) return symbol;
  }
  if (value.is_bound()) return value;
  if (Value global = in.library().Global(name); global.is_bound()) {
    // A kernel may be called `sum` or `max`.
    if (Value kernel = FreeGlobal(in, name, /*is_builtin=*/true); kernel.is_bound()) return kernel;
    const auto* member =
        in.context.module != nullptr ? in.context.module->Find(in.Spelling(id)) : nullptr;
    if (member == nullptr || RoleOf(in, name, *member) != Role::kKernel) return global;
  }
  if (in.Spelling(id) == "metadata") return OmittedMetadataTable(in, name.span);
  const File& file = *in.context.file;
  if (!file.broken_words) file.broken_words = BrokenWords(*file.tree, file.tree->root());
  if (file.broken_words->contains(in.Spelling(id))) return Interpreter::StillUnknown();
  if (Value callee = FreeGlobal(in, name, /*is_builtin=*/false); callee.is_bound()) return callee;
  return ReportUndefined(in, name);
}

}  // namespace tvmscript::eval

#include <algorithm>
#include <array>

#include "../version_imports.h"
#include "bindings.h"
#include "host_scope.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"
#include "world.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// A module as one file names it.
struct ModuleName {
  const Source* from;
  std::string dotted;
  uint32_t dots;

  [[nodiscard]] ModuleName Child(std::string_view name) const {
    return {from, dotted.empty() ? std::string(name) : (dotted + '.').append(name), dots};
  }
  [[nodiscard]] std::string Written() const { return std::string(dots, '.') + dotted; }
};

ModuleName NameOf(const Interpreter& in, std::span<const Node> parts, uint32_t dots) {
  ModuleName module{&in.context.file->tree->source(), "", dots};
  for (const Node& part : parts) module = module.Child(in.Spelling(part));
  return module;
}

ModuleName SourceOf(const Interpreter& in, const Node& statement) {
  return NameOf(in, statement[1].children(), static_cast<uint32_t>(statement[0].integer()));
}

/// Unbound if the module is not built in. TVM's own files may name its modules with dots.
Value FindBuiltIn(Interpreter& in, const ModuleName& module) {
  if (module.dots == 0) return in.library().Import(AsTvmModule(module.dotted));
  if (in.options.host == nullptr) return {};
  const std::string package = in.options.host->Package(*module.from, module.dots);
  if (package.empty()) return {};
  return in.library().Import(module.dotted.empty() ? package : package + "." + module.dotted);
}

const syntax::Tree* FindFile(const Interpreter& in, const ModuleName& module) {
  Host* host = in.options.host;
  return host != nullptr ? host->Import(*module.from, module.dotted, module.dots) : nullptr;
}

/// What the module's own file binds, or unbound.
Value FindInFile(Interpreter& in, const ModuleName& module, std::string_view name) {
  const syntax::Tree* tree = FindFile(in, module);
  return tree != nullptr ? World::Of(in).ModuleScope(*tree)->lazy->Find(in.Id(name)) : Value();
}

Value FindMember(Interpreter& in, const ModuleName& module, std::string_view name);

/// Whether the file's names are those that it spells, and `name` is none of them. It is not so with
/// a star import or a statement that did not parse, or if the file can reach its own namespace.
bool SurelyLacks(const syntax::Tree& tree, std::string_view name) {
  const auto is_spelt = [&](std::string_view word) { return tree.Find(word).has_value(); };
  return !name.starts_with("__") && tree.diagnostics().empty() &&
         std::ranges::none_of(std::array<std::string_view, 6>{name, "__getattr__", "__name__",
                                                              "globals", "vars", "exec"},
                              is_spelt) &&
         Bindings(tree, nullptr, tree.root().children()).stars.empty();
}

/// Empty unless importing `name` from one of the project's modules fails. A package may have it as
/// a module that is not written in Python.
std::string ComplaintAbout(Interpreter& in, const ModuleName& module, std::string_view name) {
  const syntax::Tree* tree = FindFile(in, module);
  if (tree == nullptr || tree->source().name().ends_with("__init__.py") ||
      !SurelyLacks(*tree, name))
    return "";
  std::vector<std::string_view> names;
  const Bindings bindings(*tree, nullptr, tree->root().children());
  names.reserve(bindings.named.size());
  for (const Binding& binding : bindings.named)
    names.push_back(tree->Spelling(binding.name->symbol()));
  return fmt::format("the module `{}` has no `{}`{}", module.Written(), name,
                     DidYouMean(name, names));
}

/// Empty unless the module's file has an error, which may then hide any name.
std::string FaultOf(const Interpreter& in, const ModuleName& module) {
  const syntax::Tree* tree = FindFile(in, module);
  if (tree == nullptr) return "";
  const auto error =
      std::ranges::find(tree->diagnostics(), Severity::kError, &Diagnostic::severity);
  if (error == tree->diagnostics().end()) return "";
  const Position place = tree->source().Place(error->span.begin);
  return fmt::format("`{}` cannot be read: {}:{}:{}: {}", module.Written(), tree->source().name(),
                     place.row, place.column, error->message);
}

/// One of the project's own modules.
class ProjectModule final : public Cell {
 public:
  explicit ProjectModule(ModuleName name) : name_(std::move(name)) {}
  [[nodiscard]] std::string Describe() const override {
    return fmt::format("the module `{}`", name_.Written());
  }
  Value Attribute(Interpreter& in, std::string_view name) override {
    Value member = FindMember(in, name_, name);
    if (member.is_bound()) return member;
    if (const std::string complaint = ComplaintAbout(in, name_, name); !complaint.empty())
      Fail(codes::kUndefinedMember, "{}", complaint);
    if (const std::string fault = FaultOf(in, name_); !fault.empty())
      Fail(codes::kUnsupported, "{}", fault);
    Fail(codes::kUnsupported, "`{}` is not found in {}", name, Describe());
  }

 private:
  ModuleName name_;
};

Value FindModule(Interpreter& in, const ModuleName& module) {
  Value built_in = FindBuiltIn(in, module);
  if (built_in.is_bound() || FindFile(in, module) == nullptr) return built_in;
  return Value::New<ProjectModule>(module);
}

Value FindBuiltInMember(Interpreter& in, const ModuleName& module, std::string_view name) {
  const Value space = FindBuiltIn(in, module);
  return space.tag() == Value::Tag::kNamespace ? in.library().Find(space.space(), name) : Value();
}

Value FindMember(Interpreter& in, const ModuleName& module, std::string_view name) {
  Value member = FindBuiltInMember(in, module, name);
  if (member.is_bound()) return member;
  member = FindInFile(in, module, name);
  if (member.is_bound() && !member.is_unknown()) return member;
  // A package that imports its own module is a cycle at first sight.
  const ModuleName child = module.Child(name);
  return FindFile(in, child) != nullptr ? FindModule(in, child) : member;
}

/// Whether the statement stands at the top level of the main file.
bool IsUnconditional(const Interpreter& in, const Node& statement) {
  return in.context.file == &in.main_file() &&
         PathTo(in.main_file().tree->root(), statement.span)[1] == &statement;
}

bool HasOwnImport(const syntax::Tree& tree, const Node& block) {
  return std::ranges::any_of(block.children(), [&](const Node& statement) {
    if (statement.kind == Kind::kImportFrom) {
      const std::string_view module = tree.source().Text(statement[1].span);
      return module != "typing" && module != "__future__";
    }
    bool found = statement.kind == Kind::kImport;
    if (LooksLikeScript(tree, statement)) return false;
    ForEachBlock(statement, [&](const Node& inner) { found = found || HasOwnImport(tree, inner); });
    return found;
  });
}

}  // namespace

Value EvalImport(Interpreter& in, const Node& statement, const Node& alias) {
  const std::span<const Node> parts = alias[0].children();
  if (statement.kind == Kind::kImport) {
    const ModuleName module = NameOf(in, alias[1].present() ? parts : parts.first(1), 0);
    Value found = FindModule(in, module);
    if (found.is_bound()) return found;
    return in.Unknown(alias.span, fmt::format("the module `{}` is not read", module.Written()));
  }
  const ModuleName module = SourceOf(in, statement);
  const std::string_view name = in.Spelling(parts.front());
  Value found = FindMember(in, module, name);
  if (found.is_bound()) return found;
  if (std::string complaint = ComplaintAbout(in, module, name);
      !complaint.empty() && IsUnconditional(in, statement)) {
    const Interpreter::Enter aloud(in, {.file = in.context.file, .scope = in.context.scope});
    return in.Report(codes::kUndefinedMember, parts.front().span, std::move(complaint));
  }
  if (std::string fault = FaultOf(in, module); !fault.empty())
    return in.Unknown(alias.span, std::move(fault));
  if (FindFile(in, module) != nullptr)
    return in.Unknown(alias.span, fmt::format("`{}` does not define `{}`", module.Written(), name));
  return in.Unknown(alias.span,
                    fmt::format("`{}` of `{}` is not modelled", name, module.Written()));
}

Value ImportBuiltIn(Interpreter& in, const Node& statement, const Node& alias) {
  const std::span<const Node> parts = alias[0].children();
  if (statement.kind == Kind::kImport)
    return FindBuiltIn(in, NameOf(in, alias[1].present() ? parts : parts.first(1), 0));
  return FindBuiltInMember(in, SourceOf(in, statement), in.Spelling(parts.front()));
}

Value EvalStarImport(Interpreter& in, const Node& statement, std::string_view name) {
  if (name.starts_with('_')) return {};
  const ModuleName module = SourceOf(in, statement);
  Value member = FindBuiltInMember(in, module, name);
  if (member.is_bound()) return member;
  member = FindInFile(in, module, name);
  if (member.is_bound()) return member;
  const std::string fault = FaultOf(in, module);
  if (fault.empty() && FindFile(in, module) != nullptr) return {};
  // What has a meaning without the import is taken to keep it.
  if (const auto symbol = in.context.file->tree->Find(name)) {
    const Node node{.kind = Kind::kName, .span = statement.span, .payload = {.symbol = *symbol}};
    if (in.library().Global(node).is_bound()) return {};
  }
  return in.Unknown(
      statement.span,
      fault.empty() ? fmt::format("`{}` may come from `{}`", name, module.Written()) : fault,
      std::string(name));
}

void RunImport(Interpreter& in, const Node& statement) {
  const Bindings bindings(*in.context.file->tree, nullptr, {&statement, 1});
  if (!bindings.stars.empty())
    Fail(codes::kInvalidStatement, "`import *` can only stand at the top of a module");
  for (const Binding& binding : bindings.named)
    in.Bind(*binding.name, EvalImport(in, statement, *binding.part));
}

bool IsTvmImport(const syntax::Tree& tree, const Node& statement) {
  const auto is_tvm = [&](const Node& dotted) {
    return dotted.count > 0 && AsTvmModule(tree.Spelling(dotted[0].symbol())) == "tvm";
  };
  if (statement.kind == Kind::kImportFrom)
    return statement[0].integer() == 0 && is_tvm(statement[1]);
  return statement.kind == Kind::kImport &&
         std::ranges::any_of(statement.children(),
                             [&](const Node& alias) { return is_tvm(alias[0]); });
}

bool IsDump(const syntax::Tree& tree) { return !HasOwnImport(tree, tree.root()); }

}  // namespace tvmscript::eval

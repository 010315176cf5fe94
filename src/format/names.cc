#include "format/names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "format/writer.h"
#include "tvmscript/syntax/commented_imports.h"
#include "tvmscript/syntax/script_decorators.h"

namespace tvmscript::format {
namespace {

using syntax::Node;
using enum syntax::Kind;

constexpr auto kDialects = std::to_array<std::string_view>({"T", "Tx", "R", "I"});
/// Like the dialects, these are TVM's in a file that does not bind them, such as a dump.
constexpr auto kUsualNames = std::to_array<std::string_view>(
    {"tvm", "script", "tir", "tirx", "relax", "prim_func", "ir_module"});

bool IsAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Names::Names(const syntax::Tree& tree) : tree_(tree) {
  ReadScope(tree.root().children());
  final_bindings_.swap(bindings_);
  ForEachCommentedImport(tree, [&](const syntax::CommentedImport& imported) {
    if (imported.module == "tvm.script" && !final_bindings_.contains(imported.alias))
      Bind(imported.alias, {Origin::kTvm, imported.name});
  });
  bound_.clear();
}

void Names::Read(const Node& statement) {
  if (statement.kind == kAssign && statement[0].kind == kName) {
    // An unknown value is most likely a local, such as a size called `T`, or a way to import.
    const Meaning meaning = Resolve(statement.back());
    if (meaning.origin != Origin::kUnknown) Bind(Text(statement[0]), meaning);
  } else if (IsDefinition(statement)) {
    Bind(Text(statement[syntax::kNamePart]), {.origin = Origin::kOther});
  } else if (statement.kind == kImport) {
    for (const Node& alias : statement.children()) {
      const Node& path = alias[0];
      const bool is_renamed = alias[1].present();
      Bind(Text(is_renamed ? alias[1] : path[0]),
           {OriginOf(path), Text(is_renamed ? path.back() : path[0])});
    }
  } else if (statement.kind == kImportFrom) {
    for (const Node& alias : statement.children().subspan(2)) ReadFrom(statement[1], alias);
  }
}

void Names::Inside(const Node& statement, FunctionRef<void()> visit) {
  const size_t known = bound_.size();
  const bool was_in_function =
      std::exchange(is_in_function_, is_in_function_ || statement.kind == kFunction);
  visit();
  is_in_function_ = was_in_function;
  if (!IsDefinition(statement)) return;
  for (; bound_.size() > known; bound_.pop_back()) bindings_[bound_.back()].pop_back();
}

bool Names::MakesScript(const Node& statement) const {
  if (!IsDefinition(statement)) return false;
  return std::ranges::any_of(statement[syntax::kDecoratorsPart].children(), [&](const Node& it) {
    const Meaning meaning = Resolve(it);
    return meaning.origin == Origin::kTvm && IsAmong(meaning.last_name, syntax::kScriptDecorators);
  });
}

void Names::ReadScope(std::span<const Node> nodes) {
  for (const Node& node : nodes) {
    Read(node);
    const bool has_blocks = IsCompound(node) || node.kind == kBlock || node.kind == kHandler;
    if (has_blocks && !IsDefinition(node)) ReadScope(node.children());
  }
}

void Names::ReadFrom(const Node& module, const Node& alias) {
  const Origin origin = OriginOf(module);
  const bool is_tilelang =
      origin != Origin::kTvm && module.count > 0 && Text(module[0]) == "tilelang";
  if (alias[0].count == 0) {
    // We do not know which of them the module has, so TVM's `*` hides no other binding.
    for (const std::string_view name : syntax::kScriptDecorators) {
      if (is_tilelang || (origin == Origin::kTvm && Find(bindings_, name) == nullptr))
        Bind(name, {origin, name});
    }
    return;
  }
  // `from .common import T` passes on what a module of the project has imported.
  const std::string_view original = Text(alias[0][0]);
  const bool is_tvms = origin == Origin::kTvm || (!is_tilelang && IsAmong(original, kDialects));
  Bind(alias[1].present() ? Text(alias[1]) : original,
       {is_tvms ? Origin::kTvm : OriginOf(alias[0]), original});
}

void Names::Bind(std::string_view name, Meaning meaning) {
  bindings_[name].push_back(meaning);
  bound_.push_back(name);
}

const Names::Meaning* Names::Find(const Bindings& bindings, std::string_view name) {
  const auto found = bindings.find(name);
  return found == bindings.end() || found->second.empty() ? nullptr : &found->second.back();
}

Names::Meaning Names::Resolve(const Node& node) const {
  if (node.kind == kCall) {
    // Another package's function may return anything, as `importlib.import_module` does.
    const Meaning callee = Resolve(node[0]);
    return callee.origin == Origin::kTvm ? callee : Meaning{};
  }
  if (node.kind == kAttribute) return {Resolve(node[0]).origin, Text(node[1])};
  if (node.kind != kName) return {};
  const std::string_view name = Text(node);
  const Meaning* meaning = Find(bindings_, name);
  if (meaning == nullptr && is_in_function_) meaning = Find(final_bindings_, name);
  if (meaning != nullptr) return *meaning;
  const bool is_usual = IsAmong(name, kDialects) || IsAmong(name, kUsualNames);
  return {is_usual ? Origin::kTvm : Origin::kUnknown, name};
}

Names::Origin Names::OriginOf(const Node& path) const {
  // Some packages hold a TVM of their own.
  const bool is_tvms = std::ranges::any_of(path.children(), [&](const Node& part) {
    return Text(part) == "tvm" || Text(part) == "tvmscript";
  });
  return is_tvms ? Origin::kTvm : Origin::kOther;
}

std::string_view Names::Text(const Node& name) const { return tree_.Spelling(name.symbol()); }

}  // namespace tvmscript::format

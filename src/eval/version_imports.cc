#include "version_imports.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tvmscript/eval/respelling.h"
#include "version_markers.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Node;
using Visitor = FunctionRef<void(const ImportedName&)>;

constexpr std::string_view kOurPackage = "tvmscript";

std::string Extended(const syntax::Tree& tree, std::string path, const Node& dotted) {
  for (const Node& part : dotted.children()) {
    if (!path.empty() && path != ".") path += '.';
    path += tree.Spelling(part.symbol());
  }
  return AsTvmModule(path);
}

void Walk(const syntax::Tree& tree, const Node& node, bool is_guarded, Visitor visit) {
  if (node.kind == Kind::kImport) {
    for (const Node& alias : node.children())
      visit({Extended(tree, "", alias[0]), node, alias, is_guarded});
  } else if (node.kind == Kind::kImportFrom) {
    const std::string module = Extended(tree, node[0].integer() > 0 ? "." : "", node[1]);
    for (const Node& alias : node.children().subspan(2))
      visit({Extended(tree, module, alias[0]), node, alias, is_guarded});
  } else if (node.kind < Kind::kExpression || node.kind > Kind::kAugmented) {
    is_guarded = is_guarded || node.kind == Kind::kTry || node.kind == Kind::kIf;
    for (const Node& child : node.children()) {
      if (child.kind >= Kind::kBlock) Walk(tree, child, is_guarded, visit);
    }
  }
}

/// The part of the statement that completes the name `module`.
Span PlaceOf(const ImportedName& name, std::string_view module) {
  const bool is_source = name.statement.kind == Kind::kImportFrom &&
                         std::ranges::count(module, '.') < name.statement[1].count;
  return is_source ? name.statement[1].span : name.alias[0].span;
}

}  // namespace

std::string AsTvmModule(std::string_view module) {
  if (!IsWithin(module, kOurPackage)) return std::string(module);
  return "tvm" + std::string(module.substr(kOurPackage.size()));
}

bool MentionsTvm(const syntax::Tree& tree) { return tree.Find("tvm") || tree.Find(kOurPackage); }

void ForEachImportedName(const syntax::Tree& tree, Visitor visit) {
  Walk(tree, tree.root(), false, visit);
}

bool IsWithin(std::string_view path, std::string_view module) {
  return path.starts_with(module) && (path.size() == module.size() || path[module.size()] == '.');
}

void CheckImports(const syntax::Tree& tree, dialect::Version version, Diagnostics& diagnostics) {
  if (!MentionsTvm(tree)) return;
  Span reported;
  ForEachImportedName(tree, [&](const ImportedName& name) {
    for (const VersionMarker& marker : VersionMarkers()) {
      if (marker.weight != VersionMarker::Weight::kImport || marker.versions.Contains(version) ||
          name.is_guarded || !IsWithin(name.path, marker.path))
        continue;
      const Span place = PlaceOf(name, marker.path);
      if (std::exchange(reported, place).begin == place.begin) return;
      diagnostics.push_back(
          Diagnostic::At(codes::kUndefinedMember, tree.source(), place,
                         fmt::format("TVM {} has no `{}`{}", Name(version), marker.path,
                                     UsesInstead(marker.path, version))));
      return;
    }
  });
}

}  // namespace tvmscript::eval

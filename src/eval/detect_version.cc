#include "tvmscript/eval/detect_version.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "eval/version_imports.h"
#include "eval/version_markers.h"
#include "tvmscript/syntax/commented_imports.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using dialect::Versions;
using syntax::Kind;
using syntax::Node;
using Place = VersionMarker::Place;
using Weight = VersionMarker::Weight;
using enum dialect::Version;

Versions Intersect(Versions a, Versions b) {
  return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

bool IsEmpty(Versions versions) { return versions.first > versions.last; }

std::string_view LastPart(std::string_view path) { return path.substr(path.rfind('.') + 1); }

/// What the markers call the module at `path`; empty if they never name it.
std::string_view RootName(std::string_view path) { return path == "tvm" ? "tvm" : DialectOf(path); }

/// Each marker, with the identifier that a file must have to use it.
const std::vector<std::pair<const VersionMarker*, std::string_view>>& MarkersByIdentifier() {
  static const auto kMarkers = [] {
    std::vector<std::pair<const VersionMarker*, std::string_view>> markers;
    for (const VersionMarker& marker : VersionMarkers())
      markers.emplace_back(&marker,
                           marker.keyword.empty() ? LastPart(marker.path) : marker.keyword);
    return markers;
  }();
  return kMarkers;
}

const std::vector<const VersionMarker*>& ImportMarkers() {
  static const auto kMarkers = [] {
    std::vector<const VersionMarker*> markers;
    for (const VersionMarker& marker : VersionMarkers()) {
      if (marker.weight == Weight::kImport) markers.push_back(&marker);
    }
    return markers;
  }();
  return kMarkers;
}

/// One place that speaks for some releases.
struct Evidence {
  Versions versions;
  Weight weight = Weight::kProof;
  Span span;

  [[nodiscard]] bool is_proof() const { return weight <= Weight::kProof; }
};

/// Finds the first use of each marker. The imports are always read. The rest of the tree is walked
/// only while an identifier of the file could still change the answer, which in a dump is seldom.
class Search {
 public:
  explicit Search(const syntax::Tree& tree, bool finds_all = false)
      : tree_(tree), finds_all_(finds_all) {
    for (const std::string_view root : {"I", "T", "R", "metadata"}) {
      if (const auto symbol = tree.Find(root)) roots_.push_back({*symbol, root});
    }
  }

  std::vector<Evidence> Run() && {
    ReadCommentedImports();
    if (MentionsTvm(tree_) || tree_.Find("tilelang"))
      ForEachImportedName(tree_, [&](const ImportedName& name) { ReadImport(name); });
    if (const Span use = FindTypeVariable(tree_); !use.empty())
      Add(Since(k27), Weight::kProof, use);
    ChooseCandidates();
    Walk(tree_.root());
    return std::move(found_);
  }

 private:
  struct Root {
    syntax::Symbol symbol = 0;
    std::string_view name;
  };

  /// A marker that has not been found, though the file has its identifier.
  struct Candidate {
    const VersionMarker* marker = nullptr;
    syntax::Symbol symbol = 0;
  };

  void Add(Versions versions, Weight weight, Span span) {
    found_.push_back({versions, weight, span});
    if (found_.back().is_proof()) proven_ = Intersect(proven_, versions);
  }

  void AddImport(std::string_view path, Weight weight, Span span) {
    for (const VersionMarker* marker : ImportMarkers()) {
      if (IsWithin(path, marker->path)) Add(marker->versions, weight, span);
    }
  }

  void ReadCommentedImports() {
    Span tirx;
    ForEachCommentedImport(tree_, [&](const syntax::CommentedImport& imported) {
      const std::string path = fmt::format("{}.{}", imported.module, imported.name);
      printed_ |= IsWithin(path, "tvm.script");
      if (path == "tvm.script.tirx") tirx = imported.span;
      if (path == "typing.TypeVar") Add(Since(k27), Weight::kHint, imported.span);
      // An import that someone has commented out proves nothing beside a real one.
      AddImport(path, tree_.Find("script") ? Weight::kHint : Weight::kImport, imported.span);
      const std::optional<syntax::Symbol> alias = tree_.Find(imported.alias);
      if (alias && !DialectOf(path).empty()) BindRoot(*alias, DialectOf(path));
    });
    // From 0.25, the printer writes the `Axis` import under that of `tirx`.
    if (!tirx.empty() && proven_.first == k24) Add(Until(k24), Weight::kPrinted, tirx);
  }

  void ReadImport(const ImportedName& imported) {
    const Node& alias = imported.alias;
    const Node& name = alias[0];
    const Weight weight = imported.is_guarded ? Weight::kHint : Weight::kImport;
    AddImport(imported.path, weight, name.count == 0 ? alias.span : name.span);
    if (name.count == 0) return;

    const bool renamed = alias[1].present();
    const syntax::Symbol bound = (renamed ? alias[1] : name[0]).symbol();
    const bool binds_last = renamed || imported.statement.kind == Kind::kImportFrom;
    BindRoot(bound, RootName(binds_last ? imported.path : AsTvmModule(tree_.Spelling(bound))));
  }

  /// `root` is empty for a module that no marker names.
  void BindRoot(syntax::Symbol bound, std::string_view root) {
    std::erase_if(roots_, [&](const Root& other) { return other.symbol == bound; });
    if (!root.empty()) roots_.push_back({bound, root});
  }

  /// Whether the file has a name for the start of a marker's path.
  [[nodiscard]] bool HasRoot(std::string_view path) const {
    return path.starts_with('*') || std::ranges::any_of(roots_, [&](const Root& root) {
             return path.empty() ? root.name.size() == 1 : IsWithin(path, root.name);
           });
  }

  void ChooseCandidates() {
    const bool names_tvm = MentionsTvm(tree_);
    for (const auto& [marker, identifier] : MarkersByIdentifier()) {
      if (marker->weight == Weight::kPrinted && !printed_) continue;
      if (marker->weight == Weight::kImport && !names_tvm) continue;
      const auto symbol = tree_.Find(identifier);
      if (!symbol || (finds_all_ && !HasRoot(marker->path))) continue;
      if (marker->path.empty() || tree_.Find(LastPart(marker->path)))
        candidates_.push_back({marker, *symbol});
    }
    Reconsider();
  }

  /// The search is over once every marker that is left allows the newest proven version, and no
  /// hint argues for an older one.
  void Reconsider() {
    const auto objects = [&](Versions versions, bool proof) {
      return !versions.Contains(proven_.last) && (proof || !IsEmpty(Intersect(versions, proven_)));
    };
    const bool open =
        finds_all_ || IsEmpty(proven_) ||
        std::ranges::any_of(candidates_,
                            [&](const Candidate& c) {
                              return objects(c.marker->versions, c.marker->is_proof());
                            }) ||
        std::ranges::any_of(found_, [&](const Evidence& e) { return objects(e.versions, false); });
    if (!open) candidates_.clear();
    wanted_.assign(candidates_.empty() ? 0 : tree_.spellings().size(), false);
    for (const Candidate& candidate : candidates_) wanted_[candidate.symbol] = true;
  }

  /// Whether `node` spells `path`, or with an empty one, any member of a dialect.
  [[nodiscard]] bool Spells(const Node& node, std::string_view path) const {
    if (path == "*") return true;
    if (node.kind == Kind::kName) {
      return std::ranges::any_of(roots_, [&](const Root& root) {
        return root.symbol == node.symbol() &&
               (path.empty() ? root.name.size() == 1 : root.name == path);
      });
    }
    if (node.kind != Kind::kAttribute) return false;
    if (path.empty()) return Spells(node[0], path);
    const size_t dot = path.rfind('.');
    return dot != path.npos && tree_.Spelling(node[1].symbol()) == path.substr(dot + 1) &&
           Spells(node[0], path.substr(0, dot));
  }

  /// Adds the candidates with the identifier `name` that `matches` accepts.
  template <class Predicate>
  void Confirm(const Node& name, Span span, Predicate matches) {
    if (candidates_.empty() || !wanted_[name.symbol()]) return;
    const size_t confirmed = std::erase_if(candidates_, [&](const Candidate& candidate) {
      if (candidate.symbol != name.symbol() || !matches(*candidate.marker)) return false;
      Add(candidate.marker->versions, candidate.marker->weight, span);
      return !finds_all_;
    });
    if (confirmed > 0) Reconsider();
  }

  void VisitCall(const Node& call) {
    const Node& callee = call[0];
    if (callee.kind != Kind::kAttribute) return;
    Confirm(callee[1], call.span, [&](const VersionMarker& marker) {
      return marker.place == Place::kUse && marker.keyword.empty() && marker.test != nullptr &&
             Spells(callee, marker.path) && marker.test(call);
    });
    for (const Node& argument : call.children()) {
      if (argument.kind != Kind::kKeyword) continue;
      Confirm(argument[0], argument[0].span, [&](const VersionMarker& marker) {
        return !marker.keyword.empty() && Spells(callee, marker.path) &&
               (marker.test == nullptr || marker.test(argument[1]));
      });
    }
  }

  /// Confirms the markers that have `head` as their path and stand at `place` of `whole`.
  void Visit(Place place, const Node& head, const Node& whole, Span span) {
    if (head.kind != Kind::kAttribute && head.kind != Kind::kName) return;
    Confirm(head.kind == Kind::kName ? head : head[1], span, [&](const VersionMarker& marker) {
      return marker.place == place && Spells(head, marker.path) &&
             (marker.test == nullptr || marker.test(whole));
    });
  }

  void Walk(const Node& node) {
    if (node.kind == Kind::kCall) {
      VisitCall(node);
    } else if (node.kind == Kind::kAttribute) {
      Confirm(node[1], node.span, [&](const VersionMarker& marker) {
        return marker.place == Place::kUse && marker.keyword.empty() && marker.test == nullptr &&
               Spells(node, marker.path);
      });
      if (node[0].kind == Kind::kName) return;
    } else if (node.kind == Kind::kSubscript) {
      Visit(Place::kTable, node[0], node[1], node.span);
    } else if (node.kind == Kind::kAnnotated) {
      const Node& type = node[1];
      const Node& head = type.kind == Kind::kCall || type.kind == Kind::kSubscript ? type[0] : type;
      Visit(Place::kAnnotation, head, node, head.span);
    }
    for (const Node& child : node.children()) {
      if (child.children().empty()) continue;
      if (candidates_.empty()) return;
      Walk(child);
    }
  }

  const syntax::Tree& tree_;
  /// Not only the first use of each marker that matters.
  bool finds_all_;
  /// The names under which the file knows the roots of the markers' paths.
  std::vector<Root> roots_;
  bool printed_ = false;
  std::vector<Candidate> candidates_;
  /// By symbol, whether a candidate has it.
  std::vector<bool> wanted_;
  std::vector<Evidence> found_;
  Versions proven_;
};

/// The version with the most imports on its side, then the most other proofs; then the newest.
Version BestFit(const std::vector<Evidence>& found) {
  const auto support = [&](Version version) {
    std::pair<int, int> votes;
    for (const Evidence& evidence : found) {
      if (!evidence.is_proof() || !evidence.versions.Contains(version)) continue;
      votes.first |= evidence.weight == Weight::kImport;
      ++votes.second;
    }
    return votes;
  };
  Version best = dialect::kOldest;
  for (auto minor = static_cast<int>(best); minor <= static_cast<int>(dialect::kNewest); ++minor) {
    if (support(static_cast<Version>(minor)) >= support(best)) best = static_cast<Version>(minor);
  }
  return best;
}

std::string Describe(const Source& source, const Evidence& evidence) {
  const std::string_view text = source.Text(evidence.span);
  const bool old = evidence.versions.last != dialect::kNewest;
  return fmt::format("`{}` needs TVM {} or {}", text.substr(0, text.find_first_of("\r\n")),
                     Name(old ? evidence.versions.last : evidence.versions.first),
                     old ? "earlier" : "later");
}

/// Points at the first proof against `version`, and at one that cannot hold together with it.
Diagnostic DescribeConflict(const Source& source, std::vector<Evidence> found, Version version) {
  std::erase_if(found, [](const Evidence& evidence) { return !evidence.is_proof(); });
  const Evidence& stray = *std::ranges::find_if(
      found, [&](const Evidence& evidence) { return !evidence.versions.Contains(version); });
  const Evidence& rival = *std::ranges::find_if(found, [&](const Evidence& evidence) {
    return IsEmpty(Intersect(evidence.versions, stray.versions));
  });
  Diagnostic finding =
      Diagnostic::At(codes::kMixedVersions, source, stray.span,
                     fmt::format("the file is between releases: {}, but {}; it is read as {}",
                                 Describe(source, stray), Describe(source, rival), Name(version)));
  finding.related.push_back({&source, rival.span, Describe(source, rival)});
  return finding;
}

}  // namespace

std::string_view DialectOf(std::string_view module) {
  const std::string_view last = LastPart(module);
  const std::string_view parent = module.substr(0, module.rfind('.'));
  if (parent != "tvm.script" && parent != "tvm.script.parser") return "";
  if (last == "tir" || last == "tirx") return "T";
  if (last == "relax") return "R";
  return last == "ir" ? "I" : "";
}

std::vector<VersionClue> FindVersionClues(const syntax::Tree& tree) {
  std::vector<VersionClue> clues;
  const auto is_script = [&](const syntax::Node* node) { return LooksLikeScript(tree, *node); };
  for (const Evidence& found : Search(tree, /*finds_all=*/true).Run()) {
    // What 0.25 asks of a definition, such as `s_tir=True`, other code cannot be said to lack.
    if (!found.is_proof() && found.versions.last == Version::k24 &&
        std::ranges::none_of(PathTo(tree.root(), found.span), is_script))
      continue;
    clues.push_back(
        {found.versions, found.span, found.weight == Weight::kImport, found.is_proof()});
  }
  std::ranges::sort(clues, {}, [](const VersionClue& clue) { return clue.span.begin; });
  return clues;
}

Versions DetectVersions(const syntax::Tree& tree, Diagnostics& diagnostics) {
  std::vector<Evidence> found = Search(tree).Run();
  Versions allowed;
  for (const Evidence& evidence : found) {
    if (evidence.is_proof()) allowed = Intersect(allowed, evidence.versions);
  }
  if (IsEmpty(allowed)) {
    const Version version = BestFit(found);
    // A file that asks what TVM has is meant for several releases.
    if (!tree.Find("hasattr"))
      diagnostics.push_back(DescribeConflict(tree.source(), std::move(found), version));
    return {version, version};
  }
  // Where hints conflict, the one for the newer release is heard first.
  std::ranges::stable_sort(found, std::greater(),
                           [](const Evidence& e) { return e.versions.first; });
  for (const Evidence& evidence : found) {
    const Versions narrowed = Intersect(allowed, evidence.versions);
    if (!IsEmpty(narrowed)) allowed = narrowed;
  }
  return allowed;
}

}  // namespace tvmscript::eval

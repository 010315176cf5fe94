#include "subject.h"

#include <algorithm>

#include "tvmscript/dialect/blocks.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {

using syntax::Kind;
using syntax::Node;

namespace {

void Collect(const ir::Stmt& root, std::vector<const ir::Stmt*>& statements) {
  statements.push_back(&root);
  if (root.Is<ir::BufferStore>()) return;
  ir::ForEachChild(root, [&](const ir::Object& child) {
    if (const auto* statement = child.As<ir::Stmt>()) Collect(*statement, statements);
  });
  if (const auto* unknown = root.As<ir::UnknownStmt>(); unknown != nullptr && unknown->body)
    Collect(*unknown->body, statements);
}

}  // namespace

Kernel::Kernel(const ir::PrimFunc& function, const Node& statement,
               const std::unordered_set<const ir::Var*>& lent)
    : function(function), statement(statement), storages(function, lent) {
  Collect(*function.body, statements);
}

bool Kernel::IsScheduled() const {
  const ir::Map* attrs = function.attrs.get();
  if (attrs != nullptr &&
      (attrs->Find("tirx.is_scheduled") != nullptr || attrs->Find("tir.is_scheduled") != nullptr))
    return true;
  return std::ranges::any_of(statements, [](const ir::Stmt* node) {
    const auto* loop = node->As<ir::For>();
    const auto* attr = node->As<ir::AttrStmt>();
    return (loop != nullptr && loop->thread_binding) ||
           (attr != nullptr && dialect::LaunchedThread(*attr) != nullptr);
  });
}

const std::deque<Kernel>& Subject::kernels() {
  if (kernels_) return *kernels_;
  kernels_.emplace();
  std::unordered_set<const ir::Var*> lent;
  for (const ir::Ref<ir::Var>& buffer : facts.lent_buffers) lent.insert(buffer.get());
  for (const eval::Facts::Built& built : facts.built) {
    if (const auto* function = built.ir.As<ir::PrimFunc>())
      kernels_->emplace_back(*function, *built.statement, lent);
  }
  return *kernels_;
}

bool Subject::IsSample(Span span) const {
  const std::string_view path = tree.source().name();
  const std::string_view file = path.substr(path.find_last_of("/\\") + 1);
  if (facts.is_dump || file.starts_with("test_") || file.ends_with("_test.py")) return true;
  return std::ranges::any_of(PathTo(tree.root(), span), [&](const Node* node) {
    if (!IsDefinition(*node)) return false;
    const std::string_view name = tree.Spelling((*node)[syntax::kNamePart].symbol());
    return std::ranges::any_of(std::array{"test_", "Test", "expected", "Expected"},
                               [&](const char* prefix) { return name.starts_with(prefix); });
  });
}

Span Subject::FindLiteral(Span within, std::string_view text) const {
  std::optional<Span> found;
  Walk(NodeAt(tree.root(), within), [&](const Node& node) {
    if (!found && node.kind == Kind::kString && node.string() == text) found = node.span;
    return !found;
  });
  return found.value_or(within);
}

std::span<const Node* const> Subject::MentionsIn(const Node& function, syntax::Symbol name) {
  const auto [entry, is_new] = mentions_.try_emplace(&function);
  auto& by_name = entry->second;
  if (is_new)
    ForEachMention(function.back(),
                   [&](const Node& mention) { by_name[mention.symbol()].push_back(&mention); });
  return by_name[name];
}

void Subject::Apply(const Rule& rule, Diagnostics& diagnostics) {
  rule.check(*this);
  const auto place = [](const Diagnostic& found) {
    return std::pair(found.span.begin, found.span.end);
  };
  std::ranges::stable_sort(found_, {}, place);
  std::optional<Span> last;
  for (Diagnostic& found : std::exchange(found_, {})) {
    if (std::exchange(last, found.span) == found.span) continue;
    found.code = rule.code;
    found.severity = rule.code.severity();
    diagnostics.push_back(std::move(found));
  }
}

void Subject::Report(Span span, std::string message, Span related, std::string label) {
  Diagnostic& found = found_.emplace_back(
      Diagnostic{.source = &tree.source(), .span = span, .message = std::move(message)});
  if (!related.empty()) found.related.push_back({&tree.source(), related, std::move(label)});
}

}  // namespace tvmscript::lint

#include "invariants/fuzz_targets.h"

#include <gtest/gtest.h>

#include <array>

#include "format/formatted.h"
#include "invariants/conversation.h"
#include "invariants/documents.h"
#include "invariants/scripts.h"
#include "invariants/views.h"
#include "migrate/support.h"
#include "syntax/identical.h"
#include "syntax/pieces.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/render.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/json/graph.h"
#include "tvmscript/lint/check.h"
#include "tvmscript/workspace/file_check.h"
#include "tvmscript/workspace/output.h"

namespace tvmscript::fuzz {
namespace {

/// An input chooses its own options, so that a saved one fails again.
size_t Choose(const std::string& input, size_t count) { return input.size() % count; }

bool Parses(const std::string& text) {
  const Source source("input.py", text);
  return !HasErrors(syntax::Parse(source).diagnostics());
}

void ExpectReportable(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    EXPECT_LE(diagnostic.span.begin, diagnostic.span.end) << diagnostic.message;
    EXPECT_LE(diagnostic.span.end, diagnostic.source->text().size()) << diagnostic.message;
  }
  using enum workspace::OutputFormat;
  std::string text = RenderText(diagnostics, false);
  for (const auto format : {kJson, kGithub}) text += Render(diagnostics, format, {});
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
  EXPECT_EQ(utf8::FindInvalid(text), std::string::npos);
}

void Parser(const std::string& input) {
  const Source source("input.py", input);
  const syntax::Tree tree = syntax::Parse(source);
  files::ExpectNested(tree.root());
  ExpectReportable(tree.diagnostics());
  // `Parse` shares only inputs far above a fuzzer's.
  if (auto pieces = tree.diagnostics().empty() ? syntax::ParseInPieces(source, 3) : nullptr) {
    EXPECT_TRUE(AreIdenticalTrees(syntax::Tree(std::move(pieces)), tree));
  }
  if (input.find('\r') != std::string::npos) return;
  std::string windows;
  for (const char& c : input) windows += c == '\n' ? "\r\n" : std::string_view(&c, 1);
  EXPECT_EQ(Parses(windows), !HasErrors(tree.diagnostics()));
}

/// Such IR has no text and no graph; see docs/differences.md.
bool HoldsAPythonFunction(const ir::Object& root) {
  bool is_found = false;
  ir::Walk(root, [&](const ir::Object& node) {
    is_found = is_found || node.Is<ir::PackedFunc>();
    return !is_found;
  });
  return is_found;
}

void Evaluator(const std::string& input) {
  const files::Script script("input.py", input, {.verify = true});
  const lint::Report report = lint::Check(script.tree);
  ExpectReportable(report.diagnostics);
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.fix.edits.empty() || HasErrors(script.tree.diagnostics())) continue;
    EXPECT_TRUE(Parses(ApplyFixes(input, {&diagnostic.fix, 1}).text)) << diagnostic.message;
  }
  files::ExpectViews(script);
  const std::vector<files::Style> styles = files::Styles(script.result.version);
  for (const eval::Definition& definition : script.result.definitions) {
    if (!script.IsWhole(definition) || HoldsAPythonFunction(*definition.ir)) continue;
    files::ExpectRoundTrips(*definition.ir, script.result.version,
                            {&styles[Choose(input, styles.size())], 1});
  }
}

void Json(const std::string& input) {
  json::Graph graph;
  try {
    graph = json::LoadGraph(input);
    if (!graph.root->partial()) print::Print(*graph.root, {.version = graph.version});
  } catch (const Error&) {
    return;
  }
  files::ExpectJsonRoundTrips(*graph.root, graph.version);
}

void Formatter(const std::string& input) {
  constexpr std::array<uint32_t, 4> kWidths = {1, 30, 61, 88};
  if (!Parses(input)) return;
  format::Formatted(input, {.line_length = kWidths[Choose(input, kWidths.size())],
                            .only_fmt_off = Choose(input, 7) == 0});
}

void Migrator(const std::string& input) {
  const migrate::Migrated once = migrate::MigrateText(input);
  if (once.text == input) return;
  EXPECT_TRUE(Parses(input) && Parses(once.text)) << once.text;
  EXPECT_EQ(migrate::MigrateText(once.text).text, once.text);
}

void Documents(const std::string& input) {
  const Source log("input.log", input);
  const Source document(input.starts_with('{') ? "input.ipynb" : "input.md", input);
  ExpectDumpsInPlace(log);
  ExpectEditable(document);
  for (const Source* file : {&log, &document})
    ExpectReportable(workspace::CheckText(*file, {}, {}).findings);
}

constexpr auto kTargets = std::to_array<Target>({
    {"parser", Parser},
    {"evaluator", Evaluator},
    {"json", Json},
    {"formatter", Formatter},
    {"migrator", Migrator},
    {"server", Converse},
    {"documents", Documents},
});

}  // namespace

std::span<const Target> Targets() { return kTargets; }

}  // namespace tvmscript::fuzz

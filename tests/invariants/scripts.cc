#include "invariants/scripts.h"

#include <gtest/gtest.h>

#include "format/formatted.h"
#include "invariants/views.h"
#include "tvmscript/base/render.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::files {
namespace {

void ExpectNested(const Script& script, const eval::Definition& definition) {
  EXPECT_TRUE(definition.span.Contains(definition.name_span));
  if (!definition.ir) return;
  // A macro's statements keep the places where they are written.
  const bool has_macros = script.tree.Find("macro") || script.tree.Find("inline");
  const Span file{0, static_cast<uint32_t>(script.source.text().size())};
  ir::Walk(*definition.ir, [&](const ir::Object& node) {
    const Span outer = node.Is<ir::Stmt>() && !has_macros ? definition.span : file;
    EXPECT_TRUE(node.span().empty() || outer.Contains(node.span()))
        << "IR at offset " << node.span().begin;
    return true;
  });
}

void ExpectEqual(const ir::Object& original, const ir::Object& copy) {
  if (const auto mismatch = ir::FirstMismatch(original, copy, ir::FreeVars::kByPosition)) {
    ADD_FAILURE() << "the IR differs at " << mismatch->path << ": " << mismatch->difference;
  } else {
    EXPECT_EQ(ir::StructuralHash(original), ir::StructuralHash(copy));
  }
}

void ExpectReadsBack(const ir::Object& original, const print::Options& options) {
  const std::string text = print::Print(original, options);
  SCOPED_TRACE(text);
  const Script copy("printed", text, {.version = options.version});
  ASSERT_EQ(copy.result.definitions.size(), 1);
  const eval::Definition& definition = copy.result.definitions.front();
  ASSERT_TRUE(copy.IsWhole(definition)) << RenderText(copy.result.diagnostics, false);
  ExpectEqual(original, *definition.ir);
  EXPECT_EQ(print::Print(*definition.ir, options), text);
}

print::Options Importable(dialect::Version version, const char* ir, const char* tir,
                          const char* relax) {
  return {.version = version,
          .ir_prefix = ir,
          .tir_prefix = tir,
          .relax_prefix = relax,
          .imports = true};
}

/// Text with real imports is read as TVM reads it, which may reorder the terms of an extent. So it
/// is compared with the same text under other prefixes.
void ExpectPrefixesChangeNothing(const ir::Object& original, dialect::Version version) {
  const Script usual("usual", print::Print(original, Importable(version, "I", "T", "R")),
                     {.version = version});
  const Script other("other", print::Print(original, Importable(version, "R", "tir", "T")),
                     {.version = version});
  for (const Script* script : {&usual, &other}) {
    ASSERT_EQ(script->result.definitions.size(), 1) << script->source.text();
    ASSERT_TRUE(script->IsWhole(script->result.definitions.front()))
        << RenderText(script->result.diagnostics, false);
  }
  ExpectEqual(*usual.result.definitions.front().ir, *other.result.definitions.front().ir);
}

}  // namespace

void ExpectNested(const syntax::Node& node) {
  for (const syntax::Node& child : node.children()) {
    if (child.span.empty()) continue;
    EXPECT_TRUE(node.span.Contains(child.span)) << "syntax at offset " << child.span.begin;
    ExpectNested(child);
  }
}

void ExpectJsonRoundTrips(const ir::Object& original, dialect::Version version) {
  SCOPED_TRACE("JSON");
  const json::Graph graph = json::LoadGraph(json::SaveGraph(original, version));
  EXPECT_EQ(graph.version, version);
  ExpectEqual(original, *graph.root);
  if (original.partial()) return;
  EXPECT_EQ(print::Print(*graph.root, {.version = version}),
            print::Print(original, {.version = version}));
}

void ExpectRoundTrips(const ir::Object& original, dialect::Version version,
                      std::span<const Style> styles) {
  ExpectReadsBack(original, {.version = version});
  for (const Style& style : styles) {
    // One fault would be reported again in each style.
    if (testing::Test::HasFailure()) return;
    SCOPED_TRACE(style.name);
    if (style.reads_back) ExpectReadsBack(original, style.options);
  }
  ExpectJsonRoundTrips(original, version);
}

std::vector<Style> Styles(dialect::Version version) {
  return {
      {"module alias", {.version = version, .module_alias = "self_"}},
      {"no module alias", {.version = version, .module_alias = ""}},
      {"indent", {.version = version, .indent = 2}},
      {"no sugar", {.version = version, .sugar = false}},
      {"no inferred types", {.version = version, .inferred_types = false}},
      {"type parameters", {.version = version, .type_params = true}},
      {"metadata", {.version = version, .show_meta = true}},
      {"prefixes", {.version = version, .ir_prefix = "R", .tir_prefix = "t", .relax_prefix = "T"}},
      {"prefixes and imports", Importable(version, "ir", "tir", "rx"), false},
      {"name", {.version = version, .name = "Renamed"}, false},
      {"bare dtypes",
       {.version = version, .int_dtype = ir::kInt64, .float_dtype = ir::kFloat32},
       false},
      {"line numbers", {.version = version, .line_numbers = true}, false},
  };
}

void ExpectInvariants(const Script& script) {
  ExpectNested(script.tree.root());
  if (!HasErrors(script.tree.diagnostics())) {
    for (const uint32_t width : {30, 88}) format::Formatted(script.source.text(), {width});
  }
  ExpectViews(script);
  for (const eval::Definition& definition : script.result.definitions) {
    SCOPED_TRACE(definition.name);
    ExpectNested(script, definition);
    if (!script.IsWhole(definition)) continue;
    const dialect::Version version = script.result.version;
    ExpectRoundTrips(*definition.ir, version, Styles(version));
    if (!testing::Test::HasFailure()) ExpectPrefixesChangeNothing(*definition.ir, version);
  }
}

}  // namespace tvmscript::files

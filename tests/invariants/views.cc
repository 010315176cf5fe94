#include "invariants/views.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tvmscript/base/utf8.h"
#include "tvmscript/compare/render.h"
#include "tvmscript/graph/graph.h"

namespace tvmscript::files {
namespace {

void ExpectSafe(const std::string& text) {
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
  EXPECT_EQ(utf8::FindInvalid(text), std::string::npos);
}

void ExpectComparable(const compare::Side& before, const compare::Side& after) {
  const compare::Comparison comparison = compare::Compare(before, after);
  EXPECT_EQ(comparison.empty(), ir::StructuralEqual(*before.root, *after.root));
  ExpectSafe(compare::RenderText(comparison));
  EXPECT_TRUE(nlohmann::json::accept(compare::RenderJson(comparison)));
}

void ExpectDrawable(const ir::Object& root, dialect::Version version) {
  if (root.kind() != ir::Kind::kIRModule && root.kind() != ir::Kind::kFunction) return;
  const graph::Graph picture = graph::Draw(root, {.version = version});
  for (const auto format : {graph::Format::kDot, graph::Format::kMermaid})
    ExpectSafe(graph::Write(picture, format));
}

}  // namespace

void ExpectViews(const Script& script) {
  compare::Side before;
  for (const eval::Definition& definition : script.result.definitions) {
    if (!script.IsWhole(definition)) continue;
    SCOPED_TRACE(definition.name);
    const compare::Side after{definition.ir.get(), script.result.version, &script.source};
    ExpectDrawable(*after.root, after.version);
    if (before.root != nullptr) ExpectComparable(before, after);
    before = after;
  }
}

}  // namespace tvmscript::files

#pragma once

#include <string>
#include <utility>

#include "tvmscript/base/stack.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::eval {

/// A definition that holds `repr(expression)` as an attribute, indented by `indent` spaces.
inline std::string Probe(const std::string& expression, size_t indent = 0) {
  const std::string margin = "\n" + std::string(indent, ' ');
  return margin + "@T.prim_func" + margin + "def probe():" + margin +
         "    T.func_attr({'seen': repr(" + expression + ")})" + margin + "    T.evaluate(0)\n";
}

/// What the last `Probe` of a script sees: its text, `error: message`, or `unknown` with the names
/// that `-D` could set.
inline std::string Seen(const std::string& script, Options options = {},
                        const std::string& path = "script.py") {
  const Source source(path, "from tvm.script import tirx as T\n" + script);
  const syntax::Tree tree = syntax::Parse(source);
  options.version = dialect::Version::k27;
  Result result;
  RunOnLargeStack([&] { result = Evaluate(tree, options); });
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.code != codes::kUnsupported) return "error: " + diagnostic.message;
  }
  if (result.definitions.empty()) return "no definition";
  const Definition& probe = result.definitions.back();
  if (probe.gaps.empty()) return probe.ir.As<ir::PrimFunc>()->attrs->Get<ir::String>("seen")->value;
  std::string text = "unknown";
  for (const Gap& gap : probe.gaps) text += gap.name.empty() ? "" : " " + gap.name;
  return text;
}

}  // namespace tvmscript::eval

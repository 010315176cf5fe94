#include "undecorated.h"

#include <fmt/core.h>

#include <algorithm>

#include "builtin.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {

using syntax::Kind;

void NoteUndecorated(Interpreter& in) {
  constexpr std::string_view kCall = ".prim_func(";
  const syntax::Tree& tree = *in.main_file().tree;
  const std::string_view text = tree.source().text();
  for (size_t at = in.is_dump ? text.npos : text.find(kCall); at != text.npos;
       at = text.find(kCall, at + 1)) {
    const Node& call =
        NodeAt(tree.root(), {static_cast<uint32_t>(at), static_cast<uint32_t>(at + kCall.size())});
    if (call.kind != Kind::kCall || call.count < 2 || call[1].kind != Kind::kName) continue;
    if (call[0].kind != Kind::kAttribute || call[0][0].kind != Kind::kName) continue;
    const Value space = in.Lookup(in.Id(call[0][0]));
    const auto is_read = [&](const Facts::Built& built) {
      return (*built.statement)[syntax::kNamePart].symbol() == call[1].symbol();
    };
    if (space.tag() != Value::Tag::kNamespace ||
        std::ranges::any_of(in.options.facts->built, is_read))
      continue;
    in.Report(
        codes::kUnsupported, call.span,
        fmt::format(
            "`{}` is not checked, since it becomes a prim_func by a call and not by a decorator",
            in.Spelling(call[1])));
  }
}

}  // namespace tvmscript::eval

#include "callee_mismatch.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// The argument of `R.call_tir(callee, (a, b), ...)` at `index`, or the call if none is written.
Span ArgumentSpan(const Node& call, size_t index) {
  if (call.count < 3 || call[2].kind == Kind::kKeyword) return call.span;
  const bool is_listed = call[2].kind == Kind::kTuple || call[2].kind == Kind::kList;
  const std::span<const Node> arguments = is_listed ? call[2].children() : std::span(&call[2], 1);
  const bool is_spread = std::ranges::count(arguments, Kind::kStarred, &Node::kind) > 0;
  return index < arguments.size() && !is_spread ? arguments[index].span : call.span;
}

}  // namespace

Value ReportCalleeMismatch(Interpreter& in, const Error& error) {
  const Node& root = in.main_file().tree->root();
  std::string message = error.what();
  Span place = error.span();
  Label label = in.At(error.definition(), "defined here");

  const std::vector<const Node*> to_place = PathTo(root, place);
  if (to_place.size() > 1 && to_place.end()[-2]->kind == Kind::kKeyword)
    place = to_place.end()[-2]->span;
  const std::vector<const Node*> path = PathTo(root, error.definition());
  const Node& owner = path.size() > 1 ? *path.end()[-2] : root;
  if (owner.kind == Kind::kParameter || owner.kind == Kind::kAssign) {
    const std::string_view name = in.main_file().tree->source().Text(owner[0].span);
    message += fmt::format(" for `{}`", name);
    label = in.At(owner.span, fmt::format("`{}` is defined here", name));
  }
  const Node& call = *to_place.back();
  if (owner.kind == Kind::kParameter && call.kind == Kind::kCall &&
      call[0].kind == Kind::kAttribute && in.Spelling(call[0][1]).starts_with("call_tir")) {
    const auto index = static_cast<size_t>(&owner - path.end()[-3]->children().data());
    place = ArgumentSpan(call, index);
  }
  std::vector<Label> related;
  if (!error.definition().empty()) related.push_back(std::move(label));
  return in.Report(error.code(), place, std::move(message), std::move(related));
}

}  // namespace tvmscript::eval

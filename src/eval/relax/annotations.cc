#include "annotations.h"

#include <algorithm>

#include "values.h"

namespace tvmscript::eval {

using ir::Ref;
using syntax::Kind;

Ref<ir::Type> ReadAnnotation(Interpreter& in, const Node& annotation) {
  try {
    return ToRelaxType(in, Eval(in, annotation));
  } catch (const Error& error) {
    in.Report(error, annotation.span);
    return ir::UnknownType::Get();
  }
}

Ref<ir::Type> AnnotationCache::Read(Interpreter& in, const Node& annotation) {
  const Span span = annotation.span;
  const std::string_view text = std::string_view(in.context.file->tree->source().text())
                                    .substr(span.begin, span.end - span.begin);
  if (const auto found = types_.find(text); found != types_.end()) return found->second;
  Ref<ir::Type> type = ReadAnnotation(in, annotation);
  if (!type->partial() && NoteNames(in, annotation)) types_.emplace(text, type);
  return type;
}

bool AnnotationCache::NoteNames(const Interpreter& in, const Node& node) {
  if (node.kind == Kind::kName) mentioned_.insert(in.Id(node));
  // The name of an attribute or of a keyword is no variable.
  if (node.kind == Kind::kAttribute) return NoteNames(in, node[0]);
  if (node.kind == Kind::kKeyword) return NoteNames(in, node[1]);
  const bool holds_sizes = node.kind == Kind::kTuple || node.kind == Kind::kList;
  return std::ranges::all_of(node.children(), [&](const Node& child) {
    return !(holds_sizes && child.kind == Kind::kString) && NoteNames(in, child);
  });
}

}  // namespace tvmscript::eval

// Completion and signature help: the two questions about text that is still being typed.

#include <algorithm>

#include "callable.h"
#include "tvmscript/syntax/typing.h"

namespace tvmscript::assist {
namespace {

using Parameter = Callable::Parameter;

eval::NameFacts::Question About(const syntax::DottedName& name) {
  return {name.offset, name.parts};
}

Completion::Kind KindOf(const Meaning& meaning, bool is_callable) {
  if (is_callable) return Completion::Kind::kFunction;
  if (meaning.kind == Meaning::Kind::kNamespace) return Completion::Kind::kNamespace;
  return meaning.kind == Meaning::Kind::kDType ? Completion::Kind::kDType
                                               : Completion::Kind::kValue;
}

std::vector<Completion> Members(const Analysis& analysis) {
  std::vector<Completion> items;
  for (const auto& [name, meaning] : analysis.names().members) {
    const std::optional<Callable> callable = AsCallable(analysis, meaning);
    items.push_back(
        {KindOf(meaning, callable.has_value()), name, callable ? callable->Spelt().text : ""});
  }
  return items;
}

std::vector<Completion> Keywords(const Callable& callable, const syntax::OpenCall& call) {
  std::vector<Completion> items;
  for (size_t i = 0; i < callable.parameters.size(); ++i) {
    const Parameter& parameter = callable.parameters[i];
    const bool is_given = (parameter.takes_position && i < call.positional) ||
                          std::ranges::count(call.keywords, parameter.name) != 0;
    if (parameter.takes_keyword && !parameter.takes_many && !is_given)
      items.push_back(
          {Completion::Kind::kKeyword, std::string(parameter.name) + '=', parameter.text});
  }
  return items;
}

std::optional<size_t> ActiveParameter(const Callable& callable, const syntax::OpenCall& call) {
  if (call.keyword.empty() && !call.keywords.empty()) return std::nullopt;
  for (size_t i = 0; i < callable.parameters.size(); ++i) {
    const Parameter& parameter = callable.parameters[i];
    const bool takes_it =
        call.keyword.empty()
            ? parameter.takes_position && (parameter.takes_many || i == call.positional)
            : parameter.takes_keyword && (parameter.takes_many || parameter.name == call.keyword);
    if (takes_it) return i;
  }
  return std::nullopt;
}

}  // namespace

Completions Complete(const Source& source, const eval::Options& options, uint32_t cursor) {
  const syntax::Typing typing = syntax::FindTyping(source.text(), cursor);
  const bool is_member = !typing.owner.parts.empty();
  if (!is_member && !typing.starts_argument) return {};
  const syntax::DottedName& subject = is_member ? typing.owner : typing.call->callee;
  const Analysis analysis(source, options, About(subject));
  if (analysis.ScriptAt(subject.offset) == nullptr) return {};
  const Span typed{typing.word.begin, cursor};
  if (is_member) return {typed, Members(analysis)};
  const std::optional<Callable> callable = AsCallable(analysis, analysis.names().answer);
  return {typed, callable ? Keywords(*callable, *typing.call) : std::vector<Completion>()};
}

std::optional<Signature> SignatureAt(const Source& source, const eval::Options& options,
                                     uint32_t cursor) {
  const std::optional<syntax::OpenCall> call = syntax::FindTyping(source.text(), cursor).call;
  if (!call) return std::nullopt;
  const Analysis analysis(source, options, About(call->callee));
  const std::optional<Callable> callable = AsCallable(analysis, analysis.names().answer);
  if (!callable || analysis.ScriptAt(call->callee.offset) == nullptr) return std::nullopt;
  Signature signature = callable->Spelt();
  signature.active = ActiveParameter(*callable, *call);
  return signature;
}

}  // namespace tvmscript::assist

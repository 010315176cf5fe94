#include "syntax/checks.h"

#include <fmt/core.h>

#include "syntax/mistake.h"

namespace tvmscript::syntax {
namespace {

using enum Kind;

[[noreturn]] void Reject(const Node& node, std::string_view message) {
  throw Mistake{node.span, std::string(message)};
}

std::string_view Describe(const Node& node) {
  switch (node.kind) {
      // clang-format off
    case kName:      return "a name in parentheses";
    case kAttribute: return "an attribute";
    case kSubscript: return "a subscript";
    case kCall:      return "a call";
    case kTuple:     return "a tuple";
    case kList:      return "a list";
    case kCompare:   return "a comparison";
    case kStarred:   return "a starred expression";
      // clang-format on
    default:
      return node.kind >= kInteger && node.kind <= kFString ? "a literal" : "this expression";
  }
}

bool IsBare(const Node& node, Kind kind) {
  return node.kind == kind && !node.Has(Node::kParenthesized);
}

void CheckSingleTarget(const Node& target, std::string_view verb) {
  if (target.kind == kName || target.kind == kAttribute || target.kind == kSubscript) return;
  Reject(target, fmt::format("cannot {} {}", verb, Describe(target)));
}

/// Follows a signature, and rejects a parameter that stands out of order.
class ParameterOrder {
 public:
  void Add(const Node& parameter) {
    if (seen_keyword_variadic_) Reject(parameter, "a parameter cannot follow `**`");
    if (parameter.op != Op::kPositional && parameter[2].present()) {
      Reject(parameter[2], "a `*` or `**` parameter cannot have a default");
    }
    if (parameter.op == Op::kPositionalOnly) {
      if (!seen_any_) Reject(parameter, "expected a parameter before `/`");
      if (seen_slash_ || seen_star_) Reject(parameter, "`/` may stand only once, before `*`");
      seen_slash_ = true;
    } else if (parameter.op == Op::kVariadic) {
      if (seen_star_) Reject(parameter, "`*` may stand only once");
      seen_star_ = true;
    } else if (parameter.op == Op::kKeywordVariadic) {
      seen_keyword_variadic_ = true;
    } else if (parameter[2].present()) {
      seen_default_ = true;
    } else if (seen_default_ && !seen_star_) {
      Reject(parameter, "a parameter without a default cannot follow one with a default");
    }
    seen_any_ = true;
  }

 private:
  bool seen_any_ = false;
  bool seen_default_ = false;
  bool seen_slash_ = false;
  bool seen_star_ = false;
  bool seen_keyword_variadic_ = false;
};

}  // namespace

void CheckTarget(const Node& target) {
  if (target.kind != kTuple && target.kind != kList && target.kind != kStarred) {
    return CheckSingleTarget(target, "assign to");
  }
  for (const Node& item : target.children()) CheckTarget(item);
}

void CheckAnnotatedTarget(const Node& target) { CheckSingleTarget(target, "annotate"); }

void CheckAugmentedTarget(const Node& target) { CheckSingleTarget(target, "update"); }

void CheckNamedTarget(const Node& target) {
  if (!IsBare(target, kName)) Reject(target, fmt::format("`:=` cannot bind {}", Describe(target)));
}

void CheckDelete(const Node& statement) {
  for (const Node& target : statement.children()) {
    if (target.kind == kTuple || target.kind == kList) {
      CheckDelete(target);
    } else {
      CheckSingleTarget(target, "delete");
    }
  }
}

void CheckKeyword(const Node& name) {
  if (!IsBare(name, kName)) Reject(name, "expected a name before `=`; did you mean `==`?");
}

void CheckKey(const Node& key) {
  if (IsBare(key, kNamed)) Reject(key, "`:=` needs parentheses here");
  CheckNotStarred(key);
}

void CheckUnpacked(const Node& value) {
  const bool negation = IsBare(value, kUnary) && value.op == Op::kNot;
  if (negation || IsBare(value, kBoolean) || IsBare(value, kCompare)) {
    Reject(value, "this expression needs parentheses to be unpacked");
  }
}

void CheckNotStarred(const Node& value) {
  if (value.kind == kStarred) Reject(value, "cannot use a starred expression here");
}

void CheckComprehension(const Node& comprehension) {
  const Node& element = comprehension[0];
  if (element.kind == kStarred || element.kind == kDoubleStarred) {
    Reject(element, "a comprehension cannot unpack its element");
  }
  if (element.kind == kKeyword) Reject(comprehension, "a generator needs parentheses here");
}

void CheckEntries(const Node& display) {
  for (const Node& entry : display.children()) {
    const bool keyed = entry.kind == kPair || entry.kind == kDoubleStarred;
    if (keyed && display.kind == kSet) Reject(entry, "a set cannot hold a key and a value");
    if (!keyed && display.kind == kDict) Reject(entry, "expected `:` and a value after this key");
  }
}

void CheckArguments(std::span<const Node> arguments) {
  bool seen_keyword = false;
  bool seen_mapping = false;
  for (const Node& argument : arguments) {
    if (argument.kind == kKeyword) {
      seen_keyword = true;
    } else if (argument.kind == kDoubleStarred) {
      seen_mapping = true;
    } else if (seen_mapping) {
      Reject(argument, "a positional argument cannot follow `**`");
    } else if (seen_keyword && argument.kind != kStarred) {
      Reject(argument, "a positional argument cannot follow a keyword argument");
    } else if (IsBare(argument, kGenerator)) {
      Reject(argument, "a generator needs parentheses here");
    }
  }
}

void CheckBases(const Node& bases) { CheckArguments(bases.children()); }

void CheckParameters(std::span<const Node> parameters) {
  ParameterOrder order;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Node& parameter = parameters[i];
    order.Add(parameter);
    const bool bare_star = parameter.op == Op::kVariadic && !parameter[0].present();
    if (bare_star && (i + 1 == parameters.size() || parameters[i + 1].op != Op::kPositional)) {
      Reject(parameter, "expected a named parameter after a bare `*`");
    }
  }
}

void CheckHandlers(std::span<const Node> handlers) {
  for (const Node& handler : handlers) {
    const Span keyword{handler.span.begin, handler.span.begin + uint32_t{sizeof "except" - 1}};
    if (handler.Has(Node::kGroup) != handlers[0].Has(Node::kGroup)) {
      throw Mistake{keyword, "one `try` cannot have both `except` and `except*`"};
    }
    if (handler.Has(Node::kGroup) && !handler[0].present()) {
      throw Mistake{keyword, "expected a type after `except*`"};
    }
  }
}

void CheckComplexPattern(const Node& sum) {
  const Node& real = sum[0].kind == kUnary ? sum[0][0] : sum[0];
  if ((real.kind != kInteger && real.kind != kFloat) || sum[1].kind != kImaginary) {
    Reject(sum, "a pattern can only add a real and an imaginary number");
  }
}

void CheckMappingPattern(const Node& mapping) {
  for (const Node& entry : mapping.children()) {
    if (entry.kind == kDoubleStarred && &entry != &mapping.back()) {
      Reject(entry, "`**` must come last in a pattern");
    }
    if (entry.kind == kPair && entry[0].kind == kName) {
      Reject(entry[0], "the key of a pattern must be a literal or a dotted name");
    }
  }
}

}  // namespace tvmscript::syntax

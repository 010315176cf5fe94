#pragma once

#include <span>

#include "tvmscript/syntax/node.h"

/// What the LL(1) grammar accepts and Python does not. Each function throws `Mistake`.
namespace tvmscript::syntax {

/// Before `=`, after `for`, or after the `as` of a `with`.
void CheckTarget(const Node& target);
void CheckAnnotatedTarget(const Node& target);
void CheckAugmentedTarget(const Node& target);
/// Before `:=`.
void CheckNamedTarget(const Node& target);
void CheckDelete(const Node& statement);

/// Before the `=` of an argument.
void CheckKeyword(const Node& name);
/// Before the `:` of a pair or a slice.
void CheckKey(const Node& key);
/// After a `*` or `**` outside a call.
void CheckUnpacked(const Node& value);
/// Where `*x` needs a comma.
void CheckNotStarred(const Node& value);
void CheckComprehension(const Node& comprehension);
/// A `kDict` or a `kSet`.
void CheckEntries(const Node& display);

/// Not for the only argument of a call, which may be a bare generator.
void CheckArguments(std::span<const Node> arguments);
void CheckBases(const Node& bases);
/// Before bare `*` and `/` are taken out.
void CheckParameters(std::span<const Node> parameters);
void CheckHandlers(std::span<const Node> handlers);

void CheckComplexPattern(const Node& sum);
void CheckMappingPattern(const Node& mapping);

}  // namespace tvmscript::syntax
